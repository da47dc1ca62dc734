package simulation

import (
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
)

func hot(name string, count int32) setSpec { return setSpec{name: name, roles: hotRoles, count: count} }
func warm(name string, count int32) setSpec {
	return setSpec{name: name, roles: warmRoles, count: count}
}

func (s *scenario) stallsWithRemedy(reason, remedy string) {
	s.t.Helper()
	s.stalls(reason)
	s.Expect(s.outcome.Plan.Waits).To(ContainElement(HaveField("Remedy", ContainSubstring(remedy))))
}

func TestEveryShardOfAnIndexLeavesADrainingNode(t *testing.T) {
	s := play(t, cluster(v8, masters("m", 1), data("d", 3)), func(s *scenario) {
		s.es.createShards(4, 1, nil)
		s.settle()
		s.resize("d", 2)
	})
	s.Expect(s.es.health()).To(Equal(v1.HealthGreen))
}

func TestDrainOntoAFullDiskGoesOnOnceTheVolumeHasGrown(t *testing.T) {
	play(t, cluster(v8, masters("m", 1), data("d", 2)), func(s *scenario) {
		s.es.shards = nil
		s.placeIndex("d-0").bytes, s.placeIndex("d-1").bytes = 500<<20, 500<<20
		s.resize("d", 1)
		s.stallsWithRemedy(v1.ReasonDrainBlocked, "grow their volumes")
		s.change(func(spec *spec) { spec.set("d").grownBy++ })
	})
}

func TestShardsLeaveANodeAboveTheHighWatermark(t *testing.T) {
	play(t, cluster(v8, masters("m", 1), data("d", 2)), func(s *scenario) {
		small, large := s.placeIndex("d-0"), s.placeIndex("d-0")
		small.bytes, large.bytes = 50<<20, 880<<20
		s.es.tick()
		s.Expect(small.copies[0].node).NotTo(BeIdenticalTo(large.copies[0].node))
		s.Expect(s.es.refusal(small, &small.copies[0], large.copies[0].node)).To(Equal("disk_threshold"))
	})
}

func TestWholeTierLeavesOnlyOnceNoIndexPrefersIt(t *testing.T) {
	play(t, cluster(v8, masters("m", 1), hot("h", 2), warm("w", 1)), func(s *scenario) {
		aged := s.es.createShards(1, 0, list(warmTiers))[0]
		s.settle()
		s.Expect(aged.copies[0].node.name).To(Equal(node("w-0")))
		s.change(func(spec *spec) { spec.remove("w") })
		s.stallsWithRemedy(v1.ReasonDrainBlocked, "_tier_preference")
		s.es.preferTiers(aged.index, list(hotTier))
	})
}

func TestColderTierIsUpgradedFirst(t *testing.T) {
	s := play(t, cluster(v7, masters("m", 1), hot("h", 2), warm("w", 2)), func(s *scenario) {
		s.es.createShards(2, 1, list(warmTiers))
		s.es.createShards(2, 1, list(hotTier))
		s.settle()
		s.upgradeTo(v8)
	})
	s.Expect(s.restarted()).To(HaveExactElements(HavePrefix("w"), HavePrefix("w"), HavePrefix("h"), HavePrefix("h"), HavePrefix("m")))
}
