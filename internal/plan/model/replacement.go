package model

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// A replacement gives a node new, empty volumes under its old name. This file has the reasons for one, and its decisions.

// ReplacementRequested reports whether a user has asked for the node to be replaced.
func (n *Node) ReplacementRequested() bool { return n.Claim != nil && n.Claim.ReplacementRequested }

// AwaitsNewVolumes reports whether the node has an open replacement, and still has its old volumes.
func (n *Node) AwaitsNewVolumes() bool {
	return n.Has(v1.ChangeReplace) && !n.ReplacingAt(v1.StageRejoining)
}

// ClaimDeleted reports whether the node's data claim has been deleted. Kubernetes keeps its volume only until the pod goes.
func (n *Node) ClaimDeleted() bool { return n.Claim != nil && n.Claim.Terminating }

// DataVolumeDeleted reports whether that claim has a volume, or was to get one with data on it.
func (n *Node) DataVolumeDeleted() bool { return n.ClaimDeleted() && n.Claim.MayHoldData() }

// VolumeGoesWithPod reports whether only the node's present pod still keeps its data volume from being deleted.
func (n *Node) VolumeGoesWithPod() bool {
	return n.DataVolumeDeleted() && n.HasLivePod() && n.Pod.Host != ""
}

// ClaimOutdated reports whether a claim is to be replaced, because its template has another storage class or a smaller size.
func (s *Set) ClaimOutdated(claim *Claim) bool {
	return slices.Contains(s.grant.OutdatedClaims, claim.UID)
}

// VolumesOutdated reports whether that is so of one of the node's claims.
func (n *Node) VolumesOutdated() bool { return slices.ContainsFunc(n.claims, n.Set.ClaimOutdated) }

// DueForReplacement reports whether the node stays, and a user or the spec has asked for its replacement.
func (n *Node) DueForReplacement() bool {
	// While the spec asks for other claim templates again, the new volumes would be outdated too.
	return n.Staying() && (n.ReplacementRequested() || (n.VolumesOutdated() && n.Set.HasDesiredClaims()))
}

// TiedClaim is the claim that keeps the node's pod from other hosts, or nil. One that is lost comes first.
func (n *Node) TiedClaim() (tied *Claim) {
	for _, claim := range n.claims {
		if claim.Tie.Lost || (tied == nil && claim.Tie.Place != "") {
			tied = claim
		}
	}
	return tied
}

// VolumeLost reports whether one of the node's volumes, or its host, no longer exists.
func (n *Node) VolumeLost() bool {
	return slices.ContainsFunc(n.claims, func(claim *Claim) bool { return claim.Tie.Lost })
}

// ReplacedAsLostAt is when replaceLostNodes lets a node be replaced, or zero if it does not.
func (c *Cluster) ReplacedAsLostAt(n *Node) time.Time {
	// If only some other volume is gone, the node still has its data.
	if c.Desired.ReplaceLostAfter == nil || n.Claim == nil || c.lostSince(n.Claim) == nil {
		return time.Time{}
	}
	return c.lostSince(n.Claim).Add(*c.Desired.ReplaceLostAfter)
}

func (c *Cluster) lostSince(claim *Claim) *metav1.Time {
	if i := slices.IndexFunc(c.ledger.LostVolumes, func(v v1.LostVolume) bool { return v.ClaimUID == claim.UID }); i >= 0 {
		return &c.ledger.LostVolumes[i].Since
	}
	return nil
}

// OldClaims lists the claims that a replacement is deleting, and that still exist.
func (n *Node) OldClaims() []*Claim {
	return slices.DeleteFunc(slices.Clone(n.claims), func(claim *Claim) bool { return !n.ShownEmpty(claim.UID) })
}

// HasClaimsToDelete reports whether one of those has yet to be deleted.
func (n *Node) HasClaimsToDelete() bool {
	return slices.ContainsFunc(n.OldClaims(), func(claim *Claim) bool { return !claim.Terminating })
}

// HasVolumesToDelete reports whether that is so, or a pod that has yet to be deleted keeps one of them from going.
func (n *Node) HasVolumesToDelete() bool {
	return n.HasClaimsToDelete() || (len(n.OldClaims()) > 0 && n.Pod != nil && n.Pod.Host != "" && !n.Pod.Terminating)
}

