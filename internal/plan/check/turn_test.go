package check_test

import (
	"testing"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/plantest"
)

func TestEvidenceNeedsAnAnswerFromTheElectedMaster(t *testing.T) {
	known := plantest.Check(t, func(c *model.Cluster) *model.Hold { return check.ClusterStateKnown(c, "the change") })
	known.Passes("the master has answered", tiered())
	known.Holds("nobody answers", tiered().Unreachable(), v1.ReasonUnreachable, model.Time, "the change waits for an answer")
	known.Holds("the master was not asked where the shards are", tiered().Edit(func(o *model.Observation) { o.ES.Routing = nil }),
		v1.ReasonUnreachable, model.Time, "waits for an answer")
}

func TestOneDisruptionHasTheLockAtATime(t *testing.T) {
	free := ofNode(t, "d-0", func(c *model.Cluster, n *model.Node) *model.Hold { return check.LockFree(c, "the change", n) })
	free.Passes("no change is open", tiered())
	free.Passes("the node has the lock itself", tiered().Open(v1.ChangeRestart, "d-0"))
	free.Passes("another node is only draining", tiered().Leave("d-2", v1.StageDraining))
	free.Passes("another node has gone, and only its claims are left", tiered().Leave("d-2", v1.StageReleasing).RemovePod("d-2"))
	free.Passes("a demoted master has lost its vote", tiered().Open(v1.ChangeDemote, "m-2").ExcludeFromVoting("m-2"))
	free.Passes("a restarted master needs a repair that comes only with the upgrade",
		tiered().Open(v1.ChangeRestart, "m-2").Crash("m-2").WantVersion("8.19.1").Grant("d").Replace("d-2"))
	free.Holds("another node restarts", tiered().Open(v1.ChangeRestart, "d-1"), v1.ReasonAwaitingTurn, model.Time, "the restart of c-es-d-1")
	free.Holds("a master joins", tiered().Open(v1.ChangeJoin, "m-2"), v1.ReasonAwaitingTurn, model.Time, "the addition of c-es-m-2")
	free.Holds("another node's leave is committed", tiered().Leave("d-2", v1.StageCommitted), v1.ReasonAwaitingTurn, model.Time, "the removal of c-es-d-2")
	free.Holds("a demoted master still votes", tiered().Open(v1.ChangeDemote, "m-2"), v1.ReasonAwaitingTurn, model.Time, "the change of roles of c-es-m-2")
}
