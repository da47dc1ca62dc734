package quorum

import (
	"slices"
	"strconv"
	"strings"

	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/settings"
)

const (
	defaultMaxExclusions = 10
	raisedMaxExclusions  = "10000"
)

// Configure makes the voting exclusions those that the open changes call for, beside an administrator's.
func (p voting) Configure(edit *settings.Edit) []model.Step {
	c := p.c
	forgetZen1Quorum(edit)
	restore := settings.Recorded(c.ES, settings.VotingExclusionsToRestore)
	if ExclusionsNeedClearing(c) {
		restore = settings.Union(restore, OthersExclusions(c))
		edit.Persistent.SetList(settings.VotingExclusionsToRestore, restore)
		return append([]model.Step{model.ClearVotingExclusions{}}, exclude(c, restore)...)
	}

	restore = slices.DeleteFunc(restore, func(entry string) bool { return Excluded(c, entry) || !excludable(c, entry) })
	edit.Persistent.SetList(settings.VotingExclusionsToRestore, restore)
	// An exclusion that is about to be put back serves the operator too, and stays the administrator's.
	missing := slices.DeleteFunc(missingExclusions(c), func(entry string) bool {
		n := c.Node(entry)
		return slices.Contains(restore, entry) || (n != nil && n.Member != nil && slices.Contains(restore, byID+n.Member.ID))
	})
	inForce := slices.DeleteFunc(settings.Recorded(c.ES, settings.OurVotingExclusions), func(entry string) bool { return !Excluded(c, entry) })
	ours := settings.Union(inForce, missing)
	edit.Persistent.SetList(settings.OurVotingExclusions, ours)

	limit := defaultMaxExclusions
	if value, ok := c.ES.Setting(settings.MaxVotingExclusions); ok && value != raisedMaxExclusions {
		limit, _ = strconv.Atoi(value)
	}
	tooMany := len(ours) > 0 && len(c.ES.VotingExclusions)+len(missing)+len(restore) > limit
	edit.Override(settings.MaxVotingExclusions, settings.MaxVotingExclusionsWas, raisedMaxExclusions, tooMany)
	return exclude(c, append(restore, missing...))
}

func missingExclusions(c *model.Cluster) (missing []string) {
	for _, n := range c.Nodes() {
		switch {
		// A dead node whose pod is no master may still have a vote from the time when it was one.
		// If it is demoted, it can come back as a master, and counts as out of voting only once its name is excluded.
		case !keptFromVoting(n) || (!n.Roles().Master() && (n.Member != nil || (reliesOnExclusion(n) && !n.Demoted()))):
		case n.Member != nil:
			if !Excluded(c, byID+n.Member.ID) {
				missing = append(missing, n.Name)
			}
		case canExcludeAbsent(c):
			if !Excluded(c, n.Name) {
				missing = append(missing, n.Name)
			}
			// The voting configuration holds IDs, so excluding an absent node by its name does not take its vote.
			if !reliesOnExclusion(n) {
				missing = settings.Union(missing, slices.DeleteFunc(absentVoters(c), func(entry string) bool { return Excluded(c, entry) }))
			}
		}
	}
	return missing
}

// excludable reports whether Elasticsearch would record an exclusion. It ignores one of a member that is no master.
func excludable(c *model.Cluster, entry string) bool {
	i := slices.IndexFunc(c.ES.Members, func(m esstate.Member) bool { return m.Name == entry || byID+m.ID == entry })
	if i < 0 {
		return canExcludeAbsent(c)
	}
	n := c.Node(c.ES.Members[i].Name)
	return n == nil || !n.Joined() || n.Roles().Master()
}

// exclude turns entries into calls. One call takes either names or IDs.
func exclude(c *model.Cluster, entries []string) (steps []model.Step) {
	var names, ids []string
	for _, entry := range entries {
		switch id, isID := strings.CutPrefix(entry, byID); {
		case !excludable(c, entry):
		case isID:
			ids = append(ids, id)
		default:
			names = append(names, entry)
		}
	}
	if len(names) > 0 {
		steps = append(steps, model.ExcludeVoters{Names: names})
	}
	if len(ids) > 0 {
		steps = append(steps, model.ExcludeVoters{IDs: ids})
	}
	return steps
}
