package phase

import (
	"cmp"
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/policy"
	"github.com/shardwright/shardwright/internal/plan/quorum"
)

// Restart replaces the pods that are up and due for a restart, a batch at a time. One plan records a batch, from which follow
// tighter disruption budgets and a delay of reallocation. A later plan sees all that in force, checks the
// batch again and deletes its pods.
func Restart(tx *model.Tx) {
	c := tx.Cluster()
	pending := c.Filter((*model.Node).RestartPending)
	underWay := c.Filter(func(n *model.Node) bool { return n.Has(v1.ChangeRestart) && !c.RepairAwaitsUpgrade(n) })
	switch {
	case len(pending) > 0:
		carryOutRestart(tx, pending)
	case len(underWay) > 0:
		tx.Hold(restarting(underWay))
	default:
		openRestart(tx)
	}
}

func restarting(batch []*model.Node) *model.Hold {
	return model.Wait(v1.ReasonRestarting, "restarting %s", model.BriefNames(batch))
}

func openRestart(tx *model.Tx) {
	c := tx.Cluster()
	// If one pod cannot start on a set's template, and its repair has to wait, the set's other pods would fare no better.
	broken := c.Filter(c.RepairAwaitsUpgrade)
	outdated := c.Filter(func(n *model.Node) bool {
		return n.Staying() && n.DueForRestart() && n.Running() && !n.Has(v1.ChangeReplace) && !check.WouldDowngrade(c, n, n.Set.Version()) &&
			!slices.ContainsFunc(broken, func(m *model.Node) bool { return m.Set == n.Set })
	})
	outdated = withoutHeld(tx, outdated)
	if len(outdated) == 0 || tx.Held(check.MayChooseRestart(c)) {
		return
	}
	if recovering := check.Recovered(c); recovering != nil {
		// The shards of a restore are recovering too, and then it is the restore that should be named.
		tx.Hold(cmp.Or(policy.MayRestartNow(c, check.NextRestart), recovering))
		return
	}
	batch := chooseBatch(tx, slices.DeleteFunc(outdated, func(n *model.Node) bool { return !n.Joined() || !c.KeepsUp(n.Set) }))
	if len(batch) == 0 || tx.Held(policy.MayRestartNow(c, check.RestartOf(batch))) {
		return
	}
	for _, n := range batch {
		tx.OpenRestart(n)
	}
	tx.Hold(restarting(batch))
}

// withoutHeld leaves out the nodes that a gate or a trial keeps from restarting.
func withoutHeld(tx *model.Tx, nodes []*model.Node) []*model.Node {
	// The answer is the same for most of a set's nodes, and working out the next window is not free.
	type kind struct {
		set    *model.Set
		repair bool
	}
	c, held := tx.Cluster(), map[kind]bool{}
	return slices.DeleteFunc(nodes, func(n *model.Node) bool {
		k := kind{n.Set, policy.IsRepair(c, n)}
		if _, asked := held[k]; !asked {
			held[k] = tx.Held(cmp.Or(policy.MayBeginRestart(c, n), check.MayTry(c, n)))
		}
		return held[k]
	})
}

func carryOutRestart(tx *model.Tx, batch []*model.Node) {
	c := tx.Cluster()
	// Masters that RecoverMasters restarts have no quorum to lose, and read the bootstrap list only when they start.
	if c.Bootstrapping() && quorum.NoneElected(c) {
		if n := c.Find(func(n *model.Node) bool { return slices.Contains(batch, n) && n.VolumeGoesWithPod() }); n != nil {
			tx.Hold(check.ClaimNotDeleted(n))
		} else if c.DiscoveryInSync() {
			deletePods(tx, batch)
		}
		return
	}
	if tx.Held(check.ClusterStateKnown(c, check.RestartOf(batch))) {
		return
	}
	needless := func(n *model.Node) bool {
		return !n.Staying() || !n.DueForRestart() || !n.Joined() || check.WouldDowngrade(c, n, n.Set.Version()) ||
			policy.MayBeginRestart(c, n) != nil || check.MayTry(c, n) != nil
	}
	if tx.Held(policy.MayRestartNow(c, check.RestartOf(batch))) || slices.ContainsFunc(batch, needless) || check.MayRestart(c, batch) != nil {
		// The next plan chooses again, and says what holds it.
		for _, n := range batch {
			tx.CloseChange(n)
		}
		return
	}
	// The handover comes last, so that it is short, and the disruption budgets are closed throughout.
	if !tx.Held(check.RestartPrepared(c, batch)) && handOver(tx, batch...) && !tx.Held(check.StatefulSetsFollow(c, batch)) {
		announceOutage(tx, batch)
		deletePods(tx, batch)
	}
}

func deletePods(tx *model.Tx, batch []*model.Node) {
	for _, n := range batch {
		tx.DeletePod(n)
	}
	tx.Announce(v1.ReasonRestarting, "restarting %s", model.BriefNames(batch))
	tx.Hold(restarting(batch))
}

// announceOutage warns of what the checks let through because the cluster is too small to avoid it.
func announceOutage(tx *model.Tx, batch []*model.Node) {
	c := tx.Cluster()
	electable := c.Filter(func(n *model.Node) bool { return quorum.Electable(c, n) })
	switch {
	case quorum.FewMasters(c) && slices.ContainsFunc(batch, func(n *model.Node) bool { return quorum.Votes(c, n) }):
		tx.Warn(v1.ReasonQuorum, "with fewer than three masters, the cluster may have none while %s restarts", model.BriefNames(batch))
	case len(electable) > 0 && !slices.ContainsFunc(electable, func(n *model.Node) bool { return !slices.Contains(batch, n) }):
		tx.Warn(v1.ReasonQuorum, "all other masters are voting_only, so the cluster has no master while %s restarts", model.BriefNames(batch))
	case check.LastReplicatedCopy(c, batch) != nil:
		tx.Warn(v1.ReasonLastCopy, "%s is the only data node, so its indices are unavailable while it restarts", batch[0].Name)
	}
}
