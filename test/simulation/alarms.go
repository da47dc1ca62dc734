package simulation

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// alarms follows the stalls while the cluster is left to itself. An alarm is raised when a reason begins to
// stall, which is also when users get a warning event. It is false if that reason stops stalling before anyone
// has done anything.
//
// The stalls that were there before the cluster was left to itself are not judged, because the end of a fault,
// or the last remedy, may be what ends them.
type alarms struct {
	watching bool
	// struck names the pods that had not got over a fault when the faults stopped. A stall about one of them is true.
	struck []string
	// earlier holds the stalls from before, for as long as their reasons go on stalling.
	earlier []v1.Wait
	// raised holds the first stall of each alarm since, and ended those of the alarms that are over.
	raised, ended []v1.Wait
}

// watch begins to judge the alarms that are raised from now on.
func (a *alarms) watch(earlier []v1.Wait) { a.watching, a.earlier = true, earlier }

// note takes in the waits that a pass has reported. Without an answer from the elected master a pass cannot see
// most stalls, so it ends none.
func (a *alarms) note(waits []v1.Wait, answered bool) {
	if !a.watching {
		return
	}
	known := len(a.raised)
	for _, w := range waits {
		switch {
		case !w.Stalls() || stallsFor(a.earlier, w.Reason) || stallsFor(a.raised, w.Reason):
		case aboutAPod(w) && slices.Contains(a.struck, nodeInText.FindString(w.Message)):
			a.earlier = append(a.earlier, w)
		default:
			a.raised = append(a.raised, w)
		}
	}
	if !answered {
		return
	}
	over := func(stall v1.Wait) bool { return !stallsFor(waits, stall.Reason) }
	// A stall that gives way to a new one in the same pass goes on under another reason, and is judged as that.
	for _, stall := range a.raised {
		if over(stall) && len(a.raised) == known {
			a.ended = append(a.ended, stall)
		}
	}
	a.earlier, a.raised = slices.DeleteFunc(a.earlier, over), slices.DeleteFunc(a.raised, over)
}

func stallsFor(waits []v1.Wait, reason string) bool {
	return slices.ContainsFunc(waits, func(w v1.Wait) bool { return w.Stalls() && w.Reason == reason })
}

// checkNoFalseAlarm is for a cluster that has come to rest.
func (w *world) checkNoFalseAlarm() {
	for _, stall := range w.alarms.ended {
		// A stall that is raised again asks for a person who is needed after all.
		if !stallsFor(w.status.waits, stall.Reason) {
			w.violate(ruleNoFalseAlarm, "a person was called for nothing: %s: %v", stall.Reason, stall)
		}
	}
}

// hasCrashed reports whether a fault has killed the pod's container, and the pod has not been ready since.
func (p *pod) hasCrashed() bool {
	killed := func(run *process) bool { return run != nil && run.exitCode == exitKilled }
	return !p.ready() && (killed(p.process) || killed(p.previous))
}
