package simulation

import (
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// These cases each rest on one guard of the planner that no other named test would miss.

// passes runs the operator and Kubernetes for a while, with Elasticsearch standing still.
func (s *scenario) passes(count int) {
	for range count {
		s.runOperator()
		s.runNodeSets()
		s.tickKube()
	}
}

// untilHandover runs until a set's StatefulSet has the template on trial, and no pod has been deleted for it yet.
func (s *scenario) untilHandover(set string) {
	s.t.Helper()
	s.until(func() bool {
		return s.kube.statefulSet(set).grant.Revision == s.kube.object().ledger.Set(set).Revision && s.kube.object().ledger.Set(set).LastGood != nil
	})
}

func (s *scenario) template(set string) v1.NodeTemplate {
	return s.kube.object().ledger.Set(set).Template
}

func TestRestartWaitsForTheBudget(t *testing.T) {
	play(t, cluster(v8, masters("m", 3), data("d", 3)), func(s *scenario) {
		s.crashForGood("m-0")
		s.change(func(spec *spec) { spec.set("d").config++ })
		s.rest()
		s.Expect(s.restarted()).To(BeEmpty())
		s.release()
	})
}

func TestPodIsDeletedOnlyAfterThePDBsAreTight(t *testing.T) {
	crashAfterEachWrite(t, cluster(v8, masters("m", 1), data("d", 2)), func(s *scenario) {
		s.change(func(spec *spec) { spec.set("d").config++ })
	}, func(s *scenario) {
		s.inOrder("writes PDBs: 1 of [m] and 2 of the rest", "deletes pod")
		s.inOrder("allocation.enable=primaries", "deletes pod")
	})
}

func TestAttributeStaysUntilAwarenessIsOff(t *testing.T) {
	initial := cluster(v8, masters("m", 1), data("d", 3))
	initial.aware = true
	play(t, initial, func(s *scenario) {
		s.placeIndex("d-0", "d-1")
		s.es.unreachable = errNoAnswer
		s.change(func(spec *spec) { spec.aware = false })
		s.rest()
		s.lose("d-0")
		s.rest()
		s.es.unreachable = nil
	})
}

func TestMasterChangeWaitsForAMasterOnItsWayBack(t *testing.T) {
	play(t, cluster(v8, masters("m", 3), data("d", 1)), func(s *scenario) {
		s.lose("m-0")
		s.resize("m", 4)
		s.passes(5)
		s.Expect(s.granted("m")).To(BeEquivalentTo(3))
	})
}

func TestNewCapacityComesBeforeADrain(t *testing.T) {
	play(t, cluster(v8, masters("m", 1), data("d", 2)), func(s *scenario) {
		s.change(func(spec *spec) { spec.set("d").name = "z" })
		s.passes(5)
		s.Expect(s.es.excluded).To(BeEmpty())
	})
}

func TestStartingNodeIsGivenTimeToShowItselfEmpty(t *testing.T) {
	s := play(t, fiveDataNodes(v8), func(s *scenario) {
		s.es.shards = nil
		s.lose("d-4")
		s.tickKube()
		s.es.drop(s.es.member(node("d-4")))
		s.resize("d", 4)
		s.passes(5)
		s.Expect(s.granted("d")).To(BeEquivalentTo(5))
	})
	s.Expect(s.kube.claim(node("d-4"))).To(BeNil())
}

func TestExclusionStaysUntilThePodHasLostItsDataRole(t *testing.T) {
	play(t, cluster(v8, mixed("a", 3), data("d", 2)), func(s *scenario) {
		s.change(func(spec *spec) { spec.set("a").roles = masterRoles })
		s.until(func() bool { return !s.template("a").Roles.Data() })
		s.round()
		s.Expect(s.es.excluded).To(ContainElements(node("a-0"), node("a-1"), node("a-2")))
	})
}

func TestExclusionStaysWhileTheStatefulSetCanMakeADataNode(t *testing.T) {
	play(t, cluster(v8, mixed("a", 3), data("d", 2)), func(s *scenario) {
		s.change(func(spec *spec) { spec.set("a").roles = masterRoles })
		for s.template("a").Roles.Data() {
			s.runOperator()
			s.tickKube()
			s.es.tick()
		}
		s.lose("a-0")
		s.terminate(s.pod("a-0"))
		s.es.tick()
		s.runOperator()
		s.Expect(s.pod("a-0")).To(BeNil())
		s.Expect(s.excluded("a-0")).To(BeTrue())
	})
}

func TestNodeThatGotAShardBackKeepsItsDataRoleUntilItIsEmpty(t *testing.T) {
	play(t, cluster(v8, masters("m", 1), data("a", 1), data("d", 2)), func(s *scenario) {
		s.change(func(spec *spec) { spec.set("a").roles = ingestRoles })
		s.until(func() bool { return !s.template("a").Roles.Data() })
		// As an administrator's reroute command would, after clearing the exclusions.
		s.placeIndex("a-0")
		for range 4 {
			s.runOperator()
			s.tickKube()
		}
		s.Expect(s.restarted()).To(BeEmpty())
	})
}

func TestDemotionWaitsForTheNewMasters(t *testing.T) {
	play(t, cluster(v8, mixed("a", 3), data("d", 3)), func(s *scenario) {
		s.change(func(spec *spec) { spec.set("a").roles, spec.set("d").roles = dataRoles, mixedRoles })
		s.until(func() bool { return len(s.es.votingExclusions) > 0 })
		s.Expect(s.lines("joins")).To(HaveLen(3))
	})
}

func TestStoppedPodWithTheOnlyCopyOnItsOwnVolumeIsKept(t *testing.T) {
	play(t, cluster(v8, masters("m", 1), ephemeral(data("d", 2))), func(s *scenario) {
		s.placeIndex("d-0")
		s.change(func(spec *spec) { spec.set("d").config++ })
		s.stalls(v1.ReasonDataAtRisk)
		s.stopContainer(s.pod("d-0"), "crashes")
		s.runOperator()
		s.es.tick()
		s.runOperator()
		s.Expect(s.restarted()).NotTo(ContainElement("d-0"))
		s.stalls(v1.ReasonDataAtRisk)
		s.followRemedy(v1.ReasonDataAtRisk)
	})
}

func TestRunningMastersGetTimeToElect(t *testing.T) {
	play(t, cluster(v8, masters("m", 3), data("d", 1)), func(s *scenario) {
		s.es.master = nil
		s.reconfigure()
		s.passes(5)
		s.Expect(s.restarted()).To(BeEmpty())
	})
}

func TestRevertWaitsForAPodThatMayStillStart(t *testing.T) {
	play(t, cluster(v8, masters("m", 1), data("d", 2)), func(s *scenario) {
		s.kube.plannerAlone = true
		s.upgradeTo(v8Patch)
		s.untilHandover("d")
		s.lose("d-0")
		s.terminate(s.pod("d-0"))
		s.syncStatefulSet(s.kube.statefulSet("d"))
		s.upgradeTo(v8)
		s.runOperator()
		s.Expect(s.template("d").Version).To(Equal(v8Patch))
		s.stalls(v1.ReasonUpgradeBlocked, v8Patch)
		s.upgradeTo(v8Patch)
	})
}

func TestNodeThatBeatARevertIsNotDowngraded(t *testing.T) {
	play(t, cluster(v8, masters("m", 1), data("d", 2)), func(s *scenario) {
		s.kube.plannerAlone = true
		s.upgradeTo(v8Patch)
		s.untilHandover("d")
		s.upgradeTo(v8)
		s.runOperator()
		s.lose("d-0")
		s.tickKube()
		s.stalls(v1.ReasonUpgradeBlocked, v8Patch)
		s.Expect(s.restarted()).To(BeEmpty())
		s.upgradeTo(v8Patch)
	})
}

func TestSecondVersionChangeWaitsForTheFirst(t *testing.T) {
	play(t, cluster(v7, masters("m", 1), data("d", 3)), func(s *scenario) {
		s.kube.plannerAlone = true
		s.upgradeTo(v8)
		s.untilHandover("d")
		s.upgradeTo(v8Patch)
		s.runOperator()
		s.lose("d-0")
		s.tickKube()
		s.runNodeSets()
		s.lose("d-1")
		s.stalls(v1.ReasonUpgradeBlocked, "third version")
		s.upgradeTo(v8)
	})
}

func TestMistypedVersionIsCorrectedInAllSetsAtOnce(t *testing.T) {
	play(t, cluster(v7, masters("m", 1), data("a", 2), data("d", 2)), func(s *scenario) {
		s.upgradeTo("8.19.99")
		s.stalls(v1.ReasonImagePullFailed)
		s.upgradeTo(v8)
		s.runOperator()
		s.Expect([]string{s.template("a").Version, s.template("d").Version}).To(HaveEach(v8))
	})
}

func TestUpgradeOfAStartingClusterKeepsItsOrder(t *testing.T) {
	playInEmptyWorld(t, func(s *scenario) {
		s.apply(cluster(v7, masters("m", 1), data("d", 1)))
		s.passes(2)
		s.upgradeTo(v8)
		s.passes(2)
		s.Expect(s.template("m").Version).To(Equal(v7))
	})
}

func TestMastersStayWhileTheyLeaveZen1(t *testing.T) {
	play(t, cluster(v6, masters("m", 2), data("d", 1)), func(s *scenario) {
		s.upgradeTo(v7)
		s.until(func() bool { return s.template("m").Version == v7 })
		s.resize("m", 1)
		s.stalls(v1.ReasonUpgradeBlocked, "m-1")
		s.Expect(s.restarted()).To(ConsistOf("d-0"))
		s.resize("m", 2)
	})
}

func TestNodeWithoutTheDataRoleDoesNotStartOnKeptShards(t *testing.T) {
	play(t, cluster(v8, mixed("a", 2), data("d", 1)), func(s *scenario) {
		s.placeIndex("d-0", "a-0")
		s.crashForGood("d-0")
		s.resize("d", 0)
		s.settle()
		s.release()
		s.change(func(spec *spec) { spec.set("d").roles, spec.set("d").count = ingestRoles, 1 })
		s.stalls(v1.ReasonVolumesDisagree, "d-0")
		s.followRemedy(v1.ReasonVolumesDisagree)
	})
}

func TestDemotionOutlivesALostStatus(t *testing.T) {
	play(t, cluster(v8, masters("m", 2), mixed("b", 1), data("d", 1)), func(s *scenario) {
		s.change(func(spec *spec) { spec.set("b").roles = dataRoles })
		s.until(func() bool { return !s.template("b").Roles.Master() })
		loseStatus(s.world)
		s.passes(1)
		s.Expect(s.pod("b-0").Roles.Master()).To(BeTrue())
		s.Expect(s.es.votingExclusions).To(ConsistOf(HaveField("Name", node("b-0"))))
	})
}
