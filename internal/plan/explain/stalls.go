package explain

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/quorum"
)

// snapshotTimeout is how long snapshots, one or many in a row, may hold a change before a person is told.
const snapshotTimeout = time.Hour

// situation is what else is going on, which decides whether a hold may yet end without help.
type situation struct {
	// busy is whether work is under way.
	busy bool
	// heldElsewhere is whether some hold needs a person, or waits for a window or a canary. That hold is then
	// taken to be the reason why data nodes are missing.
	heldElsewhere bool
	// soaking is whether a canary is being watched, after which more pods get their new template by themselves.
	soaking bool
	// growing is whether some volume is, and editing whether some claim is being changed in another way.
	growing, editing bool
}

func situationOf(c *model.Cluster, holds []model.Hold, steps []model.Step) situation {
	lasts := func(h model.Hold) bool {
		if h.Reason == v1.ReasonPodNotReady && mayBeOvertaken(c, h) {
			return false // Its set has been corrected, so it is itself only waiting its turn.
		}
		// Red health alone does not count, because the drain's own exclusion may be what keeps a new primary unassigned.
		return h.Needs == model.Person || h.Needs == model.OtherWork || h.Needs == model.Schedule ||
			(h.Needs == model.Primary && h.Reason == v1.ReasonDataAtRisk) || (h.Reason == v1.ReasonVolumeLost && c.Node(h.Subject).Staying())
	}
	soaks := func(h model.Hold) bool { return h.Reason == v1.ReasonSoaking }
	edits := func(step model.Step) bool { _, ok := step.(model.EditClaim); return ok }
	return situation{
		busy: workUnderWay(c, holds, steps), heldElsewhere: slices.ContainsFunc(holds, lasts), soaking: slices.ContainsFunc(holds, soaks),
		growing: volumesGrowing(c, steps), editing: slices.ContainsFunc(steps, edits),
	}
}

// mayBringRoom reports whether a shard that has no place may get one without a remedy of its own.
func (s situation) mayBringRoom(c *model.Cluster, shard esstate.Shard) bool {
	return s.busy || (s.heldElsewhere && roomMayCome(c, shard))
}

// judge decides whether a hold is a stall.
func judge(c *model.Cluster, hold model.Hold, s situation) Wait {
	var stalls bool
	switch hold.Needs {
	case model.Time, model.LargerQuorum, model.Schedule:
	case model.Person:
		stalls = (!s.busy && !s.soaking && !awaitsClaimTemplates(c, hold, s)) || !mayBeOvertaken(c, hold)
	case model.Room:
		if stuck := check.StuckShard(c, hold.Subject); stuck != nil && !s.mayBringRoom(c, stuck.Shard) && (!s.growing || stuck.Decider != "disk_threshold") {
			return waitOf(*blockedDrain(c, hold.Subject, stuck), true)
		}
	case model.AllCopies:
		shards := c.ES.Routing.Shards
		shard := shards[slices.IndexFunc(shards, func(shard esstate.Shard) bool { return shard.String() == hold.Subject })]
		stalls = !s.mayBringRoom(c, shard) && !shardsMoving(c) && !s.growing
		hold.Remedy = cmp.Or(roomRemedy(c, shard, ""), hold.Remedy)
	case model.OtherWork:
		stalls = !s.busy && !s.soaking
	case model.DiskSpace:
		stalls = !s.busy && !shardsMoving(c) && !s.growing
	case model.Primary:
		stalls = !s.busy
	case model.Replica:
		// A node that is down has a stall of its own, unless it is only waiting for its repair.
		stalls = !s.busy && !s.growing && check.Recovered(c) == nil && !slices.ContainsFunc(check.Unavailable(c), func(n *model.Node) bool { return !n.Set.Superseded() })
	case model.Copy:
		stalls = !s.busy && !s.growing && check.Recovered(c) == nil
	case model.Votes:
		// The operator never clears an exclusion that it did not make.
		stalls = !s.busy && len(quorum.OthersExclusions(c)) > 0
	case model.Surge:
		// Another node's leave makes room for the new one, or else is a stall of its own.
		stalls = !s.busy && !c.Any(func(n *model.Node) bool { return !n.Master() && n.Has(v1.ChangeLeave) })
	case model.SnapshotGap:
		stalls = c.HeldBySnapshotsFor() >= snapshotTimeout
		hold.Remedy = "Snapshots or restores have delayed this change for over an hour. Let this one finish, and pause whatever starts the next, " +
			"for example with POST /_slm/stop. Deleting a snapshot, or the indices that are being restored, ends it at once"
	}
	return waitOf(hold, stalls)
}

// awaitsClaimTemplates reports whether a hold is about a pod whose set gets new claim templates once its claims have been grown or edited.
func awaitsClaimTemplates(c *model.Cluster, hold model.Hold, s situation) bool {
	n := c.Node(hold.Subject)
	return (s.growing || s.editing) && hold.Reason == v1.ReasonUnschedulable && n != nil && n.Set.Desired != nil && !n.Set.HasDesiredClaims()
}

