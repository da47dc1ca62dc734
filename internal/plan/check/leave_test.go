package check_test

import (
	"testing"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/plantest"
)

func mayLeave(missing check.Shortfall) func(*model.Cluster, *model.Node) *model.Hold {
	return func(c *model.Cluster, n *model.Node) *model.Hold { return check.MayLeave(c, n, missing) }
}

func TestADrainBeginsOnceTheReplacementsHaveJoined(t *testing.T) {
	drain := func(missing check.Shortfall, spare int32) plantest.CheckTable {
		return ofNode(t, "d-2", func(c *model.Cluster, n *model.Node) *model.Hold { return check.MayDrain(c, n, missing, spare) })
	}
	smaller := func() *plantest.Fixture { return tiered().WantSize("d", 2) }
	plain := drain(check.Shortfall{}, 1)
	plain.Passes("the set merely shrinks", smaller())
	plain.Passes("a node that stays is dead, and is not waited for", smaller().Crash("d-0"))
	plain.Holds("a node that stays is starting", smaller().Pending("d-0"), v1.ReasonAwaitingCapacity, model.Time, "until c-es-d-0 has joined")
	plain.Holds("the node is in the middle of a restart", smaller().Open(v1.ChangeRestart, "d-2").Pending("d-2"), v1.ReasonAwaitingTurn, model.Time, "its restart to end")
	plain.Holds("nobody answers", smaller().Unreachable(), v1.ReasonUnreachable, model.Time, "removing nodes")

	replaced := drain(check.Shortfall{Data: true}, 1)
	replaced.Passes("new data nodes are missing, but this one is dead anyway", smaller().Crash("d-2"))
	replaced.Holds("new data nodes are missing", smaller(), v1.ReasonAwaitingCapacity, model.Time, "the new ones have been added")

	noSurge := drain(check.Shortfall{HeldBySurge: true}, 0)
	noSurge.Passes("maxSurge leaves no room, so one node goes first", smaller())
	noSurge.Holds("maxSurge leaves no room, and nor does maxUnavailable", smaller().MaxUnavailable(0), v1.ReasonChangeBudget, model.Time, "within maxSurge")
	noSurge.Passes("the node never had a disk", smaller().MaxUnavailable(0).NeverBound("d-2"))
}

func TestALeaveGoesPastItsDrainOnlyOnEvidenceThatNoDataGoesWithIt(t *testing.T) {
	draining := func() *plantest.Fixture { return tiered().Leave("d-2", v1.StageDraining).ExcludeFromAllocation("d-2") }
	lostPrimary := func() *plantest.Fixture { return draining().Shard("logs", plantest.Unassigned) }
	leave := ofNode(t, "d-2", mayLeave(check.Shortfall{}))
	leave.Passes("the node is excluded and empty", draining().Shard("logs", "d-0", "d-1"))
	leave.Passes("it is dead, and every primary is active elsewhere", draining().Crash("d-2").Shard("logs", "d-0", plantest.Unassigned))
	leave.Passes("it has been waited for long enough", draining().Stop("d-2").After(model.JoinTimeout))
	leave.Passes("a primary is lost, but the node never had a disk", lostPrimary().NeverBound("d-2"))
	leave.Holds("it is empty, but not excluded yet", tiered().Leave("d-2", v1.StageDraining), v1.ReasonDraining, model.Time, "from shard allocation")
	leave.Holds("it has a shard", draining().Shard("logs", "d-2"), v1.ReasonDraining, model.Room, "shards left: 1")
	leave.Holds("a snapshot keeps its shard there", draining().Shard("logs", "d-2").Stuck("d-2", esstate.DeciderSnapshot).Snapshot(),
		v1.ReasonSnapshotInProgress, model.SnapshotGap, "nightly")
	leave.Holds("it may yet join", draining().Stop("d-2"), v1.ReasonDraining, model.Time, "waiting for it to join")
	leave.Holds("it is dead, and a lost primary may be on it", lostPrimary().Crash("d-2"), v1.ReasonDataAtRisk, model.Primary, "has no active copy")
	leave.Holds("a lost primary may be on the backup from which its claim is being filled",
		lostPrimary().NeverBound("d-2").EditClaim("d-2", func(c *model.Claim) { c.HasDataSource = true }), v1.ReasonDataAtRisk, model.Primary, "has no active copy")
}

