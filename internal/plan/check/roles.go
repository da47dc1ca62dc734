package check

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/quorum"
)

// mayChangeRoles holds a template with other roles until the set has no shards and no votes to lose by it.
func mayChangeRoles(c *model.Cluster, set *model.Set) *model.Hold {
	changesMaster := set.Roles().Master() != set.Desired.Template.Roles.Master()
	if !changesMaster && !set.LosesShards() {
		return nil
	}
	what := "the role change of node set " + set.Name
	if changesMaster {
		if hold := quorum.Of(c).MayChangeMasterRole(what, set); hold != nil {
			return hold
		}
	}
	if hold := ClusterStateKnown(c, what); hold != nil {
		return hold
	}
	if set.LosesShards() {
		if hold := setDrained(c, what, set); hold != nil {
			return hold
		}
	}
	switch {
	case set.LosesMasterRole():
		return setOutOfVoting(c, what, set)
	case changesMaster:
		return mayChangeMasters(c, what, nil)
	}
	return nil
}

// DemotionsDone holds a role change while a node that has been taken out of voting still has its vote.
func DemotionsDone(c *model.Cluster, set *model.Set) *model.Hold {
	n := c.Find(func(n *model.Node) bool {
		return n.Set == set && n.Granted() && n.Demoted() && !quorum.OutOfVoting(c, n)
	})
	switch {
	case n == nil:
		return nil
	case quorum.KeptVotingByOthers(c, n):
		return model.Wait(v1.ReasonQuorum, "the role change of node set %s would leave no master to elect", set.Name).Need(model.Votes, quorum.ClearOthersExclusions)
	}
	return model.Wait(v1.ReasonMasterLeaving, "the role change of node set %s waits for the voting configuration to drop %s", set.Name, n.Name).About(n.Name)
}

func setOutOfVoting(c *model.Cluster, what string, set *model.Set) *model.Hold {
	voting := func(n *model.Node) bool {
		return n.Set == set && n.Granted() && (!n.Demoted() || !quorum.OutOfVoting(c, n))
	}
	if hold := DemotionsDone(c, set); hold != nil {
		return hold
	}
	if n := c.Find(voting); n != nil {
		return model.Wait(v1.ReasonRoleChange, "%s waits until %s is out of the voting configuration", what, n.Name).About(n.Name)
	}
	return nil
}

// setDrained is the evidence that no disk of a set has shard data left.
func setDrained(c *model.Cluster, what string, set *model.Set) *model.Hold {
	for _, n := range c.Nodes() {
		switch {
		case n.Set != set || !n.Granted():
		case n.Roles().Data() && !n.Joined() && !n.NeverHadDisk():
			return model.Wait(v1.ReasonRoleChange, "%s waits until %s is a member, to be drained", what, n.Name).About(n.Name)
		case !excludedFromAllocation(c, n):
			return model.Wait(v1.ReasonDraining, "%s is to lose its data role: excluding it from shard allocation", n.Name)
		case !n.Roles().Data(): // only its next pod could get any shards
		case n.Shards > 0:
			return drained(c, n)
		default:
			if hold := AllDataAccountedFor(c, n); hold != nil {
				return hold
			}
		}
	}
	// A node deletes its files of a shard only once every copy has started elsewhere.
	shards := c.ES.Routing.Shards
	if i := slices.IndexFunc(shards, func(s esstate.Shard) bool { return s.State != esstate.Started }); i >= 0 {
		remedy := "Find out with GET /_cluster/allocation/explain why it is unassigned, or lower the index's number_of_replicas"
		if c.Any((*model.Node).VolumesOutdated) || c.Any((*model.Node).ReplacementRequested) {
			remedy += ". If it needs disk space, add data nodes or delete data, because volumes that are to be replaced are not grown"
		}
		return model.Wait(v1.ReasonRoleChange, "%s waits until every copy of %s has started, so that its old files are deleted", what, shards[i]).About(shards[i].String()).
			Need(model.AllCopies, "%s", remedy)
	}
	return nil
}

// stillDrained holds the restart of a node whose next pod would refuse the shards that it has got back.
func stillDrained(c *model.Cluster, batch []*model.Node) *model.Hold {
	for _, n := range batch {
		if n.NextPodDropsShards() && n.Shards > 0 {
			return drained(c, n)
		}
	}
	return nil
}
