package simulation

import (
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// deleteClaims does what kubectl delete does: each claim stays for as long as its pod does.
func (s *scenario) deleteClaims(nodes ...string) {
	for _, name := range nodes {
		s.kube.claims.update(s.claim(name), func(c *claim) { c.Terminating = true })
	}
}

func TestANodeWhoseClaimWasDeletedByHandIsDrainedBeforeItsPodGoes(t *testing.T) {
	s := play(t, cluster(v8, masters("m", 1), data("d", 3)), func(s *scenario) {
		s.placeIndex("d-2")
		s.deleteClaims("d-2")
		s.reconfigure()
		s.stalls(v1.ReasonDataAtRisk, "has been deleted")
		s.Expect(s.restarted()).NotTo(ContainElement("d-2"))
		s.followRemedy(v1.ReasonDataAtRisk)
	})
	s.inOrder("index1 has moved from d-2", "deletes pod d-2")
}

func TestANodeThatWasBeingReplacedGetsNoShardAndNoVoteAfterTheStatusIsLost(t *testing.T) {
	for name, podDeleted := range map[string]bool{"its claim is deleted": false, "its pod is deleted too": true} {
		t.Run(name, func(t *testing.T) {
			play(t, cluster(v8, mixed("a", 3)), func(s *scenario) {
				s.replace("a-0")
				s.until(func() bool { return s.claim("a-0").Terminating })
				if podDeleted {
					s.runOperator()
				}
				s.Expect(s.pod("a-0").Terminating).To(Equal(podDeleted))
				loseStatus(s.world)
				for range 3 {
					s.runOperator()
					s.Expect(s.excluded("a-0")).To(BeTrue())
					s.Expect(s.es.votingExclusions).To(ConsistOf(HaveField("Name", node("a-0"))))
				}
			})
		})
	}
}

func TestAClusterSurvivesTheDeletionOfAllItsClaims(t *testing.T) {
	for name, tc := range map[string]struct {
		initial spec
		nodes   []string
	}{
		"dedicated masters": {cluster(v8, masters("m", 3), data("d", 2)), []string{"m-0", "m-1", "m-2", "d-0", "d-1"}},
		"mixed nodes":       {cluster(v8, mixed("a", 3)), []string{"a-0", "a-1", "a-2"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := play(t, tc.initial, func(s *scenario) {
				s.deleteClaims(tc.nodes...)
				s.stalls(v1.ReasonDataAtRisk, "has been deleted")
				for _, name := range tc.nodes {
					s.replace(name)
				}
			})
			s.Expect(s.status.waits).To(BeEmpty())
			s.Expect(s.restarted()).To(ConsistOf(tc.nodes))
		})
	}
}

func TestOnZen1ASecondMasterWhoseClaimIsDeletedGetsAThirdToDrainTo(t *testing.T) {
	for _, count := range []int32{2, 3} {
		s := play(t, cluster(v6, mixed("a", 1)), func(s *scenario) {
			s.resize("a", count)
			s.until(func() bool { return s.es.member(node("a-1")) != nil })
			s.placeIndex("a-1", "a-0")
			s.deleteClaims("a-1")
			s.replace("a-1")
		})
		s.inOrder("a-2 joins", "deletes pod a-1")
	}
}

// deleteBothMastersClaims deletes the claim of m-0 just after the replacement of m-1 has deleted that node's.
func (s *scenario) deleteBothMastersClaims() {
	s.replace("m-1")
	s.until(func() bool { return s.claim("m-1").Terminating })
	s.deleteClaims("m-0")
	s.replace("m-0")
}

func TestAMasterWithoutAVoteIsReplacedWhenTheOtherMastersClaimIsDeleted(t *testing.T) {
	s := play(t, cluster(v8, masters("m", 2), data("d", 2)), (*scenario).deleteBothMastersClaims)
	s.inOrder("deletes pod m-1", "m-1 joins", "deletes pod m-0")
}

func TestOnZen1APersonDecidesToLeaveTheClustersStateOnADeletedClaimAlone(t *testing.T) {
	s := play(t, cluster(v6, masters("m", 2), data("d", 2)), func(s *scenario) {
		s.deleteBothMastersClaims()
		s.stalls(v1.ReasonDataAtRisk, "if c-es-m-0 stopped while c-es-m-1 is being replaced")
		s.Expect(s.restarted()).To(BeEmpty())
		s.followRemedy(v1.ReasonDataAtRisk)
	})
	s.inOrder("pod m-1 is deleted", "m-1 joins", "deletes pod m-0")
}

func TestOnZen1TwoMastersWhoseClaimsAreDeletedSurviveTheLossOfAPod(t *testing.T) {
	s := play(t, cluster(v6, masters("m", 2), data("d", 2)), func(s *scenario) {
		s.deleteBothMastersClaims()
		s.stalls(v1.ReasonDataAtRisk, "every master")
		s.lose("m-0")
	})
	s.inOrder("pod m-0 is lost", "m-0 joins", "deletes pod m-1")
}

func TestTwoMastersWhoseClaimsAreDeletedGetAThirdAfterTheStatusIsLost(t *testing.T) {
	onBothProtocols(t, func(t *testing.T, version string) {
		s := play(t, cluster(version, masters("m", 2), data("d", 2)), func(s *scenario) {
			s.deleteBothMastersClaims()
			loseStatus(s.world)
		})
		s.inOrder("m-2 joins", "deletes pod m-0")
	})
}

func TestOnZen1TwoMastersWhoseClaimsAreDeletedAsTheSecondJoinsGetAThird(t *testing.T) {
	s := play(t, cluster(v6, masters("m", 1), data("d", 2)), func(s *scenario) {
		s.resize("m", 2)
		s.until(func() bool { return s.es.member(node("m-1")) != nil })
		s.deleteClaims("m-0", "m-1")
		s.replace("m-1")
		s.replace("m-0")
	})
	s.inOrder("m-2 joins", "deletes pod m-0")
}
