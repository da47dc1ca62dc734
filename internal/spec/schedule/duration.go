package schedule

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const maxDays = 366

var (
	durationPart = regexp.MustCompile(`(\d+(?:\.\d+)?)\s*([dhms])\s*`)
	durationForm = regexp.MustCompile(`^(?:0|(?:` + durationPart.String() + `)+)$`)
	units        = map[string]time.Duration{"d": day, "h": time.Hour, "m": time.Minute, "s": time.Second}
)

// ParseDuration reads a duration of at most a year, such as 10m, 1h 30m or 2d. A day is 24 hours.
func ParseDuration(text string) (time.Duration, error) {
	if !durationForm.MatchString(strings.TrimSpace(text)) {
		return 0, fmt.Errorf("%.40q is not a duration: write numbers with the units s, m, h or d, such as 10m, 1h30m or 2d", text)
	}
	var total float64
	for _, part := range durationPart.FindAllStringSubmatch(text, -1) {
		number, _ := strconv.ParseFloat(part[1], 64) // One that is too large is infinite.
		total += number * float64(units[part[2]])
	}
	if total > float64(maxDays*day) {
		return 0, fmt.Errorf("%.40q is longer than a year: write at most %dd", text, maxDays)
	}
	return time.Duration(total), nil
}
