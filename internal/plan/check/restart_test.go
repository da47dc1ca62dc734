package check_test

import (
	"testing"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/plantest"
	"github.com/shardwright/shardwright/internal/plan/settings"
)

func TestAMasterLosesItsRoleOnlyOnceItHasNoVote(t *testing.T) {
	restart := plantest.Check(t, func(c *model.Cluster) *model.Hold {
		return check.MayRestart(c, []*model.Node{plantest.Node(c, "old-0")})
	})
	granted := plantest.New("8.19.0", "old=1[master]", "m=2[master]", "d=1[data]").WantRoles("old", "ingest").Grant("old")
	restart.Holds("the ledger has forgotten its demotion", granted, v1.ReasonRoleChange, model.Time, "out of the voting configuration")
}

func TestWhenTheNextBatchMayBeChosen(t *testing.T) {
	refused := func(o *model.Observation) {
		o.NodeSets["d"] = model.NodeSet{Holds: []model.Hold{{Reason: v1.ReasonPodRefused}}}
	}
	choose := plantest.Check(t, check.MayChooseRestart)
	choose.Passes("the cluster is healthy", tiered())
	choose.Passes("Kubernetes refuses one set's StatefulSet", tiered().StatefulSetLags("d").Edit(refused))
	choose.Holds("a StatefulSet has yet to follow its grant", tiered().StatefulSetLags("d"), v1.ReasonApplying, model.Time, `node set "d"`)
	choose.Holds("a master joins", tiered().Open(v1.ChangeJoin, "m-2"), v1.ReasonAwaitingTurn, model.Time, "the addition of c-es-m-2")
	choose.Holds("nobody answers", tiered().Unreachable(), v1.ReasonUnreachable, model.Time, "the next restart")
}

func TestARestartLeavesAnActiveCopyOfEveryReplicatedShard(t *testing.T) {
	one := ofBatch(t, check.MayRestart, "d-0")
	one.Passes("the replica is active", tiered().Shard("logs", "d-0", "d-1"))
	one.Passes("the index has no replicas", tiered().Shard("logs", "d-0"))
	one.Passes("there is no other data node for the replica", plantest.New("8.19.0", "m=3[master]", "d=1[data]").Shard("logs", "d-0", plantest.Unassigned))
	one.Holds("the replica is unassigned", tiered().Shard("logs", "d-0", plantest.Unassigned), v1.ReasonLastCopy, model.Replica, "index logs")
	ofBatch(t, check.MayRestart, "d-0", "d-1").Holds("both copies are in the batch", tiered().MaxUnavailable(2).Shard("logs", "d-0", "d-1"),
		v1.ReasonLastCopy, model.Time, "index logs")
}

func TestARestartLeavesAQuorumOfMasters(t *testing.T) {
	roomy := func() *plantest.Fixture { return tiered().MaxUnavailable(3) }
	one := ofBatch(t, check.MayRestart, "m-0")
	one.Passes("the other two masters vote", roomy())
	one.Passes("there are only two masters, so the outage cannot be avoided", plantest.New("8.19.0", "m=2[master]", "d=1[data]"))
	one.Holds("another master is on its way back", roomy().Stop("m-1"), v1.ReasonQuorum, model.Time, "until master c-es-m-1 is a member")
	one.Holds("another master is dead", roomy().Crash("m-1"), v1.ReasonQuorum, model.Votes, "would leave 1 of 3 voters")
	ofBatch(t, check.MayRestart, "m-0", "m-1").Holds("the batch has two masters", roomy(), v1.ReasonQuorum, model.Time, "two masters at once")
}

