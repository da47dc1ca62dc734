package quorum_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/plantest"
	"github.com/shardwright/shardwright/internal/plan/quorum"
)

// toSeven is a cluster on 6.8 whose data node has been upgraded to 7, so that it is the masters' turn.
func toSeven(count int) *plantest.Fixture { return zen1(count).WantVersion("7.17.0").RollOut("d") }

// migrating is the same, once the masters have been granted 7.
func migrating(count int) *plantest.Fixture { return toSeven(count).Grant("m") }

func TestNoMasterJoinsDuringTheMigration(t *testing.T) {
	join := plantest.Check(t, nextMaster)
	join.Passes("the cluster stays on 6.8", zen1(3))
	join.Passes("the migration has not begun", toSeven(3))
	join.Holds("it has begun", migrating(3), v1.ReasonUpgradeOrder, model.Time, "have been upgraded from 6.8")
	join.Holds("the new master has 7, and the spec has dropped all the masters that would have to migrate",
		plantest.New("6.8.23", "old=3[master]").WantVersion("7.17.0").WantNoSet("old").WantNewSet("m=3[master]"),
		v1.ReasonUpgradeBlocked, model.OtherWork, "have been upgraded from 6.8")
	join.Holds("its set loses the data role with the upgrade", plantest.New("6.8.23", "m=3[data,master]").WantVersion("7.17.0").WantRoles("m", "master"),
		v1.ReasonUpgradeOrder, model.Time, "its set's new roles")
}

func TestNoMasterLeavesDuringTheMigration(t *testing.T) {
	leave := ofNode(t, "m-2", quorum.Protocol.AcceptsRemoval)
	leave.Passes("the migration has not begun", toSeven(3).WantSize("m", 2))
	leave.Passes("the master has never run, and only swells the quorum", migrating(3).WantSize("m", 2).NeverBound("m-2"))
	leave.Holds("the master has migrated, and the others have yet to", migrating(3).Replace("m-2").WantSize("m", 2), v1.ReasonUpgradeOrder, model.Time, "upgraded from 6.8")
	leave.Holds("the spec has dropped a master that has yet to migrate", migrating(3).WantSize("m", 2), v1.ReasonUpgradeBlocked, model.OtherWork, "upgraded from 6.8")
}

func TestTheMigrationBeginsOnceTheMastersAreThoseOfTheSpec(t *testing.T) {
	begin := plantest.Check(t, func(c *model.Cluster) *model.Hold {
		_, hold := quorum.Of(c).MayUpgradeMasters(c.Set("m"))
		return hold
	})
	begin.Passes("the set has its size", toSeven(3))
	begin.Passes("the set has yet to grow, but a master needs the new template as its repair", toSeven(3).WantSize("m", 5).Crash("m-2"))
	begin.Holds("the set has yet to grow", toSeven(3).WantSize("m", 5), v1.ReasonUpgradeOrder, model.Time, `node set "m" has its size`)
	begin.Holds("the set has yet to shrink", toSeven(3).WantSize("m", 2), v1.ReasonUpgradeOrder, model.Time, `node set "m" has its size`)
}

func TestAllSetsOfMastersMigrateTogether(t *testing.T) {
	others := plantest.Question(t, func(c *model.Cluster) (names []string) {
		together, _ := quorum.Of(c).MayUpgradeMasters(c.Set("a"))
		for _, set := range together {
			names = append(names, set.Name)
		}
		return names
	})
	others.Is("two sets of masters leave 6.8", plantest.New("6.8.23", "a=1[master]", "b=2[master]", "d=1[data]").WantVersion("7.17.0"), []string{"b"})
	others.Is("two sets of masters leave 7", plantest.New("7.17.0", "a=1[master]", "b=2[master]", "d=1[data]").WantVersion("8.19.0"), nil)
}

func TestOnlyOneOrTwoMastersMigrateWithABootstrapList(t *testing.T) {
	g := NewWithT(t)
	template := func(p quorum.Protocol, tx *model.Tx) { p.BeforeTemplate(tx, tx.Cluster().Set("m")) }
	g.Expect(after(toSeven(2), template).Discovery().InitialMasters).To(HaveExactElements("c-es-m-0", "c-es-m-1"))
	g.Expect(after(toSeven(3), template).Discovery().InitialMasters).To(BeEmpty())
}

func TestTheMigrationEndsWithAVotingConfiguration(t *testing.T) {
	g := NewWithT(t)
	onZen1 := func(given *plantest.Fixture) bool { return after(given, quorum.Protocol.NoteAnswer).OnZen1() }
	g.Expect(onZen1(migrating(3).RollOut("m"))).To(BeTrue(), "all masters run 7, but there are no voters yet")
	g.Expect(onZen1(migrating(3).Replace("m-2").Replace("m-1").Voters("m-1", "m-2"))).To(BeTrue(), "one master still runs 6.8")
	g.Expect(onZen1(migrating(3).RollOut("m").Voters("m-0", "m-1", "m-2"))).To(BeFalse(), "all masters run 7, and vote")
}

func TestMastersThatLoseTheirQuorumHalfWayAreStuck(t *testing.T) {
	stuck := plantest.Question(t, quorum.MastersNeedRepair)
	stuck.Is("one has migrated, and none is elected", migrating(3).Replace("m-2").NoMasterFor(time.Minute), true)
	stuck.Is("one has migrated, and the election has just begun", migrating(3).Replace("m-2").NoMasterFor(time.Second), false)
	stuck.Is("none is elected, but the migration has not begun", zen1(3).NoMasterFor(time.Minute), false)

	needsList := plantest.Question(t, func(c *model.Cluster) bool { return quorum.Of(c).NeedsBootstrapList() })
	needsList.Is("all have come back on 7, and so need a bootstrap list", migrating(3).RollOut("m").NoMasterFor(time.Minute), true)
	lose := func(claim *model.Claim) { claim.Tie.Lost = true }
	oneLost := func() *plantest.Fixture {
		return migrating(3).Replace("m-2").Replace("m-1").Stop("m-0").EditClaim("m-0", lose)
	}
	needsList.Is("the only one that is left on 6.8 has lost its volume", oneLost().NoMasterFor(time.Minute), true)
	needsList.Is("two have lost theirs, so the third could not use the list", oneLost().Strand("m-1", true).NoMasterFor(time.Minute), false)
	needsList.Is("one still runs 6.8, so a list would not help", migrating(3).Replace("m-2").Replace("m-1").NoMasterFor(time.Minute), false)
}
