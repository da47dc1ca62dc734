package phase

import (
	"fmt"
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/policy"
)

// WatchTrials records how each template on trial is doing. It goes on during a pause, and lets no template go further.
func WatchTrials(tx *model.Tx) {
	c := tx.Cluster()
	for _, set := range c.Sets() {
		if !set.OnTrial() && set.NewVolumesUntried() && policy.NeedsCanary(c) && c.Any(func(n *model.Node) bool { return n.Set == set && servesOnNewVolumes(n) }) {
			tx.BeginTrialOfVolumes(set)
		}
		if !set.OnTrial() {
			continue
		}
		noteFailedHandover(tx, set)
		dropUnusableLastGood(tx, set)
		noteTrialNodes(tx, set)
		watchCanary(tx, set)
	}
}

func dropUnusableLastGood(tx *model.Tx, set *model.Set) {
	if set.HasLastGood() && (set.Size() == 0 || check.CannotGoBack(tx.Cluster(), set)) {
		tx.DropLastGood(set)
	}
}

// noteFailedHandover is for a chosen node whose pod does not stop, or whose new pod a quota or a policy refuses.
// It comes back on the last good template, which leaves no pod to show the failure, and would be chosen for ever.
func noteFailedHandover(tx *model.Tx, set *model.Set) {
	c := tx.Cluster()
	for _, n := range c.Nodes() {
		switch {
		case n.Set != set || !set.HandingOver() || !n.Granted() || n.TrialEntry() == nil:
		case c.PodIsRefused(n):
			tx.FailTrial(set, v1.ReasonPodRefused, c.Refusal(set).Message)
		case n.HasLastingPodProblem() && n.Pod.Terminating:
			tx.FailTrial(set, v1.ReasonTrialFailed, n.Pod.Problem.Message)
		}
	}
}

// noteTrialNodes forgets the nodes that no longer have the template. If that leaves none, a pod that got it by accident takes their place.
func noteTrialNodes(tx *model.Tx, set *model.Set) {
	c := tx.Cluster()
	tx.KeepInTrial(set, func(n *model.Node) bool {
		// A node that was stopped for the trial must not pass for one that was down anyway, whatever befalls it next.
		stopped := n.TrialEntry().WasDown == "" && set.Trial().Failure == nil
		stillDown := n.TrialEntry().WasDown != "" && n.Pod != nil && !n.OnLastGood()
		return n.Granted() && (n.TriesTemplate() || ((stopped || stillDown) && !n.Serves()))
	})
	// Without a last good template, that matters only while the set has nodes that serve on an earlier one.
	protects := set.HasLastGood() || c.Any(func(n *model.Node) bool { return n.Set == set && n.Outdated() && n.Serves() })
	stray := c.Find(func(n *model.Node) bool {
		return protects && n.Set == set && n.Granted() && n.HasGrantedTemplate() && n.TrialEntry() == nil
	})
	if stray != nil && set.Trial().Failure == nil && !c.Any(func(n *model.Node) bool { return n.Set == set && n.TriesTemplate() }) {
		tx.AddToTrial(stray, "")
	}
}

func watchCanary(tx *model.Tx, set *model.Set) {
	c := tx.Cluster()
	if canary := set.Trial().Canary; canary != nil {
		n := c.Node(canary.Node)
		if n == nil || !n.Granted() || !n.HasGrantedTemplate() || n.Pod.UID != canary.PodUID {
			tx.ForgetSoak(set) // an eviction is no fault of the template's
		} else if cause := canaryFailure(c, n, canary); cause != "" && policy.NeedsCanary(c) {
			tx.FailTrial(set, v1.ReasonTrialFailed, cause)
		}
	}
	if n := provesTemplate(c, set); n != nil && set.Trial().Canary == nil && set.Trial().Failure == nil {
		tx.BeginSoak(n)
	}
}

func canaryFailure(c *model.Cluster, n *model.Node, canary *v1.CanaryPod) string {
	switch {
	case n.HasPodProblem():
		return fmt.Sprintf("the canary failed: %s", n.Pod.Problem.Message)
	case (n.Pod.Restarts > canary.Restarts || !n.Pod.Running) && n.Pod.LastExit != "":
		return fmt.Sprintf("on the canary %s, %s", n.Name, n.Pod.LastExit)
	case n.Pod.Restarts > canary.Restarts || !n.Pod.Running:
		return fmt.Sprintf("a container of the canary %s has stopped, for a reason that kubectl describe pod gives", n.Name)
	case !n.Pod.Ready:
		return fmt.Sprintf("the canary %s stopped being ready", n.Name)
	case c.ES != nil && check.Trouble(c, n) != "":
		return fmt.Sprintf("the canary %s dropped out of the cluster", n.Name)
	}
	return ""
}

// provesTemplate is a node of the set that is a ready member on the granted template, or nil.
func provesTemplate(c *model.Cluster, set *model.Set) *model.Node {
	return c.Find(func(n *model.Node) bool {
		return n.Set == set && n.Granted() && n.HasGrantedTemplate() && n.Serves() && (!set.Trial().OfVolumes || servesOnNewVolumes(n))
	})
}

func servesOnNewVolumes(n *model.Node) bool {
	return n.TriesNewVolumes() && n.HasGrantedTemplate() && n.Serves()
}

// EndTrials lets a template reach every pod of its set once it has given a ready member, and any canary is over.
func EndTrials(tx *model.Tx) {
	c := tx.Cluster()
	takeApproval(tx)
	for _, set := range c.Sets() {
		switch {
		case !set.OnTrial():
		case c.Desired.Canary.Wanted() && !set.Staying(): // if it is put back, its canary goes on
		case !policy.NeedsCanary(c):
			if provesTemplate(c, set) != nil {
				tx.EndTrial(set)
			}
		case set.Trial().Canary != nil && !set.Superseded() && !tx.Held(policy.CanaryOver(c, set)):
			tx.Announce(v1.ReasonApplying, "the canary %s has passed, so the change goes on", set.Trial().Canary.Node)
			tx.EndTrial(set)
		}
	}
	// One approval covers the canaries of all sets, and ends with the last of them.
	tx.SetApproved(c.Approved() && slices.ContainsFunc(c.Sets(), func(set *model.Set) bool {
		return set.Size() > 0 && (set.OnTrial() || set.Superseded() || set.NewVolumesUntried())
	}))
}

func takeApproval(tx *model.Tx) {
	c := tx.Cluster()
	for _, set := range c.Sets() {
		switch given := c.Desired.Overrides.Approve; {
		case !set.OnTrial() || given == "" || given != c.ApprovalValue(set):
		case set.Trial().Failure != nil:
			tx.RetryTrial(set)
			tx.Announce(v1.ReasonApplying, "trying the change to node set %q again, as the annotation %s asks", set.Name, v1.AnnotationApprove)
			watchCanary(tx, set)
		case set.Trial().Canary != nil && !set.Superseded() && !c.Approved():
			tx.SetApproved(true)
			tx.Announce(v1.ReasonApplying, "the change has been approved")
		}
	}
}
