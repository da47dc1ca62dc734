package v1

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
)

// SameEntry reports whether two entries of a ledger are the same in every field. Equal compares only their grants.
func (s *SetGrant) SameEntry(o *SetGrant) bool {
	// The fields have no names here, so that this stops compiling when one is added.
	_ = SetGrant{s.Name, s.Grant, s.Unprovisioned, s.Trial, s.Proven, s.Storage}
	return s.Name == o.Name && s.Equal(&o.Grant) && s.Unprovisioned == o.Unprovisioned && s.Proven == o.Proven && s.Storage == o.Storage &&
		(s.Trial == o.Trial || equality.Semantic.DeepEqual(s.Trial, o.Trial))
}

// Equal reports whether two grants are the same in every field.
func (g *Grant) Equal(o *Grant) bool {
	return g.Sequence == o.Sequence && g.Size == o.Size && g.Revision == o.Revision &&
		g.Template.Equal(&o.Template) && SameClaims(g.Claims, o.Claims) && slices.Equal(g.OutdatedClaims, o.OutdatedClaims) &&
		maps.Equal(g.SizesBefore, o.SizesBefore) && g.LastGood.equal(o.LastGood)
}

func (l *LastGood) equal(o *LastGood) bool {
	if l == nil || o == nil {
		return l == o
	}
	return l.Revision == o.Revision && l.Template.Equal(&o.Template) &&
		l.SameConfig == o.SameConfig && l.SamePodTemplate == o.SamePodTemplate && l.HandingOver == o.HandingOver
}

// Equal reports whether two templates are the same in every field.
func (t *NodeTemplate) Equal(o *NodeTemplate) bool {
	return t.Version == o.Version && t.Image == o.Image && t.Distribution == o.Distribution &&
		slices.Equal(t.Roles, o.Roles) && t.Config == o.Config && t.PodTemplate == o.PodTemplate &&
		sameItems(t.Attributes, o.Attributes) && slices.Equal(t.SpreadOver, o.SpreadOver) && t.HTTPS == o.HTTPS &&
		t.SecureSettings == o.SecureSettings && slices.Equal(t.SnapshotClaims, o.SnapshotClaims) &&
		t.ClusterRestart == o.ClusterRestart && t.SetRestart == o.SetRestart && t.OneMasterPerHost == o.OneMasterPerHost
}

// SameClaims reports whether two lists of claim templates mean the same.
func SameClaims(a, b []ClaimTemplate) bool { return sameItems(a, b) }

// sameItems spares the reflection where both are empty, or share their memory as copies of one grant do.
func sameItems[T Attribute | ClaimTemplate](a, b []T) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0] || equality.Semantic.DeepEqual(a, b))
}
