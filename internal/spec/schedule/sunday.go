package schedule

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	weekdays = []string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}
	// untilSunday matches a range of weekdays such as 5-7, SAT-SUN or 1-7/2.
	untilSunday = regexp.MustCompile(`^([0-6]|mon|tue|wed|thu|fri|sat)-(?:7|sun)(?:/([1-7]))?$`)
)

// sundayAsZero rewrites the weekdays of a cron expression for the library, in which Sunday only begins the week.
// In a crontab it may also end it, as day 7.
func sundayAsZero(expression string) string {
	fields := strings.Fields(expression)
	if len(fields) != 5 {
		return expression
	}
	var days []string
	for item := range strings.SplitSeq(strings.ToLower(fields[4]), ",") {
		switch parts := untilSunday.FindStringSubmatch(item); {
		case item == "7" || item == "7-7":
			days = append(days, "0")
		case parts != nil:
			first, err := strconv.Atoi(parts[1])
			if err != nil {
				first = slices.Index(weekdays, parts[1])
			}
			step, _ := strconv.Atoi(parts[2]) // Without one it is zero.
			for n := first; n <= 7; n += max(step, 1) {
				days = append(days, strconv.Itoa(n%7))
			}
		default:
			days = append(days, item)
		}
	}
	return strings.Join(fields[:4], " ") + " " + strings.Join(days, ",")
}
