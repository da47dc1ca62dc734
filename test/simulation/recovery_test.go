package simulation

import (
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/plan/model"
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
		playInEmptyWorld(t, func(s *scenario) {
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

// startAfresh deletes the Elasticsearch and applies a changed one, which has only the claims to go by.
func (s *scenario) startAfresh(change func(*spec)) {
	s.change(func(spec *spec) { spec.paused = true })
	deleteAndReapply(s.world)
	s.change(func(spec *spec) { spec.paused = false; change(spec) })
}

func TestClaimsThatTheSpecDoesNotFitStall(t *testing.T) {
	changes := map[string]func(*spec){
		"set":     func(spec *spec) { spec.set("d").name = "z" },
		"roles":   func(spec *spec) { spec.set("m").roles, spec.set("d").roles = dataRoles, masterRoles },
		"version": func(spec *spec) { spec.version = v7 },
	}
	for name, change := range changes {
		t.Run(name, func(t *testing.T) {
			initial := cluster(v8, masters("m", 1), data("d", 2))
			play(t, initial, func(s *scenario) {
				s.startAfresh(change)
				s.stalls(v1.ReasonVolumesDisagree)
				s.Expect(s.kube.pods.live()).To(BeEmpty())
				s.change(func(spec *spec) { *spec = initial })
			})
		})
	}
}

func TestNoBootstrapAfterAllMasterStorageIsLost(t *testing.T) {
	play(t, cluster(v8, masters("m", 1), data("d", 2)), func(s *scenario) {
		saved := s.kube.claim(node("m-0"))
		s.startAfresh(func(*spec) {})
		s.kube.claims.delete(saved)
		s.stalls(v1.ReasonMasterStorageLost)
		s.Expect(s.kube.pods.live()).To(BeEmpty())
		s.kube.claims.create(*saved)
	})
}

func TestNewNodeDoesNotStartOnAStrangersClaim(t *testing.T) {
	play(t, cluster(v8, masters("m", 1), data("d", 2)), func(s *scenario) {
		s.kube.claims.create(claim{
			slot: slot{"d", 2}, disk: s.newDisk(),
			Name: names.DataClaim(node("d-2")), UID: s.uid(), Node: node("d-2"), Bound: true,
		})
		s.resize("d", 3)
		s.stalls(v1.ReasonUnknownVolumes, "d-2")
		s.Expect(s.granted("d")).To(BeEquivalentTo(2))
		s.change(func(spec *spec) { spec.overrides.AdoptVolumes = true })
	})
}

func TestMissingStorageClassThenItsCorrection(t *testing.T) {
	play(t, cluster(v8, mixed("a", 3)), func(s *scenario) {
		s.change(func(spec *spec) {
			spec.sets = append(spec.sets, setSpec{name: "d", roles: dataRoles, count: 2, missingClass: true})
		})
		s.stalls(v1.ReasonUnschedulable)
		correctTemplates(s.world)
	})
}

func TestMissingStorageClassThenDeleteAndReapply(t *testing.T) {
	playInEmptyWorld(t, func(s *scenario) {
		s.apply(cluster(v8, setSpec{name: "a", roles: mixedRoles, count: 3, missingClass: true}))
		s.stalls(v1.ReasonUnschedulable)
		s.startAfresh(func(spec *spec) { spec.sets[0].missingClass = false })
	})
}

func TestUnstampedClaimsDoNotComeBackAsZen1Masters(t *testing.T) {
	play(t, cluster(v6, mixed("a", 1)), func(s *scenario) {
		s.change(func(spec *spec) {
			spec.sets = append(spec.sets, setSpec{name: "b", roles: ingestRoles, count: 2, flaw: badImage})
		})
		s.stalls(v1.ReasonImagePullFailed)
		s.change(func(spec *spec) { *spec.set("b") = masters("b", 2) })
		deleteAndReapply(s.world)
		s.stalls(v1.ReasonUnknownVolumes, `node set "b"`, "quorum")
		s.followRemedy(v1.ReasonUnknownVolumes)
		s.Expect(s.lines("deletes the claim of")).To(ConsistOf("b-0", "b-1"))
	})
}

func TestSetWithoutLedgerOrNodeSetGetsNoThirdVersion(t *testing.T) {
	play(t, cluster(v7, masters("m", 1), data("d", 2)), func(s *scenario) {
		s.upgradeTo(v8)
		s.until(func() bool { return s.pod("d-1") != nil && s.pod("d-1").Version.Major == 8 && s.pod("d-1").Running })
		loseStatus(s.world)
		s.kube.nodeSets.delete(named(s.kube.nodeSets.live(), "m"))
		s.upgradeTo(v8Patch)
		s.stalls(v1.ReasonUpgradeBlocked, "third version")
		s.Expect(s.kube.object().ledger).To(BeNil())
		s.upgradeTo(v8)
	})
}

func TestOnZen1TheUserVouchesForEverySetWithoutStamps(t *testing.T) {
	play(t, cluster(v6, masters("m", 1), data("d", 1), data("z", 2)), func(s *scenario) {
		for _, name := range []string{"d-0", "z-0", "z-1"} {
			s.kube.claims.update(s.claim(name), func(c *claim) { c.Stamp = model.Stamp{} })
		}
		s.reapply(3)
		s.change(func(next *spec) { next.set("z").roles = masterRoles })
		s.stalls(v1.ReasonUnknownVolumes, `node set "d" and node set "z"`)
		s.followRemedy(v1.ReasonUnknownVolumes)
		s.rest()
		s.Expect(s.masterCount()).To(BeEquivalentTo(1))
	})
}

func TestOnZen1VouchingForOneSetAdoptsNoClaimOfANodeThatNeverJoined(t *testing.T) {
	play(t, cluster(v6, mixed("a", 1), data("z", 1)), func(s *scenario) {
		s.change(func(next *spec) {
			next.sets = append(next.sets, setSpec{name: "b", roles: ingestRoles, count: 2, flaw: badImage})
		})
		s.stalls(v1.ReasonImagePullFailed)
		s.change(func(next *spec) { *next.set("b") = masters("b", 2) })
		s.kube.claims.update(s.claim("z-0"), func(c *claim) { c.Stamp = model.Stamp{} })
		s.reapply(3)
		s.stalls(v1.ReasonUnknownVolumes, `node set "b" and node set "z"`)
		s.followRemedy(v1.ReasonUnknownVolumes)
		s.Expect(s.lines("deletes the claim of")).To(ConsistOf("b-0", "b-1"))
	})
}

// The manual gives this way out, because no spec fits both claims as they are.
func TestASetThatWasGainingTheMasterRoleOnItsWayFrom68ComesBackOnceItsStampsAgree(t *testing.T) {
	play(t, cluster(v6, masters("m", 1), data("d", 2)), func(s *scenario) {
		s.change(func(next *spec) { next.version, next.set("d").flaw = v7, removedIn7 })
		s.reapply(3)
		s.stalls(v1.ReasonContainerFailing)
		s.hold("d-0")
		s.change(func(next *spec) { next.set("d").roles = mixedRoles })
		s.until(func() bool { return s.claim("d-1").Stamp.Roles.Master() })
		s.reapply(3)
		s.release()
		s.stalls(v1.ReasonVolumesDisagree, "d-0")
		s.change(func(next *spec) { *next.set("d") = data("d", 2) })
		s.stalls(v1.ReasonVolumesDisagree, "d-1")
		s.kube.claims.update(s.claim("d-1"), func(c *claim) { c.Stamp.Roles = dataRoles })
		s.rest()
		s.Expect(s.status.waits).To(BeEmpty())
	})
}
