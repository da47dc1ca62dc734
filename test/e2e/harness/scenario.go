//go:build e2e

package harness

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// Docs is the index that every scenario writes to. It has three shards and, unless the cluster is one node, one replica.
const Docs = "docs"

// Scenario is one subtest on a running cluster. While it lasts, a client writes, and watchers hold
// the cluster to what must always be true. It is also the subtest's Gomega.
type Scenario struct {
	*Cluster
	*WithT
	T *testing.T

	started time.Time
	// uuid is the cluster's when the scenario began.
	uuid     string
	writer   *writer
	health   *healthLog
	replaced replacementLog
	// mark is where the pod log stood when the cluster was last settled.
	mark time.Time
	// forecast is what the plan made of the last edit, until the cluster settles.
	forecast *Moves
	// stalls are the reasons for which the cluster may stall just now.
	stalls []string
	// outage suspends the watchers' rules until the cluster next settles.
	outage     atomic.Bool
	lastStatus string
	reported   sync.Map
	// stopWatching ends the writer and the watchers.
	stopWatching func()
}

func begin(t *testing.T, c *Cluster, from v1.ElasticsearchSpec) *Scenario {
	t.Helper()
	s := &Scenario{Cluster: c, WithT: NewWithT(t), T: t, started: time.Now(), stopWatching: func() {}}
	s.SetDefaultEventuallyTimeout(2 * time.Minute)
	s.SetDefaultEventuallyPollingInterval(pollInterval)
	s.SetDefaultConsistentlyPollingInterval(pollInterval)
	t.Cleanup(func() {
		s.stopWatching()
		if t.Failed() {
			s.diagnose()
		}
	})

	s.reach(from)
	s.deleteIndices()
	s.mark = time.Now()
	s.writer, s.health = &writer{rest: c.REST}, &healthLog{}
	s.CreateIndex(Docs, 3, min(1, int(s.Get().Status.AvailableNodes)-1))

	stops := []func(){
		repeat(pollInterval, s.writer.writeNext),
		repeat(pollInterval, s.sampleHealth),
		s.watchMasters(),
		s.watchReplacements(),
	}
	s.stopWatching = sync.OnceFunc(func() {
		for _, stop := range stops {
			stop()
		}
	})
	s.Logf("the scenario begins")
	return s
}

// Beside runs a scenario on a second cluster within this one, for what takes two clusters.
func (s *Scenario) Beside(c *Cluster, from v1.ElasticsearchSpec, body func(*Scenario)) {
	s.T.Helper()
	other := begin(s.T, c, from)
	body(other)
	other.end()
}

// reach brings the cluster to a spec from whatever state an earlier run left it in.
func (s *Scenario) reach(spec v1.ElasticsearchSpec) {
	s.T.Helper()
	for _, wait := range s.Apply(spec).Status.Waits {
		s.stalls = append(s.stalls, wait.Reason)
	}
	s.uuid = s.AwaitReady().Status.ClusterUUID
	s.stalls = nil
}

func (s *Scenario) end() {
	s.T.Helper()
	s.Settle(Moves{})
	s.stopWatching()
	s.CheckDocuments()
	s.Expect(s.health.all()).NotTo(BeEmpty(), "the health watcher never got an answer")
	s.Logf("%s", s.writer)
	s.deleteIndices()
}

// deleteIndices leaves no index of one scenario to the next: 8.x could not open one that 6.8 made.
func (s *Scenario) deleteIndices() {
	s.T.Helper()
	var indices []struct{ Index string }
	s.Call(http.MethodGet, "/_cat/indices/"+Docs+"*?format=json&h=index", "", &indices)
	for _, index := range indices {
		s.Call(http.MethodDelete, "/"+index.Index+"?ignore_unavailable=true", "", nil)
	}
}

// Logf logs with the time since the scenario started.
func (s *Scenario) Logf(format string, args ...any) {
	s.T.Helper()
	s.T.Logf("%s %4.0fs %s", s.Name, time.Since(s.started).Seconds(), fmt.Sprintf(format, args...))
}

// Violation fails the scenario without ending it. Any goroutine may call it, and a repeat is dropped.
func (s *Scenario) Violation(format string, args ...any) {
	s.T.Helper()
	message := fmt.Sprintf(format, args...)
	if _, repeated := s.reported.LoadOrStore(message, true); !repeated {
		s.T.Fail()
		s.Logf("VIOLATION: %s", message)
	}
}

// ExpectOutage allows red health and several masters down at once, until the cluster next settles.
func (s *Scenario) ExpectOutage() { s.outage.Store(true) }

// AllowStall lets the cluster stall for these reasons until it next settles. Any other stall fails the scenario.
func (s *Scenario) AllowStall(reasons ...string) { s.stalls = slices.Concat(s.stalls, reasons) }
