package simulation

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
)

func (s *scenario) replace(name string) { s.do("replace", node(name)) }

func (s *scenario) claim(name string) *claim { return s.kube.claim(node(name)) }

// replaced lists the nodes whose claims the operator has deleted, in order.
func (s *scenario) replaced() []string { return s.lines("deletes elasticsearch-data-") }

func TestOrdinalZeroIsReplacedWhereverTheOperatorCrashes(t *testing.T) {
	onBothProtocols(t, func(t *testing.T, version string) {
		crashAfterEachWrite(t, cluster(version, mixed("a", 3)), func(s *scenario) {
			s.placeIndex("a-0")
			s.replace("a-0")
		}, func(s *scenario) {
			s.Expect(s.replaced()).To(Equal([]string{"a-0"}))
			s.Expect(s.es.health()).To(Equal(v1.HealthGreen))
		})
	})
}

func TestTheOnlyMasterIsReplacedBesideAnExtraOne(t *testing.T) {
	onBothProtocols(t, func(t *testing.T, version string) {
		s := play(t, cluster(version, mixed("a", 1)), func(s *scenario) { s.replace("a-0") })
		s.inOrder("a-1 joins", "deletes elasticsearch-data-a-0", "a-0 joins", "Leave of a-1")
	})
}

func TestARequestCanBeWithdrawnUntilTheClaimIsDeleted(t *testing.T) {
	s := play(t, cluster(v8, masters("m", 1), data("d", 2)), func(s *scenario) {
		s.replace("d-0")
		s.until(func() bool { return s.pod("d-2") != nil })
		s.do("withdrawReplacement", node("d-0"))
	})
	s.Expect(s.replaced()).To(Equal([]string{"d-2"}))
}

func TestAnExtraNodeStaysWithinMaxSurge(t *testing.T) {
	initial := cluster(v8, masters("m", 1), data("d", 2))
	initial.maxSurge = new(int32(0))
	play(t, initial, func(s *scenario) {
		s.replace("d-0")
		s.stallsWithRemedy(v1.ReasonDrainBlocked, "maxSurge")
		s.Expect(s.granted("d")).To(BeEquivalentTo(2))
		s.change(func(spec *spec) { spec.maxSurge = new(int32(1)) })
	})
}

func TestAStorageClassChangesWhileTheClusterStaysGreen(t *testing.T) {
	s := play(t, cluster(v8, masters("m", 1), data("d", 2)), func(s *scenario) {
		s.change(func(spec *spec) { spec.set("d").fast = true })
		s.round()
		s.until(func() bool {
			s.Expect(s.es.health()).To(Equal(v1.HealthGreen))
			return s.outcome.Plan.Settled()
		})
	})
	s.Expect(s.replaced()).To(Equal([]string{"d-0", "d-1", "d-2"}))
	s.Expect(s.lines("gets one more node")).To(HaveLen(1))
}

func TestNewVolumesWaitForTheWindowAndTheCanary(t *testing.T) {
	initial := withCanary(cluster(v8, masters("m", 1), data("d", 2)), time.Hour, true)
	initial.windowed = true
	play(t, initial, func(s *scenario) {
		s.kube.slowProbes = true
		s.change(func(spec *spec) { spec.set("d").fast = true })
		opening := s.waitsOnSchedule(v1.ReasonAwaitingWindow).NextWindow
		s.Expect(s.replaced()).To(BeEmpty())
		s.waitUntil(opening.Time)
		s.waitUntil(s.waitsOnSchedule(v1.ReasonSoaking).SoakEnds.Time)
		s.waitsOnSchedule(v1.ReasonAwaitingApproval)
		s.Expect(s.kube.object().ledger.Set("d").Trial.Canary.Node).To(Equal(node("d-0")), "the extra node is no canary")
		s.Expect(s.replaced()).To(Equal([]string{"d-0"}))
		s.approve()
	})
}

func TestARevertedStorageClassReplacesOnlyTheNodeThatHasIt(t *testing.T) {
	s := play(t, cluster(v8, masters("m", 1), data("d", 3)), func(s *scenario) {
		s.change(func(spec *spec) { spec.set("d").missingClass = true })
		s.stalls(v1.ReasonUnschedulable, "d-0")
		s.followRemedy(v1.ReasonUnschedulable)
	})
	s.Expect(s.replaced()).To(Equal([]string{"d-0", "d-0"}))
}

