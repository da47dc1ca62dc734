package model

import (
	"slices"

	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

// This file has the decisions about a set's grant.

// changeGrant gives a grant the sequence of this plan, by which the NodeSet controller tells it from earlier ones.
func (tx *Tx) changeGrant(s *Set) *v1.SetGrant {
	s.grant.Sequence, s.onlyTrialEnded = tx.cluster.ledger.Sequence, false
	return &s.grant
}

// AddSet puts a set of the spec into the ledger, with no nodes.
func (tx *Tx) AddSet(want *desired.Set) *Set {
	return tx.RestoreSet(want.Name, v1.Grant{Revision: want.Revision, Template: want.Template, Claims: want.Claims})
}

// RestoreSet puts a set into the ledger with a grant that it once had.
func (tx *Tx) RestoreSet(name string, grant v1.Grant) *Set {
	grant.Sequence = tx.cluster.ledger.Sequence
	// Only the ledger says whether a template has proved itself, so here it has to do that anew.
	return tx.cluster.addSet(&v1.SetGrant{Name: name, Grant: grant, Trial: &v1.Trial{Attempt: grant.Sequence}})
}

// RemoveSet takes an empty set out of the ledger.
func (tx *Tx) RemoveSet(s *Set) {
	tx.cluster.sets = slices.DeleteFunc(slices.Clone(tx.cluster.sets), func(other *Set) bool { return other == s })
}

// ApplyTemplate grants a set the template that the spec asks for, and puts it on trial.
func (tx *Tx) ApplyTemplate(s *Set) {
	tx.beginTrial(s)
	grant := tx.changeGrant(s)
	grant.Revision, grant.Template = s.Desired.Revision, s.Desired.Template
	s.version = esversion.Of(grant.Template.Version)
}

// ApplyClaimTemplates grants a set the claim templates that the spec asks for, and says which claims that makes outdated.
func (tx *Tx) ApplyClaimTemplates(s *Set, outdated ...types.UID) {
	if !s.HasDesiredClaims() {
		tx.SetOutdatedClaims(s, outdated)
	}
	tx.changeGrant(s).Claims = s.Desired.Claims
}

// SetUnprovisioned says whether a set's claim templates may still be changed at will.
func (tx *Tx) SetUnprovisioned(s *Set, on bool) { s.grant.Unprovisioned = on }

// AddNode grants a set one more node.
func (tx *Tx) AddNode(s *Set) *Node {
	n := tx.cluster.addNode(s, s.grant.Size)
	tx.changeGrant(s).Size++
	return n
}

// SetSize grants a set a size outright, which is only for a cluster that is starting or stopping as a whole.
// ResetNodes makes the nodes follow.
func (tx *Tx) SetSize(s *Set, size int32) { tx.changeGrant(s).Size = size }

// ResetNodes forgets all open changes, and makes the nodes those that are granted.
func (tx *Tx) ResetNodes() { tx.cluster.loadNodes(nil) }

// DesireNoNodes has the rest of this plan treat a set as if the spec gave it no nodes and changed nothing else about it.
func (tx *Tx) DesireNoNodes(s *Set) {
	s.specSize = 0
	tx.cluster.desire(s, desired.Set{Name: s.Name, Revision: s.grant.Revision, Template: s.grant.Template, Claims: s.grant.Claims, Scaled: s.Desired.Scaled})
}
