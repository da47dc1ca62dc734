package quorum_test

import (
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/plantest"
	"github.com/shardwright/shardwright/internal/plan/quorum"
)

func TestARebuiltLedgerLearnsOfZen1FromStampsOrGrants(t *testing.T) {
	g := NewWithT(t)
	forgotten := func(given *plantest.Fixture) *plantest.Fixture {
		return given.Edit(func(o *model.Observation) { o.Ledger.Zen1 = false })
	}
	fromClaimOf := func(node string) func(quorum.Protocol, *model.Tx) {
		return func(_ quorum.Protocol, tx *model.Tx) {
			quorum.RecallFromClaims(tx, []*model.Claim{plantest.Node(tx.Cluster(), node).Claim})
		}
	}
	fromGrants := func(_ quorum.Protocol, tx *model.Tx) { quorum.RecallFromGrants(tx) }
	g.Expect(after(forgotten(zen1(3)), fromClaimOf("m-0")).OnZen1()).To(BeTrue(), "a master's claim is stamped with 6.8")
	g.Expect(after(forgotten(zen1(3)), fromClaimOf("d-0")).OnZen1()).To(BeFalse(), "only a data node's claim is")
	g.Expect(after(forgotten(zen1(3)), fromGrants).OnZen1()).To(BeTrue(), "the masters are granted 6.8")
	g.Expect(after(forgotten(migrating(3)), fromGrants).OnZen1()).To(BeTrue(), "they are granted 7, but starting nodes still get a quorum")
	g.Expect(after(tiered(), fromGrants).OnZen1()).To(BeFalse(), "the cluster is on a later version")
}

func TestMastersThatLeftTheirDisksOnZen1NeedAListToComeBackOnSeven(t *testing.T) {
	list := plantest.Question(t, quorum.NeedsListToRestart)
	list.Is("they come back on 7", zen1(3).WantVersion("7.17.0"), true)
	list.Is("they come back on 6.8", zen1(3), false)
}

func TestADataNodeDoesNotComeBackAsAMasterThatZen1DoesNotCount(t *testing.T) {
	outgrows := aboutNode(t, "d-0", func(c *model.Cluster, n *model.Node) bool {
		return quorum.OutgrowsQuorum(c, n.Claim, v1.Roles{"data", "master"})
	})
	outgrows.Is("the cluster is on 6.8", zen1(3), true)
	outgrows.Is("the cluster is on a later version", tiered(), false)
}

func TestUnstampedClaimsComeBackOnZen1OnlyWithKnownRoles(t *testing.T) {
	known := plantest.Check(t, func(c *model.Cluster) *model.Hold {
		return quorum.KnowsMasterRoles(c, []*model.Claim{plantest.Node(c, "m-0").Claim, plantest.Node(c, "m-1").Claim})
	})
	known.Passes("another claim of the set is stamped", zen1(2).NoNodeSets().Unstamped("m-0"))
	known.Passes("the set's NodeSet gives its roles", zen1(2).Unstamped("m-0", "m-1"))
	known.Passes("the user adopts the claims", zen1(2).NoNodeSets().Unstamped("m-0", "m-1").AdoptVolumes())
	known.Passes("the cluster is on a later version", tiered().NoNodeSets().Unstamped("m-0", "m-1"))
	known.Holds("nothing says whether they were masters", zen1(2).NoNodeSets().Unstamped("m-0", "m-1"), v1.ReasonUnknownVolumes, model.Person, "lack the annotations")
	known.Holds("nothing says whether they were data nodes", zen1(2).NoNodeSets().Unstamped("m-0", "m-1").WantRoles("m", "data"), v1.ReasonUnknownVolumes, model.Person, "lack the annotations")
}
