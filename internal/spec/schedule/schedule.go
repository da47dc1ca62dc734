// Package schedule reads the times and durations in a spec: cron expressions, time zones and ages.
package schedule

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // The operator's image has no time zone files.

	"github.com/robfig/cron/v3"
)

const day = 24 * time.Hour

// Cron is a cron expression in a time zone.
type Cron struct {
	wallClock cron.Schedule
	zone      *time.Location
}

// ParseZone reads the name of a time zone. An empty one is UTC.
func ParseZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(strings.TrimSpace(name))
	if err != nil || zone == time.Local {
		return nil, fmt.Errorf("%q is not a time zone: write a name such as Europe/Paris or UTC", name)
	}
	return zone, nil
}

// ParseCron reads five fields, or a word such as @daily.
func ParseCron(expression string, zone *time.Location) (Cron, error) {
	const form = `write minute, hour, day, month and weekday, such as "30 1 * * *"`
	expression = strings.TrimSpace(expression)
	if strings.Contains(expression, "TZ=") {
		return Cron{}, errors.New("names a time zone: put that in timeZone")
	}
	parsed, err := cron.ParseStandard(sundayAsZero(expression))
	if err != nil {
		if strings.HasPrefix(err.Error(), "failed to parse int") {
			err = errors.New("a field must hold numbers, or names of three letters such as SAT")
		}
		return Cron{}, fmt.Errorf("is not a cron expression (%w): "+form, err)
	}
	times, fixed := parsed.(*cron.SpecSchedule)
	if !fixed {
		return Cron{}, errors.New("gives an interval, and no times: " + form)
	}
	if times.Minute == 0 || times.Hour == 0 {
		return Cron{}, errors.New("names no time of day: " + form)
	}
	// A leap year comes within the five years that the library looks ahead.
	if parsed.Next(time.Unix(0, 0).UTC()).IsZero() {
		return Cron{}, errors.New("names a day that does not exist: " + form)
	}
	return Cron{parsed, zone}, nil
}

// Next is the first scheduled time after t. A time that the clocks skip in spring is moved on by as much as
// they jump, and one that they repeat in autumn counts the first time only.
func (c Cron) Next(t time.Time) (next time.Time) {
	// Just after a jump, a skipped time may still be ahead although the clock already shows a later one.
	wall := t.UTC().Add(min(c.offset(t), c.offset(t.Add(-day))))
	for {
		wall = c.wallClock.Next(wall)
		if wall.IsZero() || !next.IsZero() && wall.After(next.Add(c.offset(next))) {
			return next
		}
		if at := c.instant(wall); at.After(t) && (next.IsZero() || at.Before(next)) {
			next = at
		}
	}
}

// Last is the last scheduled time that is after since and not after now. It is zero if there is none.
func (c Cron) Last(since, now time.Time) (last time.Time) {
	for next := c.Next(since); next.After(since) && !next.After(now); next = c.Next(next) {
		last = next
	}
	return last
}

// instant is when the zone's clocks show wall, which is written as a time in UTC. time.Date would not do:
// around a change of the clocks, it errs to one side east of UTC and to the other side west of it.
func (c Cron) instant(wall time.Time) time.Time {
	before, after := c.offset(wall.Add(-day)), c.offset(wall.Add(day))
	if c.offset(wall.Add(-before)) != before && c.offset(wall.Add(-after)) == after {
		return wall.Add(-after)
	}
	return wall.Add(-before)
}

// offset is how far the zone's clocks are ahead of UTC at t.
func (c Cron) offset(t time.Time) time.Duration {
	_, seconds := t.In(c.zone).Zone()
	return time.Duration(seconds) * time.Second
}

// ParseAge reads a positive duration such as 720h or, as Elasticsearch writes it, 30d.
func ParseAge(text string) (time.Duration, error) {
	age, err := time.ParseDuration(strings.TrimSpace(text))
	if number, inDays := strings.CutSuffix(strings.TrimSpace(text), "d"); inDays {
		var days int64
		days, err = strconv.ParseInt(number, 10, 64)
		age = time.Duration(max(0, min(days, math.MaxInt64/int64(day)))) * day
	}
	if err != nil || age <= 0 {
		return 0, fmt.Errorf("%q is not an age: write hours or days, such as 720h or 30d", text)
	}
	return age, nil
}
