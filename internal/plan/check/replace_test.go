package check_test

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/plantest"
)

func mayReplace(c *model.Cluster, n *model.Node) *model.Hold {
	return check.MayReplace(c, n, check.Shortfall{})
}

func TestANodeIsDeadOnlyOnEvidence(t *testing.T) {
	dead := aboutNode(t, "d-0", check.Dead)
	dead.Is("it is a member", tiered(), false)
	dead.Is("it has just been evicted", tiered().Pending("d-0"), false)
	dead.Is("it has just dropped out", tiered().Disconnect("d-0"), false)
	dead.Is("it cannot start, but no master answers", tiered().Crash("d-0").Unreachable(), false)
	dead.Is("it cannot start", tiered().Crash("d-0"), true)
	dead.Is("it has been outside for minutes", tiered().Disconnect("d-0").After(2*time.Minute), true)
}

func TestTheReplacementOfANodeThatIsUpGivesWayToOtherChanges(t *testing.T) {
	other := plantest.Check(t, check.NoOtherChange)
	other.Passes("nothing else changes", tiered())
	other.Passes("a set grows", tiered().WantSize("d", 4))
	other.Holds("a set shrinks", tiered().WantSize("d", 2), v1.ReasonAwaitingTurn, model.Time, "c-es-d-2")
	other.Holds("a set is rolling", tiered().Outdate("m"), v1.ReasonAwaitingTurn, model.Time, "c-es-m-0")
	other.Holds("a set has yet to get its template", tiered().WantRestart("m"), v1.ReasonAwaitingTurn, model.Time, "c-es-m-0")

	begin := ofNode(t, "d-0", check.MayBeginReplacement)
	begin.Passes("every node is a member", tiered())
	begin.Holds("another is down", tiered().Crash("d-1"), v1.ReasonAwaitingTurn, model.Time, "c-es-d-1 is a ready member")
	begin.Holds("another has joined, but is not ready", tiered().Unready("d-1"), v1.ReasonAwaitingTurn, model.Time, "c-es-d-1 is a ready member")
	begin.Holds("another's volume is growing", tiered().EditClaim("d-1", func(c *model.Claim) { c.Request *= 2 }), v1.ReasonAwaitingTurn, model.Time, "has grown")
	begin.Holds("the StatefulSet lags", tiered().StatefulSetLags("d"), v1.ReasonApplying, model.Time, "StatefulSet")
	begin.Holds("nobody answers", tiered().Unreachable(), v1.ReasonUnreachable, model.Time, "the replacement of c-es-d-0")
}

func TestAVolumeIsReplacedOnlyOnEvidenceThatNoDataGoesWithIt(t *testing.T) {
	draining := func() *plantest.Fixture {
		return tiered().Replacing("d-0", v1.StageDraining).ExcludeFromAllocation("d-0")
	}
	replace := ofNode(t, "d-0", mayReplace)
	replace.Passes("the node is excluded and empty", draining().Shard("logs", "d-1"))
	replace.Passes("it is dead, and every primary is active elsewhere", draining().Strand("d-0", true).Shard("logs", "d-1", plantest.Unassigned))
	replace.Passes("it is dead, and another node has the lock", draining().Crash("d-0").Open(v1.ChangeRestart, "d-1"))
	replace.Holds("it is not excluded yet", tiered().Replacing("d-0", v1.StageDraining), v1.ReasonDraining, model.Time, "to be replaced: excluding it")
	replace.Holds("it has a shard", draining().Shard("logs", "d-0"), v1.ReasonDraining, model.Room, "shards left: 1")
	replace.Holds("it was evicted long after its drain began", draining().After(time.Hour).Pending("d-0"), v1.ReasonDraining, model.Time, "waiting for it to join")
	replace.Holds("it is dead, and a lost primary may be on it", draining().Strand("d-0", true).Shard("logs", plantest.Unassigned),
		v1.ReasonDataAtRisk, model.Primary, "has no active copy")
	replace.Holds("that is so, and the loss of its data was once accepted", draining().Strand("d-0", false).Shard("logs", plantest.Unassigned).AcceptDataLoss("d-0"),
		v1.ReasonDataAtRisk, model.Primary, "has no active copy")
	replace.Holds("its new claim would be filled from a snapshot", draining().Edit(func(o *model.Observation) {
		o.Ledger.Set("d").Claims[0].Spec.DataSource = &corev1.TypedLocalObjectReference{Kind: "VolumeSnapshot", Name: "old"}
	}), v1.ReasonVolumesDisagree, model.Person, "would not be empty")
	replace.Holds("another node is down", draining().Crash("d-1"), v1.ReasonChangeBudget, model.Time, "maxUnavailable")
	replace.Holds("another node has the lock", draining().Open(v1.ChangeRestart, "d-1"), v1.ReasonAwaitingTurn, model.Time, "the restart of c-es-d-1")
	replace.Holds("its new claim would come from the old template", draining().StatefulSetLags("d"), v1.ReasonApplying, model.Time, "StatefulSet")
}

