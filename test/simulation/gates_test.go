package simulation

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/orchestrate"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

// waitsOnSchedule runs until nothing is left but a wait that the user has asked for.
func (s *scenario) waitsOnSchedule(reason string) v1.RolloutStatus {
	s.t.Helper()
	s.round()
	s.until(func() bool {
		before := s.changes
		s.round()
		return s.changes == before && s.outcome.Plan.AtRest() && !s.outcome.Plan.Settled() && s.outcome.Plan.Waits[0].Reason == reason
	})
	s.Expect(s.outcome.Plan.Waits).To(HaveEach(HaveField("Remedy", BeEmpty())))
	return s.outcome.Plan.Rollout
}

func (s *scenario) approve() {
	s.t.Helper()
	value := s.outcome.Plan.Rollout.Approve
	s.Expect(value).NotTo(BeEmpty())
	s.change(func(spec *spec) { spec.overrides.Approve = value })
}

func (s *scenario) waitUntil(at time.Time) { s.wait(at.Sub(s.now)) }

func withCanary(initial spec, soak time.Duration, manual bool) spec {
	initial.canary = desired.Canary{Soak: soak, Manual: manual}
	return initial
}

func TestEachSetSoaksAndOneApprovalCoversAll(t *testing.T) {
	play(t, withCanary(cluster(v8, masters("m", 3), data("d", 3)), 30*time.Minute, true), func(s *scenario) {
		s.reconfigure()
		soak := s.waitsOnSchedule(v1.ReasonSoaking)
		s.Expect(soak.SoakEnds.Time).To(BeTemporally("~", s.now.Add(30*time.Minute), time.Minute))
		s.Expect(soak.Approve).To(BeEmpty())
		s.waitUntil(soak.SoakEnds.Time)
		s.waitsOnSchedule(v1.ReasonAwaitingApproval)
		s.Expect(s.restarted()).To(Equal([]string{"d-2"}))
		s.approve()
		s.waitUntil(s.waitsOnSchedule(v1.ReasonSoaking).SoakEnds.Time)
		s.Expect(s.restarted()).To(Equal([]string{"d-2", "d-1", "d-0", "m-1"}))
	})
}

func TestAnApprovalThatStaysApprovesNoLaterChange(t *testing.T) {
	play(t, withCanary(cluster(v8, mixed("a", 3)), 0, true), func(s *scenario) {
		for _, config := range []int{1, 0, 1} {
			s.change(func(spec *spec) { spec.config = config })
			s.waitsOnSchedule(v1.ReasonAwaitingApproval)
			s.Expect(s.onGranted("a")).To(HaveLen(1))
			s.approve()
			s.settle()
		}
	})
}

func TestAnEvictionDeliversNothingThatAwaitsApproval(t *testing.T) {
	s := play(t, withCanary(cluster(v8, mixed("a", 3)), 0, true), func(s *scenario) {
		s.reconfigure()
		s.waitsOnSchedule(v1.ReasonAwaitingApproval)
		s.lose("a-0")
		s.waitsOnSchedule(v1.ReasonAwaitingApproval)
		s.Expect(s.onGranted("a")).To(ConsistOf(node("a-1")))
		s.change(func(spec *spec) { spec.config-- })
	})
	s.Expect(s.restarted()).To(Equal([]string{"a-1", "a-1"}), "going back needs no canary")
}

func TestACanaryThatRestartsStallsTheRollUntilItIsTriedAgain(t *testing.T) {
	play(t, withCanary(cluster(v8, mixed("a", 3)), 30*time.Minute, false), func(s *scenario) {
		s.reconfigure()
		s.waitsOnSchedule(v1.ReasonSoaking)
		s.crash(s.pod("a-1"))
		s.withoutOperator()
		s.stalls(v1.ReasonTrialFailed, node("a-1"), "exited with code 137")
		s.approve()
		s.Expect(s.waitsOnSchedule(v1.ReasonSoaking).SoakEnds.Time).To(BeTemporally("~", s.now.Add(30*time.Minute), time.Minute))
		s.Expect(s.restarted()).To(HaveLen(1))
	})
}

func TestTheCanaryOfAZoneIsOneNode(t *testing.T) {
	initial := withCanary(cluster(v8, masters("m", 1), data("d", 6)), 0, true)
	initial.aware, initial.restartBy = true, true
	play(t, initial, func(s *scenario) {
		s.change(func(spec *spec) { spec.set("d").config++ })
		s.waitsOnSchedule(v1.ReasonAwaitingApproval)
		s.Expect(s.restarted()).To(HaveLen(1))
		s.approve()
	})
}

