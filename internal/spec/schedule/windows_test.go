package schedule

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

// In 2026 the clocks jump in Paris on 29 March at 01:00 UTC and go back on 25 October at 01:00 UTC. In New York
// they do so on 8 March at 07:00 and on 1 November at 06:00, and in Sydney on 3 October and 4 April at 16:00.
func TestAWindowOpensOnceAndStaysOpenForItsDuration(t *testing.T) {
	for name, c := range map[string]struct {
		zone, start  string
		duration     time.Duration
		opens, again time.Time
	}{
		"skipped in the east":     {"Europe/Paris", "30 2 * * *", time.Hour, utc(time.March, 29, 1, 30), utc(time.March, 30, 0, 30)},
		"skipped in the west":     {"America/New_York", "30 2 * * *", time.Hour, utc(time.March, 8, 7, 30), utc(time.March, 9, 6, 30)},
		"skipped in the south":    {"Australia/Sydney", "30 2 * * *", time.Hour, utc(time.October, 3, 16, 30), utc(time.October, 4, 15, 30)},
		"skipped at midnight":     {"America/Santiago", "0 0 * * SUN", time.Hour, utc(time.September, 6, 4, 0), utc(time.September, 13, 3, 0)},
		"skipped by half an hour": {"Australia/Lord_Howe", "15 2 * * *", time.Hour, utc(time.October, 3, 15, 45), utc(time.October, 4, 15, 15)},
		"repeated in the east":    {"Europe/Paris", "30 2 * * *", 10 * time.Minute, utc(time.October, 25, 0, 30), utc(time.October, 26, 1, 30)},
		"repeated in the west":    {"America/New_York", "30 1 * * *", 10 * time.Minute, utc(time.November, 1, 5, 30), utc(time.November, 2, 6, 30)},
		"repeated in the south":   {"Australia/Sydney", "30 2 * * *", 10 * time.Minute, utc(time.April, 4, 15, 30), utc(time.April, 5, 16, 30)},
		"spans spring, east":      {"Europe/Paris", "0 1 * * *", 4 * time.Hour, utc(time.March, 29, 0, 0), utc(time.March, 29, 23, 0)},
		"spans spring, west":      {"America/New_York", "0 1 * * *", 4 * time.Hour, utc(time.March, 8, 6, 0), utc(time.March, 9, 5, 0)},
		"spans autumn, east":      {"Europe/Paris", "0 0 * * *", 4 * time.Hour, utc(time.October, 24, 22, 0), utc(time.October, 25, 23, 0)},
		"spans autumn, west":      {"America/New_York", "0 0 * * *", 4 * time.Hour, utc(time.November, 1, 4, 0), utc(time.November, 2, 5, 0)},
	} {
		t.Run(name, func(t *testing.T) {
			g, windows := NewWithT(t), Windows{{cronIn(t, c.start, c.zone), c.duration}}
			for now := c.opens.Add(-12 * time.Hour); now.Before(c.again); now = now.Add(time.Minute) {
				var want time.Time
				if now.Before(c.opens) {
					want = c.opens
				} else if !now.Before(c.opens.Add(c.duration)) {
					want = c.again
				}
				g.Expect(windows.NextOpening(now)).To(Equal(want), "at %s", now)
			}
		})
	}
}

func TestASkippedTimeDoesNotHideAnEarlierOne(t *testing.T) {
	g, often := NewWithT(t), cronIn(t, "15,40 2 * * *", "Australia/Lord_Howe")
	// The clocks jump from 02:00 to 02:30, so 02:15 becomes 02:45.
	g.Expect(often.Next(utc(time.October, 3, 12, 0))).To(Equal(utc(time.October, 3, 15, 40)))
	g.Expect(often.Next(utc(time.October, 3, 15, 40))).To(Equal(utc(time.October, 3, 15, 45)))
}

func TestAnyOfSeveralWindowsWillDo(t *testing.T) {
	g := NewWithT(t)
	windows := Windows{{cronIn(t, "0 22 * * *", ""), time.Hour}, {cronIn(t, "0 12 * * *", "Asia/Kolkata"), time.Hour}}
	g.Expect(windows.NextOpening(utc(time.May, 1, 0, 0))).To(Equal(utc(time.May, 1, 6, 30)))
	g.Expect(windows.NextOpening(utc(time.May, 1, 7, 0))).To(BeZero())
	g.Expect(windows.NextOpening(utc(time.May, 1, 7, 30))).To(Equal(utc(time.May, 1, 22, 0)))
	g.Expect(Windows{}.NextOpening(utc(time.May, 1, 7, 30))).To(BeZero())
}
