package check

import (
	"cmp"
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/quorum"
)

// Elasticsearch's order of upgrade, after the tiers from frozen to hot.
const (
	rankOtherData = 4 + iota
	rankDataless
	rankMaster
)

// UpgradeRank is a node's place in the order. One that is in several tiers goes with the hottest.
func UpgradeRank(roles v1.Roles) int {
	if roles.Master() {
		return rankMaster
	}
	if slices.Contains(roles, "data") {
		return rankOtherData
	}
	for i, tier := range slices.Backward([]string{"data_frozen", "data_cold", "data_warm", "data_hot"}) {
		if slices.Contains(roles, tier) {
			return i
		}
	}
	if roles.Data() {
		return rankOtherData
	}
	return rankDataless
}

// setRank is the later of a set's place with the roles that it has and with those that it gets.
func setRank(set *model.Set) int {
	return max(UpgradeRank(set.Roles()), UpgradeRank(set.Desired.Template.Roles))
}

// inUpgradeOrder holds a set until those before it have been upgraded.
func inUpgradeOrder(c *model.Cluster, set *model.Set) *model.Hold {
	masters := setRank(set) == rankMaster
	// The order of the tiers is not worth a missing primary, which the new template may bring back.
	repairsRed := c.UpgradeBegun() && c.ES != nil && c.ES.Health == v1.HealthRed && set.Roles().Data() && c.HasPodThatCannotStart(set)
	if (set.Size() == 0 || repairsRed) && !masters {
		return nil
	}
	if n := c.Find(func(n *model.Node) bool { return goesBefore(c, n, set) && !upgraded(c, n) }); n != nil && c.Any(func(n *model.Node) bool { return awaitsVersion(c, n) }) {
		return model.Wait(v1.ReasonUpgradeOrder, "node set %q gets %s after %s has joined on it, or left", set.Name, c.Desired.Version, n.Name)
	}
	if !masters {
		return nil
	}
	together, hold := quorum.Of(c).MayUpgradeMasters(set)
	for _, other := range together {
		hold = cmp.Or(hold, mayChangeRoles(c, other), awarenessOff(c, other))
	}
	return hold
}

// goesBefore reports whether a node has to have the new version, or be gone, before a set gets it.
// Running masters wait for every other node, since one that is older than all members cannot join again.
// Other sets do not wait for nodes that are being drained, whose shards may have nowhere else to go.
func goesBefore(c *model.Cluster, n *model.Node, set *model.Set) bool {
	// Its pod is no master and is not to become one, although a lost pod might still come back as one.
	neverMaster := !n.Roles().Master() && (n.Set.LosesMasterRole() || !n.Set.Roles().Master())
	switch {
	case !n.Granted() || (n.Master() && !neverMaster):
		return false
	case c.UpgradeBegun() && quorum.MastersNeedRepair(c) && (n.HasPodProblem() || n.Set.Version() != c.Desired.Version):
		return false // it may itself need a master to get any further
	case set.Size() > 0 && set.Roles().Master() && !set.LosesMasterRole():
		return true
	}
	return n.Staying() && !n.Set.LosesShards() && setRank(n.Set) < setRank(set)
}

// upgraded reports whether a node is a member on the spec's version or, with no master to join, runs it.
func upgraded(c *model.Cluster, n *model.Node) bool {
	return n.Pod != nil && n.Pod.Version == c.Desired.Version && (n.Joined() || (n.Running() && quorum.MastersNeedRepair(c)))
}

// awaitsVersion reports whether a node has yet to get the spec's version.
func awaitsVersion(c *model.Cluster, n *model.Node) bool {
	return (n.Pod != nil && n.Pod.Version != c.Desired.Version) || n.Set.Version() != c.Desired.Version
}
