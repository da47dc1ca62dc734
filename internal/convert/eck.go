package convert

import (
	"fmt"
	"strings"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
)

const (
	eckGroup = "elasticsearch.k8s.elastic.co"
	// eckDomain is in every label and annotation of ECK's.
	eckDomain = "k8s.elastic.co/"
)

// fromECK converts ECK's v1 and v1beta1, whose fields mostly have our names.
func (c *conversion) fromECK() {
	spec := c.spec()
	c.note(Warning, "", "objects get the same names as ECK's, such as %s, so the two operators cannot run this cluster side by side", names.HTTPService(c.es.GetName()))
	if text(spec, "volumeClaimDeletePolicy") != string(v1.DeleteOnScaledownOnly) {
		c.note(Warning, "", "ECK deletes the claims, and the data, with its resource. Set its volumeClaimDeletePolicy to DeleteOnScaledownOnly first: see docs/from-eck.md")
	}
	dropHollow(spec)
	c.convertNodeLabels()
	c.eachSet(func(path string, set object) {
		c.moveResources(path, set)
		c.dropInternals(path+".podTemplate.spec", child(set, "podTemplate", "spec"))
	})
	c.convertZoneAwareness()
	c.rewriteSelectors()
	c.warnOfLeftovers()
}

// dropHollow removes the empty objects that ECK writes back into its resource. They say nothing, and
// should neither be reported as lost nor turn "no disruption budget" into a budget with an empty spec.
func dropHollow(spec object) {
	for _, key := range []string{"auth", "http", "monitoring", "remoteClusterServer", "transport", "updateStrategy"} {
		if hollow(spec[key]) {
			delete(spec, key)
		}
	}
	if hollow(spec["podDisruptionBudget"]) {
		spec["podDisruptionBudget"] = object{}
	}
}

func hollow(value any) bool {
	members, isObject := value.(object)
	for _, member := range members {
		if !hollow(member) {
			return false
		}
	}
	return isObject
}

// fromECKAlpha brings v1alpha1 up to the shape of v1.
func (c *conversion) fromECKAlpha() {
	spec := c.spec()
	if spec != nil && move(spec, "nodes", spec, "nodeSets") {
		c.setsField = "nodes"
	}
	if secret, single := spec["secureSettings"].(object); single {
		spec["secureSettings"] = []any{secret}
	}
	for i, set := range objects(spec, "nodeSets") {
		path := fmt.Sprintf("spec.nodeSets[%d]", i)
		move(set, "nodeCount", set, "count")
		if set["name"] == nil || set["name"] == "" {
			set["name"] = fmt.Sprintf("nodes%d", i)
			c.note(Rewritten, path+".name", "a set needs a name, so this one is %s", set["name"])
		}
		for j, claim := range objects(set, "volumeClaimTemplates") {
			if metadata := child(claim, "metadata"); text(metadata, "name") == "data" {
				metadata["name"] = v1.DataVolume
				c.note(Rewritten, fmt.Sprintf("%s.volumeClaimTemplates[%d].metadata.name", path, j), "the data claim is named %s", v1.DataVolume)
				c.renameDataMounts(path+".podTemplate", set["podTemplate"])
			}
		}
	}
}

func (c *conversion) renameDataMounts(path string, podTemplate any) {
	walk(path, podTemplate, func(path string, value any) {
		if mount, isObject := value.(object); isObject && strings.HasSuffix(path, ".volumeMounts[data]") {
			mount["name"] = v1.DataVolume
			c.note(Rewritten, path, "now mounts %s", v1.DataVolume)
		}
	})
}

// server returns a set's Elasticsearch container, adding it if need be.
func server(set object) object {
	pod := ensure(set, "podTemplate", "spec")
	container := named(pod, "containers", names.Container)
	if container == nil {
		container = object{"name": names.Container}
		push(pod, "containers", container)
	}
	return container
}

// moveResources puts a set's own resources on its container, where they win, as they do with ECK.
func (c *conversion) moveResources(path string, set object) {
	resources := child(set, "resources")
	for _, kind := range []string{"requests", "limits"} {
		amounts := child(resources, kind)
		for name, amount := range amounts {
			ensure(server(set), "resources", kind)[name] = amount
		}
		if amounts != nil {
			delete(resources, kind)
		}
		if len(amounts) > 0 {
			c.note(Rewritten, path+".resources."+kind, "is now on the %s container in podTemplate", names.Container)
		}
	}
	dropIfEmpty(set, "resources")
}
