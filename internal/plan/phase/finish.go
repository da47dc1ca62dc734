package phase

import (
	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// FinishChanges closes the changes that are done, and takes those past their point of no return to their end.
func FinishChanges(tx *model.Tx) {
	c := tx.Cluster()
	for _, n := range c.Nodes() {
		switch {
		case n.Has(v1.ChangeJoin) && n.Joined():
			tx.Announce(v1.ReasonMasterJoining, "master %s has joined", n.Name)
			tx.CloseChange(n)
		// A restart that has not begun when changes are stopped is cancelled.
		case n.Has(v1.ChangeRestart) && n.Joined() && (n.PodReplaced() || !c.Desired.AllowsChanges()):
			tx.CloseChange(n)
		case n.LeavingAt(v1.StageCommitted):
			if !tx.Held(check.Gone(c, n)) {
				tx.SetStage(n, v1.StageReleasing)
				if check.MayHoldAPrimary(c, n) {
					tx.KeepClaims(n)
				}
			}
		case n.LeavingAt(v1.StageReleasing):
			cleanUpClaims(tx, n)
		case n.ReplacingAt(v1.StageRejoining):
			if n.Joined() {
				tx.Announce(v1.ReasonReplacing, "%s has joined with new volumes", n.Name)
				tx.CloseChange(n)
			}
		case n.PastWithdrawing():
			// While something is still to be deleted, Replace says what that waits for.
			if !n.HasVolumesToDelete() && !tx.Held(check.OldNodeGone(c, n)) {
				tx.AwaitNewNode(n)
			}
		}
		if n.Demoted() && ((!n.Master() && c.InSync(n.Set)) || n.Effects().Gone) {
			tx.CloseDemotion(n)
		}
	}
	tx.ForgetDepartedNodes()
}

// cleanUpClaims deletes a departed node's claims that are known to be empty, and closes its leave once the
// data claim is gone, or has been stamped as retired.
func cleanUpClaims(tx *model.Tx, n *model.Node) {
	c := tx.Cluster()
	done, kept := true, false
	for _, claim := range n.Claims() {
		switch {
		case claim.Terminating || check.ClaimDisposable(c, n, claim):
			done = false
			tx.DeleteClaim(claim)
		case claim == n.Claim:
			kept = true
			done = done && (claim.Stamp.Retired || !c.Owns(claim))
		}
	}
	switch {
	case !done:
		tx.Hold(model.Wait(v1.ReasonNodeLeaving, "%s has left: waiting for its claims to be deleted, or marked as no longer in use", n.Name).About(n.Name))
		return
	case kept:
		tx.Announce(v1.ReasonNodeLeaving, "%s has left; its claim %s is kept", n.Name, n.Claim.Name)
	default:
		tx.Announce(v1.ReasonNodeLeaving, "%s has left", n.Name)
	}
	tx.CloseChange(n)
}

// RemoveEmptySets takes out of the ledger the sets that have left the spec and shrunk to nothing.
func RemoveEmptySets(tx *model.Tx) {
	c := tx.Cluster()
	for _, set := range c.Sets() {
		if set.Desired == nil && c.Empty(set) && c.StatefulSets[set.Name].Replicas == 0 {
			tx.RemoveSet(set)
		}
	}
}
