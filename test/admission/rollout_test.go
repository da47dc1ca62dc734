package admission

import "testing"

func TestCanary(t *testing.T) {
	const at = "spec.updateStrategy.canary"
	canary := cluster("updateStrategy: {canary: {§}}")
	testRules(t, []rule{
		{"empty", canary, "", "approval: Manual", at},
		{"no unit", canary, `soak: "10"`, "soak: 10m", at + ".soak"},
		{"words", canary, "soak: 90 minutes", "soak: 1h 30m", at + ".soak"},
		{"negative", canary, "soak: -1m, approval: Manual", "soak: 0s, approval: Manual", at + ".soak"},
		{"endless", canary, "soak: 1000d", "soak: 2d", at + ".soak"},
		{"approval", canary, "soak: 1m, approval: manual", "soak: 1m, approval: Automatic", at + ".approval"},
	})
}

func TestWindows(t *testing.T) {
	const at = "spec.updateStrategy.windows[0]"
	window := func(fields string) string { return cluster("updateStrategy: {windows: [{" + fields + "}]}") }
	start, duration := window(`start: "§", duration: 4h`), window(`start: "@daily", duration: "§"`)
	testRules(t, []rule{
		{"six fields", start, "0 0 2 * * SAT", "0 2 * * SAT", at + ".start"},
		{"weekday", start, "0 2 * * 8", "0 2 * * 7", at + ".start"},
		{"weekday's name", start, "0 2 * * Saturday", "0 2 * * sat-sun", at + ".start"},
		{"no such day", start, "0 2 30 FEB *", "0 2 29 FEB *", at + ".start"},
		{"zone", window(`start: "@daily", duration: 4h, timeZone: §`), "Paris", "Europe/Paris", at + ".timeZone"},
		{"no duration", duration, "", " 2d ", at + ".duration"},
		{"too short", duration, "59s", "1m", at + ".duration"},
		{"too long", duration, "367d", "366d", at + ".duration"},
	})
}