// PastWithdrawing reports whether the node's replacement can no longer be cancelled, because a claim has been deleted.
func (n *Node) PastWithdrawing() bool {
	if !n.ReplacingAt(v1.StageDeleting) {
		return n.ReplacingAt(v1.StageRejoining)
	}
	old := n.OldClaims()
	return len(old) < len(n.change.EmptyClaims) || slices.ContainsFunc(old, func(claim *Claim) bool { return claim.Terminating })
}

// NoteLostVolumes starts or keeps the clocks of the data claims that are lost, and stops all others.
func (tx *Tx) NoteLostVolumes() {
	c := tx.cluster
	var lost []v1.LostVolume
	for _, n := range c.nodes {
		if n.Claim != nil && n.Claim.Tie.Lost {
			since := c.lostSince(n.Claim)
			tx.keepClock(&since, true)
			lost = append(lost, v1.LostVolume{ClaimUID: n.Claim.UID, Since: *since})
		}
	}
	c.ledger.LostVolumes = lost
}

// OpenReplacement records that a node is to be drained and given new volumes.
func (tx *Tx) OpenReplacement(n *Node) {
	change := tx.newChange(v1.ChangeReplace, n)
	change.Stage = v1.StageDraining
	n.setChanges(change, n.demotion)
}

// CommitReplacement records that a node's present claims are to be deleted.
func (tx *Tx) CommitReplacement(n *Node) {
	n.change.EmptyClaims = nil
	for _, claim := range n.claims {
		n.change.EmptyClaims = append(n.change.EmptyClaims, claim.UID)
	}
	tx.SetStage(n, v1.StageDeleting)
}

// AwaitNewNode records that a replaced node's old volumes have gone, and with them whatever version had started there.
func (tx *Tx) AwaitNewNode(n *Node) {
	ledger := &tx.cluster.ledger
	ledger.UpgradeAttempts = slices.DeleteFunc(slices.Clone(ledger.UpgradeAttempts), func(a v1.UpgradeAttempt) bool { return a.Node == n.Name })
	tx.SetStage(n, v1.StageRejoining)
}

// SetOutdatedClaims says which of a set's claims are to be replaced. Their successors have yet to pass a canary.
func (tx *Tx) SetOutdatedClaims(s *Set, claims []types.UID) {
	if slices.Equal(claims, s.grant.OutdatedClaims) {
		return
	}
	grant := tx.changeGrant(s)
	if len(claims) == 0 {
		grant.SizesBefore = nil
	} else if grant.SizesBefore == nil {
		grant.SizesBefore = map[string]int64{}
		for _, template := range grant.Claims {
			grant.SizesBefore[template.Name] = template.Spec.Resources.Requests.Storage().Value()
		}
	}
	grant.OutdatedClaims, grant.Storage.NewVolumesUntried = claims, len(claims) > 0
	if s.Trial().OfVolumes {
		s.grant.Trial = nil
	}
}

// NewVolumesUntried reports whether the set's volumes are being replaced, and no canary has passed on the new ones.
func (s *Set) NewVolumesUntried() bool { return s.grant.Storage.NewVolumesUntried }

// BeginTrialOfVolumes has the first node on a set's new volumes watched as a canary.
func (tx *Tx) BeginTrialOfVolumes(s *Set) {
	s.grant.Trial, s.grant.Proven = &v1.Trial{Attempt: tx.cluster.ledger.Sequence, OfVolumes: true}, true
}

// VolumeGrowing reports whether the node's data claim asks for more than it has, and its storage driver has not given up.
func (n *Node) VolumeGrowing() bool {
	return n.Claim != nil && n.Claim.Capacity > 0 && n.Claim.Capacity < n.Claim.Request && n.Claim.ResizeFailure == ""
}

// Grown is the size to which autoGrow has raised the set's data claims, and that of the disk that caused it.
func (s *Set) Grown() (to, from int64) { return s.grant.Storage.GrownTo, s.grant.Storage.GrownFrom }

// SetGrown records those two sizes.
func (tx *Tx) SetGrown(s *Set, to, from int64) {
	s.grant.Storage.GrownTo, s.grant.Storage.GrownFrom = to, from
}

// Removal is how a message names the node's leave or replacement, as its subject.
func (n *Node) Removal() string {
	if n.Has(v1.ChangeReplace) {
		return "the replacement of " + n.Name
	}
	return "the removal of " + n.Name
}

// Fate is how a message says which of the two it is, after the word "is".
func (n *Node) Fate() string {
	if n.Has(v1.ChangeReplace) {
		return "to be replaced"
	}
	return "to leave"
}
