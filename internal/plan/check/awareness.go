package check

import (
	"slices"
	"strings"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esconfig"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/quorum"
	"github.com/shardwright/shardwright/internal/plan/settings"
)

// A data node that lacks an attribute of which the cluster is aware can neither receive nor keep shards.
// So awareness is switched on after every data node has the attribute, and off before any loses it.

// AllReport holds awareness of an attribute until every data node reports it, and would after a restart too.
func AllReport(c *model.Cluster, attribute string) *model.Hold {
	lacking := c.Find(func(n *model.Node) bool {
		// A node that has left counts until its claim is deleted or retired, because a rebuilt ledger would start it again.
		if !n.Data() {
			return false
		}
		keeps := slices.Contains(attributesOf(n.Set.Template()), attribute) && slices.Contains(attributesOf(n.Set.TemplateForLostPods()), attribute)
		return !n.Joined() || !c.InSync(n.Set) || !keeps || n.Member.Attributes[attribute] == ""
	})
	if lacking != nil {
		return model.Wait(v1.ReasonAwareness, "awareness of %q is switched on once every data node reports it; %s does not yet", attribute, lacking.Name)
	}
	return nil
}

// awarenessOff holds a template that would take from data nodes an attribute that still steers allocation.
func awarenessOff(c *model.Cluster, set *model.Set) *model.Hold {
	if !set.Roles().Data() || !set.Desired.Template.Roles.Data() {
		return nil
	}
	for _, attribute := range attributesToGo(set) {
		if c.ES == nil {
			return mayRemoveAttributeUnseen(c, set, attribute)
		}
		if Steers(c, attribute) {
			return untilSwitchedOff(c, attribute, model.Wait(v1.ReasonAwareness, "node set %q keeps the attribute %q until awareness of it is switched off", set.Name, attribute))
		}
	}
	return nil
}

// awarenessOffForKeptClaim holds a new data node that would start on old shards without an attribute of the other
// nodes, while that steers allocation. Without an answer it waits only for an attribute that is about to go,
// because the answer may be waiting for this very node.
func awarenessOffForKeptClaim(c *model.Cluster, name string, set *model.Set) *model.Hold {
	if claim := c.DataClaim(name); !set.Roles().Data() || !set.HasDataClaims() || claim == nil || !claim.Stamped() {
		return nil
	}
	for _, other := range c.Sets() {
		for _, attribute := range settings.Without(attributesOf(other.Template()), attributesOf(set.Desired.Template)) {
			switch {
			case c.ES == nil && slices.Contains(attributesToGo(other), attribute):
				return ClusterStateKnown(c, "adding "+name)
			case c.ES != nil && Steers(c, attribute):
				return untilSwitchedOff(c, attribute, model.Wait(v1.ReasonAwareness, "adding %s waits until awareness of %q is switched off", name, attribute))
			}
		}
	}
	return nil
}

// attributesToGo lists the attributes that a set has and the spec no longer gives it, which is all of them if the set is to go.
func attributesToGo(set *model.Set) []string {
	if set.Desired == nil {
		return attributesOf(set.Template())
	}
	return settings.Without(attributesOf(set.Template()), attributesOf(set.Desired.Template))
}

// Steers reports whether awareness of an attribute is switched on, by anyone. It needs an answer from Elasticsearch.
func Steers(c *model.Cluster, attribute string) bool {
	return slices.Contains(settings.InForce(c.ES, settings.Awareness), attribute)
}

// untilSwitchedOff makes a hold need a person if the awareness that it waits for is an administrator's own.
func untilSwitchedOff(c *model.Cluster, attribute string, hold *model.Hold) *model.Hold {
	if slices.Contains(settings.Recorded(c.ES, settings.OurAwareness), attribute) {
		return hold
	}
	return hold.Need(model.Person, "Remove it from the cluster setting %s, where the operator did not put it", settings.Awareness)
}

// mayRemoveAttributeUnseen decides whether an attribute may go while there is no master to say if awareness is on.
// Waiting for a master would never end if the cluster needs the new template to elect one.
func mayRemoveAttributeUnseen(c *model.Cluster, set *model.Set, attribute string) *model.Hold {
	masterAhead := func(n *model.Node) bool { return n.Master() && n.Pod != nil && set.Version().Less(n.Pod.Version) }
	switch {
	case c.HasPodThatCannotStart(set):
		return nil // this very attribute may be what keeps the cluster down
	case quorum.Masterless(c) && !c.Formed() && c.Bootstrapping():
		return nil // the operator switches awareness on only in a cluster that has formed
	case quorum.Masterless(c) && set.Roles().Master() && c.Any(masterAhead):
		return model.Wait(v1.ReasonAwareness, "the cluster cannot elect a master, and the upgrade of node set %q cannot go on, because the same edit removes its attribute %q",
			set.Name, attribute).Need(model.OtherWork, "Put the attribute back in the spec, and remove it once the cluster has a master")
	}
	return ClusterStateKnown(c, "removing the attribute "+attribute)
}

// attributesOf lists the attributes that the pods of a template have, from the spec or from config.
func attributesOf(t v1.NodeTemplate) (attributes []string) {
	for _, a := range t.Attributes {
		attributes = append(attributes, a.Name)
	}
	if strings.Contains(t.Config, "node.attr.") {
		config, _ := esconfig.Parse([]byte(t.Config)) // it is in canonical form, so it parses
		for key := range config {
			if name, ok := strings.CutPrefix(key, "node.attr."); ok {
				attributes = append(attributes, name)
			}
		}
		slices.Sort(attributes)
	}
	return attributes
}