func TestMastersAreReplacedOneAtATime(t *testing.T) {
	dead := func() *plantest.Fixture { return tiered().Replacing("m-1", v1.StageDraining).Strand("m-1", true) }
	replace := ofNode(t, "m-1", mayReplace)
	replace.Passes("it is up, and so are the others", tiered().Replacing("m-1", v1.StageDraining))
	replace.Passes("it is dead", dead())
	replace.Passes("it is dead, and a demotion is waiting for it", dead().Open(v1.ChangeDemote, "m-2"))
	replace.Holds("it is dead, and another has yet to come back empty", dead().Replacing("m-2", v1.StageRejoining).Crash("m-2"),
		v1.ReasonAwaitingTurn, model.Time, "the replacement of c-es-m-2")
	replace.Holds("it is dead, and another is starting", dead().Pending("m-2"), v1.ReasonQuorum, model.Time, "c-es-m-2 is a member")
	ofNode(t, "m-0", mayReplace).Holds("it is the only one", plantest.New("8.19.0", "m=1[master]", "d=1[data]").Replacing("m-0", v1.StageDraining),
		v1.ReasonQuorum, model.Votes, "no master to elect")

	deleting := func() *plantest.Fixture { return tiered().Replacing("m-1", v1.StageDeleting) }
	deletePod := ofNode(t, "m-1", check.MayDeleteVolumes)
	deletePod.Passes("it is out of voting", deleting().ExcludeFromVoting("m-1").Voters("m-0"))
	deletePod.Holds("it has its vote back", deleting(), v1.ReasonMasterLeaving, model.Time, "to be replaced")
}

func TestAReplacedNodeKeepsItsExclusionsUntilItHasGone(t *testing.T) {
	deleting := func() *plantest.Fixture { return tiered().Replacing("d-0", v1.StageDeleting) }
	gone := ofNode(t, "d-0", check.OldNodeGone)
	gone.Passes("its claim has gone, and it has left", deleting().RemoveClaim("d-0").Pending("d-0"))
	gone.Holds("its claim is still there", deleting().RemovePod("d-0"), v1.ReasonReplacing, model.Time, "claims to be gone")
	gone.Holds("it is still listed", deleting().RemoveClaim("d-0").StopUnnoticed("d-0"), v1.ReasonReplacing, model.Time, "the old node has left")
}

func TestASetGetsAnExtraNodeOnlyWhereThatCanHelp(t *testing.T) {
	stuck := func(decider string) *plantest.Fixture { return tiered().Shard("logs", "d-0").Stuck("d-0", decider) }
	withExtra := func(f *plantest.Fixture) *plantest.Fixture {
		f.Ledger.Set("d").Storage.ExtraNodes = 1
		return f
	}
	needs := aboutNode(t, "d-0", check.NeedsExtraNode)
	needs.Is("its shards can move", tiered().Shard("logs", "d-0"), false)
	needs.Is("every other node has a copy", stuck("same_shard"), true)
	needs.Is("that is so with an extra node too", withExtra(stuck("same_shard")), false)
	needs.Is("the extra node is in another zone", withExtra(stuck("awareness")), true)
	needs.Is("allocation is switched off", stuck("enable"), false)
	needs.Is("a node that is down may bring room", stuck("same_shard").Pending("d-1"), false)
}

