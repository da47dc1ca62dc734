package model

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

// Set is a node set that has an entry in the ledger. Its methods describe the grant, which is what its
// StatefulSet may run. Desired is what the spec asks for.
type Set struct {
	Name string
	// Desired is nil if the spec no longer has the set. Its size includes the nodes that replacements and autoGrow add.
	Desired *desired.Set

	grant   v1.SetGrant
	version esversion.Version
	// specSize is Desired.Size before the nodes that replacements and autoGrow add.
	specSize int32
	// onlyTrialEnded is whether its StatefulSet had carried out the grant until this plan dropped the last good template.
	onlyTrialEnded bool
}

// Grant is a copy of the set's entry in the ledger.
func (s *Set) Grant() v1.SetGrant { return s.grant }

// Size is the number of granted nodes.
func (s *Set) Size() int32 { return s.grant.Size }

// Staying reports whether the spec asks for any nodes of the set.
func (s *Set) Staying() bool { return s.Desired != nil && s.Desired.Size > 0 }

// Revision is the revision of the template that the set's pods are to have.
func (s *Set) Revision() string { return s.grant.Revision }

// Template is a copy of that template.
func (s *Set) Template() v1.NodeTemplate { return s.grant.Template }

// Roles are that template's roles.
func (s *Set) Roles() v1.Roles { return s.grant.Template.Roles }

// Version is that template's version.
func (s *Set) Version() esversion.Version { return s.version }

// Unprovisioned reports whether the set's pods could not start, and none of its claims may hold data.
func (s *Set) Unprovisioned() bool { return s.grant.Unprovisioned }

// HasClaimTemplate reports whether each node has a claim of this name.
func (s *Set) HasClaimTemplate(name string) bool {
	return slices.ContainsFunc(s.grant.Claims, func(t v1.ClaimTemplate) bool { return t.Name == name })
}

// HasDataClaims reports whether each node keeps its data in a claim of its own.
func (s *Set) HasDataClaims() bool { return s.HasClaimTemplate(v1.DataVolume) }

// HasDesiredClaims reports whether the granted claim templates are those of the spec.
func (s *Set) HasDesiredClaims() bool {
	return s.Desired != nil && v1.SameClaims(s.grant.Claims, s.Desired.Claims)
}

// LosesShards reports whether the spec gives the set roles for which it has to be drained first.
func (s *Set) LosesShards() bool {
	return s.Desired != nil && DropsShards(s.Roles(), s.Desired.Template.Roles)
}

// LosesMasterRole reports whether the spec takes the master role from the set.
func (s *Set) LosesMasterRole() bool {
	return s.Desired != nil && s.Roles().Master() && !s.Desired.Template.Roles.Master()
}

// AwaitsRoleChange reports whether the set has to give up shards or the master role before it may grow.
func (s *Set) AwaitsRoleChange() bool {
	lost := s.RolesForLostPods()
	return s.LosesMasterRole() || s.LosesShards() || DropsShards(lost, s.Roles()) || (lost.Master() && !s.Roles().Master())
}
