package simulation

import (
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
)

func ephemeral(set setSpec) setSpec {
	set.ephemeral = true
	return set
}

func TestOnlyCopyOnAPodsOwnVolumeIsNeitherEvictedNorRestarted(t *testing.T) {
	play(t, cluster(v8, masters("m", 1), ephemeral(data("d", 2))), func(s *scenario) {
		s.Expect(s.kube.evictable(s.pod("d-0"))).To(BeTrue())
		only := s.placeIndex("d-0")
		s.rest()
		s.Expect(s.kube.evictable(s.pod("d-0"))).To(BeFalse())
		s.change(func(spec *spec) { spec.set("d").config++ })
		s.stalls(v1.ReasonDataAtRisk, "d-0", only.index)
		s.followRemedy(v1.ReasonDataAtRisk)
	})
}

func TestSoleMasterOnItsOwnVolumeIsNeitherEvictedNorRestarted(t *testing.T) {
	playInEmptyWorld(t, func(s *scenario) {
		s.apply(cluster(v8, ephemeral(masters("m", 1)), data("d", 1)))
		s.rest()
		s.Expect(s.kube.evictable(s.pod("m-0"))).To(BeFalse())
		s.change(func(spec *spec) { spec.set("m").config++ })
		s.stalls(v1.ReasonDataAtRisk, "m-0", "the cluster's state")
		s.change(func(spec *spec) { spec.sets[0] = masters("a", 1) })
	})
}

func TestFrozenNodeOnItsOwnVolumeHoldsOnlyCaches(t *testing.T) {
	frozen := setSpec{name: "z", roles: v1.Roles{"data_frozen"}, count: 1, ephemeral: true}
	s := play(t, cluster(v8, mixed("a", 1), frozen), func(s *scenario) {
		// A searchable snapshot: the repository has the data, and no disk is in sync.
		s.es.shards = nil
		s.placeIndex("z-0").inSync = nil
		s.change(func(spec *spec) { spec.set("z").config++ })
	})
	s.Expect(s.restarted()).To(ConsistOf("z-0"))
}

func TestNodeOnItsOwnVolumeLeavesAKeptClaimOfItsNameAlone(t *testing.T) {
	initial := cluster(v8, mixed("a", 3), data("d", 1))
	initial.retainClaims = true
	play(t, initial, func(s *scenario) {
		s.change(func(spec *spec) { spec.remove("d") })
		s.settle()
		kept := *s.kube.claim(node("d-0"))
		s.Expect(kept.Stamp.Retired).To(BeTrue())

		s.change(func(spec *spec) { spec.retainClaims, spec.sets = false, append(spec.sets, ephemeral(data("d", 1))) })
		s.settle()
		s.Expect(s.kube.claim(node("d-0")).read()).To(Equal(kept.read()))
		s.change(func(spec *spec) { spec.remove("d") })
		s.settle()
		s.Expect(s.kube.claim(node("d-0")).read()).To(Equal(kept.read()))
	})
}
