package explain

import (
	"slices"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// One observation cannot show that a wait will last. The scheduler may be about to place a pod, or a restart in
// another set may make room for it. So a new stall is shown as a plain wait at first, and is confirmed by time.
const (
	// ConfirmTime is how long a stall has to last while no work is under way.
	ConfirmTime = 10 * time.Second
	// confirmTimeBesideWork is the longest that other work, which can go on for hours, keeps a stall from being shown.
	confirmTimeBesideWork = 5 * time.Minute
)

// Timers remembers, from one pass to the next, how long each wait has lasted. The zero value is ready for use.
type Timers struct {
	// waiting has the beginning of each wait that can become overdue.
	waiting map[timerKey]time.Time
	// unconfirmed has, by reason, the beginning of each stall that is not shown yet.
	unconfirmed map[string]time.Time
	// lastWork is when work was last seen under way.
	lastWork time.Time
}

// Finalize gives a pass's waits their final form. Those that have lasted too long become stalls, and new stalls
// are held back until they are confirmed. stored is the waits in the status, and underWay is Report.UnderWay.
func (t *Timers) Finalize(waits []Wait, underWay bool, stored []v1.Wait, now time.Time) (final []v1.Wait) {
	if underWay {
		t.lastWork = now
	}
	began := t.unconfirmed
	t.unconfirmed = map[string]time.Time{}
	for _, w := range t.stallOverdue(waits, stored, now) {
		shown := slices.ContainsFunc(stored, func(old v1.Wait) bool { return old.Stalls() && old.Reason == w.Reason })
		if w.Stalls() && w.Tentative && !shown {
			since, running := began[w.Reason]
			if !running {
				since = now
			}
			if now.Before(t.confirmedAt(since)) {
				t.unconfirmed[w.Reason], w.Remedy = since, ""
			}
		}
		final = append(final, w.Wait)
	}
	return final
}

func (t *Timers) confirmedAt(since time.Time) time.Time {
	return since.Add(min(max(t.lastWork.Sub(since), 0)+ConfirmTime, confirmTimeBesideWork))
}

// RecheckAfter is how long until a stall can be confirmed, or zero if none is waiting for that.
func (t *Timers) RecheckAfter(now time.Time) (delay time.Duration) {
	for _, since := range t.unconfirmed {
		if left := max(t.confirmedAt(since).Sub(now), time.Second); delay == 0 || left < delay {
			delay = left
		}
	}
	return delay
}
