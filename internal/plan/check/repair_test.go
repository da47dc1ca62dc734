package check_test

import (
	"testing"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/plantest"
)

// firstRepair asks about a repair in a plan that replaces no other pod.
func firstRepair(c *model.Cluster, n *model.Node) *model.Hold { return check.MayRepair(c, n, 0) }

// mastersDead is half-way through an upgrade: the data nodes have been granted the new version, and no master runs.
func mastersDead() *plantest.Fixture {
	return tiered().WantVersion("8.19.1").Grant("d").Crash("m-0", "m-1", "m-2").NoMaster()
}

func TestAPodIsDownOnlyOnEvidence(t *testing.T) {
	data := aboutNode(t, "d-0", check.Down)
	data.Is("it is a member", tiered(), false)
	data.Is("nobody answers", tiered().Unreachable(), false)
	data.Is("no master has been elected for long", tiered().NoMasterFor(time.Hour), false)
	data.Is("its server has stopped", tiered().Stop("d-0").Unreachable(), true)
	data.Is("the master does not list it", tiered().Disconnect("d-0"), true)
	data.Is("the masters' repair has to wait for its upgrade", mastersDead(), true)

	master := aboutNode(t, "m-0", check.Down)
	master.Is("an election has just begun", tiered().NoMasterFor(time.Second), false)
	master.Is("the masters have had a minute to elect", tiered().NoMasterFor(time.Minute), true)
}

func TestAnAbsentPodIsOneThatMayJustHaveBeenAMember(t *testing.T) {
	absent := aboutNode(t, "d-0", check.Absent)
	absent.Is("an outdated pod runs outside the cluster", tiered().Outdate("d").Disconnect("d-0"), true)
	absent.Is("the pod is up to date", tiered().Disconnect("d-0"), false)
	absent.Is("its restart is still waiting for it to join", tiered().Open(v1.ChangeRestart, "d-0").Replace("d-0").Disconnect("d-0").Outdate("d"), false)
}

func TestAbsentPodsGetTimeToJoinAndAreReplacedWithinTheBudget(t *testing.T) {
	absent := func() *plantest.Fixture { return tiered().Outdate("d").Disconnect("d-0") }
	repair := ofNode(t, "d-0", firstRepair)
	repair.Passes("the pod has crashed, whatever else is down", tiered().Outdate("d").Crash("d-0").Pending("d-1").NoMaster())
	repair.Passes("it has been absent for two minutes", absent().After(2*time.Minute))
	repair.Holds("it has been absent for one", absent().After(time.Minute), v1.ReasonNodeStarting, model.Time, "gets two minutes")
	repair.Holds("the last pod that was replaced has not joined", absent().Pending("d-1").After(time.Hour), v1.ReasonChangeBudget, model.Time, "lacks c-es-d-1")

	second := ofNode(t, "d-0", func(c *model.Cluster, n *model.Node) *model.Hold { return check.MayRepair(c, n, 1) })
	second.Passes("the plan replaces another pod, and the budget is two", absent().After(time.Hour).MaxUnavailable(2))
	second.Holds("the plan replaces another pod", absent().After(time.Hour), v1.ReasonAwaitingTurn, model.Time, "that of another pod")
}

func TestRunningPodsAreReplacedInTurnWhileThereIsNoMaster(t *testing.T) {
	repair := ofNode(t, "d-0", firstRepair)
	repair.Passes("the other data nodes are running", mastersDead())
	repair.Holds("the last one that was replaced has not started", mastersDead().Pending("d-1"), v1.ReasonChangeBudget, model.Time, "lacks c-es-d-1")
}

func TestAPodThatWouldTakeItsVolumeWithItIsNotRepaired(t *testing.T) {
	repair := ofNode(t, "d-0", firstRepair)
	deleted := func() *plantest.Fixture {
		return tiered().Outdate("d").EditClaim("d-0", func(c *model.Claim) { c.Terminating = true }).Edit(func(o *model.Observation) {
			for i := range o.Pods {
				o.Pods[i].Host = "host"
			}
		})
	}
	repair.Holds("someone has deleted its claim", deleted().Crash("d-0"), v1.ReasonDataAtRisk, model.Person, "has been deleted")
	repair.Holds("there is no master either", deleted().Crash("d-0").NoMaster(), v1.ReasonDataAtRisk, model.Person, "has been deleted")

	replacing := func() *plantest.Fixture { return deleted().Replacing("d-0", v1.StageDeleting) }
	repair.Passes("its replacement has deleted the claim", replacing().Crash("d-0"))
	repair.Holds("a primary has gone missing since", replacing().Shard("orders", plantest.Unassigned).Crash("d-0"), v1.ReasonDataAtRisk, model.Primary, "orders")
	repair.Holds("no master can say whether one has", replacing().Crash("d-0").NoMaster(), v1.ReasonUnreachable, model.Time, "elected master")
}
