package phase

import (
	"slices"

	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// Most of a claim cannot be edited, so a set whose claims ask for something that no volume offers can only be
// corrected by making its nodes again. While none of them has had a volume, that costs nothing.

// noteUnprovisioned tells validation which sets' claim templates may still be changed.
func noteUnprovisioned(tx *model.Tx) {
	c := tx.Cluster()
	for _, set := range c.Sets() {
		// A set whose nodes are being replaced corrects its claims by replacing them again.
		replacing := c.Any(func(n *model.Node) bool { return n.Set == set && isBeingReplaced(n) })
		if set.Unprovisioned() || (cannotStart(c, set) && !replacing) {
			tx.SetUnprovisioned(set, set.HasDataClaims() && !slices.ContainsFunc(c.Claims, func(claim model.Claim) bool {
				of, _ := c.ParseNodeName(claim.Node)
				return of == set.Name && claim.MayHoldData()
			}))
		}
	}
}

func cannotStart(c *model.Cluster, set *model.Set) bool {
	return c.HasPodThatCannotStart(set) || slices.ContainsFunc(c.NodeSets[set.Name].Holds, func(h model.Hold) bool { return h.Needs == model.Person })
}

// EmptySetsForNewClaims wants no nodes in a set whose claims are to be replaced, so that they leave as any
// node does. The empty set then takes its new claim templates, and grows again.
func EmptySetsForNewClaims(tx *model.Tx) {
	c := tx.Cluster()
	for _, set := range c.Sets() {
		switch {
		case set.Desired == nil || !set.Unprovisioned() || set.HasDesiredClaims():
		case check.MayChangeClaimTemplates(set) == nil && replacesClaims(set) && !c.Empty(set): // ChangeVolumes needs no node to leave for that
		case c.Empty(set):
			tx.ApplyClaimTemplates(set)
		default:
			tx.DesireNoNodes(set)
		}
	}
}
