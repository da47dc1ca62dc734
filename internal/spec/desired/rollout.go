package desired

import (
	"errors"
	"fmt"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/spec/schedule"
)

// readRollout takes in the canary and the windows, as far as they can be read.
func (c *Cluster) readRollout(strategy *v1.UpdateStrategy) error {
	var errs []error
	if strategy.Canary != nil {
		var err error
		if c.Canary, err = readCanary(strategy.Canary); err != nil {
			// A mistake in the canary must not end the wait that is under way.
			c.Canary = Canary{Manual: true}
			errs = append(errs, fmt.Errorf("spec.updateStrategy.canary.%w", err))
		}
	}
	for i, given := range strategy.WindowList() {
		if window, err := readWindow(given); err != nil {
			errs = append(errs, fmt.Errorf("spec.updateStrategy.windows[%d].%w", i, err))
		} else {
			c.Windows = append(c.Windows, window)
		}
	}
	return errors.Join(errs...)
}

func readCanary(given *v1.Canary) (canary Canary, err error) {
	if given.Soak != "" {
		if canary.Soak, err = schedule.ParseDuration(given.Soak); err != nil {
			return Canary{}, fmt.Errorf("soak: %w", err)
		}
	}
	switch given.Approval {
	case "", v1.ApprovalAutomatic:
	case v1.ApprovalManual:
		canary.Manual = true
	default:
		return Canary{}, fmt.Errorf("approval: must be %s or %s", v1.ApprovalManual, v1.ApprovalAutomatic)
	}
	return canary, nil
}

func readWindow(given v1.Window) (window schedule.Window, err error) {
	zone, err := schedule.ParseZone(given.TimeZone)
	if err != nil {
		return window, fmt.Errorf("timeZone: %w", err)
	}
	if window.Start, err = schedule.ParseCron(given.Start, zone); err != nil {
		return window, fmt.Errorf("start: %w", err)
	}
	if window.Duration, err = schedule.ParseDuration(given.Duration); err != nil {
		return window, fmt.Errorf("duration: %w", err)
	}
	return window, nil
}
