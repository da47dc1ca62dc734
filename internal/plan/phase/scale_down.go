package phase

import (
	"cmp"
	"math"
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/quorum"
)

// ScaleDown takes the nodes that the spec no longer wants through their leave, from the highest ordinal
// down, as far as its commit. FinishChanges does the rest.
func ScaleDown(tx *model.Tx, missing check.Shortfall) {
	c := tx.Cluster()
	for _, n := range c.Nodes() {
		if n.Staying() && n.Has(v1.ChangeLeave) {
			tx.Announce(v1.ReasonDraining, "%s is no longer being removed, because the spec wants it again", n.Name)
			tx.CloseChange(n)
		}
	}
	surplus := c.Filter((*model.Node).Surplus)
	// Nodes without data go first, because they make room soonest where maxSurge leaves little.
	slices.SortStableFunc(surplus, func(a, b *model.Node) int {
		return cmp.Or(model.FalseFirst(a.Data(), b.Data()), cmp.Compare(a.Set.Name, b.Set.Name), cmp.Compare(b.Ordinal, a.Ordinal))
	})
	spare := spareNodes(c, missing)
	for _, n := range surplus {
		if !n.Has(v1.ChangeLeave) {
			hold := check.MayDrain(c, n, missing, spare)
			spare-- // even if it has to wait, because a lower ordinal could not leave in its place
			if tx.Held(hold) {
				continue
			}
			tx.OpenLeave(n)
			tx.Announce(v1.ReasonDraining, "%s will be removed", n.Name)
		}
		advanceLeave(tx, n, missing)
	}
}

// spareNodes is how many more leaves can open before fewer nodes are kept than the spec wants. It is
// bounded only where maxSurge makes old nodes go before their replacements come.
func spareNodes(c *model.Cluster, missing check.Shortfall) int32 {
	if !missing.HeldBySurge {
		return math.MaxInt32
	}
	return c.Count(func(n *model.Node) bool { return !n.Has(v1.ChangeLeave) }) - c.DesiredNodes()
}

// advanceLeave checks an open leave from its beginning, and moves it on as far as the evidence goes.
func advanceLeave(tx *model.Tx, n *model.Node, missing check.Shortfall) {
	c := tx.Cluster()
	if tx.Held(check.ClusterStateKnown(c, "removing nodes")) {
		return
	}
	if tx.Held(check.MayLeave(c, n, missing)) {
		tx.SetStage(n, v1.StageDraining) // a master that was already withdrawing gives up the lock
		return
	}
	if !withdraw(tx, n) {
		return
	}
	// Only a member can be seen to be empty. Any other node's claims are kept.
	var shownEmpty []*model.Claim
	if n.Joined() && !c.AcceptsDataLoss(n) {
		shownEmpty = n.Claims()
	}
	tx.CommitLeave(n, shownEmpty)
	tx.Announce(v1.ReasonNodeLeaving, "removing %s", n.Name)
	tx.Held(check.Gone(c, n))
}

// withdraw takes a drained node out of voting if it is a master, and reports whether elections can do without it.
func withdraw(tx *model.Tx, n *model.Node) bool {
	if !n.Master() {
		return true
	}
	protocol := quorum.Of(tx.Cluster())
	if n.AtStage(v1.StageDraining) {
		protocol.BeforeWithdrawal(tx, n)
		tx.SetStage(n, v1.StageWithdrawing)
	}
	return !tx.Held(protocol.Withdrawn(n))
}
