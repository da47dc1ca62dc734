package model

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
)

// This file has the decisions about a template on trial.

// beginTrial is for a set that is about to be granted the spec's template. Going back to the last good one needs no trial.
func (tx *Tx) beginTrial(s *Set) {
	c, grant, want := tx.cluster, &s.grant, s.Desired
	good, before := grant.OnLastGood(), s.Trial()
	proven := (s.HasLastGood() || before.Canary != nil || grant.Proven || (!s.OnTrial() && !c.neverWorked(s))) && c.Formed() && s.Size() > 0
	grant.LastGood, grant.Trial = nil, nil
	if grant.Proven = proven && good.Revision == want.Revision; grant.Proven {
		return
	}
	// A node that was down before the last trial says no more about this template than about that one, and one that
	// was stopped for it has still not been down by itself.
	grant.Trial = &v1.Trial{Attempt: c.ledger.Sequence, Nodes: slices.DeleteFunc(before.Nodes, func(t v1.TrialNode) bool {
		return t.WasDown == "" && (c.Node(t.Name) == nil || c.Node(t.Name).Serves())
	})}
	if proven {
		grant.LastGood = v1.NewLastGood(good.Revision, good.Template, want.Template)
	}
}

// neverWorked is for a ledger from before there were trials, whose roll may have stopped at a bad template.
func (c *Cluster) neverWorked(s *Set) bool {
	mayWork := func(n *Node) bool {
		return n.Set == s && (n.AwaitsPod() || (n.HasGrantedTemplate() && !n.HasPodProblem() && !n.StaysUnready(c.Now)))
	}
	return !c.Any(mayWork) && c.Any(func(n *Node) bool { return n.Set == s && n.HasGrantedTemplate() }) &&
		c.Any(func(n *Node) bool { return n.Set == s && n.Outdated() && n.Pod.Ready })
}

// WithdrawTemplate grants a set its last good template again.
func (tx *Tx) WithdrawTemplate(s *Set) {
	grant := tx.changeGrant(s)
	grant.Grant, grant.Trial, grant.Proven = grant.OnLastGood(), nil, true
	s.version = esversion.Of(grant.Template.Version)
}

// EndTrial records that a set's template has proved itself.
func (tx *Tx) EndTrial(s *Set) {
	tx.DropLastGood(s)
	s.grant.Storage.NewVolumesUntried = s.NewVolumesUntried() && !s.Trial().OfVolumes
	s.grant.Trial, s.grant.Proven = nil, true
}

// DropLastGood lets every pod that is made from now on have the granted template.
func (tx *Tx) DropLastGood(s *Set) {
	if s.HasLastGood() {
		inSync := tx.cluster.InSync(s)
		tx.changeGrant(s).LastGood, s.onlyTrialEnded = nil, inSync
	}
}

// AddToTrial records that a node has the template on trial. wasDown is as in v1.TrialNode.
func (tx *Tx) AddToTrial(n *Node, wasDown string) {
	if trial := n.Set.grant.Trial; n.TrialEntry() == nil {
		trial.Nodes = append(trial.Nodes, v1.TrialNode{Name: n.Name, WasDown: wasDown})
	}
}

// ChooseForTrial does the same for a node that is to get it, and asks for a handover in this plan.
func (tx *Tx) ChooseForTrial(n *Node, wasDown string) {
	tx.AddToTrial(n, wasDown)
	n.chosen = true
}

// KeepInTrial takes all nodes out of a set's trial but those that pass a test.
func (tx *Tx) KeepInTrial(s *Set, test func(*Node) bool) {
	var kept []v1.TrialNode
	for _, t := range s.Trial().Nodes {
		if n := tx.cluster.Node(t.Name); n != nil && test(n) {
			kept = append(kept, t)
		}
	}
	s.grant.Trial.Nodes = kept
}

// SetHandingOver says which of its two templates a set's StatefulSet is to have.
func (tx *Tx) SetHandingOver(s *Set, on bool) {
	if s.HandingOver() != on {
		grant := tx.changeGrant(s)
		grant.LastGood = new(*grant.LastGood)
		grant.LastGood.HandingOver = on
	}
}

// BeginSoak records that a node is a ready member on the template on trial.
func (tx *Tx) BeginSoak(n *Node) {
	n.Set.grant.Trial.Canary = &v1.CanaryPod{Node: n.Name, PodUID: n.Pod.UID, Since: metav1.NewTime(tx.cluster.Now), Restarts: n.Pod.Restarts}
}

// ForgetSoak is for a canary whose pod has gone.
func (tx *Tx) ForgetSoak(s *Set) { s.grant.Trial.Canary = nil }

// FailTrial stops a trial until the spec changes or a person has it tried again.
func (tx *Tx) FailTrial(s *Set, reason, cause string) {
	trial := s.grant.Trial
	trial.Failure, trial.Canary, trial.Attempt = &v1.TrialFailure{Reason: reason, Message: cause}, nil, tx.cluster.ledger.Sequence
}

// RetryTrial forgets a failure.
func (tx *Tx) RetryTrial(s *Set) {
	s.grant.Trial.Failure, s.grant.Trial.Attempt = nil, tx.cluster.ledger.Sequence
}

// SetApproved says whether a person has approved the change that the spec asks for.
func (tx *Tx) SetApproved(approved bool) {
	if tx.cluster.ledger.Approved = ""; approved {
		tx.cluster.ledger.Approved = tx.cluster.DesiredChange()
	}
}
