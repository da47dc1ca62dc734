package simulation

import (
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
)

func fiveDataNodes(version string) spec { return cluster(version, masters("m", 1), data("d", 5)) }

func TestFiveToThreeToFiveQuickly(t *testing.T) {
	s := play(t, fiveDataNodes(v8), func(s *scenario) {
		s.placeIndex("d-3", "d-4")
		s.resize("d", 3)
		s.until(func() bool { return s.excluded("d-4") })
		s.resize("d", 5)
	})
	s.Expect(s.lines("is scaled away")).To(BeEmpty())
	s.Expect(s.es.excluded).To(BeEmpty())
}

func TestExclusionOutlastsASlowTermination(t *testing.T) {
	play(t, fiveDataNodes(v8), func(s *scenario) {
		s.hold("d-3")
		s.resize("d", 3)
		s.stalls(v1.ReasonContainerFailing, "still terminating")
		s.Expect(s.pod("d-3").Terminating).To(BeTrue())
		s.Expect(s.excluded("d-3")).To(BeTrue())
		s.Expect(s.kube.claim(node("d-3")).Terminating).To(BeFalse())
		s.release()
	})
}

func TestCountDropsWhileWritesRun(t *testing.T) {
	s := play(t, fiveDataNodes(v8), func(s *scenario) {
		s.placeIndex("d-4")
		s.placeIndex("d-3", "d-0")
		s.resize("d", 3)
	})
	s.Expect(s.kube.claim(node("d-4"))).To(BeNil())
	s.matchesGolden()
}

func TestClosedIndexBefore72StallsADrain(t *testing.T) {
	play(t, fiveDataNodes(v6), func(s *scenario) {
		closed := s.placeIndex("d-4")
		s.es.closeIndex(closed)
		s.resize("d", 4)
		s.stalls(v1.ReasonDataAtRisk, closed.index)
		s.Expect(s.granted("d")).To(BeEquivalentTo(5))
		s.followRemedy(v1.ReasonDataAtRisk)
	})
}

func TestFailedShardListingIsNotAnEmptyNode(t *testing.T) {
	play(t, fiveDataNodes(v8), func(s *scenario) {
		s.placeIndex("d-4")
		s.resize("d", 4)
		for range 5 {
			s.runOperator()
		}
		s.Expect(s.excluded("d-4")).To(BeTrue())
		s.es.unreachable = errNoAnswer
		for range 5 {
			s.runOperator()
			s.wait(allocationDelay)
		}
		s.Expect(s.granted("d")).To(BeEquivalentTo(5))
		s.es.unreachable = nil
	})
}

func TestBothEndsOfARelocationCount(t *testing.T) {
	for _, ends := range [][2]string{{"d-4", "d-0"}, {"d-0", "d-4"}} {
		t.Run(ends[0]+" to "+ends[1], func(t *testing.T) {
			play(t, fiveDataNodes(v8), func(s *scenario) {
				s.es.shards = nil
				s.placeIndex(ends[0]).copies[0].target = s.es.member(node(ends[1]))
				s.resize("d", 4)
				for range 10 {
					s.runOperator()
				}
				s.Expect(s.granted("d")).To(BeEquivalentTo(5))
			})
		})
	}
}

func TestReturningNodeKeepsItsClaimOnALaggingCache(t *testing.T) {
	play(t, fiveDataNodes(v8), func(s *scenario) {
		s.resize("d", 4)
		s.until(func() bool { return s.granted("d") == 4 })
		s.resize("d", 5)
		s.settle()
		s.placeIndex("d-4")
		s.lagging = true
		for object := range s.kube.objects.states {
			for pods := range s.kube.pods.states {
				s.kube.objects.cached, s.kube.pods.cached = object, pods
				s.runOperator()
			}
		}
		s.lagging = false
		s.Expect(s.kube.claim(node("d-4")).Terminating).To(BeFalse())
	})
}

func TestImpossibleDrainStallsUntilReverted(t *testing.T) {
	play(t, cluster(v8, masters("m", 1), data("d", 3)), func(s *scenario) {
		everywhere := s.placeIndex("d-0", "d-1", "d-2")
		s.resize("d", 2)
		s.stalls(v1.ReasonDrainBlocked, "d-2", everywhere.index)
		s.change(func(spec *spec) { spec.set("m").count = 3 })
		s.rest()
		s.Expect(s.masterCount()).To(BeEquivalentTo(3), "unrelated work goes on")
		s.resize("d", 3)
	})
}

