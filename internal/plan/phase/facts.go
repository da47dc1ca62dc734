package phase

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/quorum"
)

// NoteFacts copies into the ledger what must not be forgotten when the pods are gone, or the operator restarts.
func NoteFacts(tx *model.Tx) {
	c := tx.Cluster()
	tx.NoteVersions()
	tx.NoteLostVolumes()
	if !quorum.FailingMasterIsSilent(c) {
		tx.NoteMasterless(quorum.NoneElected(c) && !quorum.MasterStartedUnseen(c))
	}
	tx.NoteAbsent(c.Filter(func(n *model.Node) bool {
		return check.Absent(c, n) || (check.Outside(c, n) && !n.KubernetesSeesProblem() && (untried(c, n) || isLate(c, n)))
	}))
	if c.ES != nil {
		if !c.Formed() {
			tx.SetUUID(c.ES.UUID)
			tx.Announce(v1.ReasonBootstrapping, "cluster %s has formed", c.UUID())
		}
		tx.SetStartingOver(c.StartingOver() && !c.Any((*model.Node).Granted))
		quorum.Of(c).NoteAnswer(tx)
	}
	noteUnprovisioned(tx)
	restoreDemotions(tx)
}

// isLate spares the ledger a write for each node that joins in the usual time.
func isLate(c *model.Cluster, n *model.Node) bool {
	return c.Now.Sub(n.Pod.NotReadySince) >= model.JoinTimeout || c.AbsentFor(n) > 0
}

// untried reports whether a node's pod has a template or a version that has yet to prove itself.
func untried(c *model.Cluster, n *model.Node) bool {
	trial := n.Set.Trial()
	return n.TriesTemplate() || (trial.Canary != nil && trial.Canary.Node == n.Name) || c.HighestVersion().Less(n.Pod.Version)
}

// NoteOutcome records what follows from this plan's decisions as a whole.
func NoteOutcome(tx *model.Tx) {
	settleHandovers(tx)
	noteSnapshotWait(tx)
	quorum.Of(tx.Cluster()).AfterDecisions(tx)
}

// noteSnapshotWait keeps the time since which snapshots have held a change. A gap between two snapshots
// that is long enough to grant a restart, but not to carry it out, does not start the count again.
func noteSnapshotWait(tx *model.Tx) {
	c := tx.Cluster()
	if !c.RoutingKnown() {
		return
	}
	held := slices.ContainsFunc(tx.Holds(), func(h model.Hold) bool { return h.Needs == model.SnapshotGap }) ||
		c.Any(func(n *model.Node) bool { return check.PinningSnapshot(c, n) != nil })
	if held || !c.Any((*model.Node).RestartPending) {
		tx.NoteHeldBySnapshots(held)
	}
}
