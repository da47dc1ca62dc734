package simulation

import (
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
)

func (s *scenario) readyPods() (ready int) {
	for _, p := range s.kube.pods.live() {
		if p.ready() {
			ready++
		}
	}
	return ready
}

func TestRollStopsAtAPodThatJoinsButIsNotReady(t *testing.T) {
	for name, budget := range map[string]*int32{"the default budget": nil, "a budget of all three": new(int32(3))} {
		t.Run(name, func(t *testing.T) {
			initial := cluster(v8, mixed("a", 3))
			initial.maxUnavailable = budget
			play(t, initial, func(s *scenario) {
				s.change(func(spec *spec) { spec.sets[0].flaw = badProbe })
				s.stalls(v1.ReasonPodNotReady)
				s.Expect(s.restarted()).To(HaveLen(1))
				s.Expect(s.readyPods()).To(Equal(2))
				s.Expect(s.es.health()).To(Equal(v1.HealthGreen), "its replicas are not kept from it")
				correctTemplates(s.world)
			})
		})
	}
}

func TestRevertRepairsAClusterWithNoReadyPod(t *testing.T) {
	play(t, cluster(v8, mixed("a", 3)), func(s *scenario) {
		// A node has joined on the new version, so there is no last good template to come back on.
		s.change(func(spec *spec) { spec.version, spec.sets[0].flaw = v8Patch, badProbe })
		s.stalls(v1.ReasonPodNotReady)
		s.losePods(true)
		s.stalls(v1.ReasonPodNotReady)
		s.Expect(s.readyPods()).To(BeZero())
		s.Expect(s.kube.pods.live()).To(HaveEach(WithTransform(s.kube.evictable, BeFalse())), "all three are masters and members")
		correctTemplates(s.world)
	})
}

func TestOldNodesStayWhileTheirReplacementsAreNotReady(t *testing.T) {
	initial := cluster(v8, masters("m", 1), data("d", 2))
	initial.maxUnavailable = new(int32(-1))
	play(t, initial, func(s *scenario) {
		s.change(func(spec *spec) { spec.set("d").flaw = badProbe; spec.set("d").name = "z" })
		s.stalls(v1.ReasonPodNotReady)
		s.Expect(s.granted("d")).To(BeEquivalentTo(2))
		correctTemplates(s.world)
	})
}

func TestPodThatCannotStartDoesNotHangTheDrainOfItsHost(t *testing.T) {
	play(t, cluster(v8, mixed("a", 3)), func(s *scenario) {
		s.change(func(spec *spec) { spec.sets[0].flaw = badConfig })
		s.stalls(v1.ReasonContainerFailing)
		for _, p := range s.kube.pods.live() {
			s.Expect(s.kube.evictable(p)).To(Equal(p.Problem == keepsExiting), p.Name)
		}
		correctTemplates(s.world)
	})
}

func TestNewTemplateIsTriedOnOneNodeWhateverTheBudget(t *testing.T) {
	initial := cluster(v8, mixed("a", 1), setSpec{name: "z", roles: ingestRoles, count: 3})
	initial.maxUnavailable = new(int32(-1))
	play(t, initial, func(s *scenario) {
		s.change(func(spec *spec) { spec.set("z").flaw = badProbe })
		s.stalls(v1.ReasonPodNotReady)
		s.Expect(s.restarted()).To(HaveLen(1))
		correctTemplates(s.world)
	})
}

func TestCorrectedProbeReachesAnUpgradedNodeThatHasALastCopy(t *testing.T) {
	play(t, cluster(v8, masters("m", 1), data("d", 3)), func(s *scenario) {
		s.change(func(spec *spec) { spec.version, spec.set("d").flaw = v8Patch, badProbe })
		s.stalls(v1.ReasonPodNotReady, "d-2")
		// Its replica has no place on the older nodes.
		index := s.placeIndex("d-2")
		index.copies = append(index.copies, shardCopy{})
		correctTemplates(s.world)
	})
}