func TestDeadNodeLeavesOnlyIfItsDataIsElsewhere(t *testing.T) {
	play(t, fiveDataNodes(v8), func(s *scenario) {
		s.placeIndex("d-4")
		s.crashForGood("d-4")
		s.resize("d", 4)
		s.stalls(v1.ReasonDataAtRisk, "d-4")
		s.Expect(s.granted("d")).To(BeEquivalentTo(5))
		s.release()
	})
	s := play(t, fiveDataNodes(v8), func(s *scenario) {
		s.placeIndex("d-4", "d-0")
		s.crashForGood("d-4")
		s.resize("d", 4)
	})
	s.Expect(s.kube.claim(node("d-4")).Stamp.Retired).To(BeTrue(), "its claim is kept")
}

// crashForGood loses a pod and holds the next one Pending.
func (s *scenario) crashForGood(name string) {
	s.lose(name)
	s.terminate(s.pod(name))
	s.hold(name)
	s.rest()
}

func TestRenamedSetGrowsBeforeTheOldOneGoes(t *testing.T) {
	play(t, cluster(v8, masters("m", 1), data("d", 2)), func(s *scenario) {
		s.change(func(spec *spec) { spec.set("d").name = "z" })
	}).inOrder("z-1 joins", "is scaled away", "removes set d")
}

func TestDownscaleSurvivesACrashAfterAnyWrite(t *testing.T) {
	onBothProtocols(t, func(t *testing.T, version string) {
		crashAfterEachWrite(t, cluster(version, mixed("a", 4)), func(s *scenario) {
			s.placeIndex("a-3")
			s.resize("a", 2)
		}, func(s *scenario) { s.Expect(s.kube.claims.live()).To(HaveLen(2)) })
	})
}

func TestAdministratorsExclusionsSurvive(t *testing.T) {
	for _, transient := range []bool{false, true} {
		s := play(t, fiveDataNodes(v8), func(s *scenario) {
			s.adminExclude(node("d-0"), transient)
			s.adminExclude(node("d-4"), transient)
			s.resize("d", 3)
		})
		s.Expect(s.es.excluded).To(ConsistOf(node("d-0"), node("d-4")))
	}
}

func TestScaleSubresource(t *testing.T) {
	initial := cluster(v8, masters("m", 1), data("d", 2), setSpec{name: "z", roles: dataRoles, count: 1, scaled: true})
	play(t, initial, func(s *scenario) {
		s.scale("d", 1)
		s.scale("z", 3)
		s.settle()
		s.Expect([]int32{s.granted("d"), s.granted("z")}).To(HaveExactElements(int32(2), int32(3)))
		s.Expect(named(s.kube.nodeSets.live(), "d").Replicas).To(BeEquivalentTo(2))
		s.Expect(s.lines("is scaled away")).To(BeEmpty())
	})
}

func TestPauseStopsChanges(t *testing.T) {
	play(t, fiveDataNodes(v8), func(s *scenario) {
		s.change(func(spec *spec) { spec.paused, spec.config, spec.set("d").count = true, 1, 3 })
		s.rest()
		s.Expect(s.lines("pod ")).To(BeEmpty())
		resume(s.world)
	})
}

func TestRenameWithinMaxSurgeDrainsOneAtATime(t *testing.T) {
	initial := cluster(v8, masters("m", 1), data("d", 2))
	initial.maxSurge = new(int32(1))
	play(t, initial, func(s *scenario) {
		s.change(func(spec *spec) { spec.set("d").name = "z" })
	}).inOrder("pod d-1 is gone", "pod z-1 is created", "Leave of d-0")
}

func TestClaimIsKeptIfAPrimaryStartedOnItAfterTheCommit(t *testing.T) {
	play(t, cluster(v8, masters("m", 1), data("d", 3)), func(s *scenario) {
		s.resize("d", 2)
		s.until(func() bool { return s.granted("d") == 2 })
		// The node still runs. As after the loss of its other copy, a primary starts on it and takes writes.
		revived := s.placeIndex("d-2")
		s.until(func() bool { return len(s.kube.object().ledger.Changes) == 0 })
		s.Expect(s.kube.claim(node("d-2"))).To(HaveValue(HaveField("Stamp.Retired", true)))
		s.resize("d", 3)
		s.until(revived.green)
	})
}

func TestThatClaimIsKeptEvenIfItsSetHasLostTheDataRole(t *testing.T) {
	play(t, cluster(v8, masters("m", 1), data("a", 2), data("d", 2)), func(s *scenario) {
		s.change(func(spec *spec) { spec.set("d").count, spec.set("d").roles = 1, ingestRoles })
		s.until(func() bool { return s.granted("d") == 1 })
		s.Expect(s.template("d").Roles).To(Equal(ingestRoles))
		revived := s.placeIndex("d-1")
		s.until(func() bool { return s.pod("d-1") == nil && len(s.kube.object().ledger.Changes) == 0 })
		s.Expect(s.kube.claim(node("d-1"))).To(HaveValue(HaveField("Stamp.Retired", true)))
		s.change(func(spec *spec) { *spec.set("d") = data("d", 2) })
		s.until(revived.green)
	})
}
