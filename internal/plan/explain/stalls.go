package explain

import (
	"slices"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/quorum"
	"github.com/shardwright/shardwright/internal/plan/settings"
)

// snapshotTimeout is how long snapshots, one or many in a row, may hold a change before a person is told.
const snapshotTimeout = time.Hour

// judge decides whether a hold is a stall.
func judge(c *model.Cluster, hold model.Hold, steps []model.Step) Wait {
	// Where shards can go is about to change, so what Elasticsearch has just said about that no longer counts.
	placementChanges := slices.ContainsFunc(steps, changesAwareness)
	var stalls bool
	switch hold.Needs {
	case model.Time, model.LargerQuorum, model.Schedule:
	case model.Person:
		stalls = true
	case model.Room:
		if blocked := blockedDrain(c, c.Node(hold.Subject)); blocked != nil && !placementChanges {
			return waitOf(*blocked, true)
		}
	case model.AllCopies:
		stalls = !placementChanges && !shardsMoving(c) && !roomComing(c)
	case model.Primary:
		stalls = !dataNodesInFlux(c)
	case model.Replica:
		stalls = !placementChanges && len(check.Unavailable(c)) == 0 && check.Recovered(c) == nil && !dataNodesInFlux(c)
	case model.Copy:
		stalls = !placementChanges && check.Recovered(c) == nil && !dataNodesInFlux(c)
	case model.Votes:
		// The operator never clears an exclusion that it did not make.
		stalls = len(quorum.OthersExclusions(c)) > 0 && !quorum.ExclusionsNeedClearing(c)
	case model.Surge:
		// Another node's leave makes room for the new one without anyone's help.
		stalls = !c.Any(func(n *model.Node) bool { return !n.Master() && n.Has(v1.ChangeLeave) })
	case model.SnapshotGap:
		stalls = c.HeldBySnapshotsFor() >= snapshotTimeout
		hold.Remedy = "Snapshots or restores have held this change for over an hour. Let this one finish, and pause whatever starts the next, " +
			"for example with POST /_slm/stop. Deleting a snapshot, or the indices that are being restored, ends it at once"
	}
	return waitOf(hold, stalls)
}

func changesAwareness(step model.Step) bool {
	put, _ := step.(model.PutSettings)
	_, changes := put.Change.Persistent[settings.Awareness]
	return changes
}

// heldTemplate gives one reason why a set does not get its new template: the first that is a stall, or else the first.
// If a pod of the set needs a repair, that one is a stall too, because what it waits for may in turn be waiting for the pod.
func heldTemplate(c *model.Cluster, set string, holds []model.Hold, steps []model.Step) Wait {
	holds = slices.DeleteFunc(slices.Clone(holds), func(h model.Hold) bool { return h.HeldTemplate != set })
	for _, hold := range holds {
		if w := judge(c, hold, steps); w.Stalls() {
			return w
		}
	}
	first := holds[0]
	switch n := c.Find(func(n *model.Node) bool { return n.Set.Name == set && needsRepair(c, n) }); {
	case n == nil || first.Reason == v1.ReasonAwareness:
		return waitOf(first, false)
	case first.Reason == v1.ReasonUpgradeOrder && c.UpgradeBegun():
		first.Remedy = "Raise spec.updateStrategy.changeBudget.maxUnavailable, so that the upgrade goes on without " + n.Name + ", which needs a repair"
	default:
		first.Remedy = "If this edit also repairs " + n.Name + ", apply the repair alone first"
	}
	return waitOf(first, true)
}

// needsRepair reports whether a pod will not start, or become ready, without a person.
func needsRepair(c *model.Cluster, n *model.Node) bool {
	return (n.HasLastingPodProblem() && !n.Pod.Terminating) || (n.Unready() && unreadyForLong(c, n))
}

func shardsMoving(c *model.Cluster) bool {
	return slices.ContainsFunc(c.ES.Routing.Shards, func(s esstate.Shard) bool { return s.State == esstate.Initializing || s.State == esstate.Relocating })
}
