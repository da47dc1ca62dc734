package standin

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
)

const (
	// SettingEnable says which shard copies may be allocated.
	SettingEnable = "cluster.routing.allocation.enable"
	// ZoneAttribute is the one attribute whose awareness has an effect: no two copies of a shard share a value of it.
	ZoneAttribute = "zone"
	// SettingExclude names the nodes that must give up their copies.
	SettingExclude = "cluster.routing.allocation.exclude._name"

	settingAwareness = "cluster.routing.allocation.awareness.attributes"
)

// Setting is the value in force, or empty.
func (c *Cluster) Setting(key string) string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.setting(key)
}

func (c *Cluster) setting(key string) string {
	if value, ok := c.transient[key]; ok {
		return value
	}
	return c.persistent[key]
}

func (c *Cluster) applySettings() {
	excluded, aware := list(c.setting(SettingExclude)), slices.Contains(list(c.setting(settingAwareness)), ZoneAttribute)
	for _, n := range c.nodes {
		n.excluded, n.zone = slices.Contains(excluded, n.Name), ""
		if aware {
			n.zone = n.Attributes[ZoneAttribute]
		}
	}
	c.routing.enable = cmp.Or(c.setting(SettingEnable), "all")
}

func (c *Cluster) getSettings(r request) answer {
	if r.FormValue("flat_settings") != "true" {
		return c.unknown(r)
	}
	return r.render(func(w *writer) {
		w.texts("persistent", c.persistent)
		w.texts("transient", c.transient)
	})
}

func (c *Cluster) putSettings(r request) answer {
	var change struct{ Persistent, Transient map[string]*string }
	if json.Unmarshal(r.body, &change) != nil {
		return c.unknown(r)
	}
	persistent, transient := edited(c.persistent, change.Persistent), edited(c.transient, change.Transient)
	for _, key := range slices.Concat(slices.Collect(maps.Keys(persistent)), slices.Collect(maps.Keys(transient))) {
		if strings.HasPrefix(key, "discovery.zen.") {
			return refusal(http.StatusBadRequest, illegalArgument, "setting ["+key+"], not recognized")
		}
	}
	if !maps.Equal(persistent, c.persistent) || !maps.Equal(transient, c.transient) {
		c.persistent, c.transient = persistent, transient
		c.applySettings()
		c.routing.reroute(c.nodes)
		c.changed()
	}
	return r.render(func(w *writer) { w.flag("acknowledged", true) })
}

func edited(settings map[string]string, change map[string]*string) map[string]string {
	settings = maps.Clone(settings)
	for key, value := range change {
		if value == nil {
			delete(settings, key)
		} else {
			settings[key] = *value
		}
	}
	return settings
}

func list(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
}
