package check_test

import (
	"testing"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/plantest"
)

func TestASetLosesTheDataRoleOnlyOnceItsDisksAreEmpty(t *testing.T) {
	losing := func() *plantest.Fixture {
		return plantest.New("8.19.0", "m=3[master]", "d=2[data]", "old=1[data]").WantRoles("old", "ingest")
	}
	excluded := func() *plantest.Fixture { return losing().ExcludeFromAllocation("old-0") }
	template := ofSet(t, "old", firstTemplateHold)
	template.Passes("its node is excluded and empty", excluded().Shard("logs", "d-0", "d-1"))
	template.Passes("its node never had a disk", excluded().NeverBound("old-0"))
	template.Holds("its node is not excluded yet", losing(), v1.ReasonDraining, model.Time, "from shard allocation")
	template.Holds("its node has a shard", excluded().Shard("logs", "old-0"), v1.ReasonDraining, model.Room, "shards left: 1")
	template.Holds("its node is down", excluded().Crash("old-0"), v1.ReasonRoleChange, model.Time, "is a member, to be drained")
	template.Holds("a lost primary may be on its node", excluded().Shard("logs", plantest.Unassigned), v1.ReasonDataAtRisk, model.Primary, "has no active copy")
	template.Holds("a replica is unassigned, so old files may be left", excluded().Shard("logs", "d-0", plantest.Unassigned),
		v1.ReasonRoleChange, model.AllCopies, "its old files are deleted")
	template.Holds("nobody answers", excluded().Unreachable(), v1.ReasonUnreachable, model.Time, "the role change of node set old")

	restart := ofBatch(t, check.MayRestart, "old-0")
	restart.Passes("the set has its template, and the node is still empty", excluded().Grant("old"))
	restart.Holds("the set has its template, and the node has got a shard back", excluded().Grant("old").Shard("logs", "old-0"), v1.ReasonDraining, model.Room, "shards left: 1")
}

func TestASetLosesTheMasterRoleOnlyOnceItHasNoVotes(t *testing.T) {
	losing := func() *plantest.Fixture {
		return plantest.New("8.19.0", "m=3[master]", "old=1[data,master]").WantRoles("old", "data")
	}
	template := ofSet(t, "old", firstTemplateHold)
	template.Passes("its node is demoted, and has lost its vote", losing().Open(v1.ChangeDemote, "old-0").ExcludeFromVoting("old-0"))
	template.Holds("its node is demoted, and still votes", losing().Open(v1.ChangeDemote, "old-0"), v1.ReasonMasterLeaving, model.Time, "to drop c-es-old-0")
	template.Holds("only an administrator keeps its node from voting", losing().AdminExcludesFromVoting("old-0"), v1.ReasonRoleChange, model.Time, "is out of the voting configuration")
}

func TestGainingTheMasterRoleIsAMasterChange(t *testing.T) {
	gaining := func() *plantest.Fixture { return tiered().WantRoles("d", "data", "master") }
	template := ofSet(t, "d", firstTemplateHold)
	template.Passes("the cluster is healthy", gaining())
	template.Holds("a master joins", gaining().Open(v1.ChangeJoin, "m-2"), v1.ReasonAwaitingTurn, model.Time, "the addition of c-es-m-2")
}
