package model

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// This file has the decisions about a node's changes.

func (tx *Tx) newChange(kind v1.ChangeKind, n *Node) *v1.Change {
	return &v1.Change{Kind: kind, Node: n.Name, Master: n.Master(), Since: metav1.NewTime(tx.cluster.Now)}
}

// OpenJoin records that a master was granted and is not yet a member.
func (tx *Tx) OpenJoin(n *Node) { n.setChanges(tx.newChange(v1.ChangeJoin, n), n.demotion) }

// OpenRestart records that a node's present pod is to be replaced.
func (tx *Tx) OpenRestart(n *Node) {
	change := tx.newChange(v1.ChangeRestart, n)
	change.PodUID, n.restartIsNew = n.Pod.UID, true
	n.setChanges(change, n.demotion)
}

// OpenLeave records that a node is to be drained and removed. That ends any other change of the node.
func (tx *Tx) OpenLeave(n *Node) {
	if n.change != nil {
		tx.CloseChange(n)
	}
	change := tx.newChange(v1.ChangeLeave, n)
	change.Stage = v1.StageDraining
	n.setChanges(change, n.demotion)
}

// SetStage moves a leave or a replacement to another stage. CommitLeave and CommitReplacement are the ways to Committed and Deleting.
func (tx *Tx) SetStage(n *Node, stage v1.Stage) {
	n.change.Stage = stage
	n.setChanges(n.change, n.demotion)
}

// CommitLeave takes a node, which must be the last of its set, out of the grant. Only the claims that are
// given may be deleted once it has gone.
func (tx *Tx) CommitLeave(n *Node, shownEmpty []*Claim) {
	n.change.Master = n.Master()
	for _, claim := range shownEmpty {
		n.change.EmptyClaims = append(n.change.EmptyClaims, claim.UID)
	}
	tx.SetStage(n, v1.StageCommitted)
	tx.changeGrant(n.Set).Size--
}

// KeepClaims withdraws the evidence that a leaving node's claims are empty.
func (tx *Tx) KeepClaims(n *Node) { n.change.EmptyClaims = nil }

// CloseChange ends or cancels a node's join, restart, leave or replacement.
func (tx *Tx) CloseChange(n *Node) {
	tx.cluster.changeClosed = true
	n.setChanges(nil, n.demotion)
}

// OpenDemotion records that a master is kept out of voting, because its set is losing the master role.
func (tx *Tx) OpenDemotion(n *Node) { n.setChanges(n.change, tx.newChange(v1.ChangeDemote, n)) }

// CloseDemotion ends or cancels a node's demotion, if it has one.
func (tx *Tx) CloseDemotion(n *Node) {
	if n.demotion != nil {
		n.setChanges(n.change, nil)
	}
}

// ForgetDepartedNodes drops the nodes that are neither granted nor changing any more.
func (tx *Tx) ForgetDepartedNodes() {
	c := tx.cluster
	c.nodes = slices.DeleteFunc(c.nodes, func(n *Node) bool {
		departed := !n.Granted() && !n.Changing()
		if departed {
			delete(c.byName, n.Name)
		}
		return departed
	})
}

// DeletePod has a node's pod deleted, for its StatefulSet to replace.
func (tx *Tx) DeletePod(n *Node) {
	n.deleted = true
	tx.Do(DeletePod{Name: n.Name, UID: n.Pod.UID})
}

// SkipRestartPreparation marks a pending restart as under way, for a pod that is deleted because it is down anyway.
func (tx *Tx) SkipRestartPreparation(n *Node) { n.change.PodUID = "" }

// DeleteClaim has a claim deleted, unless that has been done.
func (tx *Tx) DeleteClaim(claim *Claim) {
	if !claim.Terminating {
		tx.Do(DeleteClaim{Name: claim.Name, UID: claim.UID})
	}
}
