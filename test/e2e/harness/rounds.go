//go:build e2e

package harness

import (
	"slices"
	"time"

	. "github.com/onsi/gomega"
)

// Round is a group of nodes that were down together in a roll.
type Round struct {
	Nodes []string
	// Stopping is when the first old pod was asked to stop, and Running when the first new JVM started.
	// Joined is when the last was a member, and Recovered when the cluster was next green.
	Stopping, Running, Joined, Recovered time.Time
}

// Rounds groups the restarts since a time, in order.
func (s *Scenario) Rounds(since time.Time) []Round {
	s.T.Helper()
	s.AwaitGreen()
	green := time.Now()
	s.Eventually(s.Samples).Should(ContainElement(Satisfy(func(sample Sample) bool { return sample.Green && sample.At.After(green) })))
	lives, samples := s.pods.all(), s.Samples()
	firstSample := func(wanted func(Sample) bool) time.Time {
		at := slices.IndexFunc(samples, wanted)
		s.Expect(at).NotTo(Equal(-1), "the health watcher never saw a restarted node back")
		return samples[at].At
	}

	var restarts []Round
	for i, old := range lives {
		next := slices.IndexFunc(lives[i+1:], func(life Life) bool { return life.Pod.Name == old.Pod.Name })
		if old.Stopping.After(since) && next >= 0 {
			replacement := lives[i+1+next]
			joined := firstSample(func(sample Sample) bool { return sample.State.Has(replacement.Pod) })
			restarts = append(restarts, Round{Nodes: []string{old.Pod.Name}, Stopping: old.Stopping, Running: replacement.Running, Joined: joined})
		}
	}
	slices.SortFunc(restarts, func(a, b Round) int { return a.Stopping.Compare(b.Stopping) })

	var rounds []Round
	for _, restart := range restarts {
		// Joined is sampled and so a little late, but no node is back before its JVM has started.
		if len(rounds) == 0 || restart.Stopping.After(rounds[len(rounds)-1].Running) {
			rounds = append(rounds, restart)
			continue
		}
		round := &rounds[len(rounds)-1]
		round.Nodes = append(round.Nodes, restart.Nodes...)
		round.Running = slices.MinFunc([]time.Time{round.Running, restart.Running}, time.Time.Compare)
		round.Joined = slices.MaxFunc([]time.Time{round.Joined, restart.Joined}, time.Time.Compare)
	}
	for i := range rounds {
		round := &rounds[i]
		round.Recovered = firstSample(func(sample Sample) bool { return sample.Green && !sample.At.Before(round.Joined) })
		// A roll may go on while yellow, and no moment is to count twice.
		if i+1 < len(rounds) && rounds[i+1].Stopping.Before(round.Recovered) {
			round.Recovered = rounds[i+1].Stopping
		}
	}
	return rounds
}

// MostDown is the largest number of nodes that were out at once since a time. A node is out from the
// request to stop its pod until the pod is gone or, if it is replaced, until the new JVM runs.
func (s *Scenario) MostDown(since time.Time) int {
	type absence struct{ from, to time.Time }
	var absences []absence
	lives := s.pods.all()
	for i, old := range lives {
		if !old.Stopping.After(since) {
			continue
		}
		out := absence{old.Stopping, old.Gone}
		if next := slices.IndexFunc(lives[i+1:], func(life Life) bool { return life.Pod.Name == old.Pod.Name }); next >= 0 {
			out.to = lives[i+1+next].Running
		}
		absences = append(absences, out)
	}
	most := 0
	for _, a := range absences {
		down := 0
		for _, b := range absences {
			if !b.from.After(a.from) && b.to.After(a.from) {
				down++
			}
		}
		most = max(most, down)
	}
	return most
}
