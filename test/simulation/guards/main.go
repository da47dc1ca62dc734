// Command guards removes each guard of the planner in turn, and prints a table of the tests that then fail.
// It fails if some guard can be removed unnoticed. Run it from the root of the repository:
//
//	go run ./test/simulation/guards [guard...]
//
// The planner has no hooks for this. One test binary is built, through an overlay, from a copy of the
// planner in which every guard starts with a switch.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const (
	plannerDir    = "internal/plan"
	simulationDir = "test/simulation"
)

var histories = flag.Int("histories", 5000, "how many histories to run for a guard that no named test misses")

func main() {
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "guards:", err)
		os.Exit(1)
	}
}

func run(only []string) error {
	dir, err := os.MkdirTemp("", "guards")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	guards, overlay, err := writeOverlay(dir)
	if err != nil {
		return err
	}
	for _, name := range only {
		if !slices.ContainsFunc(guards, func(g guard) bool { return g.name == name }) {
			return fmt.Errorf("the planner has no guard named %s", name)
		}
	}
	binary := filepath.Join(dir, "simulation.test")
	if out, err := exec.Command("go", "test", "-vet=off", "-c", "-overlay", overlay, "-o", binary, "./"+simulationDir).CombinedOutput(); err != nil {
		return fmt.Errorf("building the tests: %w\n%s", err, out)
	}
	if failed := runNamedTests(binary, ""); failed != nil {
		return errors.New(failed.test + " fails with every guard in place")
	}

	fmt.Println("| Guard | File | Test that fails without it | How |\n|---|---|---|---|")
	var unnoticed []string
	for _, g := range guards {
		if len(only) > 0 && !slices.Contains(only, g.name) {
			continue
		}
		failed := runNamedTests(binary, g.name)
		if failed == nil {
			failed = runHistories(binary, g.name)
		}
		if failed == nil {
			unnoticed, failed = append(unnoticed, g.name), &failure{test: "none"}
		}
		fmt.Printf("| `%s` | %s | %s | %s |\n", g.name, g.file, failed.test, failed.how)
	}
	if len(unnoticed) > 0 {
		return errors.New("no test misses " + strings.Join(unnoticed, ", "))
	}
	return nil
}
