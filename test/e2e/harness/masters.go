//go:build e2e

package harness

import (
	"context"
	"time"
)

// watchMasters holds the cluster to one master change at a time: whenever a master's pod is created or
// asked to stop, every other master must be running and a member.
func (s *Scenario) watchMasters() (stop func()) {
	checked := time.Now()
	return repeat(100*time.Millisecond, func(ctx context.Context) {
		now := time.Now()
		lives := s.pods.all()
		for _, life := range lives {
			for verb, at := range map[string]time.Time{"created": life.Created, "stopped": life.Stopping} {
				if isMaster(life.Pod) && at.After(checked) && !at.After(now) && !s.outage.Load() {
					s.checkOtherMasters(ctx, life.Pod.Name, verb, at, lives)
				}
			}
		}
		checked = now
	})
}

func (s *Scenario) checkOtherMasters(ctx context.Context, name, verb string, at time.Time, lives []Life) {
	reached := func(point time.Time) bool { return !point.IsZero() && point.Before(at) }
	others := map[int]bool{}
	for i, other := range lives {
		if other.Pod.Name == name || !isMaster(other.Pod) || !reached(other.Created) || reached(other.Gone) {
			continue
		}
		others[i] = true
		if !reached(other.Running) || reached(other.Stopping) {
			s.Violation("master %s was %s while master %s was starting or stopping", name, verb, other.Pod.Name)
		}
	}

	// A JVM takes far longer to join than this takes to ask, so the first answer tells how things stood.
	state, err := s.REST.state(ctx)
	for ; err != nil; state, err = s.REST.state(ctx) {
		if ctx.Err() != nil {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
	lives = s.pods.all()
	for i := range others {
		if other := lives[i]; other.Stopping.IsZero() && !state.Has(other.Pod) {
			s.Violation("master %s was %s while master %s was no member", name, verb, other.Pod.Name)
		}
	}
}
