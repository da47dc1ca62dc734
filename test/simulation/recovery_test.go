package simulation

import (
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/esstate"
)

func TestLostStatusTouchesNoPod(t *testing.T) {
	onBothProtocols(t, func(t *testing.T, version string) {
		s := play(t, cluster(version, masters("m", 3), data("d", 2)), func(s *scenario) { loseStatus(s.world) })
		s.Expect(s.lines("pod ")).To(BeEmpty())
	})
}

func TestComingBackFromClaimsAlone(t *testing.T) {
	onBothProtocols(t, func(t *testing.T, version string) {
		s := play(t, cluster(version, masters("m", 3), data("d", 3)), func(s *scenario) {
			s.placeIndex("d-2")
			s.change(func(spec *spec) { spec.paused, spec.set("m").count, spec.set("d").count = true, 1, 2 })
			deleteAndReapply(s.world)
			resume(s.world)
		})
		s.Expect(s.lines("bootstraps")).To(BeEmpty())
	})
}

func TestNodeSetsChangedByHandTouchNoPod(t *testing.T) {
	s := play(t, cluster(v8, masters("m", 3), data("d", 2)), func(s *scenario) {
		for range 5 {
			editNodeSet(s.world)
			s.runNodeSets()
			s.settle()
			deleteNodeSet(s.world)
			s.settle()
		}
	})
	s.Expect(s.lines("pod ")).To(BeEmpty())
}

func TestClusterThatCannotFormStartsOverSmaller(t *testing.T) {
	onBothProtocols(t, func(t *testing.T, version string) {
		playFromScratch(t, func(s *scenario) {
			s.kube.capacity = 1
			s.apply(cluster(version, mixed("a", 3)))
			s.stalls(v1.ReasonUnschedulable)
			s.Expect(s.es.uuid).To(BeEmpty())
			s.resize("a", 1)
		})
	})
}

func TestAnotherClusterHaltsEverything(t *testing.T) {
	causes := map[string]func(*scenario, bool){
		"answers": func(s *scenario, on bool) { s.es.uuid = map[bool]string{true: "other", false: "uuid"}[on] },
		"splits":  func(s *scenario, on bool) { s.es.unreachable = map[bool]error{true: esstate.ErrSplit}[on] },
	}
	for name, cause := range causes {
		t.Run(name, func(t *testing.T) {
			play(t, cluster(v8, masters("m", 3), data("d", 2)), func(s *scenario) {
				writes := s.writes
				cause(s, true)
				s.change(func(spec *spec) { spec.config, spec.set("d").count = 1, 3 })
				s.stalls(v1.ReasonClusterUUIDChanged)
				s.Expect(s.writes).To(Equal(writes))
				cause(s, false)
			})
		})
	}
}
