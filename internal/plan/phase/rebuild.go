package phase

import (
	"cmp"
	"maps"
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/quorum"
)

// rebuildLedger fills a new ledger from what exists: running sets, claims, or nothing.
func rebuildLedger(tx *model.Tx) *model.Hold {
	c := tx.Cluster()
	if hold := cmp.Or(deleteLeftOverClaim(tx), check.NoPodOnDeletedClaim(c)); hold != nil {
		return hold
	}
	claims, hold := claimsInUse(tx)
	if hold != nil {
		return hold
	}
	if hold := restoreSets(tx, claims); hold != nil {
		return hold
	}

	// Pods outlive a StatefulSet that is being made again, and read the discovery settings whenever their containers start.
	bootstrapUnderWay := !c.Formed() && c.Bootstrapping() && slices.ContainsFunc(c.Pods, func(pod model.Pod) bool { return !pod.Terminating })
	switch nothingRuns := len(c.StatefulSets) == 0; {
	case nothingRuns && !bootstrapUnderWay && (c.GivenUp() || (!c.Formed() && len(claims) == 0)):
		tx.SetUUID("")
		return bootstrap(tx)
	case !c.Formed() && c.Bootstrapping():
		restoreDescribedSets(tx)
		addNewSets(tx)
		resumeBootstrap(tx)
	case len(c.GrantedMasters()) == 0:
		return check.MasterStorageLost(c)
	case nothingRuns && quorum.NeedsListToRestart(c):
		tx.SetInitialMasters(c.GrantedMasters())
	}
	tx.Announce(v1.ReasonApplying, "the status was missing, so the operator rebuilt its record of the cluster from %d StatefulSets and %d data claims", len(c.StatefulSets), len(claims))
	return nil
}

// deleteLeftOverClaim deletes a claim that never had a volume, and whose node is no longer run. Its storage class may be
// the very mistake for which that node was removed, or the Elasticsearch deleted and applied again.
func deleteLeftOverClaim(tx *model.Tx) *model.Hold {
	c := tx.Cluster()
	nothingRuns := len(c.StatefulSets) == 0 && len(c.NodeSets) == 0
	for i := range c.Claims {
		claim := &c.Claims[i]
		set, ordinal := c.ParseNodeName(claim.Node)
		sts, exists := c.StatefulSets[set]
		removed := exists && ordinal >= max(sts.Replicas, c.NodeSets[set].Grant.Size) && !claim.Terminating
		if !claim.NeverUsed() || (!nothingRuns && !removed) {
			continue
		}
		// A pod that a finalizer keeps must not hold up the cluster that runs.
		awaited := func(pod model.Pod) bool {
			return nothingRuns || (pod.Name == claim.Node && (!pod.Terminating || pod.Problem == nil))
		}
		if !slices.ContainsFunc(c.Pods, awaited) {
			tx.DeleteClaim(claim)
		}
		return model.Wait(v1.ReasonApplying, "waiting for claim %s, which never had a volume, to be gone", claim.Name)
	}
	return nil
}

// claimsInUse picks the data claims on which the cluster has to start, and learns its UUID from them.
func claimsInUse(tx *model.Tx) ([]*model.Claim, *model.Hold) {
	c := tx.Cluster()
	var stamped, unstamped []*model.Claim
	for i := range c.Claims {
		switch claim := &c.Claims[i]; {
		case claim.Template != v1.DataVolume || claim.Terminating || claim.Stamp.Retired:
		case claim.Stamped():
			stamped = append(stamped, claim)
		case claim.MayHoldData():
			unstamped = append(unstamped, claim)
		}
	}
	overrides := c.Desired.Overrides
	for _, claim := range stamped {
		switch uuid := claim.Stamp.ClusterUUID; {
		case !c.Formed() || c.GivenUp():
			tx.SetUUID(uuid)
		case !c.Owns(claim) && uuid != overrides.NewCluster:
			return nil, model.Wait(v1.ReasonVolumesDisagree, "claim %s is from cluster %s, not %s", claim.Name, uuid, c.UUID()).
				Need(model.Person, "Delete the claims of the cluster that you do not want")
		}
	}
	// A label alone does not say whether a cluster has formed on the claim, so it takes some other sign of that cluster.
	identified := c.Formed() || len(c.StatefulSets) > 0 || overrides.AdoptVolumes
	for _, claim := range unstamped {
		if (!identified || !c.Owns(claim)) && overrides.NewCluster != model.UnknownUUID {
			return nil, model.Wait(v1.ReasonUnknownVolumes, "claim %s exists and may hold data, but lacks the annotations that say which cluster it belongs to", claim.Name).
				Need(model.Person, "To start on the data in it, ask for the version, the node sets and the roles that the cluster last had, and set the annotation %s=true. "+
					"If it holds no cluster, delete it or set %s=%s",
					v1.AnnotationAdoptVolumes, v1.AnnotationNewCluster, model.UnknownUUID)
		}
	}
	return append(stamped, unstamped...), nil
}

