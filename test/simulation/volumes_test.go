package simulation

import (
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
)

func TestClaimsThatAreBeingRestoredAreNeitherDeletedNorBootstrappedOver(t *testing.T) {
	for name, labelled := range map[string]bool{"labelled": true, "unlabelled": false} {
		t.Run(name, func(t *testing.T) {
			play(t, cluster(v8, mixed("a", 3)), func(s *scenario) {
				s.restoreVolumes()
				for _, c := range s.kube.claims.live() {
					s.kube.claims.update(c, func(c *claim) { c.Labelled, c.Stamp = labelled, model.Stamp{} })
				}
				s.stalls(v1.ReasonUnknownVolumes)
				s.Expect(s.kube.claims.live()).To(And(HaveLen(3), HaveEach(HaveField("Terminating", false))))
				s.Expect(s.kube.pods.live()).To(BeEmpty())
				s.followRemedy(v1.ReasonUnknownVolumes)
			})
		})
	}
}

func TestNodeWhoseClaimIsBeingRestoredMayHoldTheLastCopy(t *testing.T) {
	play(t, cluster(v8, masters("m", 1), data("d", 3)), func(s *scenario) {
		s.placeIndex("d-2")
		s.hold("d-2")
		s.restoreVolumes()
		s.resize("d", 2)
		s.stalls(v1.ReasonUnschedulable)
		s.Expect(s.granted("d")).To(BeEquivalentTo(3))
		s.release()
	})
}

func TestScaledSetComesBackAtTheSizeOfItsClaims(t *testing.T) {
	initial := cluster(v8, masters("m", 1), data("d", 2))
	initial.set("d").scaled = true
	crashAfterEachWrite(t, initial, func(s *scenario) {
		s.scale("d", 4)
		s.settle()
		s.reapply(3)
	}, func(s *scenario) {
		s.Expect(s.granted("d")).To(BeEquivalentTo(4))
		s.Expect(s.lines("will be removed")).To(BeEmpty())
	})
}

func TestASetWithVolumesKeepsItsClaims(t *testing.T) {
	play(t, cluster(v8, masters("m", 1), data("d", 2)), func(s *scenario) {
		s.kube.plannerAlone = true
		good := *s.kube.object()
		// As if admission had judged the edit by a status in which the set had no volume yet.
		next := good.spec.clone()
		next.set("d").ephemeral = true
		s.kube.objects.update(s.kube.object(), func(o *object) { o.spec, o.resolved = &next, next.resolve() })
		s.stalls(v1.ReasonVolumesDisagree, `"d"`)
		s.Expect(s.kube.object().ledger.Set("d").Claims).To(HaveLen(1))
		s.change(func(spec *spec) { *spec = *good.spec })
	})
}

func TestExpansionThatTheDriverRefusesCanBeLowered(t *testing.T) {
	s := play(t, cluster(v8, mixed("a", 3)), func(s *scenario) {
		s.kube.largestVolume = 4 << 30
		s.change(func(spec *spec) { spec.sets[0].grownBy = 9 })
		s.stalls(v1.ReasonVolumeNotExpandable, "10Gi", "too large")
		s.change(func(spec *spec) { spec.sets[0].grownBy = 2 })
	})
	s.Expect(s.kube.claims.live()).To(HaveEach(HaveField("Capacity", BeEquivalentTo(3<<30))))
}
