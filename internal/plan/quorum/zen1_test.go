package quorum_test

import (
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/plantest"
	"github.com/shardwright/shardwright/internal/plan/quorum"
	"github.com/shardwright/shardwright/internal/plan/settings"
)

// zen1 is a healthy cluster on 6.8 with so many masters, whose quorum is a majority of them.
func zen1(count int) *plantest.Fixture { return masters("6.8.23", count) }

func soleMaster(d *v1.Discovery) { d.SoleMaster = plantest.Name("m-0") }

func TestOnZen1TheQuorumRisesBeforeAMasterJoins(t *testing.T) {
	join := ofAction(t, quorum.Protocol.ReadyForJoin)
	join.Passes("a fourth master joins, and the quorum is three", zen1(3).Setting(plantest.MinimumMasterNodes, "3"))
	join.Passes("a third joins, which needs no larger quorum", zen1(2))
	join.Passes("a second joins, which one master cannot make a quorum for", zen1(1))
	join.Holds("a fourth is to join, and the quorum is still two", zen1(3), v1.ReasonQuorum, model.LargerQuorum, "minimum_master_nodes is 3")
	join.Holds("a fourth is to join, and one of three is dead", zen1(3).Crash("m-2"), v1.ReasonQuorum, model.Time, "only 2 masters are members")
	join.Holds("a third is to join, and the first still has a quorum of one", zen1(2).Tell(soleMaster), v1.ReasonQuorum, model.Time, "no longer has a quorum of 1")
}

func TestOnZen1AMasterStopsOnlyIfTheOthersMakeTheQuorum(t *testing.T) {
	stop := ofNode(t, "m-2", quorum.Protocol.SurvivesStop)
	stop.Passes("two of three stay", zen1(3))
	stop.Holds("another of three is down", zen1(3).Stop("m-1"), v1.ReasonQuorum, model.Time, "1 masters for a quorum of 2")
	stop.Holds("the quorum has been raised for a fourth", zen1(3).Setting(plantest.MinimumMasterNodes, "3"), v1.ReasonQuorum, model.Time, "2 masters for a quorum of 3")
}

func TestOnZen1AMasterWithdrawsOnlyIfTheOthersMakeTheQuorum(t *testing.T) {
	withdraw := ofNode(t, "m-1", quorum.Protocol.MayWithdraw)
	withdraw.Passes("two of three stay", zen1(3))
	withdraw.Passes("one of two stays, for whom the quorum falls first", zen1(2))
	withdraw.Holds("another of three is dead", zen1(3).Crash("m-2"), v1.ReasonQuorum, model.Time, "1 masters for a quorum of 2")
}

func TestOnZen1TheSecondMasterLeavesAfterTheQuorumHasFallen(t *testing.T) {
	leaving := func() *plantest.Fixture { return zen1(2).Leave("m-1", v1.StageWithdrawing).Tell(soleMaster) }
	gone := ofNode(t, "m-1", withdrawn)
	gone.Passes("the quorum is one", leaving().Setting(plantest.MinimumMasterNodes, "1"))
	gone.Holds("the cluster setting is still two", leaving(), v1.ReasonQuorum, model.Time, "minimum_master_nodes is 1")
	gone.Holds("a master that started now would not be told", leaving().Setting(plantest.MinimumMasterNodes, "1").DiscoveryLags(),
		v1.ReasonQuorum, model.Time, "minimum_master_nodes is 1")
}

func TestOnZen1TheMasterRoleNeverChangesInPlace(t *testing.T) {
	gaining := func(f *plantest.Fixture) *plantest.Fixture { return f.WantRoles("d", "data", "master") }
	change := plantest.Check(t, func(c *model.Cluster) *model.Hold { return quorum.Of(c).MayChangeMasterRole("the change", c.Set("d")) })
	change.Passes("the cluster is on a later version", gaining(tiered()))
	change.Holds("the cluster stays on 6.8", gaining(zen1(3)), v1.ReasonRoleChange, model.OtherWork, "cannot be made safe on 6.8")
	change.Holds("the cluster is on its way to 7", gaining(zen1(3).WantVersion("7.17.0").RollOut("d")), v1.ReasonRoleChange, model.Time, "cannot be made safe on 6.8")
}

func TestOnZen1TheClusterSettingFollowsTheMasters(t *testing.T) {
	written := plantest.Question(t, func(c *model.Cluster) string {
		edit := settings.NewEdit(c.ES)
		quorum.Of(c).Configure(edit)
		change, _ := edit.Change()
		if value := change.Persistent[plantest.MinimumMasterNodes]; value != nil {
			return *value
		}
		return "nothing"
	})
	written.Is("it is right", zen1(3), "nothing")
	written.Is("it is too low for five masters", zen1(5).MinimumMasters(2), "3")
	written.Is("it is too low, but too few masters are members to raise it", zen1(5).MinimumMasters(2).Stop("m-2", "m-3", "m-4"), "nothing")
	written.Is("a fourth master has yet to finish leaving", zen1(4).Leave("m-3", v1.StageCommitted), "nothing")
	written.Is("one of two is the sole master", zen1(2).Tell(soleMaster), "1")
}

func TestOnZen1OneMasterKeepsAQuorumOfOneBetweenOneAndTwo(t *testing.T) {
	g := NewWithT(t)
	join := func(p quorum.Protocol, tx *model.Tx) { p.BeforeJoin(tx, tx.Cluster().Set("m")) }
	withdraw := func(p quorum.Protocol, tx *model.Tx) { p.BeforeWithdrawal(tx, plantest.Node(tx.Cluster(), "m-1")) }
	sole := func(c *model.Cluster) string { return c.Discovery().SoleMaster }
	g.Expect(sole(after(zen1(1), join))).To(Equal("c-es-m-0"), "a second master joins")
	g.Expect(sole(after(zen1(2), join))).To(BeEmpty(), "a third master joins")
	g.Expect(sole(after(zen1(2), withdraw))).To(Equal("c-es-m-0"), "the second master withdraws")
	g.Expect(sole(after(zen1(3), withdraw))).To(BeEmpty(), "one of three masters withdraws")

	joining := func() *plantest.Fixture { return zen1(2).Open(v1.ChangeJoin, "m-1").Tell(soleMaster) }
	g.Expect(sole(after(joining().Pending("m-1"), quorum.Protocol.AfterDecisions))).To(Equal("c-es-m-0"), "the second master is still starting")
	g.Expect(sole(after(joining(), quorum.Protocol.AfterDecisions))).To(BeEmpty(), "the second master has joined")
}
