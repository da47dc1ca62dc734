package model

import (
	"slices"

	"github.com/shardwright/shardwright/internal/spec/desired"
)

// The planner can want more nodes in a set than the spec does: those that its data needs under autoGrow, and those that make
// room for a replacement. It records them in the ledger, and they count as desired, so they come and go as any node does.

// SpecSize is the size that the spec or an autoscaler asks for.
func (s *Set) SpecSize() int32 { return s.specSize }

// ExtraNodes is how many more nodes the set is to have, to make room for a replacement.
func (s *Set) ExtraNodes() int32 { return s.grant.Storage.ExtraNodes }

// HasExtraNode reports whether there are any.
func (s *Set) HasExtraNode() bool { return s.ExtraNodes() > 0 }

// Extra reports whether the node is there only to make room for a replacement.
func (n *Node) Extra() bool { return n.Staying() && n.Ordinal >= n.Set.sizeForData() }

// TriesNewVolumes reports whether a node has volumes of its set's present claim templates, and is not just there for the meantime.
func (n *Node) TriesNewVolumes() bool {
	return n.Staying() && !n.Extra() && !n.VolumesOutdated()
}

// NeededNodes is how many nodes the set's data needs if an autoscaler asks for fewer, and otherwise zero.
func (s *Set) NeededNodes() int32 { return s.grant.Storage.NeededNodes }

// SetExtraNodes says how many extra nodes a set of the spec is to have.
func (tx *Tx) SetExtraNodes(s *Set, nodes int32) {
	s.grant.Storage.ExtraNodes = nodes
	tx.cluster.resize(s)
}

// SetNeededNodes says how many nodes the data of a set of the spec needs.
func (tx *Tx) SetNeededNodes(s *Set, nodes int32) {
	s.grant.Storage.NeededNodes = nodes
	tx.cluster.resize(s)
}

func (s *Set) sizeForData() int32 {
	if s.Desired == nil || s.Desired.AutoGrow == nil {
		return s.specSize
	}
	return max(s.specSize, min(s.NeededNodes(), s.Desired.AutoGrow.MaxNodes))
}

// extraNodes is zero for a spec that cannot be used, whose sizes are the granted ones.
func (s *Set) extraNodes(c *Cluster) int32 {
	if s.sizeForData() > 0 && !c.Desired.Unusable {
		return s.ExtraNodes()
	}
	return 0
}

func (c *Cluster) resize(s *Set) {
	if size := s.sizeForData() + s.extraNodes(c); size != s.Desired.Size {
		want := *s.Desired
		want.Size = size
		c.desire(s, want)
	}
}

// desire changes what is wanted of a set in a copy of the spec, because the observation is not the planner's to change.
func (c *Cluster) desire(s *Set, set desired.Set) {
	want := *c.Desired
	want.Sets = slices.Clone(want.Sets)
	*want.Set(s.Name) = set
	c.Desired, s.Desired = &want, want.Set(s.Name)
}
