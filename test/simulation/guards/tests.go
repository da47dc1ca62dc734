package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
)

// failure is a test that failed, and the invariant that it saw broken or else what went wrong.
type failure struct{ test, how string }

var (
	failedTest = regexp.MustCompile(`(?m)^--- FAIL: (\w+)`)
	brokenRule = regexp.MustCompile(`(?m): ((?:[SL]\d+|budgets|paused): .*)$`)
)

func runNamedTests(binary, removed string) *failure {
	return runTests(binary, removed, "-test.skip=^TestSimulation$")
}

func runHistories(binary, removed string) *failure {
	return runTests(binary, removed, "-test.run=^TestSimulation$", fmt.Sprint("-histories=", *histories), "-rapid.seed=1", "-rapid.shrinktime=0s")
}

// runTests returns the most telling failure, or nil: a broken invariant says more than a changed log.
func runTests(binary, removed string, args ...string) *failure {
	cmd := exec.Command(binary, append(args, "-test.timeout=20m")...)
	cmd.Dir, cmd.Env = simulationDir, append(os.Environ(), switchVariable+"="+removed)
	output, err := cmd.CombinedOutput()
	if err == nil {
		return nil
	}
	var best *failure
	text := string(output)
	starts := failedTest.FindAllStringSubmatchIndex(text, -1)
	for i, at := range starts {
		test, report := text[at[2]:at[3]], text[at[1]:]
		if i+1 < len(starts) {
			report = text[at[1]:starts[i+1][0]]
		}
		switch rule := brokenRule.FindStringSubmatch(report); {
		case rule != nil:
			return &failure{test, strings.ReplaceAll(rule[1], "c-es-", "")}
		case best != nil && best.how == unmetExpectation:
		case strings.Contains(report, "panic"):
			best = &failure{test, "the planner panics"}
		case strings.Contains(report, "-update"):
			best = &failure{test, "its golden log differs"}
		default:
			best = &failure{test, unmetExpectation}
		}
	}
	if best == nil {
		return &failure{"the test binary", err.Error()}
	}
	return best
}

const unmetExpectation = "an expectation is not met"
