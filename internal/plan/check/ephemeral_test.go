package check_test

import (
	"testing"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/plantest"
)

// ephemeral is a cluster whose data nodes lose their data with their pods.
func ephemeral() *plantest.Fixture { return tiered().Ephemeral("d") }

func TestARunningPodKeepsDataThatNoOtherNodeHas(t *testing.T) {
	restart := ofBatch(t, check.MayRestart, "d-0")
	restart.Passes("its shard has a replica", ephemeral().Shard("logs", "d-0", "d-1"))
	restart.Passes("the user accepts the loss", ephemeral().Shard("logs", "d-0").AcceptDataLoss("d-0"))
	restart.Passes("it is a frozen node, which has only caches", plantest.New("8.19.0", "m=3[master]", "d=1[data_frozen]").Ephemeral("d").Shard("logs", "d-0"))
	restart.Holds("its shard has no replica", ephemeral().Shard("logs", "d-0"), v1.ReasonDataAtRisk, model.Copy, "would lose shard 0 of index logs")
	restart.Holds("a lost primary may be on it", ephemeral().Shard("logs", plantest.Unassigned), v1.ReasonDataAtRisk, model.Primary, "has no active copy")
	restart.Holds("it is the only master", plantest.New("8.19.0", "d=1[data,master]").Ephemeral("d"), v1.ReasonDataAtRisk, model.Person, "the cluster's state")
}

func TestAStoppedPodKeepsDataThatNoOtherNodeHas(t *testing.T) {
	repair := ofNode(t, "d-0", firstRepair)
	repair.Passes("every primary is active elsewhere", ephemeral().Crash("d-0").Shard("logs", "d-1", plantest.Unassigned))
	repair.Passes("its server never ran", ephemeral().CannotPull("d-0").NoMaster())
	repair.Passes("the user accepts the loss", ephemeral().Crash("d-0").AcceptDataLoss("d-0").NoMaster())
	repair.Holds("a lost primary may be on it", ephemeral().Crash("d-0").Shard("logs", plantest.Unassigned), v1.ReasonDataAtRisk, model.Primary, "has no active copy")
	repair.Holds("the master has not noticed that it stopped", ephemeral().StopUnnoticed("d-0"), v1.ReasonDataAtRisk, model.Time, "has noticed")
	repair.Holds("no master can say where the data is", ephemeral().Crash("d-0").NoMaster(), v1.ReasonDataAtRisk, model.OtherWork, "no master can say")
}
