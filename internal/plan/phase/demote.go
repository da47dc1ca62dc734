package phase

import (
	"cmp"
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/quorum"
)

// Demote takes the nodes of sets that are losing the master role out of voting, one by one: those that are
// down first, and the elected master last. Their set gets its new template once all are out.
func Demote(tx *model.Tx, missing check.Shortfall) {
	c := tx.Cluster()
	for _, n := range c.Nodes() {
		if n.Set.Roles().Master() && !n.Set.LosesMasterRole() {
			tx.CloseDemotion(n) // the edit was taken back
		}
	}
	for _, set := range c.Sets() {
		if c.ES != nil && set.LosesMasterRole() {
			tx.Held(check.DemotionsDone(c, set)) // It has the lock, so it is shown even if something else holds the set's template.
		}
	}
	next := c.Filter(func(n *model.Node) bool {
		return n.Granted() && (n.Set.LosesMasterRole() || n.NextPodIsNoMaster()) && !n.Demoted()
	})
	if len(next) == 0 || !quorum.Of(c).Demotes() || tx.Held(check.ClusterStateKnown(c, "taking masters out of voting")) {
		return
	}
	n := slices.MinFunc(next, func(a, b *model.Node) int {
		return cmp.Or(model.FalseFirst(a.Joined(), b.Joined()), model.FalseFirst(a.Name == c.ES.Master, b.Name == c.ES.Master))
	})
	what := "taking " + n.Name + " out of voting"
	if !tx.Held(check.MayDemote(c, what, n, missing)) {
		tx.OpenDemotion(n)
		tx.Announce(v1.ReasonRoleChange, "%s", what)
		tx.Hold(model.Wait(v1.ReasonMasterLeaving, "%s", what).About(n.Name))
	}
}

// restoreDemotions puts back into a rebuilt ledger the masters whose next pod will not be one. Otherwise
// they would get their votes back, and take them along when they restart. See TestDemotionOutlivesALostStatus.
func restoreDemotions(tx *model.Tx) {
	c := tx.Cluster()
	if !c.Rebuilt() || !c.Formed() || !quorum.Of(c).Demotes() {
		return
	}
	for _, n := range c.Nodes() {
		if n.NextPodIsNoMaster() {
			tx.OpenDemotion(n)
		}
	}
}

// ResetDemotions closes all demotions if the steps clear the voting exclusions. Those masters all get their
// votes back, and have to be taken out again one by one. It is the only decision that follows from a step.
func ResetDemotions(tx *model.Tx, steps []model.Step) {
	for _, step := range steps {
		if _, clears := step.(model.ClearVotingExclusions); clears {
			for _, n := range tx.Cluster().Nodes() {
				tx.CloseDemotion(n)
			}
		}
	}
}
