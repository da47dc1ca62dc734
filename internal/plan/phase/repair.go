package phase

import (
	"cmp"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/policy"
)

// Repair replaces pods that are down with pods of another template. It opens no change and needs no
// lock: such a pod serves nobody, and the other template may be just what it needs.
func Repair(tx *model.Tx) {
	c := tx.Cluster()
	repairRefused(tx)
	var replaced int32
	for _, n := range c.Nodes() {
		if !n.Granted() || !n.HasLivePod() || (!n.DueForRestart() && !n.Stray()) || !check.Down(c, n) {
			continue
		}
		getsGranted := !n.Set.HasLastGood() || (n.HasGrantedTemplate() && n.TriesTemplate()) || (n.Outdated() && needsNewTemplate(c, n) && check.MayTryAsRepair(c, n) == nil)
		next := n.Set.Version()
		if !getsGranted {
			next = n.Set.VersionForLostPods()
		}
		// A node that has got as far as running has upgraded its disk, and only the user may take that back.
		upgraded := next.Less(n.Pod.Version) && n.Running() && !n.KubernetesSeesProblem()
		if (!getsGranted && ((n.OnLastGood() && !n.Pod.RestartRequested) || n.Set.HandingOver() || upgraded)) || check.WouldDowngrade(c, n, next) {
			continue
		}
		if tx.Held(cmp.Or(check.NextPodAddsNoThirdVersion(c, next), check.MayRepair(c, n, replaced))) {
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
	switch {
	case n.Pod.RestartRequested:
		tx.Announce(v1.ReasonRestarting, "restarting %s, which is down, as the annotation %s asks", n.Name, v1.AnnotationRestart)
	case getsGranted:
		tx.Announce(v1.ReasonRestarting, "restarting %s, which is down, with the new pod template", n.Name)
	default:
		tx.Announce(v1.ReasonRestarting, "putting %s, which is down, back on the pod template that worked before the edit", n.Name)
	}
	tx.DeletePod(n)
}

// needsNewTemplate tells a pod that will not come back as it is from one that was evicted and is starting. While
// the change could roll anyway, less evidence is needed.
func needsNewTemplate(c *model.Cluster, n *model.Node) bool {
	troubled := n.HasLastingPodProblem() || (n.Running() && !n.HasPodProblem()) || (n.HasPodProblem() && n.Pod.Problem.Reason == v1.ReasonUnschedulable)
	// Its restart has begun, and it came back on the old version and fails there. The new one has most likely upgraded its disk.
	refusesOldVersion := n.RestartUnderWay() && n.HasLastingPodProblem() && n.Pod.Started && n.Pod.Version.Less(n.Set.Version())
	return policy.IsRepair(c, n) || refusesOldVersion || (troubled && (!n.OnLastGood() || policy.Open(c, n.Set) == nil))
}

// repairRefused tries the template on trial for nodes that a quota or a policy refuses a pod of the last good one.
func repairRefused(tx *model.Tx) {
	c := tx.Cluster()
	for _, set := range c.Sets() {
		if !set.HasLastGood() || set.HandingOver() {
			continue
		}
		refused := c.Filter(func(n *model.Node) bool { return n.Set == set && c.PodIsRefused(n) })
		if len(refused) > 0 && check.MayTryAsRepair(c, refused[0]) == nil && policy.Open(c, set) == nil {
			handOver(tx, refused...)
		}
	}
}
