package simulation

import (
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
)

func TestSecondMasterSetJoinsOneAtATime(t *testing.T) {
	onBothProtocols(t, func(t *testing.T, version string) {
		play(t, cluster(version, mixed("a", 3)), func(s *scenario) {
			s.change(func(spec *spec) { spec.sets = append(spec.sets, masters("b", 3)) })
		}).inOrder("b-0 joins", "pod b-1 is created", "b-1 joins", "pod b-2 is created")
	})
}

func TestMasterSetAddedBeforeTheCacheCatchesUp(t *testing.T) {
	play(t, cluster(v6, mixed("a", 2)), func(s *scenario) {
		before := []int{s.kube.pods.cached, s.kube.statefulSets.cached, s.kube.nodeSets.cached}
		s.hold("a-2")
		s.resize("a", 3)
		s.until(func() bool { return s.pod("a-2") != nil })
		s.change(func(spec *spec) { spec.sets = append(spec.sets, masters("b", 1)) })
		s.lagging, s.kube.objects.cached = true, len(s.kube.objects.states)-1
		s.kube.pods.cached, s.kube.statefulSets.cached, s.kube.nodeSets.cached = before[0], before[1], before[2]
		for range 5 {
			s.round()
		}
		s.lagging = false
		s.rest()
		s.Expect(s.pod("b-0")).To(BeNil())
		s.release()
	})
}

func TestSetsOfOneMasterRestartInTurn(t *testing.T) {
	onBothProtocols(t, func(t *testing.T, version string) {
		var elected string
		initial := cluster(version, masters("a", 1), masters("b", 1), masters("z", 1), data("d", 1))
		initial.maxUnavailable = new(int32(-1))
		s := play(t, initial, func(s *scenario) {
			elected = s.es.master.name
			s.reconfigure()
		})
		s.Expect(s.restarted()).To(ConsistOf("a-0", "b-0", "z-0", "d-0"))
		s.Expect(node(s.restarted()[3])).To(Equal(elected), "the elected master goes last")
	})
}

func TestMastersThreeToOneAndBack(t *testing.T) {
	onBothProtocols(t, func(t *testing.T, version string) {
		s := play(t, cluster(version, masters("m", 3), data("d", 1)), func(s *scenario) {
			s.resize("m", 1)
			s.settle()
			s.resize("m", 3)
		})
		s.inOrder("pod m-2 is gone", "pod m-1 is scaled away")
		s.matchesGolden()
	})
}

func TestZen1QuorumMovesInOrder(t *testing.T) {
	play(t, cluster(v6, mixed("a", 3)), func(s *scenario) { s.resize("a", 4) }).
		inOrder("minimum_master_nodes=3", "pod a-3 is created")
	play(t, cluster(v6, mixed("a", 4)), func(s *scenario) { s.resize("a", 3) }).
		inOrder("a-3 stops", "minimum_master_nodes=2")
}

func TestAllMastersLostAtOnce(t *testing.T) {
	onBothProtocols(t, func(t *testing.T, version string) {
		s := play(t, cluster(version, masters("m", 3), data("d", 2)), func(s *scenario) {
			s.lose("m-0")
			s.lose("m-1")
			s.lose("m-2")
		})
		s.Expect(s.restarted()).To(BeEmpty())
	})
}

func TestMasterRestartWaitsForTheQuorum(t *testing.T) {
	onBothProtocols(t, func(t *testing.T, version string) {
		initial := cluster(version, masters("a", 1), masters("b", 2), data("d", 1))
		initial.maxUnavailable = new(int32(-1))
		play(t, initial, func(s *scenario) {
			s.lose("a-0")
			s.hold("a-0")
			s.change(func(spec *spec) { spec.set("b").config++ })
			s.rest()
			s.Expect(s.restarted()).To(BeEmpty())
			s.release()
		})
	})
}

func TestJoinThatNeverStartsTurnsIntoALeave(t *testing.T) {
	onBothProtocols(t, func(t *testing.T, version string) {
		play(t, cluster(version, mixed("a", 3)), func(s *scenario) {
			s.hold("a-3")
			s.resize("a", 5)
			s.rest()
			s.Expect(s.granted("a")).To(BeEquivalentTo(4))
			s.resize("a", 3)
		})
	})
}

func TestMixedNodesToDedicatedMasters(t *testing.T) {
	play(t, cluster(v8, mixed("a", 3)), func(s *scenario) {
		s.change(func(spec *spec) { spec.sets = []setSpec{data("a", 3), masters("m", 3)} })
	}).matchesGolden()
}

func TestAdministratorsVotingExclusionStallsAJoin(t *testing.T) {
	play(t, cluster(v8, mixed("a", 3)), func(s *scenario) {
		s.adminExcludeVoter(node("a-3"))
		s.resize("a", 4)
		s.stalls(v1.ReasonAwaitingTurn, "a-3")
		s.followRemedy(v1.ReasonAwaitingTurn)
	})
}

func TestAdministratorsVotingExclusionSurvivesALeave(t *testing.T) {
	crashAfterEachWrite(t, cluster(v8, mixed("a", 4)), func(s *scenario) {
		s.adminExcludeVoter("elsewhere")
		s.resize("a", 3)
	}, func(s *scenario) { s.Expect(s.es.votingExclusions).To(ConsistOf(HaveField("Name", "elsewhere"))) })
}

func TestThirdZen1MasterWaitsForTheQuorumToLeaveOne(t *testing.T) {
	play(t, cluster(v6, mixed("a", 1)), func(s *scenario) { s.resize("a", 3) }).
		inOrder("minimum_master_nodes=2", "set a 3 x")
}

func votingOnly(name string, count int32) setSpec {
	return setSpec{name: name, roles: v1.Roles{"master", "voting_only"}, count: count}
}

func TestRestartOfTheOnlyElectableMasterIsAnnounced(t *testing.T) {
	s := play(t, cluster(v8, mixed("a", 1), votingOnly("v", 2), data("d", 1)), func(s *scenario) {
		s.change(func(spec *spec) { spec.set("a").config++ })
	})
	s.Expect(s.lines("announces Quorum: all other masters are voting_only")).To(HaveLen(1))
}

func TestLastElectableMasterWaitsForTheOtherToReturn(t *testing.T) {
	initial := cluster(v8, masters("a", 1), masters("b", 1), votingOnly("v", 3), data("d", 1))
	initial.maxUnavailable = new(int32(2))
	play(t, initial, func(s *scenario) {
		s.crashForGood("b-0")
		s.change(func(spec *spec) { spec.set("a").config++ })
		s.rest()
		s.Expect(s.restarted()).To(BeEmpty())
		s.release()
	})
}
