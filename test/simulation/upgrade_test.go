package simulation

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
)

func (s *scenario) upgradeTo(version string) {
	s.t.Helper()
	s.change(func(spec *spec) { spec.version = version })
}

func TestUpgradeFromZen1ToZen2(t *testing.T) {
	for _, count := range []int32{1, 2, 3} {
		t.Run(fmt.Sprint(count, "-masters"), func(t *testing.T) {
			s := play(t, cluster(v6, masters("m", count), data("d", 2)), func(s *scenario) { s.upgradeTo(v7) })
			s.Expect(s.restarted()[:2]).To(ConsistOf("d-0", "d-1"))
			s.Expect(s.es.zen1).To(BeFalse())
			if count > 1 {
				s.matchesGolden()
			}
		})
	}
}

func TestPrimaryLandsOnTheUpgradedNode(t *testing.T) {
	play(t, cluster(v7, masters("m", 1), data("d", 3)), func(s *scenario) {
		s.upgradeTo(v8)
		s.until(func() bool { return len(s.restarted()) == 1 })
		first := s.restarted()[0]
		s.until(func() bool { return s.pod(first) != nil && s.pod(first).member() && s.pod(first).Version.Major == 8 })
		shard := s.placeIndex(first)
		shard.copies = append(shard.copies, shardCopy{})
		s.es.tick()
		s.Expect(s.es.health()).To(Equal(v1.HealthYellow))
	})
}

func TestMistypedVersionIsReverted(t *testing.T) {
	for _, initial := range []spec{cluster(v7, mixed("a", 1)), cluster(v7, masters("m", 3), data("d", 2))} {
		play(t, initial, func(s *scenario) {
			s.upgradeTo("8.19.99")
			s.stalls(v1.ReasonImagePullFailed)
			s.upgradeTo(v7)
		})
	}
}

func TestDeprecationsStallAMajorUpgrade(t *testing.T) {
	play(t, cluster(v7, mixed("a", 3)), func(s *scenario) {
		s.es.deprecated = true
		s.upgradeTo(v8)
		s.stalls(v1.ReasonDeprecations)
		s.Expect(s.restarted()).To(BeEmpty())
		s.change(func(spec *spec) { spec.overrides.IgnoreDeprecations = v8 })
	})
}

func TestEvictedMasterIsNotUpgradedEarly(t *testing.T) {
	play(t, cluster(v7, masters("m", 3), data("d", 2)), func(s *scenario) {
		s.upgradeTo(v8)
		s.until(func() bool { return len(s.restarted()) == 1 })
		s.lose("m-0")
		s.until(func() bool { return s.pod("m-0") != nil && !s.pod("m-0").Terminating })
		s.Expect(s.pod("m-0").Version.String()).To(Equal(v7))
	})
}

func TestUnknownDeprecationsStallAMajorUpgrade(t *testing.T) {
	play(t, cluster(v7, mixed("a", 3)), func(s *scenario) {
		s.es.deprecationsFail = true
		s.upgradeTo(v8)
		s.stalls(v1.ReasonDeprecations, errNoAnswer.Error())
		s.Expect(s.restarted()).To(BeEmpty())
		s.es.deprecationsFail = false
	})
}

func TestMastersUpgradeAfterDrainingNodesHaveLeft(t *testing.T) {
	play(t, cluster(v7, masters("m", 1), data("d", 2)), func(s *scenario) {
		s.change(func(spec *spec) { spec.version, spec.set("d").name = v8, "z" })
	}).inOrder("pod d-0 is scaled away", "deletes pod m-0")
}

func TestBrokenMasterIsRepairedAfterTheUpgradeHasBegun(t *testing.T) {
	for _, count := range []int32{1, 3} {
		play(t, cluster(v8, masters("m", count), data("d", 1)), func(s *scenario) {
			s.change(func(spec *spec) { spec.set("m").flaw = badImage })
			s.stalls(v1.ReasonImagePullFailed)
			s.change(func(spec *spec) { spec.version, spec.set("d").count, spec.maxUnavailable = v8Patch, 2, new(int32(2)) })
			s.rest()
			correctTemplates(s.world)
		})
	}
}

func TestMajorUpgradeWaitsForEveryMember(t *testing.T) {
	play(t, cluster(v7, masters("m", 1), data("d", 3)), func(s *scenario) {
		s.crashForGood("d-0")
		s.upgradeTo(v8)
		s.rest()
		s.Expect(s.kube.object().ledger.Set("d").Template.Version).To(Equal(v7))
		s.release()
	})
}

func TestTwoMastersLeaveZen1OnlyTogether(t *testing.T) {
	play(t, cluster(v6, mixed("a", 1), mixed("b", 1)), func(s *scenario) {
		s.change(func(spec *spec) { spec.version, spec.set("a").roles = v7, masterRoles })
		s.stalls(v1.ReasonDrainBlocked, "a-0")
		s.Expect(s.restarted()).To(BeEmpty())
		s.followRemedy(v1.ReasonDrainBlocked)
	})
}

func TestNoMasterJoinsWhileTheOthersLeaveZen1(t *testing.T) {
	play(t, cluster(v6, masters("m", 3), data("d", 1)), func(s *scenario) {
		s.upgradeTo(v7)
		s.until(func() bool { return s.template("m").Version == v7 })
		s.resize("m", 4)
	}).inOrder("zen1 is closed", "set m 4 x")
}