// restoreSets gives every set that exists a grant that covers all its pods and claims.
func restoreSets(tx *model.Tx, claims []*model.Claim) *model.Hold {
	c := tx.Cluster()
	sizes := runningSizes(c)
	quorum.RecallFromClaims(tx, claims)
	besideMasters := mastersRun(c)
	for _, claim := range claims {
		set, ordinal := c.ParseNodeName(claim.Node)
		// Beside masters that run, a master's claim without a stamp is from an earlier attempt to bootstrap.
		if _, exists := c.StatefulSets[set]; !exists || !besideMasters || claim.Stamped() || !c.NodeSets[set].Grant.Template.Roles.Master() {
			sizes[set] = max(sizes[set], ordinal+1)
		}
		if hold := check.SpecFitsClaim(c, claim, set); hold != nil {
			return hold
		}
	}
	if hold := quorum.KnowsMasterRoles(c, claims); hold != nil {
		return hold
	}
	for _, set := range slices.Sorted(maps.Keys(sizes)) {
		if hold := restoreSet(tx, set, sizes[set]); hold != nil {
			return hold
		}
	}
	if c.ObservedDiscovery != nil {
		tx.SetDiscovery(*c.ObservedDiscovery)
	}
	quorum.RecallFromGrants(tx)
	return nil
}

// mastersRun reports whether some set of masters has nodes, or is about to. None has while a cluster is being started over.
func mastersRun(c *model.Cluster) bool {
	for set, size := range runningSizes(c) {
		if size > 0 && c.NodeSets[set].Grant.Template.Roles.Master() {
			return true
		}
	}
	return false
}

// restoreDescribedSets adds, with no nodes, the sets of which only a NodeSet is left. The bootstrap list may name their nodes.
func restoreDescribedSets(tx *model.Tx) {
	c := tx.Cluster()
	for _, name := range slices.Sorted(maps.Keys(c.NodeSets)) {
		if c.Set(name) == nil {
			tx.SetSize(tx.RestoreSet(name, c.NodeSets[name].Grant), 0)
		}
	}
}

// runningSizes is the size of each set that has a StatefulSet, or a grant that is on its way to one.
func runningSizes(c *model.Cluster) map[string]int32 {
	sizes := map[string]int32{}
	for set, sts := range c.StatefulSets {
		sizes[set] = sts.Replicas
	}
	for set, nodeSet := range c.NodeSets {
		// The operator adds masters one at a time, so a grant that adds several was edited by hand.
		g := nodeSet.Grant
		if g.Sequence > c.StatefulSets[set].Sequence && (!g.Template.Roles.Master() || g.Size == sizes[set]+1) {
			sizes[set] = max(sizes[set], g.Size)
		}
	}
	return sizes
}

// restoreSet puts an existing set back in the ledger, with the template that it last had if that is known.
func restoreSet(tx *model.Tx, name string, size int32) *model.Hold {
	c := tx.Cluster()
	nodeSet, described := c.NodeSets[name]
	switch want := c.Desired.Set(name); {
	case described:
		tx.SetSize(tx.RestoreSet(name, nodeSet.Grant), size)
	case want != nil:
		if hold := check.NoThirdVersionRunning(c); hold != nil {
			return hold
		}
		tx.SetSize(tx.AddSet(want), size)
	case size > 0:
		return model.Wait(v1.ReasonVolumesDisagree, "node set %q has pods, but neither the spec nor a NodeSet describes it", name).
			Need(model.Person, "Put the set back in the spec, and remove it once the cluster is ready")
	}
	return nil
}
