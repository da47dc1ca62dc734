package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// suite is one way to run the test binary of the package in dir.
type suite struct {
	dir, binary string
	args        []string
}

// buildSuites builds every test binary once. It returns the suites from the fastest to the slowest: the
// table tests, the simulation's named tests, and its random histories.
func buildSuites(out, overlay string) ([]suite, error) {
	suiteOf := func(dir string, args ...string) suite {
		return suite{dir, filepath.Join(out, filepath.Base(dir)+".test"), args}
	}
	var suites []suite
	if *tables {
		for _, pkg := range guardPackages {
			suites = append(suites, suiteOf(filepath.Join(plannerDir, pkg)))
		}
	}
	suites = append(suites, suiteOf(simulationDir, "-test.skip=^TestSimulation$"))

	args := []string{"test", "-vet=off", "-c", "-overlay", overlay, "-o", out + string(filepath.Separator)}
	for _, s := range suites {
		args = append(args, "./"+s.dir)
	}
	if output, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building the tests: %w\n%s", err, output)
	}
	return append(suites, suiteOf(simulationDir, "-test.run=^TestSimulation$", fmt.Sprint("-histories=", *histories))), nil
}

// failure is a test that failed, and the rule that it saw broken or else what went wrong.
type failure struct{ test, how string }

// search looks for tests that fail without a guard.
type search struct {
	suites []suite
	// sound holds the indices of the suites that have been seen to pass with every guard in place.
	sound map[int]bool
}

// firstFailure returns nil if every test passes without the guard.
func (s *search) firstFailure(g guard) (*failure, error) {
	// The table tests of the guard's own package are the most likely to miss it, so they go first.
	order := make([]int, 0, len(s.suites))
	for i, candidate := range s.suites {
		if filepath.Base(candidate.dir) == g.pkg {
			order = slices.Insert(order, 0, i)
		} else {
			order = append(order, i)
		}
	}
	for _, i := range order {
		failed, err := s.suites[i].run(g.name)
		if err != nil {
			return nil, err
		}
		if failed != nil {
			return failed, s.requireSound(i)
		}
	}
	return nil, nil
}

// requireSound makes sure, once for each suite, that its failure is not one that it has with every guard in place too.
func (s *search) requireSound(i int) error {
	if s.sound[i] {
		return nil
	}
	failed, err := s.suites[i].run("")
	if failed != nil {
		return errors.New(failed.test + " fails with every guard in place")
	}
	s.sound[i] = true
	return err
}

var (
	failedTest = regexp.MustCompile(`(?m)^\s*--- FAIL: (\S+)`)
	brokenRule = regexp.MustCompile(`the rule ".*" is broken: .*`)
)

// run stops at the first test that fails. It is an error if the binary fails without naming one.
func (s suite) run(removed string) (*failure, error) {
	cmd := exec.Command(s.binary, append([]string{"-test.failfast", "-test.timeout=20m"}, s.args...)...)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), switchVariable+"="+removed)
	output, err := cmd.CombinedOutput()
	if err == nil {
		return nil, nil
	}
	report := string(output)
	tests := failedTest.FindAllStringSubmatch(report, -1)
	if tests == nil {
		return nil, fmt.Errorf("running the tests of %s without the guard %q: %w\n%s", s.dir, removed, err, report)
	}
	// A subtest is listed after its parent, and says more.
	failed := &failure{filepath.Base(s.dir) + "." + tests[len(tests)-1][1], "an expectation is not met"}
	switch rule := brokenRule.FindString(report); {
	case rule != "":
		failed.how = strings.ReplaceAll(rule, "c-es-", "")
	case strings.Contains(report, "panic"):
		failed.how = "the planner panics"
	case strings.Contains(report, "-update"):
		failed.how = "its golden log differs"
	}
	return failed, nil
}
