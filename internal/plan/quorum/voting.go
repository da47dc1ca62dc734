package quorum

import (
	"cmp"
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// voting is the protocol of 7.0 and later. A master is elected by a majority of the voting configuration,
// which Elasticsearch adjusts as masters come and go.
type voting struct{ c *model.Cluster }

// ClearOthersExclusions is the remedy for a hold that needs votes.
const ClearOthersExclusions = "Clear the voting exclusions that the operator did not make, with DELETE /_cluster/voting_config_exclusions?wait_for_removal=false"

// AcceptsNewMaster holds a master whose name is still excluded. Exclusions can only be cleared all at
// once, which must wait for any node that is leaving on the strength of one.
func (p voting) AcceptsNewMaster(name string, _ *model.Set) *model.Hold {
	old := p.c.Find(func(n *model.Node) bool { return reliesOnExclusion(n) && n.Surplus() })
	if old != nil && p.c.ES != nil && Excluded(p.c, name) {
		return model.Wait(v1.ReasonAwaitingTurn, "adding master %s waits for the voting exclusions to be cleared, after %s has left", name, old.Name)
	}
	return nil
}

func (p voting) LastChangeOver(what string) *model.Hold {
	if ExclusionsNeedClearing(p.c) {
		return model.Wait(v1.ReasonAwaitingTurn, "%s waits until the last change's voting exclusions are cleared", what)
	}
	return nil
}

func (p voting) SurvivesStop(what string, n *model.Node) *model.Hold {
	return cmp.Or(p.majorityHolds(what, n), SuccessorLives(p.c, what, n))
}

func (p voting) Withdrawn(n *model.Node) *model.Hold {
	if !OutOfVoting(p.c, n) {
		return model.Wait(v1.ReasonMasterLeaving, "master %s is %s: waiting for the voting configuration to drop it", n.Name, n.Fate()).About(n.Name)
	}
	return p.majorityHolds(n.Removal(), n)
}

func (p voting) majorityHolds(what string, without *model.Node) *model.Hold {
	voters := p.c.ES.Voters
	live := p.c.Count(func(n *model.Node) bool { return n != without && n.Joined() && slices.Contains(voters, n.Member.ID) })
	if p.c.ES.Reconfiguring || int(live) <= len(voters)/2 {
		return model.Wait(v1.ReasonQuorum, "%s would leave %d of %d voters, or the voting configuration is changing", what, live, len(voters)).
			Need(model.Votes, ClearOthersExclusions)
	}
	return nil
}

// KeptVotingByOthers reports whether a master cannot give up its vote, because someone has excluded all who could take over.
func KeptVotingByOthers(c *model.Cluster, n *model.Node) bool {
	return len(OthersExclusions(c)) > 0 && !OtherElectable(c, n)
}

// SuccessorLives holds the stop of the last master that can be elected, beside voting_only ones, for as
// long as another is expected. If none is, the outage cannot be avoided, and is announced.
func SuccessorLives(c *model.Cluster, what string, n *model.Node) *model.Hold {
	if !Electable(c, n) || OtherElectable(c, n) {
		return nil
	}
	expected := func(m *model.Node) bool {
		return m != n && m.Staying() && m.Set.Desired.Template.Roles.Electable() && m.Set.Roles().Electable() && !Excluded(c, m.Name)
	}
	if m := c.Find(expected); m != nil {
		return model.Wait(v1.ReasonQuorum, "%s would leave only voting_only masters until %s can be elected", what, m.Name)
	}
	return nil
}

func (voting) Demotes() bool { return true }

// NoteAnswer withdraws the bootstrap list, which on a later start could found a second cluster.
func (voting) NoteAnswer(tx *model.Tx) { tx.SetInitialMasters(nil) }

func (p voting) AfterDecisions(tx *model.Tx) {
	tx.SetDiscovery(v1.Discovery{InitialMasters: p.c.Discovery().InitialMasters})
}

func (voting) BeforeTemplate(tx *model.Tx, _ *model.Set) { noteReturnToZen1(tx) }

// The remaining methods are for what only 6.8 needs.

func (voting) AcceptsRemoval(string, *model.Node) *model.Hold           { return nil }
func (voting) ReadyForJoin(string) *model.Hold                          { return nil }
func (voting) MayWithdraw(string, *model.Node) *model.Hold              { return nil }
func (voting) MayChangeMasterRole(string, *model.Set) *model.Hold       { return nil }
func (voting) MayUpgradeMasters(*model.Set) ([]*model.Set, *model.Hold) { return nil, nil }
func (voting) MustRestartWithOthers(*model.Node) bool                   { return false }
func (voting) VersionCounts(*model.Node) bool                           { return true }
func (voting) NeedsBootstrapList() bool                                 { return false }
func (voting) BeforeJoin(*model.Tx, *model.Set)                         {}
func (voting) BeforeWithdrawal(*model.Tx, *model.Node)                  {}
