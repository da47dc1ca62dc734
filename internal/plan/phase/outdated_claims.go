package phase

import (
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// Only an edit of its template makes a claim outdated. One that merely differs from its template, because it was
// adopted, restored or grown, stays.

// outdatedClaims lists the claims that are to be replaced once a set has the claim templates of the spec.
func outdatedClaims(c *model.Cluster, set *model.Set) (outdated []types.UID) {
	if set.HasDesiredClaims() {
		// The list stays as it is until its last claim has gone, so that a canary is not begun again with each node.
		if slices.ContainsFunc(c.Claims, func(claim model.Claim) bool { return set.ClaimOutdated(&claim) }) {
			return set.Grant().OutdatedClaims
		}
		return nil
	}
	for i := range c.Claims {
		claim := &c.Claims[i]
		if of, _ := c.ParseNodeName(claim.Node); of == set.Name && set.HasClaimTemplate(claim.Template) && isOutdated(c, set, claim) {
			outdated = append(outdated, claim.UID)
		}
	}
	return outdated
}

func isOutdated(c *model.Cluster, set *model.Set, claim *model.Claim) bool {
	have, want := templatesOf(set, claim.Template)
	was, newClass := set.ClaimOutdated(claim), changesClass(set, claim.Template)
	// A claim that has grown past its template is not too large for the size that the template had before.
	before := sizeOf(have)
	if was {
		before = set.Grant().SizesBefore[claim.Template]
	}
	switch {
	case !newClass && sizeOf(have) == sizeOf(want):
		return was
	case sizeOf(want) < before && claim.Request > sizeOf(want):
		return true
	}
	return (was || newClass) && claim.Class != ptr.Deref(want.Spec.StorageClassName, c.DefaultClass)
}

// replacesClaims reports whether the spec's claim templates can make claims outdated.
func replacesClaims(set *model.Set) bool {
	return slices.ContainsFunc(set.Desired.Claims, func(t v1.ClaimTemplate) bool { return changesClass(set, t.Name) || shrinks(set, t.Name) })
}

func changesClass(set *model.Set, template string) bool {
	have, want := templatesOf(set, template)
	return !ptr.Equal(have.Spec.StorageClassName, want.Spec.StorageClassName)
}

func shrinks(set *model.Set, template string) bool {
	if !set.HasClaimTemplate(template) {
		return false
	}
	have, want := templatesOf(set, template)
	return sizeOf(want) < sizeOf(have)
}

// deleteUnusedClaims deletes the outdated claims that never got a volume, as after a mistyped storage class. That takes
// no replacement and no master: they hold nothing, and Kubernetes makes a missing claim again for a pod that is Pending.
func deleteUnusedClaims(tx *model.Tx, set *model.Set) {
	c := tx.Cluster()
	if !set.HasDesiredClaims() || !c.InSync(set) {
		return
	}
	for i := range c.Claims {
		if claim := &c.Claims[i]; claim.NeverUsed() && set.ClaimOutdated(claim) {
			tx.DeleteClaim(claim)
		}
	}
}
