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
			replaced := (n.AwaitsNewVolumes() && n.Joined()) || n.ReplacementRequested() || n.VolumeLost()
			for _, claim := range n.Claims() {
				switch {
				case replaced || claim.Terminating:
				case !slices.Contains(outdated, claim.UID):
					followed = editClaim(tx, set, claim) && (keepsSize(n) || growClaim(tx, claim, wantedSize(set, claim))) && followed
				case claim == n.Claim && grownSize(set) > 0 && growsWhileOutdated(c, set):
					growClaim(tx, claim, grownSize(set))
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
			tx.ApplyClaimTemplates(set, outdated...)
		}
	}
}

// keepsSize reports whether a node's claims need not have the size of their templates, because it soon leaves again.
// They are smaller only if they were kept from an earlier node of its name.
func keepsSize(n *model.Node) bool { return n.Extra() && grownSize(n.Set) == 0 }

// GrowMeanwhile grows the data volumes that are to go, but may be too small until then.
func GrowMeanwhile(tx *model.Tx) {
	c := tx.Cluster()
	for _, n := range c.Nodes() {
		toGo := n.Staying() && n.Claim != nil && (n.ReplacementRequested() || keepsSize(n))
		if !toGo || n.ClaimDeleted() || n.VolumeLost() || (n.AwaitsNewVolumes() && n.Joined()) || check.MayChangeClaimTemplates(n.Set) != nil {
			continue
		}
		switch grown := grownSize(n.Set); {
		case !n.Set.ClaimOutdated(n.Claim) && (grown > 0 || (n.Data() && check.ShortOfDisk(c))):
			growClaim(tx, n.Claim, wantedSize(n.Set, n.Claim))
		case grown > 0 && growsWhileOutdated(c, n.Set):
			growClaim(tx, n.Claim, grown)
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

// wantedSize is the size of a claim's template, or what autoGrow has made of that.
func wantedSize(set *model.Set, claim *model.Claim) int64 {
	_, want := templatesOf(set, claim.Template)
	if claim.Template != v1.DataVolume || shrinks(set, claim.Template) {
		return sizeOf(want)
	}
	return max(sizeOf(want), grownSize(set))
}

// growClaim reports whether a claim has a size.
func growClaim(tx *model.Tx, claim *model.Claim, bytes int64) bool {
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
			Need(model.Person, "Ask for a smaller size or autoGrow.maxSize, or revert it; or name another storage class along with the size, to move the data to larger volumes"))
	default:
		tx.Hold(model.Wait(v1.ReasonVolumeResizing, "claim %s is growing to %s; if its storage driver cannot grow a mounted volume, restart the node set", claim.Name, size).About(claim.Name))
	}
	return false
}
