package check

import (
	"cmp"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/quorum"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

// The checks of a replacement. It takes the same evidence as a leave, because the node's data goes either way.

// Dead reports whether a node is no member, and is not merely on its way back from an eviction or an election.
func Dead(c *model.Cluster, n *model.Node) bool {
	return c.ES != nil && n.Member == nil &&
		(n.HasPodProblem() || c.PodIsRefused(n) || c.DownForLong(n) || (n.Pod != nil && c.AbsentFor(n) >= rejoinTime))
}

// NoOtherChange holds the replacement of a node that is up while any node has to leave or to restart. A drain can take
// hours, and nothing that waits for it could then be waited for in turn.
func NoOtherChange(c *model.Cluster) *model.Hold {
	n := c.Find(func(n *model.Node) bool {
		return !n.Staying() || n.DueForRestart() || n.Set.Superseded() || n.Set.HasLastGood()
	})
	if n != nil {
		return model.Wait(v1.ReasonAwaitingTurn, "nodes that are up are replaced after the other changes, such as that of %s", n.Name)
	}
	return nil
}

// MayBeginReplacement lets the drain of a node that is up begin. All the others have to be there to take its shards.
func MayBeginReplacement(c *model.Cluster, n *model.Node) *model.Hold {
	what := "the replacement of " + n.Name
	if hold := cmp.Or(newVolumesEmpty(n), ClusterStateKnown(c, what)); hold != nil {
		return hold
	}
	if m := c.Find(func(m *model.Node) bool { return m.Changing() || !m.Joined() || (m != n && !m.Serves()) }); m != nil {
		return model.Wait(v1.ReasonAwaitingTurn, "%s waits until %s is a ready member with no change under way", what, m.Name)
	}
	if m := c.Find(func(m *model.Node) bool { return m != n && m.Set == n.Set && m.VolumeGrowing() }); m != nil {
		return model.Wait(v1.ReasonAwaitingTurn, "%s waits until the volume of %s has grown", what, m.Name)
	}
	if !c.InSync(n.Set) {
		return AwaitingStatefulSet(n.Set)
	}
	return nil
}

// newVolumesEmpty holds a replacement whose node would come back with an old node's identity and data, or with no volume at all.
func newVolumesEmpty(n *model.Node) *model.Hold {
	for _, template := range n.Set.Grant().Claims {
		if desired.ClaimHasSource(template) {
			return model.Wait(v1.ReasonVolumesDisagree, "%s cannot be replaced, because the claim template %s names a data source or a volume, so its new claim would not be empty",
				n.Name, template.Name).Need(model.Person, "Give the node set a new name and a claim template without those, to move its data to new volumes")
		}
	}
	return nil
}

// ClaimNotDeleted holds the restart of a node whose data claim someone has deleted, because its volume would go with its pod.
func ClaimNotDeleted(n *model.Node) *model.Hold {
	if !n.ClaimDeleted() {
		return nil
	}
	return model.Wait(v1.ReasonDataAtRisk, "the claim %s has been deleted, so %s loses its volume when its pod next stops", n.Claim.Name, n.Name).About(n.Name).
		Need(model.Person, "Run kubectl es replace %s, which drains the node before its volume goes", n.Name)
}

// mostExtraNodes is the usual number of zones.
const mostExtraNodes = 3

// NeedsExtraNode reports whether a member that is being replaced can go only once its set has one more node.
func NeedsExtraNode(c *model.Cluster, n *model.Node) bool {
	if !c.RoutingKnown() || c.Any(func(m *model.Node) bool { return !m.Joined() }) {
		return false // the node that is missing may bring the room
	}
	if n.Roles().Electable() && !c.Any(func(m *model.Node) bool { return m != n && m.Roles().Electable() && !m.ClaimDeleted() }) {
		return !n.Set.HasExtraNode()
	}
	switch stuck := StuckShard(c, n.Name); {
	case stuck == nil || stuck.Decider == "enable" || stuck.Decider == "max_retry":
		return false
	case stuck.Decider == "awareness":
		// The scheduler spreads new pods over the zones, so it can take a few until one is in the zone of this node.
		return n.Set.ExtraNodes() < min(n.Set.SpecSize(), mostExtraNodes)
	}
	return !n.Set.HasExtraNode()
}

// MayReplace lets a replacement go past its drain, to the deletion of the node's claims.
func MayReplace(c *model.Cluster, n *model.Node, missing Shortfall) *model.Hold {
	what := n.Removal()
	if hold := cmp.Or(newVolumesEmpty(n), ClusterStateKnown(c, what)); hold != nil {
		return hold
	}
	if hold := holdsNoData(c, n, Dead(c, n)); hold != nil {
		return hold
	}
	// Otherwise the new claims would be made from the old templates.
	if !c.InSync(n.Set) && len(c.NodeSets[n.Set.Name].Holds) == 0 {
		return AwaitingStatefulSet(n.Set)
	}
	switch {
	case !n.Joined() && n.Master():
		return mayReplaceDeadMaster(c, what, n)
	case !n.Joined():
		return nil // It is missed by nobody, and so needs neither the lock nor the budget.
	}
	if hold := cmp.Or(LockFree(c, what, n), withinBudget(c, what, []*model.Node{n}, 1, max(c.MaxUnavailable(), 1))); hold != nil || !n.Master() {
		return hold
	}
	return mayLoseMaster(c, what, n, missing)
}

// mayReplaceDeadMaster asks only that no other master is on its way in or out. The elected master shows that the
// quorum and the cluster's state are safe without this one, and a demotion or an upgrade may be waiting for it.
func mayReplaceDeadMaster(c *model.Cluster, what string, n *model.Node) *model.Hold {
	inFlight := c.Find(func(m *model.Node) bool {
		effects := m.Effects()
		// A member whose claims have been deleted may be waiting for this very master, to have a quorum without itself.
		waitsForIt := effects.LosesVolumes && m.Joined() && m.HasLivePod()
		return m != n && m.Master() && (effects.HoldsLock || effects.HoldsLockAsMaster) && !waitsForIt && !c.RepairAwaitsUpgrade(m)
	})
	if inFlight != nil {
		return awaitsTurn(what, inFlight)
	}
	return noMasterStarting(c, what, n)
}

// MayDeleteVolumes lets a replacement go on whose first claim has been deleted. The budget was judged then, as it is
// at the commit of a leave, and any eviction would now take the volumes. So only data and votes are worth waiting for.
func MayDeleteVolumes(c *model.Cluster, n *model.Node) *model.Hold {
	if hold := ClusterStateKnown(c, n.Removal()); hold != nil {
		return hold
	}
	if hold := holdsNoData(c, n, Dead(c, n)); hold != nil || !n.Master() {
		return hold
	}
	if !n.Joined() {
		return quorum.Of(c).Withdrawn(n)
	}
	survivor := c.Find(func(m *model.Node) bool { return m != n && quorum.Electable(c, m) })
	survivorKeepsVolume := quorum.OtherElectable(c, n)
	if survivor == nil || (!survivorKeepsVolume && !n.DataVolumeDeleted()) {
		return model.Wait(v1.ReasonQuorum, "%s would leave no master to elect", n.Removal()).Need(model.Votes, quorum.ClearOthersExclusions)
	}
	if hold := cmp.Or(quorum.Of(c).MayWithdraw(n.Removal(), n), quorum.Of(c).Withdrawn(n)); hold != nil {
		return hold
	}
	// If every master's claim is deleted, only this replacement gives the cluster one that keeps its volume. From 7 on, the node
	// has given up its vote, so keeping its pod protects nothing. On 6.8 it could still take over, so a person has to accept the risk.
	if survivorKeepsVolume || !quorum.WithdrawnMasterCanBeElected(c) || n.HasClaimsToDelete() {
		return nil
	}
	return model.Wait(v1.ReasonDataAtRisk, "the claim of every master that can be elected has been deleted, so the cluster's state would be lost if %s stopped while %s is being replaced",
		survivor.Name, n.Name).About(n.Name).
		Need(model.Person, "Take a snapshot, then delete the pod %s, and keep the other masters' pods running until it has joined again", n.Name)
}

// OldNodeGone keeps a replaced node's exclusions until its claims have gone, and the elected master no longer lists it.
func OldNodeGone(c *model.Cluster, n *model.Node) *model.Hold {
	var awaited string
	switch {
	case len(n.OldClaims()) > 0:
		awaited = "its old pod and claims to be gone"
	case c.ES == nil || (n.Member != nil && !n.Joined()):
		awaited = "the elected master to confirm that the old node has left"
	default:
		return nil
	}
	return model.Wait(v1.ReasonReplacing, "%s is being replaced: waiting for %s", n.Name, awaited).About(n.Name)
}
