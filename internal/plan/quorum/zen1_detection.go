package quorum

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// This file finds out whether a cluster is on 6.8, where the ledger does not say so yet.

// ChooseForNewCluster picks the protocol of the spec's version.
func ChooseForNewCluster(tx *model.Tx) { tx.SetOnZen1(tx.Cluster().Desired.Version.Zen1()) }

// noteReturnToZen1 is for a cluster that never formed on a later version. It can still go back to 6.8, and then needs its quorum.
func noteReturnToZen1(tx *model.Tx) {
	if c := tx.Cluster(); !c.Formed() && c.Desired.Version.Zen1() {
		tx.SetOnZen1(true)
	}
}

// RecallFromClaims gives a rebuilt ledger the protocol that the stamps on its data claims show.
func RecallFromClaims(tx *model.Tx, claims []*model.Claim) {
	tx.SetOnZen1(slices.ContainsFunc(claims, func(c *model.Claim) bool { return c.Stamp.Version.Zen1() && c.Stamp.Roles.Master() }))
}

// RecallFromGrants adds what its grants show. The discovery ConfigMap of a cluster that runs
// overrules the stamps, because that of a master which has yet to join lags behind.
func RecallFromGrants(tx *model.Tx) {
	c := tx.Cluster()
	hasZen1Masters := func(s *model.Set) bool { return s.Size() > 0 && s.Roles().Master() && s.Version().Zen1() }
	byStamps := c.OnZen1() && (c.ObservedDiscovery == nil || len(c.StatefulSets) == 0)
	tx.SetOnZen1(byStamps || slices.ContainsFunc(c.Sets(), hasZen1Masters) || c.Discovery().MinimumMasters > 0)
}

// NeedsListToRestart reports whether masters that all start from their disks need a bootstrap list, because
// they left them on 6.8 and come back on 7.
func NeedsListToRestart(c *model.Cluster) bool { return c.OnZen1() && !c.Desired.Version.Zen1() }

// OutgrowsQuorum reports whether a node would come back from its claim as a master that a quorum of 6.8 does
// not count. The masters may still be on 6.8 when this node has left it.
func OutgrowsQuorum(c *model.Cluster, claim *model.Claim, roles v1.Roles) bool {
	underZen1 := claim.Stamp.Version.Zen1() || (c.OnZen1() && !claim.Stamp.Version.IsZero())
	return underZen1 && roles.Master() && !claim.Stamp.Roles.Master()
}

// KnowsMasterRoles holds a start from claims on 6.8 while some set has no stamped claim. With other roles than it had, the set
// would add masters that the quorum does not count, or take away masters that it needs. One annotation vouches for all such
// sets, so the hold names them all.
func KnowsMasterRoles(c *model.Cluster, claims []*model.Claim) *model.Hold {
	if !c.OnZen1() || c.Desired.Overrides.AdoptVolumes {
		return nil
	}
	bySet := map[string][]*model.Claim{}
	for _, claim := range claims {
		set, _ := c.ParseNodeName(claim.Node)
		bySet[set] = append(bySet[set], claim)
	}
	var unknown []string
	for _, set := range slices.Sorted(maps.Keys(bySet)) {
		if _, described := c.NodeSets[set]; !described && !slices.ContainsFunc(bySet[set], (*model.Claim).Stamped) {
			unknown = append(unknown, "node set "+strconv.Quote(set))
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	return model.Wait(v1.ReasonUnknownVolumes, "the claims of %s lack the annotations that record their nodes' roles, "+
		"so it is not known whether the quorum of 6.8 counts those nodes as masters", strings.Join(unknown, " and ")).
		Need(model.Person, "Delete every one of those claims whose node never joined. If any remain, give their node sets the roles that they had, "+
			"and set the annotation %s=true", v1.AnnotationAdoptVolumes)
}
