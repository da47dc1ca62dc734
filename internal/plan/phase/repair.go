package phase

import (
	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/policy"
)

// Repair replaces pods that are down with pods of another template. It opens no change, and waits for no
// gate: such a pod serves nobody, and the other template may be just what it needs.
func Repair(tx *model.Tx) {
	c := tx.Cluster()
	var replaced int32
	for _, n := range c.Nodes() {
		if !n.Granted() || n.Pod == nil || n.Pod.Terminating || (!n.Outdated() && !n.Stray()) || !check.Down(c, n) {
			continue
		}
		getsGranted := !n.Set.HasLastGood() || (n.Outdated() && needsNewTemplate(c, n) && check.MayTryAsRepair(c, n) == nil)
		next := n.Set.Version()
		if !getsGranted {
			next = n.Set.VersionForLostPods()
		}
		if (!getsGranted && (n.OnLastGood() || n.Set.HandingOver())) || check.WouldDowngrade(c, n, next) || tx.Held(check.MayRepair(c, n, replaced)) {
			continue
		}
		// Until all of this is written, the next pod would not be the one that is meant.
		if (getsGranted && !handOver(tx, n)) || !c.InSync(n.Set) || !c.DiscoveryInSync() {
			continue
		}
		replaced++
		replace(tx, n, getsGranted)
	}
}

func replace(tx *model.Tx, n *model.Node, getsGranted bool) {
	if n.RestartPending() {
		tx.SkipRestartPreparation(n)
	}
	if getsGranted {
		tx.Announce(v1.ReasonRestarting, "replacing %s, which is outdated and down", n.Name)
	} else {
		tx.Announce(v1.ReasonRestarting, "putting %s, which is down, back on the last good template", n.Name)
	}
	tx.DeletePod(n)
}

// needsNewTemplate tells a pod that will not come back as it is from one that was evicted and is starting.
func needsNewTemplate(c *model.Cluster, n *model.Node) bool {
	switch {
	case n.HasLastingPodProblem():
		return true
	case !n.HasPodProblem():
		return n.Running()
	}
	// An unschedulable pod may only be waiting for a host. That takes minutes to tell, which only a window is worth.
	return !n.OnLastGood() || (n.Pod.Problem.Reason == v1.ReasonUnschedulable && policy.InWindow(c) == nil)
}
