package simulation

import (
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// onGranted names the pods of a set that have its granted template.
func (s *scenario) onGranted(set string) (pods []string) {
	for _, p := range s.kube.pods.live() {
		if p.set == set && p.Revision == s.kube.object().ledger.Set(set).Revision {
			pods = append(pods, p.Name)
		}
	}
	return pods
}

// withoutOperator lets Kubernetes and Elasticsearch run on while both controllers are down.
func (s *scenario) withoutOperator() {
	for range 20 {
		s.tickKube()
		s.es.tick()
	}
}

// strand has a node's pod lost, and its successors find no host.
func (s *scenario) strand(name string) {
	s.lose(name)
	s.terminate(s.pod(name))
	s.hold(name)
}

func (s *scenario) spoil(set string, with flaw) {
	s.change(func(spec *spec) { spec.set(set).flaw = with })
}

func TestLostPodsComeBackOnTheLastGoodTemplate(t *testing.T) {
	for with, reason := range map[flaw]string{
		badConfig: v1.ReasonContainerFailing, badImage: v1.ReasonImagePullFailed, unschedulable: v1.ReasonUnschedulable, badProbe: v1.ReasonPodNotReady,
	} {
		t.Run(reason, func(t *testing.T) {
			initial := cluster(v8, mixed("a", 3))
			initial.maxUnavailable = new(int32(-1))
			s := play(t, initial, func(s *scenario) {
				s.spoil("a", with)
				s.stalls(reason, "a-1")
				s.lose("a-0")
				s.lose("a-2")
				s.withoutOperator()
				s.Expect(s.es.hasMaster()).To(BeTrue())
				s.stalls(reason, "a-1")
				s.Expect(s.onGranted("a")).To(ConsistOf(node("a-1")))
				s.spoil("a", sound)
			})
			s.Expect(s.restarted()).To(Equal([]string{"a-1", "a-1"}))
		})
	}
}

func TestABadTemplateStaysOnOneNodeWhereverTheOperatorCrashes(t *testing.T) {
	crashAfterEachWrite(t, cluster(v8, mixed("a", 3)), func(s *scenario) {
		s.spoil("a", badConfig)
		s.stalls(v1.ReasonContainerFailing)
		s.losePods(true)
		s.withoutOperator()
		s.Expect(s.es.hasMaster()).To(BeTrue())
		s.stalls(v1.ReasonContainerFailing)
		s.Expect(s.onGranted("a")).To(HaveLen(1))
		s.spoil("a", sound)
	}, func(*scenario) {})
}

func TestAPodThatIsLostDuringAHandoverIsPutBack(t *testing.T) {
	play(t, cluster(v8, mixed("a", 5)), func(s *scenario) {
		s.spoil("a", badConfig)
		s.until(func() bool { return len(s.restarted()) == 1 })
		s.lose("a-1")
		s.withoutOperator()
		s.Expect(s.onGranted("a")).To(HaveLen(2))
		s.stalls(v1.ReasonContainerFailing)
		s.Expect(s.onGranted("a")).To(ConsistOf(node("a-4")))
		s.Expect(s.pod("a-1").member()).To(BeTrue())
		s.spoil("a", sound)
	})
}

func TestOneMistakeInEverySetReachesOneNode(t *testing.T) {
	initial := cluster(v8, masters("m", 3), data("a", 2), data("d", 2))
	initial.maxUnavailable = new(int32(-1))
	play(t, initial, func(s *scenario) {
		s.strand("a-0")
		s.rest()
		s.change(func(spec *spec) {
			for i := range spec.sets {
				spec.sets[i].flaw = badImage
			}
		})
		s.rest()
		s.release()
		s.stalls(v1.ReasonImagePullFailed)
		s.Expect(len(s.onGranted("m"))+len(s.onGranted("a"))+len(s.onGranted("d"))).To(BeNumerically("<=", 2), "the node that was down, and one more")
		s.Expect(s.onGranted("m")).To(BeEmpty())
		correctTemplates(s.world)
	})
}

func TestANodeThatWasDownAnywayDoesNotHoldTheRoll(t *testing.T) {
	initial := cluster(v8, masters("m", 1), data("d", 3))
	initial.maxUnavailable = new(int32(2))
	play(t, initial, func(s *scenario) {
		s.strand("d-2")
		s.stalls(v1.ReasonUnschedulable)
		s.change(func(spec *spec) { spec.set("d").config++ })
		s.stalls(v1.ReasonUnschedulable)
		s.Expect(s.onGranted("d")).To(HaveLen(3))
		s.release()
	})
}

func TestNewNodesStartOnTheLastGoodTemplate(t *testing.T) {
	play(t, cluster(v8, mixed("a", 3)), func(s *scenario) {
		s.change(func(spec *spec) { spec.set("a").count, spec.set("a").flaw = 5, badConfig })
		s.stalls(v1.ReasonContainerFailing)
		s.Expect(s.es.members).To(HaveLen(4))
		s.spoil("a", sound)
	})
}

func TestAPauseSaysThatItHoldsARepair(t *testing.T) {
	play(t, cluster(v8, mixed("a", 3)), func(s *scenario) {
		s.spoil("a", badConfig)
		s.stalls(v1.ReasonContainerFailing)
		s.change(func(spec *spec) { spec.paused, spec.set("a").flaw = true, sound })
		s.stalls(v1.ReasonPaused, "spec.paused keeps the operator from repairing "+node("a-1"))
		s.Expect(s.outcome.Plan.Waits[0].Remedy).To(ContainSubstring("kubectl es resume"))
		s.Expect(s.outcome.Plan.Waits[1:]).To(HaveEach(HaveField("Remedy", BeEmpty())))
		s.change(func(spec *spec) { spec.paused = false })
	})
}

func TestAnUpgradeOnWhichNoNodeHasJoinedIsReverted(t *testing.T) {
	for _, count := range []int32{1, 2, 3} {
		for _, hop := range []struct {
			from, to string
			setting  flaw
		}{{v6, v7, removedIn7}, {v7, v8, removedIn8}} {
			initial := cluster(hop.from, mixed("a", count))
			initial.sets[0].flaw = hop.setting
			play(t, initial, func(s *scenario) {
				s.upgradeTo(hop.to)
				s.stalls(v1.ReasonContainerFailing, hop.setting.setting)
				s.upgradeTo(hop.from)
			})
		}
	}
}

func TestADiskThatWasUpgradedAllTheSameSaysHowToGoOn(t *testing.T) {
	play(t, cluster(v7, masters("m", 1), data("d", 3)), func(s *scenario) {
		s.change(func(spec *spec) { spec.version, spec.set("d").flaw = v8, isolated })
		s.until(func() bool { return s.pod("d-2") != nil && s.pod("d-2").Version.Major == 8 && s.pod("d-2").Running })
		s.change(func(spec *spec) { spec.version, spec.set("d").flaw = v7, sound })
		s.stalls(v1.ReasonDiskUpgraded, "d-2", v8)
		s.upgradeTo(v8)
	})
}

func TestANodeNeverComesBackOnAnOlderVersion(t *testing.T) {
	initial := cluster(v7, mixed("a", 3))
	initial.canary.Manual = true
	play(t, initial, func(s *scenario) {
		s.upgradeTo(v8)
		s.waitsOnSchedule(v1.ReasonAwaitingApproval)
		s.lose("a-1")
		s.withoutOperator()
		s.Expect(s.pod("a-1").Version.String()).To(Equal(v8))
		s.Expect(s.pod("a-1").member()).To(BeTrue())
		s.waitsOnSchedule(v1.ReasonAwaitingApproval)
		s.approve()
	})
}
