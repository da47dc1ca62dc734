// Package explain turns holds into the waits that users see. It runs after all decisions and can change none.
//
// It is the only place that decides whether a wait is a stall, which is a wait that needs a person. Often
// that depends on what else is going on. A drain that has nowhere to put a shard is no stall while a new
// data node is starting, and is one otherwise.
package explain

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// Wait is a wait of the API, together with what it is about. It has a remedy only if it is a stall.
type Wait struct {
	v1.Wait
	Subject string
	// Tentative is whether it may end by itself even if it is a stall, so that Timers has to confirm that.
	Tentative bool
	// Untimed is whether time alone never makes it a stall, because it has been judged already or follows from another wait.
	Untimed bool
}

// Report is what the status says about the way to the spec.
type Report struct {
	// Waits has the most serious first.
	Waits    []Wait
	Progress v1.Progress
	Rollout  v1.RolloutStatus
	// OnSchedule is whether every wait is one that the user has asked for, or follows from one.
	OnSchedule bool
	// MayGoSoon names the claims that work which is under way may delete.
	MayGoSoon []string
}

// Cluster explains a plan's holds, and adds the waits that no decision accounts for.
func Cluster(c *model.Cluster, holds []model.Hold, steps []model.Step) Report {
	progress := progressOf(c)
	var waits []Wait
	all := withObservedHolds(c, holds, progress)
	now := situationOf(c, all, steps)
	for _, hold := range all {
		w := judge(c, hold, now)
		if hold.HeldTemplate != "" {
			w = heldTemplate(c, hold.HeldTemplate, holds, now)
		}
		w.Untimed = (hold.Needs == model.Person && hold.HeldTemplate == "") || followsFromNoAnswer(c, w)
		if !slices.Contains(waits, w) {
			waits = append(waits, w)
		}
	}
	if deadlocked(c, waits, now) {
		waits = append(waits, deadlock())
	}
	for i, w := range waits {
		// Red health raises a warning at once in any case, and must not raise a second.
		waits[i].Tentative = w.Reason != v1.ReasonHealthRed || !w.Stalls()
	}
	slices.SortStableFunc(waits, func(a, b Wait) int { return seriousness(b) - seriousness(a) })
	return Report{Waits: waits, Progress: progress, Rollout: rolloutOf(c, all), OnSchedule: onSchedule(all), MayGoSoon: mayGoSoon(c, now)}
}

// Halted explains the holds of a plan that could not begin. They need either time or a person.
func Halted(holds []model.Hold) (waits []Wait) {
	for _, hold := range holds {
		waits = append(waits, waitOf(hold, hold.Needs == model.Person))
	}
	return waits
}

// Applying is the wait of a plan that nothing holds, and that still has something to write.
func Applying() []Wait {
	return []Wait{waitOf(*model.Wait(v1.ReasonApplying, "applying the last changes"), false)}
}

func waitOf(hold model.Hold, stalls bool) Wait {
	w := Wait{Wait: v1.Wait{Reason: hold.Reason, Message: hold.Message}, Subject: hold.Subject}
	if stalls {
		w.Remedy = hold.Remedy
	}
	return w
}

// seriousness puts stalls first, and causes before the waits that follow from them.
func seriousness(w Wait) (points int) {
	if w.Stalls() {
		points = 10
	}
	switch w.Reason {
	case v1.ReasonNodeLabelMissing, v1.ReasonPodRefused, v1.ReasonDiskUpgraded, v1.ReasonVolumeLost:
		return points + 5
	case v1.ReasonUnschedulable, v1.ReasonImagePullFailed, v1.ReasonContainerFailing, v1.ReasonPodNotReady:
		return points + 4
	case v1.ReasonBootstrapping, v1.ReasonNoMaster:
		return points + 3
	case v1.ReasonDraining, v1.ReasonRestarting, v1.ReasonMasterJoining, v1.ReasonMasterLeaving, v1.ReasonNodeLeaving, v1.ReasonReplacing, v1.ReasonSnapshotInProgress,
		v1.ReasonSoaking, v1.ReasonAwaitingApproval, v1.ReasonAwaitingWindow:
		return points + 2
	case v1.ReasonAwaitingTurn, v1.ReasonAwaitingCapacity, v1.ReasonApplying, v1.ReasonUpgradeOrder, v1.ReasonOnTrial:
		return points
	}
	return points + 1
}