func TestOneOrTwoMastersUpgradeTogether(t *testing.T) {
	two := func() *plantest.Fixture { return plantest.New("8.19.0", "m=2[master]", "d=1[data]") }
	upgrading := func() *plantest.Fixture { return two().WantVersion("8.19.1").RollOut("d").Grant("m") }
	together := aboutNode(t, "m-0", check.RestartsWithAllMasters)
	together.Is("two masters change version", upgrading(), true)
	together.Is("two masters keep their version", two().Outdate("m"), false)
	together.Is("three masters change version", tiered().WantVersion("8.19.1").RollOut("d").Grant("m"), false)

	both := ofBatch(t, check.MayRestart, "m-0", "m-1")
	both.Passes("both are in the batch, which counts as one node", upgrading())
	both.Holds("a data node is down", upgrading().Stop("d-0"), v1.ReasonChangeBudget, model.Time, "lacks c-es-d-0")
	ofBatch(t, check.MayRestart, "m-0").Holds("the other would stay behind", upgrading(), v1.ReasonUpgradeOrder, model.Time, "master c-es-m-1 can be upgraded with it")
}

func TestARevertDoesNotRestartAPodThatHasRunTheNewerVersion(t *testing.T) {
	upgrading := func() *plantest.Fixture { return tiered().WantVersion("8.19.1").Grant("d") }
	downgrade := aboutNode(t, "d-2", func(c *model.Cluster, n *model.Node) bool { return check.WouldDowngrade(c, n, n.Set.Version()) })
	downgrade.Is("the pod is older than its template", upgrading(), false)
	downgrade.Is("the pod could not pull the newer version", upgrading().CannotPull("d-2").WantVersion("8.19.0").Grant("d"), false)
	downgrade.Is("the pod has started on it", upgrading().Replace("d-2").WantVersion("8.19.0").Grant("d"), true)
	downgrade.Is("the pod may yet start on it", upgrading().Pending("d-2").WantVersion("8.19.0").Grant("d"), true)
}

func TestAPodIsDeletedOnlyOnceItsRestartIsPrepared(t *testing.T) {
	granted := func() *plantest.Fixture { return tiered().Outdate("d").Open(v1.ChangeRestart, "d-0") }
	pdbs := func(minimum int32) func(*model.Observation) {
		return func(o *model.Observation) {
			o.Desired.OwnPDBs, o.PDBs = true, &model.PDBs{DatalessSets: []string{"m"}, DatalessMin: minimum, DefaultMin: minimum}
		}
	}
	prepared := ofBatch(t, check.RestartPrepared, "d-0")
	prepared.Passes("reallocation is delayed, and the PDBs allow no eviction", granted().DelayReallocation().Edit(pdbs(3)))
	prepared.Passes("reallocation is delayed, and the PDBs are the user's", granted().DelayReallocation())
	prepared.Holds("the PDBs still allow an eviction", granted().DelayReallocation().Edit(pdbs(2)), v1.ReasonRestarting, model.Time, "PodDisruptionBudgets")
	prepared.Holds("reallocation is not delayed yet", granted(), v1.ReasonRestarting, model.Time, "the cluster setting that keeps its shards from being copied elsewhere meanwhile")

	follow := ofBatch(t, check.StatefulSetsFollow, "d-0")
	follow.Passes("the StatefulSet has the grant", granted())
	follow.Holds("the StatefulSet lags", granted().StatefulSetLags("d"), v1.ReasonRestarting, model.Time, "its StatefulSet")
	follow.Holds("the discovery ConfigMap lags", granted().DiscoveryLags(), v1.ReasonRestarting, model.Time, "its StatefulSet")
}

func TestReplicasWaitForANodeThatIsComingBack(t *testing.T) {
	restarting := func() *plantest.Fixture { return tiered().Open(v1.ChangeRestart, "d-0") }
	wait := plantest.Question(t, check.ReallocationMustWait)
	wait.Is("a data node restarts", restarting(), true)
	wait.Is("a master without data restarts", tiered().Open(v1.ChangeRestart, "m-0"), false)
	wait.Is("the node has been away for ten minutes", restarting().Pending("d-0").After(10*time.Minute), false)
	wait.Is("its new pod cannot start", restarting().CannotPull("d-0"), false)
	wait.Is("an administrator has limited allocation", restarting().Setting(settings.Enable, "none"), false)
}
