package explain

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// This file explains trials, and the waits that users ask for: windows, soaks, approvals and pauses.

func rolloutOf(c *model.Cluster, holds []model.Hold) (rollout v1.RolloutStatus) {
	for _, hold := range slices.Backward(holds) { // so that the first of each kind counts
		switch set := c.Set(hold.Subject); {
		case hold.Reason == v1.ReasonAwaitingWindow:
			rollout.NextWindow = new(metav1.NewTime(hold.Until))
		case hold.Reason == v1.ReasonSoaking:
			rollout.SoakEnds = new(metav1.NewTime(hold.Until))
		case set != nil && (hold.Reason == v1.ReasonAwaitingApproval || set.Trial().Failure != nil):
			rollout.Approve = c.ApprovalValue(set)
		}
	}
	return rollout
}

// onSchedule reports whether nothing is to be done before a window, a soak or an approval ends. The other
// reasons that it accepts are those of work that waits for restarts.
func onSchedule(holds []model.Hold) bool {
	scheduled := func(h model.Hold) bool { return h.Needs == model.Schedule }
	return slices.ContainsFunc(holds, scheduled) && !slices.ContainsFunc(holds, func(h model.Hold) bool {
		return !scheduled(h) && (h.Needs != model.Time || !slices.Contains([]string{v1.ReasonUpgradeOrder, v1.ReasonAwareness, v1.ReasonAwaitingTurn}, h.Reason))
	})
}

// failedTrial is the stall of a template that has failed, in a set that stays.
func failedTrial(c *model.Cluster, set *model.Set) *model.Hold {
	if !set.Staying() {
		return nil
	}
	return check.TrialNotFailed(c, set)
}

// repairIsPaused reports whether a pod that serves nobody would be replaced but for the pause.
func repairIsPaused(c *model.Cluster, n *model.Node) bool {
	return c.Desired.Paused && !c.Desired.Unusable && n.Staying() && n.Pod != nil && !n.Pod.Terminating &&
		(!n.RunsDesiredTemplate() || n.Pod.RestartRequested || n.ReplacementRequested() || !c.ReplacedAsLostAt(n).IsZero()) &&
		(n.HasPodProblem() || n.StaysUnready(c.Now) || (check.Outside(c, n) && check.Trouble(c, n) != ""))
}

func pausedRepairs(c *model.Cluster) *model.Hold {
	nodes := c.Filter(func(n *model.Node) bool { return repairIsPaused(c, n) })
	if len(nodes) == 0 {
		return nil
	}
	const resume = "To resume, run kubectl es resume %s, or set spec.paused to false"
	hold := model.Wait(v1.ReasonPaused, "spec.paused keeps the operator from repairing %s", model.BriefNames(nodes))
	if slices.ContainsFunc(nodes, func(n *model.Node) bool { return !n.HasPodProblem() || n.HasLastingPodProblem() }) {
		return hold.Need(model.Person, resume, c.Desired.Name)
	}
	return model.Wait(hold.Reason, "%s. "+resume, hold.Message, c.Desired.Name)
}

// diskUpgraded is the stall of a node that exits on a template that is known to be good, after a higher version has started on its disk.
func diskUpgraded(c *model.Cluster, n *model.Node) *model.Hold {
	if !c.FailsAfterAttempt(n) || !n.HasLastingPodProblem() || (n.Set.OnTrial() && !n.OnLastGood()) || !c.Desired.Version.Less(c.AttemptedVersion(n)) {
		return nil
	}
	attempted := c.AttemptedVersion(n)
	return model.Wait(v1.ReasonDiskUpgraded, "%s keeps exiting on %s, most likely because %s has started on its disk and upgraded it", n.Name, n.Pod.Version, attempted).About(n.Name).
		Need(model.Person, "Set spec.version to %s again, and correct what kept the node from joining. "+
			"To stay on %s instead, give the node a new, empty volume with kubectl es replace %s", attempted, n.Pod.Version, n.Name)
}
