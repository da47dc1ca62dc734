package quorum

import (
	"slices"
	"strings"

	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/settings"
)

// Voting exclusions can be added one by one, but only cleared all at once, an administrator's included.
// So the operator records its own before it adds them, records the others before it clears, and never
// clears while a node is stopping on the strength of an exclusion.
//
// An entry in such a record is a node's name, or byID and its ID.
const byID = "id:"

// exclusionOf finds the exclusion that an entry stands for.
func exclusionOf(c *model.Cluster, entry string) *esstate.VotingExclusion {
	id, isID := strings.CutPrefix(entry, byID)
	for i, e := range c.ES.VotingExclusions {
		if (isID && e.ID == id) || (!isID && e.Name == entry) {
			return &c.ES.VotingExclusions[i]
		}
	}
	return nil
}

// Excluded reports whether Elasticsearch has a voting exclusion for an entry, such as a node's name.
func Excluded(c *model.Cluster, entry string) bool { return exclusionOf(c, entry) != nil }

// canExcludeAbsent reports whether the masters can exclude a node that is not a member, as from 7.8.
func canExcludeAbsent(c *model.Cluster) bool {
	return !c.Any(func(n *model.Node) bool { return n.Pod != nil && n.Pod.Roles.Master() && !n.Pod.Version.AtLeast(7, 8) })
}

// absentVoters lists the voters that are not members. A dead master's ID is among them, if it has a vote.
func absentVoters(c *model.Cluster) (entries []string) {
	for _, id := range c.ES.Voters {
		if !slices.ContainsFunc(c.ES.Members, func(m esstate.Member) bool { return m.ID == id }) {
			entries = append(entries, byID+id)
		}
	}
	return entries
}

// OutOfVoting is the evidence that a master has no vote and cannot get one.
func OutOfVoting(c *model.Cluster, n *model.Node) bool {
	switch {
	case c.ES == nil || c.ES.Reconfiguring:
		return false
	case !n.Roles().Master() && (n.Member != nil || (!n.Demoted() && len(absentVoters(c)) == 0)):
		return true
	case n.Member != nil:
		return Excluded(c, byID+n.Member.ID) && !slices.Contains(c.ES.Voters, n.Member.ID) && c.ES.Master != n.Name
	case n.Demoted() && !n.Set.Roles().Master() && Excluded(c, n.Name):
		// Its set got the template without the master role only after it had been seen out of voting.
		return true
	}
	return !canExcludeAbsent(c) || (Excluded(c, n.Name) && len(absentVoters(c)) == 0)
}

func keptFromVoting(n *model.Node) bool { return n.Master() && n.Effects().NoVote }

// reliesOnExclusion reports whether a node may stop at any moment because it has no vote.
func reliesOnExclusion(n *model.Node) bool {
	return keptFromVoting(n) && (n.Effects().Committed || n.Effects().LosesVolumes || !n.Set.Roles().Master())
}

// ExclusionsNeedClearing reports whether exclusions of the operator's have outlived their change, and can go.
func ExclusionsNeedClearing(c *model.Cluster) bool {
	ours := settings.Recorded(c.ES, settings.OurVotingExclusions)
	// After the ledger was lost, a pod that is leaving, or losing its volume, on the strength of an exclusion is known only by the record.
	leavingUnrecorded := func(pod model.Pod) bool {
		n := c.Node(pod.Name)
		return (n == nil || n.DataVolumeDeleted()) && slices.Contains(ours, pod.Name)
	}
	if len(ours) == 0 || c.Any(reliesOnExclusion) || slices.ContainsFunc(c.Pods, leavingUnrecorded) {
		return false
	}
	inUse := c.Any(keptFromVoting)
	return slices.ContainsFunc(ours, func(entry string) bool {
		if strings.HasPrefix(entry, byID) {
			return !inUse && Excluded(c, entry)
		}
		n := c.Node(entry)
		return (n == nil || !keptFromVoting(n)) && Excluded(c, entry)
	})
}

// OthersExclusions lists the voting exclusions that the operator did not make.
func OthersExclusions(c *model.Cluster) (entries []string) {
	ours := settings.Recorded(c.ES, settings.OurVotingExclusions)
	for _, e := range c.ES.VotingExclusions {
		switch {
		case slices.Contains(ours, e.Name) || slices.Contains(ours, byID+e.ID):
		case e.ID == esstate.Absent:
			entries = append(entries, e.Name)
		default:
			entries = append(entries, byID+e.ID)
		}
	}
	return entries
}
