package model

import (
	"slices"
	"strings"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
)

// A version can be taken back until a node has joined on it. One that exits at a setting that it does not
// know has not touched its disk. One that gets further has, but the rest of the cluster can do without it.

// MayHaveJoined reports whether a node's pod is a member, or is up while no master can say whether it is.
func (c *Cluster) MayHaveJoined(n *Node) bool {
	switch {
	case n.Pod == nil:
		return false
	case c.ES != nil:
		return n.Listed()
	}
	// A mistaken probe must not hide a node that has long been running among masters that elect nobody.
	keepsRunning := c.MasterlessFor() > 0 && c.Now.Sub(n.Pod.NotReadySince) >= JoinTimeout && !n.KubernetesSeesProblem()
	return n.Pod.Running && (n.Pod.Ready || keepsRunning)
}

// JoinedVersion is the highest version on which a node has joined, or may have. In a cluster that has yet to form, starting counts.
func (c *Cluster) JoinedVersion(n *Node) (v esversion.Version) {
	if n.Claim != nil && n.Claim.Stamp.ClusterUUID == c.uuid {
		v = n.Claim.Stamp.Version
	}
	if n.Pod != nil && v.Less(n.Pod.Version) && (c.MayHaveJoined(n) || (n.Pod.Started && !c.Formed())) {
		v = n.Pod.Version
	}
	// The image may hold another version than the spec says.
	if n.Member != nil && v.Less(n.Member.Version) {
		v = n.Member.Version
	}
	return v
}

// AttemptedVersion is a version that has started on a node's disk without joining, or zero. It may have upgraded that disk.
func (c *Cluster) AttemptedVersion(n *Node) (v esversion.Version) {
	attempts := c.ledger.UpgradeAttempts
	if i := slices.IndexFunc(attempts, func(a v1.UpgradeAttempt) bool { return a.Node == n.Name }); i >= 0 {
		v = esversion.Of(attempts[i].Version)
	}
	return v
}

// FailsAfterAttempt reports whether a node keeps exiting on a lower version than one that may have upgraded its disk.
func (c *Cluster) FailsAfterAttempt(n *Node) bool {
	return n.KubernetesSeesProblem() && n.Pod.Started && !n.Pod.Terminating && !n.Pod.Ephemeral && n.Pod.Version.Less(c.AttemptedVersion(n))
}

// UpgradeChecked reports whether the spec's version was found free of deprecations while it waited for a window.
func (c *Cluster) UpgradeChecked() bool {
	return c.ledger.UpgradeChecked != "" && esversion.Of(c.ledger.UpgradeChecked) == c.Desired.Version
}

// SetUpgradeChecked records or forgets that.
func (tx *Tx) SetUpgradeChecked(checked bool) {
	if tx.cluster.ledger.UpgradeChecked = ""; checked {
		tx.cluster.ledger.UpgradeChecked = tx.cluster.Desired.Version.String()
	}
}

// NoteVersions records the highest version on which a node has joined, and the nodes that have only started on a higher one.
func (tx *Tx) NoteVersions() {
	c := tx.cluster
	for _, n := range c.nodes {
		if version := c.JoinedVersion(n); c.highest.Less(version) {
			c.highest, c.ledger.HighestVersion = version, version.String()
		}
	}
	tx.SetUpgradeChecked(c.UpgradeChecked() && !c.UpgradeBegun())
	// The disk of a node that has left may be kept, and be used again.
	attempts := slices.DeleteFunc(slices.Clone(c.ledger.UpgradeAttempts), func(a v1.UpgradeAttempt) bool {
		return c.Node(a.Node) != nil || c.DataClaim(a.Node) == nil
	})
	for _, n := range c.nodes {
		if version := c.attemptOf(n); !version.IsZero() {
			attempts = append(attempts, v1.UpgradeAttempt{Node: n.Name, Version: version.String(), Started: c.hasStarted(n, version)})
		}
	}
	slices.SortFunc(attempts, func(a, b v1.UpgradeAttempt) int { return strings.Compare(a.Node, b.Node) })
	c.ledger.UpgradeAttempts = attempts
}

// attemptOf counts a version from the moment that a node is handed it, because its pod may come and go unseen.
func (c *Cluster) attemptOf(n *Node) esversion.Version {
	known, none := c.AttemptedVersion(n), esversion.Version{}
	switch {
	case n.Set.HandingOver() && n.TrialEntry() != nil && c.highest.Less(n.Set.version) && known.IsZero():
		return n.Set.version
	case n.Joined() && !n.Has(v1.ChangeRestart), n.Joined() && n.PodReplaced():
		return none
	case n.Pod != nil && n.Pod.Started && c.highest.Less(n.Pod.Version) && known.Less(n.Pod.Version):
		return n.Pod.Version
	case n.CannotPullImage() && n.Pod.Version == known && !c.hasStarted(n, known):
		return none
	}
	return known
}

// hasStarted reports whether a version that a node attempts has been seen to run, in its present pod or an earlier one.
func (c *Cluster) hasStarted(n *Node, version esversion.Version) bool {
	return (n.Pod != nil && n.Pod.Started && n.Pod.Version == version) ||
		slices.Contains(c.ledger.UpgradeAttempts, v1.UpgradeAttempt{Node: n.Name, Version: version.String(), Started: true})
}