func TestAnAnnotationReachesTheClaimsInPlace(t *testing.T) {
	s := play(t, cluster(v8, mixed("a", 3)), func(s *scenario) {
		s.change(func(spec *spec) { spec.set("a").annotated = true })
		s.settle()
		s.Expect(s.claim("a-1").metadata.Annotations).To(HaveKey("example.com/team"))
		s.change(func(spec *spec) { spec.set("a").annotated = false })
	})
	s.Expect(s.claim("a-1").metadata.Annotations).NotTo(HaveKey("example.com/team"))
	s.Expect(s.restarted()).To(BeEmpty())
}

func TestALostNodeIsReplacedByItselfAfterItsTime(t *testing.T) {
	initial := cluster(v8, mixed("a", 3))
	initial.replaceLost = true
	play(t, initial, func(s *scenario) {
		lostAt := s.now
		s.do("loseHost", node("a-1"))
		s.until(func() bool { return len(s.replaced()) > 0 })
		s.Expect(s.now.Sub(lostAt)).To(BeNumerically(">=", lostFor))
	})
}

func TestALostNodeThatHadTheOnlyCopyIsNeverReplacedByItself(t *testing.T) {
	initial := cluster(v8, mixed("a", 3))
	initial.replaceLost, initial.overrides.AcceptDataLoss = true, []string{node("a-1")}
	play(t, initial, func(s *scenario) {
		s.placeIndex("a-1")
		s.do("loseHost", node("a-1"))
		s.stalls(v1.ReasonVolumeLost, "elasticsearch-data-c-es-a-1", "may lose data")
		s.Expect(s.replaced()).To(BeEmpty())
		s.restoreDoomed(s.es.shards)
	})
}

func TestOneNodeIsRestartedOnRequest(t *testing.T) {
	s := play(t, cluster(v8, mixed("a", 3)), func(s *scenario) { s.do("restartNode", node("a-1")) })
	s.Expect(s.restarted()).To(Equal([]string{"a-1"}))
}

func TestANewVolumeCatchesUpWithThoseThatHaveGrown(t *testing.T) {
	initial := cluster(v8, masters("m", 1), data("d", 3))
	initial.set("d").autoGrow = true
	s := play(t, initial, func(s *scenario) {
		s.placeIndex("d-0").bytes = 800 << 20
		s.wait(time.Minute)
		s.settle()
		s.replace("d-1")
	})
	for _, name := range []string{"d-0", "d-1", "d-2"} {
		s.Expect(s.claim(name).Capacity).To(BeEquivalentTo(autoGrowBytes))
	}
}

func TestASmallerSizeThatIsRevertedInTimeReplacesNoVolumeThatHasGrown(t *testing.T) {
	initial := cluster(v8, masters("m", 1), data("d", 2))
	initial.windowed, initial.set("d").grownBy = true, 1
	s := play(t, initial, func(s *scenario) {
		s.kube.claims.update(s.claim("d-0"), func(c *claim) { c.Request = 50 << 30 })
		s.change(func(spec *spec) { spec.set("d").grownBy = 0 })
		s.waitsOnSchedule(v1.ReasonAwaitingWindow)
		s.change(func(spec *spec) { spec.set("d").grownBy = 1 })
	})
	s.Expect(s.replaced()).To(BeEmpty())
}

func TestAVolumeGrowsWhileItsReplacementWaitsForAWindow(t *testing.T) {
	initial := cluster(v8, masters("m", 1), data("d", 3))
	initial.windowed, initial.set("d").autoGrow = true, true
	play(t, initial, func(s *scenario) {
		s.change(func(spec *spec) { spec.set("d").fast = true })
		s.waitsOnSchedule(v1.ReasonAwaitingWindow)
		s.placeIndex("d-0").bytes = 800 << 20
		s.until(func() bool { return s.claim("d-0").Capacity == autoGrowBytes })
		s.Expect(s.replaced()).To(BeEmpty())
		s.change(func(spec *spec) { spec.windowed = false })
	})
}
