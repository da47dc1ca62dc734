package nodeset

import (
	v1 "github.com/shardwright/shardwright/api/v1"
)

// Observed is what a decision needs to know of a set's StatefulSet.
type Observed struct {
	// Sequence is that of the grant from which it was last written.
	Sequence int64
	Replicas int32
	Revision string
	// ClaimsDiffer is whether its claim templates, which cannot be updated, differ from the grant's.
	ClaimsDiffer bool
	// Stale is whether anything else differs: a hand edit, its owners, or how the template is rendered.
	Stale       bool
	Terminating bool
}

// Action is what to do with a set's StatefulSet.
type Action int

// The actions.
const (
	// Wait writes nothing: the grant is not the ledger's, or is older than the StatefulSet, or that is going away.
	Wait Action = iota
	// Keep leaves a StatefulSet that carries out the grant.
	Keep
	// Create makes the StatefulSet.
	Create
	// Update writes the grant's size and template.
	Update
	// Recreate deletes the StatefulSet and orphans its pods. A later pass creates it again.
	Recreate
)

// Decide compares a NodeSet's grant with its parent's ledger entry and its StatefulSet. Either may be nil.
func Decide(grant v1.Grant, ledger *v1.SetGrant, sts *Observed) Action {
	switch {
	case ledger == nil || !grant.Equal(&ledger.Grant):
		return Wait
	case sts == nil:
		return Create
	case sts.Terminating || sts.Sequence > grant.Sequence:
		return Wait
	case sts.ClaimsDiffer:
		return Recreate
	case sts.Stale || sts.Sequence != grant.Sequence || sts.Replicas != grant.Size || sts.Revision != grant.ForPods().Revision:
		return Update
	}
	return Keep
}
