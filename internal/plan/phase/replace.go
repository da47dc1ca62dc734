package phase

import (
	"cmp"
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/policy"
)

// A replacement drains a node and takes it out of voting, as a leave does. Then it deletes the node's claims and its pod,
// and the StatefulSet makes both again. Nodes that are up are replaced one at a time, and give way to every other change.

// ChooseReplacements opens and cancels replacements, and says which sets need an extra node for one.
func ChooseReplacements(tx *model.Tx) {
	c := tx.Cluster()
	otherChange := check.NoOtherChange(c)
	for _, n := range c.Nodes() {
		switch cause := urgentCause(c, n); {
		case n.ReplacingAt(v1.StageDeleting) && n.PastWithdrawing():
		case cause != "" && !n.AwaitsNewVolumes():
			tx.OpenReplacement(n)
			tx.Announce(v1.ReasonReplacing, "%s is to be replaced, because %s", n.Name, cause)
		case cause != "" || !n.AwaitsNewVolumes():
		case !n.DueForReplacement() || otherChange != nil || check.Dead(c, n):
			tx.CloseChange(n)
			tx.Announce(v1.ReasonReplacing, "the replacement of %s has been called off, and it keeps its volumes", n.Name)
		}
	}
	for _, set := range c.DesiredSets() {
		dropExtraNodes(tx, set, otherChange == nil) // first, because their leave is another change
	}
	if due := c.Filter((*model.Node).DueForReplacement); len(due) > 0 && !c.Any(isBeingReplaced) && !tx.Held(check.NoOtherChange(c)) {
		beginReplacement(tx, due)
	}
	for _, set := range c.DesiredSets() {
		addExtraNode(tx, set)
	}
}

func isBeingReplaced(n *model.Node) bool { return n.Has(v1.ChangeReplace) }

// urgentCause says why a node is replaced without waiting for a window or for other changes, or is empty.
func urgentCause(c *model.Cluster, n *model.Node) string {
	lostAt := c.ReplacedAsLostAt(n)
	switch {
	case !n.Granted() || (n.Surplus() && !n.VolumeLost()):
		// A node that is to leave needs a new volume only if the others cannot go on without it, as with a master.
	case n.DataVolumeDeleted() && n.DueForReplacement() && (isBeingReplaced(n) || !n.Joined() || !c.Any(isBeingReplaced)):
		return "its data claim has been deleted, and the volume would go with its next restart"
	case !check.Dead(c, n):
	case n.ReplacementRequested():
		return "it is down and its claim has the annotation " + v1.AnnotationReplace
	case n.VolumesOutdated() && n.Set.HasDesiredClaims() && onUnusedVolume(c, n):
		return "it has never joined on its volumes, and its claim template has changed"
	case !lostAt.IsZero() && !c.Now.Before(lostAt) && c.ES.Health != v1.HealthRed:
		return "its volume is lost and spec.replaceLostNodes.after has passed"
	}
	return ""
}

// onUnusedVolume reports whether a node's data volume was made empty for this cluster, and Elasticsearch has not started on it.
func onUnusedVolume(c *model.Cluster, n *model.Node) bool {
	return n.Claim != nil && n.Claim.Labelled && n.Claim.Bound && !n.Claim.Stamped() && !n.Claim.HasDataSource &&
		!c.Desired.Overrides.AdoptVolumes && (n.Pod == nil || !n.Pod.Started)
}

// beginReplacement takes requests first, then the set that has an extra node, and the elected master last.
func beginReplacement(tx *model.Tx, due []*model.Node) {
	c := tx.Cluster()
	elected := func(n *model.Node) bool { return c.ES != nil && c.ES.Master == n.Name }
	n := slices.MinFunc(due, func(a, b *model.Node) int {
		return cmp.Or(
			model.FalseFirst(b.ReplacementRequested(), a.ReplacementRequested()),
			model.FalseFirst(b.Set.HasExtraNode(), a.Set.HasExtraNode()),
			model.FalseFirst(elected(a), elected(b)),
			model.FalseFirst(a.Master(), b.Master()),
		)
	})
	if tx.Held(cmp.Or(policy.MayBeginReplacement(c, n), check.MayBeginReplacement(c, n))) {
		return
	}
	cause := "its claim template has another storage class or a smaller size"
	if n.ReplacementRequested() {
		cause = "its claim has the annotation " + v1.AnnotationReplace
	}
	tx.OpenReplacement(n)
	tx.Announce(v1.ReasonReplacing, "%s is to be replaced, because %s", n.Name, cause)
}

// dropExtraNodes keeps a set's extra nodes only for as long as it has further replacements to make.
func dropExtraNodes(tx *model.Tx, set *model.Set, noOtherChange bool) {
	if !tx.Cluster().Any(func(n *model.Node) bool {
		return n.Set == set && (isBeingReplaced(n) || (noOtherChange && n.DueForReplacement()))
	}) {
		tx.SetExtraNodes(set, 0)
	}
}

// addExtraNode adds a node once a replacement needs it.
func addExtraNode(tx *model.Tx, set *model.Set) {
	c := tx.Cluster()
	cramped := c.Find(func(n *model.Node) bool {
		return n.Set == set && n.ReplacingAt(v1.StageDraining) && set.Size() == set.Desired.Size && check.NeedsExtraNode(c, n)
	})
	if cramped != nil {
		tx.SetExtraNodes(set, set.ExtraNodes()+1)
		tx.Announce(v1.ReasonReplacing, "node set %q gets one more node for the meantime, because the others cannot take over from %s", set.Name, cramped.Name)
	}
}

// Replace checks each open replacement from its beginning, and moves it on as far as the deletion of its pod.
// FinishChanges does the rest.
func Replace(tx *model.Tx, missing check.Shortfall) {
	c := tx.Cluster()
	for _, n := range c.Filter(isBeingReplaced) {
		switch {
		case n.ReplacingAt(v1.StageRejoining):
		case n.PastWithdrawing():
			deleteVolumes(tx, n)
		case tx.Held(check.ClusterStateKnown(c, n.Removal())):
		case tx.Held(check.MayReplace(c, n, missing)):
			tx.SetStage(n, v1.StageDraining) // a master that was already withdrawing gives up the lock
		case withdraw(tx, n):
			tx.CommitReplacement(n)
			tx.Announce(v1.ReasonReplacing, "deleting the claims of %s", n.Name)
			deleteOldClaims(tx, n)
			tx.Held(check.OldNodeGone(c, n))
		}
	}
}

func deleteOldClaims(tx *model.Tx, n *model.Node) {
	for _, claim := range n.OldClaims() {
		tx.DeleteClaim(claim)
	}
}

// deleteVolumes deletes the pod only once every claim is seen to be deleted, so that the next pod gets none of
// them. Kubernetes keeps a claim for as long as a pod with a host mounts it, so the volumes go with that pod.
func deleteVolumes(tx *model.Tx, n *model.Node) {
	switch {
	case !n.HasVolumesToDelete() || tx.Held(check.MayDeleteVolumes(tx.Cluster(), n)):
	case n.HasClaimsToDelete():
		deleteOldClaims(tx, n)
	default:
		tx.DeletePod(n)
		tx.Held(check.OldNodeGone(tx.Cluster(), n))
	}
}
