//go:build e2e

package e2e

import (
	"time"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

// roll is the timing of one rolling restart.
type roll struct {
	rounds []harness.Round
	// total runs from the edit to Ready. Of that, own is what the rounds took to stop, start and
	// recover, and jvm is what they took from the start of a container to membership.
	total, own, jvm time.Duration
}

// compareRolls restarts six data nodes twice. It asserts the rounds; the times are only reported.
func compareRolls(s *harness.Scenario, nodeByNode, zoneAtATime v1.ElasticsearchSpec) {
	// Three shards would leave some pair of nodes with nothing in common to protect.
	s.CreateIndex(harness.Docs+"-wide", 6, 1)

	single := timeRoll(s, "node by node", nodeByNode)
	s.Expect(single.rounds).To(HaveLen(6))

	zoned := timeRoll(s, "a zone at a time", zoneAtATime)
	s.Expect(zoned.rounds).To(HaveLen(3))
	for _, nodes := range dataNodesByZone(s) {
		s.Expect(zoned.rounds).To(ContainElement(HaveField("Nodes", ConsistOf(nodes))))
	}

	s.Logf("RESULT a zone at a time takes %.2f of the time of node by node", zoned.total.Seconds()/single.total.Seconds())
	s.Logf("RESULT node by node takes %.2f times its nodes' own stop, start and recovery times", single.total.Seconds()/single.own.Seconds())
}

func timeRoll(s *harness.Scenario, name string, spec v1.ElasticsearchSpec) roll {
	start := time.Now()
	s.Edit(spec)
	s.AwaitReady()
	r := roll{total: time.Since(start)}
	s.Settle(harness.Moves{Restart: s.Nodes("data", 0, 1, 2, 3, 4, 5)})
	r.rounds = s.Rounds(start)
	for _, round := range r.rounds {
		r.own += round.Recovered.Sub(round.Stopping)
		r.jvm += round.Joined.Sub(round.Running)
		s.Logf("%v: %.1f s to stop and be replaced, %.1f s to start, %.1f s to recover", round.Nodes,
			round.Running.Sub(round.Stopping).Seconds(), round.Joined.Sub(round.Running).Seconds(), round.Recovered.Sub(round.Joined).Seconds())
	}
	s.Logf("RESULT %s: %d rounds in %.0f s, %.0f%% of it JVM start-up", name, len(r.rounds), r.total.Seconds(), 100*r.jvm.Seconds()/r.total.Seconds())
	return r
}
