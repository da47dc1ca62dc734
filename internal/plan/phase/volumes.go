package phase

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// ChangeVolumes edits and grows the claims first, and grants their new templates only once they all follow. Until
// then the spec can be reverted, and a crash finds the difference still there. Claims that cannot follow are marked
// as outdated along with that grant, and ChooseReplacements replaces their nodes.
func ChangeVolumes(tx *model.Tx) {
	c := tx.Cluster()
	for _, set := range c.DesiredSets() {
		if tx.Held(check.MayChangeClaimTemplates(set)) {
			continue
		}
		outdated, followed := outdatedClaims(c, set), true
		for _, n := range c.Filter(func(n *model.Node) bool { return n.Set == set && n.Staying() }) {
			// A node that is to be replaced gets the new templates that way, even where its claims could not follow.
			// Its old volume grows all the same if the room is needed until then.
			replaced := (n.AwaitsNewVolumes() || n.ReplacementRequested()) && grownSize(set) == 0 && !check.ShortOfDisk(c)
			for _, claim := range n.Claims() {
				if !replaced && !claim.Terminating && !slices.Contains(outdated, claim.UID) && (!editClaim(tx, set, claim) || !growClaim(tx, set, claim)) {
					followed = false
				}
			}
		}
		deleteUnusedClaims(tx, set)
		switch {
		case set.HasDesiredClaims():
			tx.SetOutdatedClaims(set, outdated)
		case followed && (!replacesClaims(set) || !tx.Held(check.ClaimsAllMade(c, set))):
			if shrinks(set, v1.DataVolume) {
				tx.SetGrown(set, 0, 0)
			}
			tx.ApplyClaimTemplates(set)
			tx.SetOutdatedClaims(set, outdated)
		}
	}
}

// templatesOf is the granted and the desired template of one of a set's claims.
func templatesOf(set *model.Set, name string) (have, want v1.ClaimTemplate) {
	i := slices.IndexFunc(set.Desired.Claims, func(t v1.ClaimTemplate) bool { return t.Name == name })
	return set.Grant().Claims[i], set.Desired.Claims[i]
}

func sizeOf(t v1.ClaimTemplate) int64 { return t.Spec.Resources.Requests.Storage().Value() }

// editClaim reports whether a claim has what has changed in its template and can be changed in place.
func editClaim(tx *model.Tx, set *model.Set, claim *model.Claim) bool {
	if set.HasDesiredClaims() {
		return true // What others have changed on the claim is left alone.
	}
	have, want := templatesOf(set, claim.Template)
	step := model.EditClaim{Name: claim.Name, UID: claim.UID, From: have.Metadata, To: want.Metadata}
	// Kubernetes allows this only once the claim is bound.
	if class := ptr.Deref(want.Spec.VolumeAttributesClassName, ""); claim.Bound && class != claim.AttributesClass {
		step.AttributesClass = class
	}
	if step.Changes(claim) {
		tx.Do(step)
		return false
	}
	return true
}

// growClaim reports whether a claim has its size.
func growClaim(tx *model.Tx, set *model.Set, claim *model.Claim) bool {
	_, want := templatesOf(set, claim.Template)
	bytes, smaller := sizeOf(want), "Ask for a smaller size, or revert it"
	if grown := grownSize(set); claim.Template == v1.DataVolume && grown > bytes && !shrinks(set, claim.Template) {
		bytes, smaller = grown, "Lower autoGrow.maxSize"
	}
	switch size := resource.NewQuantity(bytes, resource.BinarySI); {
	case claim.Capacity >= bytes, claim.Request >= bytes && claim.Capacity == 0: // a new claim has no capacity yet
		return true
	case !claim.Bound:
		tx.Hold(model.Wait(v1.ReasonVolumeResizing, "claim %s can grow to %s once it is bound", claim.Name, size).About(claim.Name))
	// A larger request may be someone's own, so it is lowered only if the storage driver cannot meet it.
	case claim.Request < bytes, claim.Request > bytes && claim.ResizeFailure != "":
		tx.Do(model.GrowClaim{Name: claim.Name, UID: claim.UID, Bytes: bytes})
	case claim.ResizeFailure != "":
		tx.Hold(model.Wait(v1.ReasonVolumeNotExpandable, "the storage driver cannot grow claim %s to %s: %s", claim.Name, size, claim.ResizeFailure).
			Need(model.Person, "%s; or give the node set a new name to move its data to larger volumes", smaller))
	default:
		tx.Hold(model.Wait(v1.ReasonVolumeResizing, "claim %s is growing to %s; if its storage driver cannot grow a mounted volume, restart the node set", claim.Name, size).About(claim.Name))
	}
	return false
}
