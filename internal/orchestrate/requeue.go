package orchestrate

import (
	"slices"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// Kubernetes sends an event when something changes, but Elasticsearch has to be polled.
const (
	// CacheLag is the delay after a pass that has just written, or has found the cache out of date.
	CacheLag = 100 * time.Millisecond
	// changingPoll applies while Elasticsearch is expected to make progress.
	changingPoll = 700 * time.Millisecond
	// stalledPoll applies while a person is needed, or a write is failing.
	stalledPoll = 5 * time.Second
	// SettledPoll keeps the health and the PDBs of a cluster at rest current. One that waits for a window, a soak or an approval is at rest too.
	SettledPoll = 15 * time.Second
	// idlePoll applies while no pod runs, so that there is no node to ask.
	idlePoll = 2 * time.Minute
	// slowClusterBackoff multiplies the time that a pass waited for Elasticsearch. The next poll comes no sooner
	// than that, so that a cluster that answers slowly is not asked without a pause.
	slowClusterBackoff = 3
)

// Circumstances is what the controller knows of a pass beyond its Outcome.
type Circumstances struct {
	// Conflicted is whether a write met a conflict.
	Conflicted bool
	// BecameReady is whether the pass has just reported that the cluster matches its spec. Some clean-up waits
	// for that status, such as that of old secure settings, and the operator's own status write starts no pass.
	BecameReady bool
	// InvalidAndIdle is whether the spec is invalid and no pod runs.
	InvalidAndIdle bool
	// OwnWaits is whether the controller has waits besides the planner's, such as a missing Secret or a failed write.
	OwnWaits bool
	// Phase is the phase that the pass has reported.
	Phase v1.Phase
	// RecheckAfter is how long until some pod's problem, or a new stall, has lasted long enough to be reported differently. Zero means never.
	RecheckAfter time.Duration
	// ESWaitTime is how long the pass waited for Elasticsearch.
	ESWaitTime time.Duration
	// RenewAt is when the next certificate is to be renewed. Zero means never.
	RenewAt time.Time
	// ReadUnwatched is whether the pass read an object of which Kubernetes sends the operator no events.
	ReadUnwatched bool
	// StillFor is how long the status has not changed.
	StillFor time.Duration
}

// RequeueAfter is how long to wait for the next pass if no event comes, unless there is a Watch.
func (o *Outcome) RequeueAfter(c Circumstances) time.Duration {
	delay := o.poll(c)
	if delay == CacheLag {
		return delay
	}
	return o.untilDue(c, afterSlowAnswer(Sooner(delay, c.RecheckAfter), c.ESWaitTime))
}

// poll is how often Elasticsearch is asked.
func (o *Outcome) poll(c Circumstances) time.Duration {
	switch {
	case c.Conflicted, c.BecameReady:
		return CacheLag
	case c.InvalidAndIdle:
		return idlePoll // Only an edit helps an invalid spec, and an edit sends an event.
	case c.OwnWaits && (len(o.Failures) > 0 || !changesInProgress(&o.Plan)):
		return stalledPoll
	case !slices.ContainsFunc(o.Observation.Pods, func(pod model.Pod) bool { return pod.Running }):
		return idlePoll
	case o.Plan.Acts() && len(o.Failures) == 0:
		return CacheLag
	case o.Plan.AtRest():
		return SettledPoll
	case c.Phase == v1.PhaseStalled && !changesInProgress(&o.Plan), c.Phase == v1.PhasePaused:
		return stalledPoll
	}
	return changingPoll
}

func afterSlowAnswer(delay, answerTime time.Duration) time.Duration {
	return max(delay, min(slowClusterBackoff*answerTime, SettledPoll))
}

// untilDue shortens a delay for whatever is due at a known time.
func (o *Outcome) untilDue(c Circumstances, delay time.Duration) time.Duration {
	for _, at := range [...]time.Time{c.RenewAt, o.Plan.WakeAt()} {
		if !at.IsZero() {
			delay = min(delay, max(at.Sub(o.Observation.Now), time.Second))
		}
	}
	return delay
}

// Sooner is the shorter of two delays, where zero is never.
func Sooner(a, b time.Duration) time.Duration {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return min(a, b)
}

// changesInProgress reports whether safe work goes on beside a stall.
func changesInProgress(next *plan.Plan) bool {
	return next.Ledger != nil && slices.ContainsFunc(next.Ledger.Changes, func(c v1.Change) bool { return c.Stage != v1.StageDraining })
}
