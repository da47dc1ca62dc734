package derive

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/quorum"
)

// stamps writes on each claim what is needed to come back from the claims alone.
func (r *Result) stamps(c *model.Cluster) {
	if !c.Formed() {
		return
	}
	var due []model.StampClaim
	for i := range c.Claims {
		claim := &c.Claims[i]
		if stamp, ours := stampFor(c, claim); ours && !claim.Terminating && (!claim.Labelled || !stamp.Equal(claim.Stamp)) {
			due = append(due, model.StampClaim{Name: claim.Name, UID: claim.UID, Stamp: stamp})
		}
	}
	// The stamps of masters go first, because only they say how the cluster elects its master.
	slices.SortStableFunc(due, func(a, b model.StampClaim) int {
		return model.FalseFirst(b.Stamp.Roles.Master(), a.Stamp.Roles.Master())
	})
	for _, step := range due {
		r.do(step)
	}
}

// stampFor is the stamp that a claim should have, and whether the operator is to label and stamp it at all.
// A claim becomes the cluster's when its node joins, because a new, empty one holds nothing to come back from.
func stampFor(c *model.Cluster, claim *model.Claim) (stamp model.Stamp, ours bool) {
	n := c.NodeOf(claim)
	if claim.Template != v1.DataVolume {
		return model.Stamp{}, n != nil && n.Joined() && !claim.Labelled // it gets only the labels
	}
	stamp = claim.Stamp
	stamp.ClusterUUID = c.UUID()
	if stamp.Retired = n == nil || n.Effects().Gone; stamp.Retired {
		return stamp, outlivesNode(c, n, claim)
	}
	if claim.Stamp.Retired && claim.Stamp.Roles != nil && !model.DropsShards(claim.Stamp.Roles, n.Roles()) {
		stamp.Roles = n.Roles() // It was kept from an earlier node, and the new one may never start.
	}
	if n.Pod != nil && n.Pod.Started && quorum.Of(c).VersionCounts(n) {
		stamp.Roles, stamp.Version = rolesToStamp(n), c.JoinedVersion(n)
	}
	// Claims are read after pods, so beside a pod that is stopping there may already be the new claim of its replacement.
	joinedWithIt := n.Joined() || (n.Listed() && claim.Bound && !n.Has(v1.ChangeReplace))
	return stamp, joinedWithIt || (claim.Stamped() && c.Owns(claim))
}

// rolesToStamp adds to a pod's roles the data roles that its set is gaining, because the next pod can get shards before it is seen.
func rolesToStamp(n *model.Node) v1.Roles {
	if n.Pod.Roles.Data() || !n.Set.Roles().Data() || !n.Staying() {
		return n.Pod.Roles
	}
	return slices.Sorted(slices.Values(slices.Concat(n.Pod.Roles, model.DataRoles(n.Set.Roles()))))
}

// outlivesNode reports whether a data claim of the cluster is kept after its node, which is nil once its leave has closed.
func outlivesNode(c *model.Cluster, n *model.Node, claim *model.Claim) bool {
	if n != nil {
		return c.Owns(claim) && !check.ClaimDisposable(c, n, claim)
	}
	hasPod := slices.ContainsFunc(c.Pods, func(pod model.Pod) bool { return pod.Name == claim.Node })
	return claim.Labelled && claim.MayHoldData() && c.Owns(claim) && !c.StartingOver() && !hasPod
}
