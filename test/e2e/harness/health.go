//go:build e2e

package harness

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"
)

// Sample is one answer of the elected master.
type Sample struct {
	At    time.Time
	Green bool
	State State
}

type healthLog struct {
	mu      sync.Mutex
	samples []Sample
}

func (l *healthLog) all() []Sample {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.samples)
}

// Samples are the health watcher's answers so far, about two a second.
func (s *Scenario) Samples() []Sample { return s.health.all() }

// sampleHealth fails the scenario if an index with a replica is red. Silence, as in an election, is no failure.
func (s *Scenario) sampleHealth(ctx context.Context) {
	excused := s.outage.Load()
	state, err := s.REST.state(ctx)
	if err != nil {
		return
	}
	var health struct {
		Status  string
		Indices map[string]struct {
			Status   string
			Replicas int `json:"number_of_replicas"`
		}
	}
	if s.REST.Do(ctx, http.MethodGet, "/_cluster/health?level=indices&master_timeout=2s", "", &health) != nil {
		return
	}
	for name, index := range health.Indices {
		if index.Status == "red" && index.Replicas > 0 && !excused && !s.outage.Load() {
			s.Violation("index %s is red although it has a replica", name)
		}
	}
	s.health.mu.Lock()
	defer s.health.mu.Unlock()
	s.health.samples = append(s.health.samples, Sample{At: time.Now(), Green: health.Status == "green", State: state})
}
