package check

import (
	"cmp"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/quorum"
)

// mayChangeMasters lets one master change start: that of n or, with nil, that of a master yet to be granted.
func mayChangeMasters(c *model.Cluster, what string, n *model.Node) *model.Hold {
	if hold := ClusterStateKnown(c, what); hold != nil {
		return hold
	}
	return cmp.Or(LockFree(c, what, n), noMasterStarting(c, what, n), quorum.Of(c).LastChangeOver(what))
}

// noMasterStarting counts a master on its way in as a change in flight, whoever started it.
func noMasterStarting(c *model.Cluster, what string, except *model.Node) *model.Hold {
	starting := func(n *model.Node) bool {
		return n != except && n.Granted() && n.Master() && !n.Joined() && (n.Effects().ExpectedToJoin || n.Effects().LosesVolumes || !c.NotExpectedToJoin(n))
	}
	if n := c.Find(starting); n != nil {
		return model.Wait(v1.ReasonQuorum, "%s waits until master %s is a member", what, n.Name)
	}
	return nil
}

// masterMayJoin lets a new master start.
func masterMayJoin(c *model.Cluster, name string) *model.Hold {
	what := "adding master " + name
	if hold := mayChangeMasters(c, what, nil); hold != nil {
		return hold
	}
	if quorum.Excluded(c, name) {
		return model.Wait(v1.ReasonAwaitingTurn, "%s waits until its old voting exclusion is cleared", what).Need(model.Votes, quorum.ClearOthersExclusions)
	}
	return quorum.Of(c).ReadyForJoin(what)
}

// mayLoseMaster lets a master be taken out for good, by a leave, a replacement or losing its role.
func mayLoseMaster(c *model.Cluster, what string, n *model.Node, missing Shortfall) *model.Hold {
	if hold := cmp.Or(quorum.Of(c).AcceptsRemoval(what, n), mayChangeMasters(c, what, n)); hold != nil {
		return hold
	}
	// A master that is about to lose its volume goes first, because on 6.8 the new ones wait for that.
	if n.Joined() && missing.Masters && !n.DataVolumeDeleted() {
		return model.Wait(v1.ReasonAwaitingCapacity, "%s waits until the new masters have joined", what)
	}
	if !quorum.OtherElectable(c, n) {
		hold := model.Wait(v1.ReasonQuorum, "%s would leave no master to elect", what)
		if missing.HeldBySurge {
			return hold.Need(model.Surge, "Raise spec.updateStrategy.changeBudget.maxSurge, so that a new master can join first")
		}
		return hold.Need(model.Votes, quorum.ClearOthersExclusions)
	}
	return quorum.Of(c).MayWithdraw(what, n)
}

// MayDemote lets a master whose set is losing that role be taken out of voting.
func MayDemote(c *model.Cluster, what string, n *model.Node, missing Shortfall) *model.Hold {
	return cmp.Or(LockFree(c, what, nil), newMastersPromoted(c, what), mayLoseMaster(c, what, n, missing))
}

// newMastersPromoted holds a demotion until the nodes that are gaining the master role have it.
func newMastersPromoted(c *model.Cluster, what string) *model.Hold {
	gaining := func(n *model.Node) bool {
		return n.Staying() && n.Set.Desired.Template.Roles.Master() && !n.Roles().Master()
	}
	if n := c.Find(gaining); n != nil {
		return model.Wait(v1.ReasonAwaitingCapacity, "%s waits until %s has become a master", what, n.Name)
	}
	return nil
}
