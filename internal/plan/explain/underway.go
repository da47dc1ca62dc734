package explain

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/quorum"
	"github.com/shardwright/shardwright/internal/plan/settings"
)

// A drain that is stuck may get room from a node that is starting, from one that restarts with another role or
// version, or from a master that can join once another has left. Rather than foresee each of these, the operator
// calls no person for such a hold while any work is under way. All such work ends, or becomes a stall of its own.

// workUnderWay reports whether the cluster is about to change without anyone's help.
func workUnderWay(c *model.Cluster, holds []model.Hold, steps []model.Step) bool {
	awaitsStatefulSet := func(set *model.Set) bool { return !c.InSync(set) && len(c.NodeSets[set.Name].Holds) == 0 }
	electing := quorum.NoneElected(c) && !quorum.Masterless(c)
	return electing || c.ChangeClosed() || slices.ContainsFunc(steps, movesClusterOn) || slices.ContainsFunc(c.Sets(), awaitsStatefulSet) ||
		c.Any(func(n *model.Node) bool { return nodeOnItsWay(c, n) }) ||
		slices.ContainsFunc(holds, func(h model.Hold) bool { return endsByItself(c, h) }) || allocationPending(c)
}

// movesClusterOn reports whether a step can change what any other hold waits for.
func movesClusterOn(step model.Step) bool {
	switch step.(type) {
	case model.WritePDBs, model.StampClaim, model.GrowClaim, model.EditClaim:
		return false
	}
	return true
}

// nodeOnItsWay reports whether a node is starting or stopping, and has not been at it for too long.
func nodeOnItsWay(c *model.Cluster, n *model.Node) bool {
	switch {
	case n.LockedOut() && c.ES != nil:
		return n.Outdated() && c.AbsentFor(n) < 2*model.JoinTimeout // Its repair waits for that long.
	case n.KubernetesSeesProblem() && n.Running() && n.Member == nil && n.Outdated() && (!n.OnLastGood() || c.FailsAfterAttempt(n)):
		return c.Desired.AllowsChanges() // It is replaced when its container next exits.
	case losesVolumesNext(c, n), awaitsReplacementAsLost(c, n):
		return true
	case n.LeavingAt(v1.StageDraining) && c.ES != nil && n.Member == nil && !c.NotExpectedToJoin(n):
		return true // Its leave waits only a short time for it to join.
	case n.HasLastingPodProblem():
		return n.Unready() && !unreadyForLong(c, n) // A container that has crashed counts as failing until it is ready again.
	case n.Effects().Committed:
		return n.Pod != nil || c.ES != nil // The rest of its leave needs a master.
	case !n.Running() || n.HasPodProblem():
		return true
	case c.ES == nil && check.Booting(c, n):
		return true
	case c.ES == nil:
		// Only an election can help it, or the template that it gets once it counts as locked out.
		corrected := n.Set.Desired != nil && n.Set.Desired.Revision != n.Set.Revision()
		return n.Master() && n.Set.OnTrial() && corrected && quorum.NoneElected(c) && c.MasterlessFor() < model.MastersLockedOutAfter
	case !n.Joined(), n.Demoted() && !quorum.OutOfVoting(c, n) && !quorum.KeptVotingByOthers(c, n):
		return true
	}
	return n.RestartPending() || n.ReplacingAt(v1.StageRejoining) || ((n.Staying() || n.TriesTemplate()) && n.Unready() && !unreadyForLong(c, n))
}

// losesVolumesNext reports whether nothing holds a replacement that has come as far as deleting.
func losesVolumesNext(c *model.Cluster, n *model.Node) bool {
	switch {
	case !n.ReplacingAt(v1.StageDeleting) || c.ES == nil:
		return false
	case n.HasVolumesToDelete():
		return c.Desired.AllowsChanges() && check.MayDeleteVolumes(c, n) == nil
	}
	return n.Pod == nil || !n.Pod.Terminating
}

// mayGoSoon names the data claims of the nodes that are to be replaced or to leave again, or may turn out to be lost.
func mayGoSoon(c *model.Cluster, s situation) (claims []string) {
	for _, n := range c.Nodes() {
		if s.busy && n.Claim != nil && (n.ReplacementRequested() || n.Extra() || (c.Desired.ReplaceLostAfter != nil && !n.Running())) {
			claims = append(claims, n.Claim.Name)
		}
	}
	return claims
}

// endsByItself reports whether a hold is one for Elasticsearch to finish something.
func endsByItself(c *model.Cluster, hold model.Hold) bool {
	switch {
	case hold.Needs == model.Room:
		return check.StuckShard(c, hold.Subject) == nil
	case hold.Needs == model.SnapshotGap:
		return c.HeldBySnapshotsFor() < snapshotTimeout
	case hold.Needs != model.Time:
		return false
	}
	return hold.Reason == v1.ReasonRecovering || hold.Reason == v1.ReasonMasterLeaving || (hold.Reason == v1.ReasonDeprecations && c.ES != nil)
}

// allocationPending reports whether Elasticsearch has yet to look for a place for some shard.
func allocationPending(c *model.Cluster) bool {
	return c.RoutingKnown() && (c.ES.Fetching || c.ES.Reconfiguring || settings.ReallocationDelayed(c.ES) ||
		slices.ContainsFunc(c.ES.Routing.Shards, func(s esstate.Shard) bool { return s.Delayed || (s.Primary && s.State == esstate.Initializing) }))
}

// volumesGrowing reports whether some disk is about to get larger. One that cannot has a stall of its own.
func volumesGrowing(c *model.Cluster, steps []model.Step) bool {
	return slices.ContainsFunc(steps, func(step model.Step) bool { _, grows := step.(model.GrowClaim); return grows }) ||
		c.Any((*model.Node).VolumeGrowing)
}
