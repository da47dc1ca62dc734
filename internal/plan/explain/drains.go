package explain

import (
	"cmp"
	"slices"
	"strings"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/settings"
)

// drainRemedies says what to do about each of Elasticsearch's allocation deciders.
var drainRemedies = map[string]string{
	"same_shard": "Lower the index's number_of_replicas, or keep more data nodes",
	"awareness":  "Keep a data node for each value of the awareness attribute, or remove the attribute from allocationAwareness",
	"filter":     "Change the allocation filter of the index or the cluster, or add a node that matches it",
	"data_tier": "Elasticsearch keeps an index on a tier while any node of that tier is a member. To remove the whole tier, " +
		"take it out of the index's _tier_preference and of its lifecycle policy; otherwise add a node to the tier",
	"disk_threshold": "Add data nodes, grow their volumes or delete data",
	"shards_limit":   "Raise total_shards_per_node, or keep more data nodes",
	"enable":         "Set cluster.routing.allocation.enable, and the index's own setting, back to all",
	"max_retry":      "Fix what the node's log reports, then call POST /_cluster/reroute?retry_failed=true",
	"node_version":   "Let the upgrade of the other data nodes finish",
}

// blockedDrain gives Elasticsearch's reason for keeping a shard on a draining node, unless something that
// is under way may yet make room for it.
func blockedDrain(c *model.Cluster, n *model.Node) *model.Hold {
	stuck, isStuck := c.ES.Routing.Stuck[n.Name]
	upgrading := func(m *model.Node) bool {
		return m.Staying() && m.Data() && m.Pod != nil && m.Pod.Version.Less(m.Set.Version()) && !restartAwaitsALeave(c, m)
	}
	if !isStuck || stuck.Decider == esstate.DeciderSnapshot || copyRelocating(c, stuck.Shard) {
		return nil
	}
	if roomComing(c) || mastersComing(c, n) || (stuck.Decider == "node_version" && c.Any(upgrading)) {
		return nil
	}
	remedy := cmp.Or(drainRemedies[stuck.Decider], "Add a data node that can take the shard")
	if stuck.Decider == "same_shard" && c.Any(func(m *model.Node) bool { return m.Joined() && !m.Pod.Version.AtLeast(7, 6) }) {
		remedy += ". If the index has auto_expand_replicas, set that to false first, because before 7.6 it counts the nodes that are leaving"
	}
	return model.Wait(v1.ReasonDrainBlocked, "%s cannot leave %s: %s", stuck.Shard, n.Name, strings.TrimRight(stuck.Explanation, ". ")).
		Need(model.Person, "%s; or revert the change", remedy)
}

// copyRelocating reports whether a copy of the shard is moving. Until it has arrived it takes up two nodes.
func copyRelocating(c *model.Cluster, shard esstate.Shard) bool {
	return slices.ContainsFunc(c.ES.Routing.Shards, func(s esstate.Shard) bool {
		return s.Index == shard.Index && s.Number == shard.Number && s.State == esstate.Relocating
	})
}

// restartAwaitsALeave reports whether a node restarts only once the other master has left, so that its restart
// cannot be what makes room for that master's shards. See the history a-drain-and-an-upgrade-wait-for-each-other.
func restartAwaitsALeave(c *model.Cluster, n *model.Node) bool {
	return n.Pod != nil && check.RestartsWithAllMasters(c, n) && c.Any(func(m *model.Node) bool { return m.Master() && m.Surplus() })
}

// dataNodesInFlux reports whether a shard that has no place may soon get one, on the data nodes that are granted.
func dataNodesInFlux(c *model.Cluster) bool {
	coming := func(n *model.Node) bool {
		return n.Granted() && n.Data() && (n.Has(v1.ChangeRestart) || (!n.Joined() && (n.Staying() || !c.NotExpectedToJoin(n))))
	}
	return c.ES.Fetching || settings.ReallocationDelayed(c.ES) || c.Any(coming) ||
		slices.ContainsFunc(c.ES.Routing.Shards, func(s esstate.Shard) bool { return s.Delayed })
}

// roomComing also counts the data nodes that are yet to be added, to get their role or to lose their
// exclusion, unless those are themselves waiting for old nodes to go.
func roomComing(c *model.Cluster) bool {
	gainsRole := func(n *model.Node) bool {
		return n.Staying() && n.Data() && !n.Roles().Data() && !restartAwaitsALeave(c, n)
	}
	excluded := settings.Recorded(c.ES, settings.OurExclude)
	losesExclusion := func(n *model.Node) bool {
		return n.Staying() && n.Data() && !n.Set.LosesShards() && !n.NextPodDropsShards() && slices.Contains(excluded, n.Name)
	}
	grows := func(set *model.Set) bool { return addsDataNodes(c, set) && check.NotBehindOldNodes(c, set) == nil }
	return dataNodesInFlux(c) || c.Any(gainsRole) || c.Any(losesExclusion) || slices.ContainsFunc(c.DesiredSets(), grows)
}

// mastersComing reports whether new masters with the data role wait only for the old masters' upgrade. That is so
// once all other nodes have been upgraded, unless the draining node is itself a master.
func mastersComing(c *model.Cluster, draining *model.Node) bool {
	otherVersion := func(n *model.Node) bool { return !n.Master() && n.Pod != nil && n.Pod.Version != c.Desired.Version }
	awaitsUpgrade := func(set *model.Set) bool {
		hold := check.NotBehindOldNodes(c, set)
		return hold != nil && hold.Reason == v1.ReasonUpgradeOrder && addsDataNodes(c, set)
	}
	return !draining.Master() && !c.Any(otherVersion) && slices.ContainsFunc(c.DesiredSets(), awaitsUpgrade)
}

// addsDataNodes reports whether a set is to get more data nodes, and has the budget for them. A set grows on its
// old template too, unless it is about to lose a role.
func addsDataNodes(c *model.Cluster, set *model.Set) bool {
	surgeRoom := c.SurgeRoom() > 0 || c.Any(func(n *model.Node) bool { return n.Effects().Committed || n.LeavingAt(v1.StageWithdrawing) })
	return set.Size() < set.Desired.Size && set.Roles().Data() && !set.AwaitsRoleChange() && surgeRoom &&
		(set.Size() > 0 || check.MayRunVersion(c, set) == nil)
}
