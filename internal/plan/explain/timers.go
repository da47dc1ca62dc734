package explain

import (
	"maps"
	"slices"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// ConfirmTime is how long a new stall is shown as a plain wait. One observation cannot show that it will last:
// the scheduler may be about to place a pod, or the operator about to make room for it.
const ConfirmTime = 10 * time.Second

// Timers remembers, from one pass to the next, how long each wait has lasted. The zero value is ready for use.
type Timers struct {
	// waiting has the beginning of each wait that can become overdue.
	waiting map[timerKey]time.Time
	// stalling has the tentative stalls, by reason.
	stalling map[string]stallTimer
}

type stallTimer struct {
	confirmedAt time.Time
	// missingSince is zero if the last pass had the stall. After a short gap, one that was confirmed is shown again at once.
	missingSince time.Time
}

// Finalize gives a pass's waits their final form. Those that have lasted too long become stalls, and new stalls
// are held back until they are confirmed. stored is the waits in the status.
func (t *Timers) Finalize(waits []Wait, stored []v1.Wait, now time.Time) (final []v1.Wait) {
	waits = t.stallOverdue(waits, stored, now)
	t.noteStalls(waits, stored, now)
	for _, w := range waits {
		if w.Tentative && now.Before(t.stalling[w.Reason].confirmedAt) {
			w.Remedy = ""
		}
		final = append(final, w.Wait)
	}
	return final
}

func (t *Timers) noteStalls(waits []Wait, stored []v1.Wait, now time.Time) {
	maps.DeleteFunc(t.stalling, func(_ string, timer stallTimer) bool {
		return !timer.missingSince.IsZero() && (timer.missingSince.Before(timer.confirmedAt) || now.Sub(timer.missingSince) >= ConfirmTime)
	})
	next := map[string]stallTimer{}
	for reason, timer := range t.stalling {
		if timer.missingSince.IsZero() {
			timer.missingSince = now
		}
		next[reason] = timer
	}
	for _, w := range waits {
		timer, known := t.stalling[w.Reason]
		switch {
		case !w.Stalls() || !w.Tentative:
		case known:
			next[w.Reason] = stallTimer{confirmedAt: timer.confirmedAt}
		case slices.ContainsFunc(stored, func(old v1.Wait) bool { return old.Stalls() && old.Reason == w.Reason }):
			next[w.Reason] = stallTimer{confirmedAt: now} // A new operator process keeps what the status shows.
		default:
			next[w.Reason] = stallTimer{confirmedAt: now.Add(ConfirmTime)}
		}
	}
	t.stalling = next
}

// RecheckAfter is how long until a stall is confirmed, or zero if none is waiting for that.
func (t *Timers) RecheckAfter(now time.Time) (delay time.Duration) {
	for _, timer := range t.stalling {
		if left := timer.confirmedAt.Sub(now); timer.missingSince.IsZero() && left > 0 && (delay == 0 || left < delay) {
			delay = left
		}
	}
	return delay
}
