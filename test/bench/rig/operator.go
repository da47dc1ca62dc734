// Package rig runs an operator as a process, and reads what it costs. Both benchmarks use it.
package rig

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// clockTick is the unit of CPU time in /proc, which Linux fixes at 100 to the second.
const clockTick = 10 * time.Millisecond

// Operator is the process being measured.
type Operator struct {
	process *os.Process
	exited  chan struct{}
}

// Usage is what a process has used since it started.
type Usage struct {
	CPU                time.Duration
	ResidentMB, PeakMB float64
}

// Start runs a command with more variables in its environment. It calls fail when the process ends.
func Start(command, env []string, logPath string, fail context.CancelCauseFunc) (Operator, error) {
	output, err := os.Create(logPath)
	if err != nil {
		return Operator{}, err
	}
	defer output.Close()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = append(os.Environ(), env...)
	cmd.Stdout, cmd.Stderr = output, output
	if err := cmd.Start(); err != nil {
		return Operator{}, err
	}
	o := Operator{process: cmd.Process, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // The state below says the same.
		fail(fmt.Errorf("the operator ended with %s: see %s", cmd.ProcessState, logPath))
		close(o.exited)
	}()
	return o, nil
}

// Stop kills the process, and waits for its end.
func (o Operator) Stop() {
	_ = o.process.Kill() // It may have exited already.
	<-o.exited
}

// AwaitIdle waits out start-up in a way that fits any operator: it watches StatefulSets, and has
// used next to no CPU for two seconds.
func (o Operator) AwaitIdle(ctx context.Context, audit AuditLog) (Usage, error) {
	var last Usage
	err := wait.PollUntilContextCancel(ctx, 2*time.Second, false, func(context.Context) (bool, error) {
		now, err := o.Usage()
		if err != nil {
			return false, err
		}
		quiet := now.CPU-last.CPU <= 2*clockTick
		last = now
		if !quiet {
			return false, nil
		}
		return audit.watched("statefulsets")
	})
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return last, err
}

// Usage reads /proc.
func (o Operator) Usage() (Usage, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", o.process.Pid))
	if err != nil {
		return Usage{}, err
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", o.process.Pid))
	if err != nil {
		return Usage{}, err
	}
	return parseUsage(string(stat), string(status))
}

func parseUsage(stat, status string) (Usage, error) {
	var u Usage
	// The command's name, in brackets, may hold spaces. User and system time are the 12th and 13th fields after it.
	fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	if len(fields) < 13 {
		return u, fmt.Errorf("no CPU time in %q", stat)
	}
	var user, system int64
	if _, err := fmt.Sscan(fields[11]+" "+fields[12], &user, &system); err != nil {
		return u, fmt.Errorf("reading CPU time: %w", err)
	}
	u.CPU = time.Duration(user+system) * clockTick

	for key, megabytes := range map[string]*float64{"VmRSS:": &u.ResidentMB, "VmHWM:": &u.PeakMB} {
		var kibibytes float64
		_, value, _ := strings.Cut(status, key)
		if _, err := fmt.Sscan(value, &kibibytes); err != nil {
			return u, fmt.Errorf("reading %s %w", key, err)
		}
		*megabytes = kibibytes * 1024 / 1e6
	}
	return u, nil
}
