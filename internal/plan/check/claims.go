package check

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/quorum"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

const deleteOrRename = "Delete the claim, or give the node set another name"

// claimUsable keeps a new node off a disk that is going away, or that is not this cluster's.
func claimUsable(c *model.Cluster, name string, set *model.Set) *model.Hold {
	claim := c.DataClaim(name)
	switch {
	case claim == nil || !set.HasDataClaims():
		return nil
	case claim.Terminating:
		return model.Wait(v1.ReasonAwaitingTurn, "adding %s waits until its old claim %s is gone", name, claim.Name)
	case claim.Stamped() && !c.Owns(claim):
		return leftByAnotherCluster(claim)
	case model.DropsShards(claim.Stamp.Roles, set.Roles()):
		return model.Wait(v1.ReasonVolumesDisagree, "claim %s was kept from a data node, and %s would refuse to start on its shards", claim.Name, name).
			Need(model.Person, deleteOrRename)
	case claim.MayHoldData() && !c.Owns(claim):
		return model.Wait(v1.ReasonUnknownVolumes, "claim %s exists and may hold data, but was not made for this cluster", claim.Name).
			Need(model.Person, "Delete it or, to start %s on it, set the annotation %s=true", name, v1.AnnotationAdoptVolumes)
	}
	return versionReadsClaim(claim, set.Version())
}

func leftByAnotherCluster(claim *model.Claim) *model.Hold {
	return model.Wait(v1.ReasonVolumesDisagree, "claim %s was left by another cluster, %s", claim.Name, claim.Stamp.ClusterUUID).Need(model.Person, deleteOrRename)
}

func versionReadsClaim(claim *model.Claim, version esversion.Version) *model.Hold {
	if claim.Stamp.Version.IsZero() {
		return nil
	}
	if err := esversion.CheckUpgrade(claim.Stamp.Version, version); err != nil {
		return model.Wait(v1.ReasonVolumesDisagree, "claim %s: %v", claim.Name, err).Need(model.Person, "Change spec.version, or delete the claim")
	}
	return nil
}

// MayBootstrap keeps a new cluster's nodes off the claims that an earlier cluster's nodes left when they went.
func MayBootstrap(c *model.Cluster) *model.Hold {
	for i := range c.Claims {
		set, ordinal := c.ParseNodeName(c.Claims[i].Node)
		if want := c.Desired.Set(set); c.Claims[i].Stamp.Retired && want != nil && ordinal < want.Size {
			return leftByAnotherCluster(&c.Claims[i])
		}
	}
	return nil
}

// SpecFitsClaim holds a start from claims alone with a spec that would leave their data unreadable.
func SpecFitsClaim(c *model.Cluster, claim *model.Claim, set string) *model.Hold {
	if _, described := c.NodeSets[set]; described {
		return nil // the set comes back with the template that its NodeSet has
	}
	want := c.Desired.Set(set)
	if want == nil || !slices.ContainsFunc(want.Claims, func(t v1.ClaimTemplate) bool { return t.Name == v1.DataVolume }) {
		return model.Wait(v1.ReasonVolumesDisagree, "claim %s is in use by node set %q, which the spec lacks or gives no data claim", claim.Name, set).
			Need(model.Person, "Put the set back, with any count, and remove it once the cluster runs; or delete its claims")
	}
	had, has := claim.Stamp.Roles, want.Template.Roles
	if (had.Master() && !has.Master()) || (had.Data() && !has.Data()) || quorum.OutgrowsQuorum(c, claim, has) {
		return model.Wait(v1.ReasonVolumesDisagree, "claim %s belongs to a node with the roles %v, and node set %q now has %v", claim.Name, had, set, has).
			Need(model.Person, "Put the roles back, and change them once the cluster runs")
	}
	return versionReadsClaim(claim, c.Desired.Version)
}

// MayChangeClaimTemplates keeps from a set that has volumes what neither an edit of its claims nor their replacement can bring about.
// Admission lets such changes through while the set has none, and one may be bound a moment later.
func MayChangeClaimTemplates(set *model.Set) *model.Hold {
	if set.HasDesiredClaims() || slices.EqualFunc(set.Grant().Claims, set.Desired.Claims, desired.ClaimCanBecome) {
		return nil
	}
	return model.Wait(v1.ReasonVolumesDisagree, "node set %q has volumes, so only the size, the classes and the metadata in its volumeClaimTemplates can change", set.Name).
		Need(model.Person, "Put the claim templates back, or give the node set a new name to move its data to new volumes")
}

// ClaimsAllMade holds claim templates that make claims outdated while the StatefulSet is about to make a claim from the
// old ones, which would be overlooked.
func ClaimsAllMade(c *model.Cluster, set *model.Set) *model.Hold {
	unusedAndDeleted := func(claim *model.Claim) bool { return claim.Terminating && claim.NeverUsed() }
	n := c.Find(func(n *model.Node) bool {
		madeAgain := slices.ContainsFunc(n.Claims(), unusedAndDeleted) || (n.ReplacingAt(v1.StageDeleting) && n.PastWithdrawing() && len(n.OldClaims()) > 0)
		return n.Set == set && n.Granted() && (len(n.Claims()) < len(set.Grant().Claims) || madeAgain)
	})
	if n != nil && len(c.NodeSets[set.Name].Holds) == 0 {
		return model.Wait(v1.ReasonApplying, "the new claim templates of node set %q wait until %s has its claims", set.Name, n.Name)
	}
	return nil
}

// NoPodOnDeletedClaim holds a start from claims alone while a node that they no longer tell of may still be running.
func NoPodOnDeletedClaim(c *model.Cluster) *model.Hold {
	for _, pod := range c.Pods {
		if claim := c.DataClaim(pod.Name); claim != nil && claim.Terminating && len(c.StatefulSets) == 0 {
			if pod.Terminating && pod.Problem != nil {
				return pod.Problem // It does not stop without a person.
			}
			return model.Wait(v1.ReasonApplying, "waiting for pod %s, whose claim has been deleted, to be gone", pod.Name)
		}
	}
	return nil
}
