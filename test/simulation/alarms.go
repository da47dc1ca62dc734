package simulation

import (
	"slices"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// alarms follows the stalls while the cluster is left to itself, after the faults have stopped and after each
// remedy. An alarm is raised when a reason begins to stall, which is also when users get a warning event. It is
// false if the cluster then comes to rest without any stall. One that gives way to another stall is not judged,
// because the status names only the first thing that holds each change, and so may be hiding it.
type alarms struct {
	watching bool
	// earlier holds the stalls that were there when the cluster was left to itself, for as long as their reasons go
	// on stalling. They raise no alarm, because the end of a fault, or the last remedy, may be what ends them.
	earlier []v1.Wait
	// struck names the pods that had not got over a fault when the faults stopped. A stall about one of them is true.
	struck []string
	// first is the first alarm, or nil.
	first *v1.Wait
}

// note takes in the waits that a pass has reported.
func (a *alarms) note(waits []v1.Wait) {
	if !a.watching || a.first != nil {
		return
	}
	a.earlier = slices.DeleteFunc(a.earlier, func(stall v1.Wait) bool { return !stallsFor(waits, stall.Reason) })
	// A stall lasts for as long as a window or a canary holds the restarts, which may be days. The operator is right
	// to report it, even if one of those restarts then happens to end it.
	scheduled := slices.ContainsFunc(waits, isScheduled)
	for _, w := range waits {
		if scheduled && w.Stalls() && !stallsFor(a.earlier, w.Reason) {
			a.earlier = append(a.earlier, w)
		}
	}
	for i, w := range waits {
		if w.Stalls() && !stallsFor(a.earlier, w.Reason) && !a.followsFromAFault(w) {
			a.first = &waits[i]
			return
		}
	}
}

func (a *alarms) followsFromAFault(stall v1.Wait) bool {
	// Any other stall is about a pod only if its remedy names one that needs a repair.
	text := stall.Remedy
	if aboutAPod(stall) || stall.Reason == v1.ReasonPaused {
		text = stall.Message
	}
	return slices.ContainsFunc(nodeInText.FindAllString(text, -1), func(node string) bool { return slices.Contains(a.struck, node) })
}

func isScheduled(w v1.Wait) bool {
	return slices.Contains([]string{v1.ReasonAwaitingWindow, v1.ReasonSoaking, v1.ReasonAwaitingApproval}, w.Reason)
}

func stallsFor(waits []v1.Wait, reason string) bool {
	return slices.ContainsFunc(waits, func(w v1.Wait) bool { return w.Stalls() && w.Reason == reason })
}

// checkNoFalseAlarm is for a cluster that has come to rest.
func (w *world) checkNoFalseAlarm() {
	if stall := w.alarms.first; stall != nil && len(w.status.stalls()) == 0 {
		w.violate(ruleNoFalseAlarm, "a person was called for nothing: %s: %v", stall.Reason, *stall)
	}
}

// recovering reports whether a pod has not been ready since a fault killed its container, or since the clock leapt.
func (p *pod) recovering(now time.Time) bool {
	killed := func(run *process) bool { return run != nil && run.exitCode == exitKilled }
	return !p.ready() && (killed(p.process) || killed(p.previous) || now.Sub(p.probedAt) >= time.Minute)
}
