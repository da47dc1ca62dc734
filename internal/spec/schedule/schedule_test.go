package schedule

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func cronIn(t *testing.T, expression, zoneName string) Cron {
	g := NewWithT(t)
	zone, err := ParseZone(zoneName)
	g.Expect(err).NotTo(HaveOccurred())
	cron, err := ParseCron(expression, zone)
	g.Expect(err).NotTo(HaveOccurred())
	return cron
}

func utc(month time.Month, day, hour, minute int) time.Time {
	return time.Date(2026, month, day, hour, minute, 0, 0, time.UTC)
}

func TestADailyTimeRunsOnceOnTheDaysWhenTheClocksChange(t *testing.T) {
	g := NewWithT(t)
	nightly := cronIn(t, "30 2 * * *", "Europe/Paris")
	g.Expect(nightly.Next(utc(time.March, 28, 12, 0))).To(Equal(utc(time.March, 29, 1, 30)), "02:30 does not exist on that day")
	repeated := nightly.Next(utc(time.October, 24, 12, 0))
	g.Expect(repeated.Day()).To(Equal(25))
	g.Expect(nightly.Next(repeated)).To(Equal(utc(time.October, 26, 1, 30)), "02:30 comes twice on the day before")
}

func TestOnlyTheLastMissedTimeCounts(t *testing.T) {
	g := NewWithT(t)
	hourly := cronIn(t, "@hourly", "")
	g.Expect(hourly.Last(utc(time.May, 1, 0, 0), utc(time.May, 9, 7, 59))).To(Equal(utc(time.May, 9, 7, 0)))
	g.Expect(hourly.Last(utc(time.May, 9, 7, 0), utc(time.May, 9, 7, 59))).To(BeZero())
}

func TestWhatIsNoSchedule(t *testing.T) {
	for expression, words := range map[string]string{
		"0 30 1 * * ?": "is not a cron expression", "@every 1h": "gives an interval", "0 0 30 2 *": "does not exist", "CRON_TZ=UTC 0 0 * * *": "timeZone",
		"0 2 * * Saturday": "three letters such as SAT", ", 2 * * *": "no time of day", "0 2 * * 8": "is not a cron expression", "0 2 * * 5-7/0": "is not a cron expression",
	} {
		_, err := ParseCron(expression, time.UTC)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(words)), expression)
	}
}

func TestAges(t *testing.T) {
	g := NewWithT(t)
	g.Expect(ParseAge(" 30d ")).To(Equal(720 * time.Hour))
	g.Expect(ParseAge("90m")).To(Equal(90 * time.Minute))
	g.Expect(ParseAge("999999999d")).To(BeNumerically(">", 200*365*24*time.Hour), "a huge age must not wrap round to a small one")
	for _, text := range []string{"", "30", "0d", "-1d", "1w", "1.5d"} {
		_, err := ParseAge(text)
		g.Expect(err).To(HaveOccurred(), text)
	}
}

func TestSundayIsZeroOrSeven(t *testing.T) {
	for written, days := range map[string]string{
		"7": "0", "sun": "0", "6,7": "0,6", "5-7": "0,5,6", "SAT-SUN": "0,6", "1-7/2": "0,1,3,5", "2-7/2": "2,4,6", "0-7": "0-6", "7-7": "0", "SUN-SUN": "0",
	} {
		NewWithT(t).Expect(cronIn(t, " 0  2 * * "+written, "")).To(Equal(cronIn(t, "0 2 * * "+days, "")), written)
	}
}

func TestDurations(t *testing.T) {
	g := NewWithT(t)
	for text, want := range map[string]time.Duration{
		"10m": 10 * time.Minute, " 4h ": 4 * time.Hour, "2d": 48 * time.Hour, "1d12h": 36 * time.Hour, "1h 30m": 90 * time.Minute,
		"10 m": 10 * time.Minute, "1.5d": 36 * time.Hour, "10m0s": 10 * time.Minute, "0s": 0, "0": 0, "366d": 366 * day,
	} {
		g.Expect(ParseDuration(text)).To(Equal(want), text)
	}
	for _, text := range []string{"", " ", "10", "-1m", "1w", "10M", "1 0m", "ten minutes", "367d", "99999999999999999999d"} {
		_, err := ParseDuration(text)
		g.Expect(err).To(HaveOccurred(), text)
	}
}
