package simulation

import (
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
)

func TestConfigAndCountChangeTogether(t *testing.T) {
	s := play(t, cluster(v8, masters("m", 3), data("d", 4)), func(s *scenario) {
		s.change(func(spec *spec) { spec.config, spec.set("d").count = 1, 3 })
	})
	s.Expect(s.restarted()).To(ConsistOf("m-0", "m-1", "m-2", "d-0", "d-1", "d-2"))
}

func TestOneNodeRestartsAndSaysSo(t *testing.T) {
	onBothProtocols(t, func(t *testing.T, version string) {
		s := play(t, cluster(version, mixed("a", 1)), (*scenario).reconfigure)
		s.Expect(s.restarted()).To(ConsistOf("a-0"))
		s.Expect(s.monitor.announced).NotTo(BeEmpty())
	})
}

func TestBadTemplateThenItsCorrection(t *testing.T) {
	reasons := map[flaw]string{badImage: v1.ReasonImagePullFailed, badConfig: v1.ReasonContainerFailing, unschedulable: v1.ReasonUnschedulable}
	for flaw, reason := range reasons {
		for _, nodes := range []int32{1, 3} {
			t.Run(flaw.String(), func(t *testing.T) {
				play(t, cluster(v8, mixed("a", nodes)), func(s *scenario) {
					s.change(func(spec *spec) { spec.sets[0].flaw = flaw })
					s.stalls(reason)
					s.Expect(s.restarted()).To(HaveLen(1))
					correctTemplates(s.world)
				})
			})
		}
	}
}

func TestRestartWhileShardsRebalance(t *testing.T) {
	play(t, cluster(v8, masters("m", 1), data("a", 1), data("d", 2)), func(s *scenario) {
		s.es.shards = nil
		s.placeIndex("a-0", "d-0").copies[1].target = s.es.member(node("d-1"))
		s.change(func(spec *spec) { spec.set("a").config++ })
		for range 10 {
			s.runOperator()
			s.runNodeSets()
			s.tickKube()
		}
		s.Expect(s.restarted()).To(ConsistOf("a-0"), "a relocating copy is a usable one")
	})
}

func TestRestartWaitsForTheOnlyActiveCopy(t *testing.T) {
	initial := cluster(v8, masters("m", 1), data("a", 1), data("d", 1))
	initial.maxUnavailable = new(int32(2))
	play(t, initial, func(s *scenario) {
		s.crashForGood("d-0")
		s.change(func(spec *spec) { spec.set("a").config++ })
		s.rest()
		s.Expect(s.restarted()).To(BeEmpty())
		s.release()
	})
}

func TestRestartCopiesNoShard(t *testing.T) {
	s := play(t, cluster(v8, masters("m", 3), data("d", 3)), func(s *scenario) {
		s.change(func(spec *spec) { spec.set("d").config++ })
	})
	s.Expect(s.lines("has moved")).To(BeEmpty())
	s.matchesGolden()
}

func TestRestartByZoneTakesThreeRounds(t *testing.T) {
	initial := cluster(v8, masters("m", 1), data("d", 6))
	initial.aware, initial.restartBy = true, true
	s := play(t, initial, func(s *scenario) {
		s.change(func(spec *spec) { spec.set("d").config++ })
	})
	s.Expect(s.restarted()).To(HaveLen(6))
	s.Expect(s.lines("flushes")).To(HaveLen(3))
}

func TestAwarenessOnAndOff(t *testing.T) {
	s := play(t, cluster(v8, masters("m", 1), data("d", 3)), func(s *scenario) {
		s.change(func(spec *spec) { spec.aware = true })
		s.settle()
		s.Expect(s.es.aware()).To(BeTrue())
		s.change(func(spec *spec) { spec.aware = false })
	})
	s.Expect(s.es.aware()).To(BeFalse())
}

func TestDataRoleGoesOnlyAfterADrain(t *testing.T) {
	play(t, cluster(v8, mixed("a", 3), data("d", 2)), func(s *scenario) {
		s.placeIndex("a-0")
		s.change(func(spec *spec) { spec.set("a").roles = masterRoles })
	}).inOrder("has moved from a-0", "deletes pod")
}

func TestDrainingHostsKeepsQuorumAndCopies(t *testing.T) {
	play(t, cluster(v8, masters("m", 3), data("d", 3)), func(s *scenario) {
		s.reconfigure()
		for range 40 {
			drainHosts(s.world)
			s.round()
		}
		s.Expect(s.lines("is evicted by a drain")).NotTo(BeEmpty())
	})
}

func TestCrashInTheMiddleOfAVolumeResize(t *testing.T) {
	crashAfterEachWrite(t, cluster(v8, mixed("a", 3)), func(s *scenario) {
		s.change(func(spec *spec) { spec.sets[0].grownBy = 14 })
	}, func(s *scenario) {
		s.Expect(s.kube.claims.live()).To(HaveEach(HaveField("Capacity", BeEquivalentTo(15<<30))))
		s.Expect(s.lines("pod ")).To(BeEmpty())
	})
}

func TestVolumesThatCannotGrowAreReverted(t *testing.T) {
	play(t, cluster(v8, mixed("a", 3)), func(s *scenario) {
		s.kube.fixedVolumes = true
		s.change(func(spec *spec) { spec.sets[0].grownBy = 1 })
		s.rest()
		s.Expect(s.outcome.Failures).NotTo(BeEmpty())
		s.change(func(spec *spec) { spec.sets[0].grownBy = 0 })
	})
}

// What a release renders is pinned by the golden templates of internal/render and internal/spec/desired.
// This is the planner's half: starting again with nothing in memory, it touches nothing.
func TestNewOperatorReleaseRestartsNothing(t *testing.T) {
	play(t, cluster(v8, masters("m", 3), data("d", 3)), func(s *scenario) {
		writes := s.writes
		restartOperator(s.world)
		s.rest()
		s.Expect(s.writes).To(Equal(writes))
	})
}

func TestRestartByZoneSaysWhyItGoesNodeByNode(t *testing.T) {
	initial := cluster(v8, mixed("a", 6))
	initial.aware, initial.restartBy = true, true
	s := play(t, initial, (*scenario).reconfigure)
	s.Expect(s.lines("announces Quorum: the nodes with zone=")).To(And(HaveLen(3), HaveEach(HaveSuffix("because they are masters too"))))
}