func TestAnEmptyNodeWaitsItsTurnToLeave(t *testing.T) {
	empty := func() *plantest.Fixture { return tiered().Leave("d-2", v1.StageDraining).ExcludeFromAllocation("d-2") }
	leave := ofNode(t, "d-2", mayLeave(check.Shortfall{}))
	leave.Passes("maxUnavailable is zero, which does not keep a set from shrinking", empty().MaxUnavailable(0))
	leave.Holds("another node restarts", empty().Open(v1.ChangeRestart, "d-0"), v1.ReasonAwaitingTurn, model.Time, "the restart of c-es-d-0")
	leave.Holds("another node is down", empty().Crash("d-0"), v1.ReasonChangeBudget, model.Time, "lacks c-es-d-0")
	ofNode(t, "d-1", mayLeave(check.Shortfall{})).Holds("a higher ordinal is still there", empty().Leave("d-1", v1.StageDraining).ExcludeFromAllocation("d-1"),
		v1.ReasonAwaitingTurn, model.Time, "from the highest ordinal down")
}

func TestANodeIsGoneOnceItCannotComeBack(t *testing.T) {
	committed := func() *plantest.Fixture { return tiered().Leave("d-2", v1.StageCommitted) }
	gone := ofNode(t, "d-2", check.Gone)
	gone.Passes("its pod has gone, and the master does not list it", committed().RemovePod("d-2"))
	gone.Passes("the master does not list it, nor the shards", committed().RemovePod("d-2").NoRouting())
	gone.Holds("its StatefulSet could make another pod", committed().RemovePod("d-2").StatefulSetLags("d"), v1.ReasonNodeLeaving, model.Time, "to shrink")
	gone.Holds("its pod is still there", committed().Stop("d-2"), v1.ReasonNodeLeaving, model.Time, "its pod to be gone")
	gone.Holds("nobody answers", committed().RemovePod("d-2").Unreachable(), v1.ReasonNodeLeaving, model.Time, "to confirm")
}

func TestANodeThatWasEmptyMayHaveGotAPrimarySince(t *testing.T) {
	left := func(node string) *plantest.Fixture { return tiered().Leave(node, v1.StageCommitted).RemovePod(node) }
	data := aboutNode(t, "d-2", check.MayHoldAPrimary)
	data.Is("every primary is active", left("d-2").Shard("logs", "d-0"), false)
	data.Is("a primary is lost", left("d-2").Shard("logs", plantest.Unassigned), true)
	data.Is("a primary is lost, and the set has lost the data role", left("d-2").Shard("logs", plantest.Unassigned).WantRoles("d", "ingest").Grant("d"), true)
	data.Is("it is not known where the shards are", left("d-2").NoRouting(), true)
	data.Is("the user let it go without evidence", left("d-2").AcceptDataLoss("d-2"), true)
	aboutNode(t, "m-2", check.MayHoldAPrimary).Is("a primary is lost, but the node never held data", left("m-2").Shard("logs", plantest.Unassigned), false)
}

func TestWhichClaimsAreDeletedWithTheirNode(t *testing.T) {
	left := func() *plantest.Fixture { return tiered().Leave("d-2", v1.StageCommitted) }
	shownEmpty := func(o *model.Observation) {
		change := &o.Ledger.Changes[0]
		change.EmptyClaims = append(change.EmptyClaims, model.Read(o).DataClaim(change.Node).UID)
	}
	retain := func(o *model.Observation) { o.Desired.RetainClaims = true }
	deleted := aboutNode(t, "d-2", func(c *model.Cluster, n *model.Node) bool { return check.ClaimDisposable(c, n, n.Claim) })
	deleted.Is("the claim was shown to be empty", left().Edit(shownEmpty), true)
	deleted.Is("it never had a volume, whatever the policy", left().NeverBound("d-2").Edit(retain), true)
	deleted.Is("it was not shown to be empty", left(), false)
	deleted.Is("the policy retains it", left().Edit(shownEmpty).Edit(retain), false)
	deleted.Is("another claim has taken its name", left().Edit(shownEmpty).EditClaim("d-2", func(c *model.Claim) { c.UID = "another" }), false)
}
