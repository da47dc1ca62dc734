package schedule

import "time"

// Window opens at each time of Start, and stays open for Duration, however the clocks change meanwhile.
type Window struct {
	Start    Cron
	Duration time.Duration
}

// Windows are the times at which something may begin. Without any, it may begin at every time.
type Windows []Window

// NextOpening is zero if a window is open at now, and otherwise when the first one opens.
func (windows Windows) NextOpening(now time.Time) (opening time.Time) {
	for _, w := range windows {
		start := w.Start.Next(now.Add(-w.Duration))
		if !start.After(now) {
			return time.Time{}
		}
		if opening.IsZero() || start.Before(opening) {
			opening = start
		}
	}
	return opening
}