func TestOutsideAWindowOnlyRepairsAndNewNodesGoAhead(t *testing.T) {
	initial := cluster(v8, mixed("a", 3))
	initial.windowed = true
	play(t, initial, func(s *scenario) {
		s.waitUntil(s.now.Truncate(24 * time.Hour).Add(36 * time.Hour))
		s.change(func(spec *spec) { spec.set("a").count, spec.set("a").flaw = 4, badConfig })
		s.waitsOnSchedule(v1.ReasonAwaitingWindow)
		s.lose("a-1")
		opening := s.waitsOnSchedule(v1.ReasonAwaitingWindow).NextWindow.Time
		s.Expect(opening).To(Equal(s.now.Truncate(24 * time.Hour).Add(26 * time.Hour)))
		s.Expect(s.es.members).To(HaveLen(4))
		s.Expect(s.onGranted("a")).To(BeEmpty())
		s.Expect(s.outcome.Observation.ES.Routing).To(BeNil(), "waiting costs no more than being at rest")
		s.Expect(s.outcome.RequeueAfter(orchestrate.Circumstances{})).To(Equal(orchestrate.SettledPoll))

		s.waitUntil(opening.Add(-5 * time.Second))
		s.runOperator()
		s.Expect(s.outcome.RequeueAfter(orchestrate.Circumstances{})).To(Equal(5 * time.Second))
		s.stalls(v1.ReasonContainerFailing)
		s.waitUntil(opening.Add(12 * time.Hour))
		s.change(func(spec *spec) { spec.config, spec.set("a").flaw = 1, sound })
		opening = s.waitsOnSchedule(v1.ReasonAwaitingWindow).NextWindow.Time
		s.Expect(s.restarted()).To(Equal([]string{"a-3", "a-3"}))
		s.waitUntil(opening)
	})
}

func TestARestartThatHasBegunFinishesAfterItsWindow(t *testing.T) {
	initial := cluster(v7, mixed("a", 3))
	initial.windowed = true
	play(t, initial, func(s *scenario) {
		s.waitUntil(s.now.Truncate(24 * time.Hour).Add(36 * time.Hour))
		s.upgradeTo(v8)
		opening := s.waitsOnSchedule(v1.ReasonAwaitingWindow).NextWindow.Time
		s.Expect(s.template("a").Version).To(Equal(v7), "its snapshot and its deprecations are to be fresh")
		s.waitUntil(opening)
		s.until(func() bool { return len(s.restarted()) == 1 })
		s.wait(8 * time.Hour)
		s.waitUntil(s.waitsOnSchedule(v1.ReasonAwaitingWindow).NextWindow.Time)
		s.Expect(s.es.members).To(HaveLen(3))
		s.Expect(s.restarted()).To(HaveLen(1))
	})
}

func TestARestartThatHasBegunDeliversNoLaterEditOutsideItsWindow(t *testing.T) {
	initial := cluster(v8, masters("m", 1), data("d", 3))
	initial.windowed = true
	play(t, initial, func(s *scenario) {
		s.waitUntil(s.now.Truncate(24 * time.Hour).Add(34*time.Hour - time.Minute))
		s.do("restartNode", node("d-2"))
		s.until(func() bool { return len(s.restarted()) == 1 })
		s.terminate(s.pod("d-2"))
		s.hold("d-2")
		s.wait(2 * time.Minute)
		s.change(func(spec *spec) { spec.set("d").config++ })
		s.passes(10)
		s.Expect(s.restarted()).To(HaveLen(1))
		s.release()
		s.waitUntil(s.waitsOnSchedule(v1.ReasonAwaitingWindow).NextWindow.Time)
	})
}

func TestDeprecationsAreReportedLongBeforeTheWindow(t *testing.T) {
	initial := cluster(v7, mixed("a", 3))
	initial.windowed = true
	play(t, initial, func(s *scenario) {
		s.waitUntil(s.now.Truncate(24 * time.Hour).Add(36 * time.Hour))
		s.es.deprecated = true
		s.upgradeTo(v8)
		s.stalls(v1.ReasonDeprecations)
		s.es.deprecated = false
		opening := s.waitsOnSchedule(v1.ReasonAwaitingWindow).NextWindow.Time
		s.Expect(s.outcome.Observation.ES.Deprecations).To(BeNil(), "they are not asked for all week")
		s.es.deprecated = true
		s.waitUntil(opening)
		s.stalls(v1.ReasonDeprecations)
		s.waitUntil(opening.Add(12 * time.Hour))
		s.stalls(v1.ReasonDeprecations)
		s.es.deprecated = false
		s.waitUntil(s.waitsOnSchedule(v1.ReasonAwaitingWindow).NextWindow.Time)
	})
}
