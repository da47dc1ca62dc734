package validation

import (
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/spec/schedule"
)

var (
	canaryPath  = specPath.Child("updateStrategy", "canary")
	windowsPath = specPath.Child("updateStrategy", "windows")
)

func (c *check) canary() {
	canary := c.spec.UpdateStrategy.Canary
	if canary == nil {
		return
	}
	if *canary == (v1.Canary{}) {
		c.require(canaryPath, "says nothing to wait for: give a soak such as 10m, approval: Manual or both, or remove canary")
		return
	}
	soak, err := schedule.ParseDuration(canary.Soak)
	unreadable := canary.Soak != "" && err != nil
	if unreadable {
		c.refuse(canaryPath.Child("soak"), "%v", err)
	}
	switch canary.Approval {
	case v1.ApprovalManual:
	case "", v1.ApprovalAutomatic:
		if soak == 0 && !unreadable {
			c.warn(canaryPath, "waits for nothing: give a soak such as 10m, or approval: Manual")
		}
	default:
		c.refuse(canaryPath.Child("approval"), "must be %s, to wait for a person, or %s", v1.ApprovalManual, v1.ApprovalAutomatic)
	}
}

func (c *check) windows() {
	for i, window := range c.spec.UpdateStrategy.WindowList() {
		path := windowsPath.Index(i)
		zone, err := schedule.ParseZone(window.TimeZone)
		if err != nil {
			c.refuse(path.Child("timeZone"), "%v", err)
		}
		if _, err := schedule.ParseCron(window.Start, zone); err != nil {
			c.refuse(path.Child("start"), "%v", err)
		}
		switch duration, err := schedule.ParseDuration(window.Duration); {
		case err != nil:
			c.refuse(path.Child("duration"), "%v", err)
		case duration < time.Minute:
			c.refuse(path.Child("duration"), "is so short that the window could pass unnoticed: write at least 1m")
		}
	}
}
