package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// drainRemedies says what to do about each of Elasticsearch's allocation deciders.
var drainRemedies = map[string]string{
	"same_shard": "Lower the index's number_of_replicas, or keep more data nodes",
	"awareness":  "Keep a data node for each value of the awareness attribute, or remove the attribute from allocationAwareness",
	"filter":     "Change the allocation filter of the index or the cluster, or add a node that matches it",
	"data_tier": "Elasticsearch keeps an index on a tier while any node of that tier is a member. To remove the whole tier, " +
		"take it out of the index's _tier_preference and of its lifecycle policy; otherwise add a node to the tier",
	"shards_limit": "Raise total_shards_per_node, or keep more data nodes",
	"enable":       "Set cluster.routing.allocation.enable, and the index's own setting, back to all",
	"max_retry":    "Fix what the node's log reports, then call POST /_cluster/reroute?retry_failed=true",
	"node_version": "Let the upgrade of the other data nodes finish",
}

// deciderRemedy is empty for a decider that has no remedy of its own.
func deciderRemedy(c *model.Cluster, decider string) string {
	if decider == "disk_threshold" {
		return check.DiskRemedy(c)
	}
	return drainRemedies[decider]
}

func copiesOf(c *model.Cluster, shard esstate.Shard) (copies []esstate.Shard) {
	for _, s := range c.ES.Routing.Shards {
		if s.Index == shard.Index && s.Number == shard.Number {
			copies = append(copies, s)
		}
	}
	return copies
}

// blockedDrain gives Elasticsearch's reason for keeping a shard on a draining node.
func blockedDrain(c *model.Cluster, node string, stuck *esstate.Stuck) *model.Hold {
	decider := stuck.Decider
	// While the other data nodes are missing or older, Elasticsearch does not get as far as counting them.
	wanted, _ := dataNodes(c)
	if (decider == "" || decider == "node_version") && wanted > 0 && len(copiesOf(c, stuck.Shard)) > int(wanted) {
		decider = "same_shard"
	}
	remedy := cmp.Or(deciderRemedy(c, decider), "Add a data node that can take the shard")
	if decider == "same_shard" && c.Any(func(m *model.Node) bool { return m.Joined() && !m.Pod.Version.AtLeast(7, 6) }) {
		remedy += ". If the index has auto_expand_replicas, set that to false first, because before 7.6 it counts the nodes that are leaving"
	}
	n, undo := c.Node(node), "revert the change"
	if decider == "awareness" && n.Has(v1.ChangeReplace) {
		remedy = "Add a data node in the same zone or on the same host as " + node + ", or lower the index's number_of_replicas"
	}
	if n.Has(v1.ChangeReplace) && n.ReplacementRequested() {
		undo = "remove the annotation " + v1.AnnotationReplace + " from claim " + n.Claim.Name
	}
	return model.Wait(v1.ReasonDrainBlocked, "%s cannot leave %s: %s", stuck.Shard, node, strings.TrimRight(stuck.Explanation, ". ")).
		Need(model.Person, "%s; or %s", cmp.Or(roomRemedy(c, stuck.Shard, decider), remedy), undo)
}

// dataNodes counts those that the spec asks for, and those of them that are members with their role and their version.
func dataNodes(c *model.Cluster) (wanted, there int32) {
	for i := range c.Desired.Sets {
		if set := &c.Desired.Sets[i]; set.Template.Roles.Data() {
			wanted += set.Size
		}
	}
	return wanted, c.Count(func(n *model.Node) bool {
		return n.Staying() && n.Set.Desired.Template.Roles.Data() && n.Joined() && !n.Pod.Version.Less(c.HighestVersion()) &&
			slices.Equal(model.DataRoles(n.Roles()), model.DataRoles(n.Set.Desired.Template.Roles))
	})
}

// roomHeldBack reports whether the spec has enough data nodes for a shard's copies, and some of them are not there yet.
func roomHeldBack(c *model.Cluster, shard esstate.Shard) bool {
	wanted, there := dataNodes(c)
	return len(copiesOf(c, shard)) <= int(wanted) && there < wanted
}

// roomMayCome is the same for the copies that have a node now, which are all that a drain has to move.
func roomMayCome(c *model.Cluster, shard esstate.Shard) bool {
	wanted, there := dataNodes(c)
	assigned := slices.DeleteFunc(copiesOf(c, shard), func(s esstate.Shard) bool { return s.State == esstate.Unassigned })
	return len(assigned) <= int(wanted) && there < wanted
}

// roomRemedy is for a shard that lacks a place only because the spec's data nodes cannot come yet, as when they
// wait for the very drain that needs them. It is empty for any other shard.
func roomRemedy(c *model.Cluster, shard esstate.Shard, decider string) string {
	grows := func(set *model.Set) bool { return set.Size() < set.Desired.Size && set.Desired.Template.Roles.Data() }
	switch heldBack := roomHeldBack(c, shard); {
	case (heldBack || decider == "disk_threshold" || slices.ContainsFunc(c.Sets(), (*model.Set).HasExtraNode)) && c.SurgeRoom() <= 0 && slices.ContainsFunc(c.DesiredSets(), grows):
		return "Raise spec.updateStrategy.changeBudget.maxSurge, so that the new data nodes can join first"
	case heldBack && slices.Contains([]string{"", "same_shard", "node_version"}, decider):
		// It is not known which tier the shard is for, so none of the nodes that are there is counted on.
		return fmt.Sprintf("The data nodes that are to take the shard wait for other changes. "+
			"Add a node set of %d with only data roles, and remove it once the cluster is ready", len(copiesOf(c, shard)))
	}
	return ""
}