func TestANodeThatCouldNotTakeItsShardsBackIsNotRestarted(t *testing.T) {
	full := func() *plantest.Fixture { return tiered().Outdate("d").Disk("d-0", 100, 87, esstate.LowWatermark) }
	shared := func() *plantest.Fixture { return full().Shard("logs", "d-0", "d-1") }
	restart := ofBatch(t, check.MayRestart, "d-0")
	restart.Holds("it has a copy of a replicated shard", shared(), v1.ReasonDiskFull, model.DiskSpace, "the low watermark")
	restart.Holds("its volume has failed to grow", shared().EditClaim("d-0", func(c *model.Claim) { c.Request, c.ResizeFailure = 2*c.Request, "too large" }),
		v1.ReasonDiskFull, model.DiskSpace, "the low watermark")
	restart.Holds("its claim has been deleted by hand", tiered().Outdate("d").EditClaim("d-0", func(c *model.Claim) { c.Terminating = true }),
		v1.ReasonDataAtRisk, model.Person, "has been deleted")
	restart.Passes("the restart is what grows its disk", shared().EditClaim("d-0", func(c *model.Claim) { c.GrowsOnRestart = true }))
	restart.Passes("it has only a primary, which comes back regardless", full().Shard("logs", "d-0"))
	restart.Passes("the restart is a repair", shared().Unready("d-0"))
	restart.Passes("another node is full", tiered().Outdate("d").Disk("d-1", 100, 87, esstate.LowWatermark).Shard("logs", "d-0", "d-1"))
}

func TestClaimTemplatesWaitForClaimsThatAreAboutToBeMade(t *testing.T) {
	made := ofSet(t, "d", check.ClaimsAllMade)
	made.Passes("every node has its claim", tiered())
	made.Holds("one has none yet", tiered().RemoveClaim("d-2"), v1.ReasonApplying, model.Time, "c-es-d-2 has its claims")
	made.Holds("one is being replaced", tiered().Replacing("d-1", v1.StageDeleting), v1.ReasonApplying, model.Time, "c-es-d-1 has its claims")
}

func TestAClusterComesBackFromItsClaimsOnlyOnceNoPodRunsOnADeletedOne(t *testing.T) {
	deleted := func() *plantest.Fixture {
		return tiered().EditClaim("m-2", func(c *model.Claim) { c.Terminating = true }).Edit(func(o *model.Observation) { clear(o.StatefulSets) })
	}
	comeBack := plantest.Check(t, check.NoPodOnDeletedClaim)
	comeBack.Holds("the pod is still there", deleted(), v1.ReasonApplying, model.Time, "c-es-m-2")
	stuck := deleted().Crash("m-2").Edit(func(o *model.Observation) { o.Pods[2].Terminating = true })
	comeBack.Holds("it does not stop", stuck, v1.ReasonContainerFailing, model.Person, "m-2")
	comeBack.Passes("it has gone", deleted().RemovePod("m-2"))
}

func TestAMasterWhoseClaimIsDeletedCannotTakeOverFromTheLastOther(t *testing.T) {
	two := plantest.New("8.19.0", "a=1[master]", "b=1[master]", "d=1[data]").Leave("a-0", v1.StageDraining)
	ofNode(t, "a-0", mayLeave(check.Shortfall{})).Holds("it has its vote", two.EditClaim("b-0", func(c *model.Claim) { c.Terminating = true }),
		v1.ReasonQuorum, model.Votes, "no master to elect")
}