// mayBeOvertaken reports whether a hold that needs a person is about something that the operator's own work
// can end: the lack of a master, an earlier upgrade that holds the next, or a pod that the spec no longer wants as it is.
func mayBeOvertaken(c *model.Cluster, hold model.Hold) bool {
	switch hold.Reason {
	case v1.ReasonNoMaster:
		return true
	case v1.ReasonUpgradeBlocked:
		return c.HighestVersion().Less(c.Desired.Version) && c.Any(func(n *model.Node) bool {
			return n.Pod != nil && (n.Pod.Version.Less(c.HighestVersion()) || (!n.Staying() && c.HighestVersion().Less(n.Pod.Version)))
		})
	case v1.ReasonUnschedulable, v1.ReasonImagePullFailed, v1.ReasonContainerFailing, v1.ReasonPodNotReady, v1.ReasonDiskUpgraded, v1.ReasonNodeStarting:
		n := c.Node(hold.Subject)
		return n != nil && !n.Pod.Terminating && (!n.Staying() || !n.RunsDesiredTemplate() || n.VolumesOutdated() || !n.Set.HasDesiredClaims())
	}
	return false
}

// heldTemplate gives one reason why a set does not get its new template: the first that is a stall, or else the first.
// If a pod of the set needs a repair, that one is a stall too, because what it waits for may in turn be waiting for the pod.
func heldTemplate(c *model.Cluster, set string, holds []model.Hold, s situation) Wait {
	oneMoreDown := c.Count(func(m *model.Node) bool { return m.Granted() && !m.Serves() }) + 1
	budgetHolds := c.MaxUnavailable() < oneMoreDown && slices.ContainsFunc(holds, func(h model.Hold) bool {
		return h.Reason == v1.ReasonChangeBudget || (h.Reason == v1.ReasonAwaitingTurn && check.LockHolder(c, nil) == nil)
	})
	holds = slices.DeleteFunc(slices.Clone(holds), func(h model.Hold) bool { return h.HeldTemplate != set })
	n := c.Find(func(n *model.Node) bool { return n.Set.Name == set && needsRepair(c, n) })
	for _, hold := range holds {
		// A primary that is missing is most likely on the very node that needs the repair.
		if w := judge(c, hold, s); w.Stalls() && (n == nil || hold.Needs != model.Primary) {
			return w
		}
	}
	first, awaited := holds[0], c.Node(holds[0].Subject)
	// Once the upgrade cannot be taken back, for the cluster or for that pod's disk, the repair can only come with it.
	onlyForward := n != nil && (c.UpgradeBegun() || (c.FailsAfterAttempt(n) && !c.Desired.Version.Less(c.AttemptedVersion(n))))
	switch {
	case n == nil || s.busy || s.soaking || first.Reason == v1.ReasonAwareness:
		return waitOf(first, false)
	case first.Reason == v1.ReasonDeprecations && c.ES == nil && !n.Master():
		return waitOf(first, false) // the masters' own stall comes first
	case first.Reason == v1.ReasonUpgradeOrder && c.ES != nil && awaited != nil && awaited.Set != n.Set && needsRepair(c, awaited):
		return waitOf(first, false) // and so does that of the node that the upgrade waits for
	case first.Reason == v1.ReasonUpgradeOrder && onlyForward && (c.Any((*model.Node).Surplus) || (c.Any(reshaped) && !budgetHolds)):
		first.Remedy = oneSetAtATime // A node that is to leave or to change its roles holds the upgrade, and may be waiting for this pod or its set.
	case first.Reason == v1.ReasonUpgradeOrder && onlyForward:
		if !budgetHolds {
			return waitOf(first, false) // whatever holds the upgrade says so
		}
		first.Remedy = fmt.Sprintf("Raise spec.updateStrategy.changeBudget.maxUnavailable to %d, so that the upgrade goes on without %s, which needs a repair", oneMoreDown, n.Name)
	case first.Reason == v1.ReasonUpgradeOrder && budgetHolds && awaited == nil:
		first.Remedy = fmt.Sprintf("If this edit also repairs %s, apply the repair alone first. "+
			"If that node can start only on the new version, raise spec.updateStrategy.changeBudget.maxUnavailable to %d", n.Name, oneMoreDown)
	case first.Reason == v1.ReasonUpgradeOrder && c.RoutingKnown() && n.Claim != nil && n.Pod.Started && n.Member == nil && !n.Has(v1.ChangeReplace):
		first.Remedy = fmt.Sprintf("If this edit also repairs %s, apply the repair alone first. "+
			"If that node can start only on the new version, give it a new, empty volume with kubectl es replace %[1]s", n.Name)
	case first.Reason == v1.ReasonDeprecations && c.ES == nil && n.Pod.Started:
		first.Remedy = fmt.Sprintf("If this edit also repairs %s, apply the repair alone first. "+
			"If that node can start only on the new version, set the annotation %s=%s", n.Name, v1.AnnotationIgnoreDeprecations, c.Desired.Version)
	default:
		first.Remedy = "If this edit also repairs " + n.Name + ", apply the repair alone first"
	}
	return waitOf(first, true)
}

// needsRepair reports whether a pod will not start, or become ready, without a person.
func needsRepair(c *model.Cluster, n *model.Node) bool {
	return (n.HasLastingPodProblem() && !n.Pod.Terminating && !n.VolumeLost()) || (n.Unready() && unreadyForLong(c, n))
}

func shardsMoving(c *model.Cluster) bool {
	return slices.ContainsFunc(c.ES.Routing.Shards, func(s esstate.Shard) bool { return s.State == esstate.Initializing || s.State == esstate.Relocating })
}
