package check

import (
	"cmp"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// The checks of a leave, in the order in which a node meets them.

// MayDrain lets a leave open. spare is how many more can open before fewer nodes are kept than the spec wants.
func MayDrain(c *model.Cluster, n *model.Node, missing Shortfall, spare int32) *model.Hold {
	lowerLeaves := c.Any(func(m *model.Node) bool { return m.Set == n.Set && m.Ordinal < n.Ordinal && m.Has(v1.ChangeLeave) })
	// Without room for a replacement, a second drain could leave the shards of the first with nowhere to go.
	secondDrain := n.Data() && c.Any(func(m *model.Node) bool { return m.Data() && m.Has(v1.ChangeLeave) })
	switch {
	case n.ReplacingAt(v1.StageDeleting), n.AwaitsNewVolumes() && n.VolumeLost():
		return model.Wait(v1.ReasonAwaitingTurn, "the removal of %s waits until its old volumes have gone", n.Name)
	case n.RestartUnderWay() && !n.HasPodProblem() && c.ChangeOpenFor(n) < model.JoinTimeout:
		return model.Wait(v1.ReasonAwaitingTurn, "the removal of %s waits for its restart to end", n.Name)
	case n.ReplacingAt(v1.StageRejoining) && !n.HasPodProblem():
		return model.Wait(v1.ReasonAwaitingTurn, "the removal of %s waits until it has joined on its new volumes", n.Name)
	case n.NeverHadDisk() && n.HasPodProblem():
		return nil // it has never run, and its replacement may be the very node that another drain is waiting for
	case spare <= 0 && !lowerLeaves && (-spare >= c.MaxUnavailable() || secondDrain):
		return model.Wait(v1.ReasonChangeBudget, "the removal of %s waits until a new node has joined, within maxSurge", n.Name)
	case c.ES != nil && !n.Joined():
		return nil // it has no capacity to replace
	}
	return replacementsJoined(c, n, missing)
}

// replacementsJoined keeps an old node until the new nodes that could take over from it are members.
func replacementsJoined(c *model.Cluster, n *model.Node, missing Shortfall) *model.Hold {
	lacking := missing.NotDedicatedMasters
	if n.Data() {
		lacking = missing.Data
	} else if n.Master() {
		lacking = missing.Masters
	}
	if lacking {
		return model.Wait(v1.ReasonAwaitingCapacity, "old nodes stay until the new ones have been added")
	}
	if c.ES == nil {
		return ClusterStateKnown(c, "removing nodes")
	}
	starting := c.Find(func(m *model.Node) bool { return m.Staying() && m.Data() && !m.Joined() && !m.HasPodProblem() })
	if n.Data() && starting != nil {
		return model.Wait(v1.ReasonAwaitingCapacity, "old data nodes stay until %s has joined", starting.Name)
	}
	return nil
}

// MayLeave lets a leave go past its drain.
func MayLeave(c *model.Cluster, n *model.Node, missing Shortfall) *model.Hold {
	if hold := holdsNoData(c, n, c.NotExpectedToJoin(n)); hold != nil {
		return hold
	}
	what := n.Removal()
	if n.Ordinal != n.Set.Size()-1 {
		return model.Wait(v1.ReasonAwaitingTurn, "the nodes of set %q leave from the highest ordinal down", n.Set.Name)
	}
	if hold := LockFree(c, what, n); hold != nil {
		return hold
	}
	if n.Joined() {
		if hold := cmp.Or(replacementsJoined(c, n, missing), withinBudget(c, what, []*model.Node{n}, 1, max(c.MaxUnavailable(), 1))); hold != nil {
			return hold
		}
	}
	if n.Master() {
		return mayLoseMaster(c, what, n, missing)
	}
	return nil
}

// holdsNoData is the evidence that no data goes with a node. dead is whether nobody waits any longer for it to join.
func holdsNoData(c *model.Cluster, n *model.Node, dead bool) *model.Hold {
	switch {
	case !n.Joined() && (n.Member != nil || !dead):
		return model.Wait(v1.ReasonDraining, "%s is %s: waiting for it to join, so that the operator can check that it has no shards", n.Name, n.Fate())
	case !n.Data() && !n.Joined() && n.Claim != nil && n.Claim.MayHoldData() && (!n.Claim.Stamped() || n.Claim.Stamp.Roles.Data()):
		return AllDataAccountedFor(c, n) // Shards from a time when it had the data role may be why it does not start.
	case !n.Data():
		return nil
	case !excludedFromAllocation(c, n):
		return model.Wait(v1.ReasonDraining, "%s is %s: excluding it from shard allocation", n.Name, n.Fate())
	case n.Shards > 0:
		return drained(c, n)
	case !n.Joined() && n.NeverHadDisk():
		return nil
	}
	return AllDataAccountedFor(c, n)
}

// Gone keeps the exclusions and the claims of a node whose leave is committed, until it cannot come back.
func Gone(c *model.Cluster, n *model.Node) *model.Hold {
	var awaited string
	switch {
	case !c.InSync(n.Set):
		awaited = "its StatefulSet to shrink"
	case n.Pod != nil:
		awaited = "its pod to be gone"
	case (!c.RoutingKnown() && c.RoutingFailure() == nil) || n.Member != nil:
		awaited = "the elected master to confirm that it has left"
	default:
		return nil
	}
	return model.Wait(v1.ReasonNodeLeaving, "%s is leaving: waiting for %s", n.Name, awaited).About(n.Name)
}

// MayHoldAPrimary reports whether a node that was shown to be empty may have been given data since. No
// exclusion keeps a lost primary from starting on old files, and it can then take writes until the node stops.
// Without the routing it cannot be ruled out. The claim is then kept, so that the exclusions need not wait.
func MayHoldAPrimary(c *model.Cluster, n *model.Node) bool {
	// Its set may have lost the data role since it left.
	hadData := n.Data() || (n.Claim != nil && n.Claim.Stamp.Roles.Data())
	return hadData && (c.AcceptsDataLoss(n) || !c.RoutingKnown() || AllDataAccountedFor(c, n) != nil)
}

// ClaimDisposable reports whether a claim is deleted with its node. One that never had a volume has nothing
// to retain, and would hold the next node to a storage class that may not exist.
func ClaimDisposable(c *model.Cluster, n *model.Node, claim *model.Claim) bool {
	return claim.NeverUsed() || (n.ShownEmpty(claim.UID) && !c.Desired.RetainClaims)
}
