package simulation

import (
	"errors"
	"slices"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/orchestrate"
	"github.com/shardwright/shardwright/internal/plan/explain"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// status is what users can read about the way to the spec.
type status struct {
	// waits are in their final form, in which those that have lasted too long are stalls.
	waits  []v1.Wait
	timers *explain.Timers
}

// stalls lists the waits that ask for a person, in the order in which the status has them.
func (s *status) stalls() []v1.Wait {
	return slices.DeleteFunc(slices.Clone(s.waits), func(w v1.Wait) bool { return !w.Stalls() })
}

// confirmsIn is how long until the operator can confirm a stall, or zero if it holds none back.
func (s *status) confirmsIn(now time.Time) time.Duration {
	if s.timers == nil {
		return 0
	}
	return s.timers.RecheckAfter(now)
}

// finish ends a pass as the controller does: it reports the waits, and asks for the next pass.
func (p *pass) finish(outcome *orchestrate.Outcome) {
	own, conflicted := waitsOfFailures(outcome)
	if p.status.timers == nil {
		p.status.timers = &explain.Timers{}
	}
	waits := outcome.Plan.Waits
	if len(own) > 0 {
		waits = slices.Concat(own, waits)
	}
	p.status.waits = p.status.timers.Finalize(waits, p.status.waits, outcome.Observation.Now)
	p.alarms.note(p.status.waits)

	phase := v1.PhaseApplyingChanges
	if p.object.spec.paused {
		phase = v1.PhasePaused
	} else if slices.ContainsFunc(p.status.waits, v1.Wait.Stalls) {
		phase = v1.PhaseStalled
	}
	p.requeue(outcome.RequeueAfter(orchestrate.Circumstances{
		Conflicted: conflicted, OwnWaits: len(own) > 0, Phase: phase,
		RecheckAfter: orchestrate.Sooner(p.kube.recheckAfter, p.status.confirmsIn(outcome.Observation.Now)),
	}))
}

// waitsOfFailures stands in for the controller's reading of the writes that failed.
func waitsOfFailures(outcome *orchestrate.Outcome) (waits []explain.Wait, conflicted bool) {
	for _, f := range outcome.Failures {
		wait := v1.Wait{Reason: v1.ReasonWriteFailed, Message: f.Err.Error()}
		grow, growing := f.Step.(model.GrowClaim)
		switch _, flushing := f.Step.(model.Flush); {
		case flushing:
			continue
		case errors.Is(f.Err, errConflict):
			conflicted = true
			continue
		case growing && errors.Is(f.Err, errRefused):
			wait = v1.Wait{Reason: v1.ReasonVolumeNotExpandable, Message: "claim " + grow.Name + " cannot grow"}
			if !slices.Contains(outcome.Plan.MayGoSoon, grow.Name) {
				wait.Remedy = "Set allowVolumeExpansion on the class; or revert the size or remove autoGrow; or name another storage class along with the size, to move the data to larger volumes"
			}
		case errors.Is(f.Err, errRefused):
			wait.Remedy = "Lift what makes Elasticsearch refuse it, such as cluster.blocks.read_only or an archived setting"
		}
		waits = append(waits, explain.Wait{Wait: wait})
	}
	return waits, conflicted
}
