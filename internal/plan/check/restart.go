package check

import (
	"cmp"
	"slices"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/quorum"
	"github.com/shardwright/shardwright/internal/plan/settings"
)

// returnTime is how long replicas wait for a restarting node before they are rebuilt elsewhere.
const returnTime = 10 * time.Minute

// NextRestart is how messages describe a restart whose nodes have not been chosen yet.
const NextRestart = "the next restart"

// RestartOf is how messages describe the restart of a batch.
func RestartOf(batch []*model.Node) string { return "the restart of " + model.BriefNames(batch) }

// MayChooseRestart lets the next batch be chosen.
func MayChooseRestart(c *model.Cluster) *model.Hold {
	if hold := cmp.Or(ClusterStateKnown(c, NextRestart), LockFree(c, NextRestart, nil)); hold != nil {
		return hold
	}
	// The order is chosen among all sets, so all get their template first, short of one that Kubernetes refuses.
	for _, set := range c.Sets() {
		if !c.KeepsUp(set) && len(c.NodeSets[set.Name].Holds) == 0 {
			return model.Wait(v1.ReasonApplying, "%s waits for the StatefulSet of node set %q", NextRestart, set.Name)
		}
	}
	return nil
}

// MayRestart is the evidence that a batch of members can stop together.
func MayRestart(c *model.Cluster, batch []*model.Node) *model.Hold {
	what := RestartOf(batch)
	for _, n := range batch {
		if hold := cmp.Or(ClaimNotDeleted(n), takesNoVoteAlong(c, what, n), NextPodAddsNoThirdVersion(c, n.Set.Version())); hold != nil {
			return hold
		}
	}
	if hold := cmp.Or(ephemeralDataSurvives(c, what, batch), stillDrained(c, batch), takesShardsBack(c, what, batch)); hold != nil {
		return hold
	}
	// That outage cannot be avoided, so it is announced, and uses the budget of one node.
	if !slices.ContainsFunc(batch, func(n *model.Node) bool { return !RestartsWithAllMasters(c, n) }) {
		return cmp.Or(noMasterLeftBehind(c, what, batch), withinBudget(c, what, batch, 1, c.MaxUnavailable()))
	}
	if hold := cmp.Or(restartWithinBudget(c, what, batch), quorumSurvives(c, what, batch)); hold != nil {
		return hold
	}
	return copiesSurvive(c, what, batch)
}

// takesNoVoteAlong holds the restart that ends a node's master role while it still votes. Its set got that template
// only once it was out of voting, but it gets its vote back if the ledger is lost in between.
func takesNoVoteAlong(c *model.Cluster, what string, n *model.Node) *model.Hold {
	if n.Roles().Master() && n.NextPodIsNoMaster() && quorum.Of(c).Demotes() && (!n.Demoted() || !quorum.OutOfVoting(c, n)) {
		return model.Wait(v1.ReasonRoleChange, "%s waits until %s is out of the voting configuration", what, n.Name).About(n.Name)
	}
	return nil
}

// RestartsWithAllMasters reports whether a node is one of at most two masters that change version. If they
// went one at a time, the older might never get back in.
func RestartsWithAllMasters(c *model.Cluster, n *model.Node) bool {
	return quorum.FewMasters(c) && n.Roles().Master() && !n.Demoted() && n.Pod.Version != n.Set.Version()
}

// noMasterLeftBehind holds masters that upgrade together until the other one can come along, or has gone.
func noMasterLeftBehind(c *model.Cluster, what string, batch []*model.Node) *model.Hold {
	version := batch[0].Set.Version()
	n := c.Find(func(n *model.Node) bool {
		return n.Granted() && n.Pod != nil && n.Pod.Roles.Master() && !n.Demoted() && !slices.Contains(batch, n) &&
			(n.Pod.Version.Less(version) || quorum.Of(c).MustRestartWithOthers(n))
	})
	if n != nil {
		return model.Wait(v1.ReasonUpgradeOrder, "%s waits until master %s can be upgraded with it, or has left", what, n.Name)
	}
	return nil
}

// restartWithinBudget lets all the data nodes of one restart group go, unless the spec gives a number.
func restartWithinBudget(c *model.Cluster, what string, batch []*model.Node) *model.Hold {
	limit := c.MaxUnavailable()
	outsideGroup := func(n *model.Node) bool {
		return !n.Roles().Data() || c.RestartGroup(n) == "" || c.RestartGroup(n) != c.RestartGroup(batch[0])
	}
	if c.Desired.MaxUnavailable == nil && !slices.ContainsFunc(batch, outsideGroup) {
		limit = int32(len(batch))
	}
	return withinBudget(c, what, batch, int32(len(batch)), limit)
}

func quorumSurvives(c *model.Cluster, what string, batch []*model.Node) *model.Hold {
	first := slices.IndexFunc(batch, (*model.Node).Master)
	switch {
	case first < 0:
		return nil
	case slices.ContainsFunc(batch[first+1:], (*model.Node).Master):
		return model.Wait(v1.ReasonQuorum, "%s would stop two masters at once", what)
	}
	if hold := noMasterStarting(c, what, batch[first]); hold != nil || quorum.FewMasters(c) {
		return hold
	}
	return quorum.Of(c).SurvivesStop(what, batch[first])
}

// copiesSurvive keeps an active copy of every replicated shard, unless the cluster has only one data node.
func copiesSurvive(c *model.Cluster, what string, batch []*model.Node) *model.Hold {
	s := LastReplicatedCopy(c, batch)
	if s == nil || c.Count(func(n *model.Node) bool { return n.Granted() && n.Roles().Data() }) <= 1 {
		return nil
	}
	hold := model.Wait(v1.ReasonLastCopy, "%s would stop the last active copy of %s, on %s", what, s, s.Node)
	if len(batch) > 1 || s.State == esstate.Relocating {
		return hold
	}
	return hold.Need(model.Replica, "Find out with GET /_cluster/allocation/explain why its replica is unassigned, or set the index's number_of_replicas to 0")
}

// RestartPrepared holds the deletion of a batch until this observation shows that evictions cannot add to it,
// and that its replicas will wait for it.
func RestartPrepared(c *model.Cluster, batch []*model.Node) *model.Hold {
	var awaited string
	switch {
	case c.Desired.OwnPDBs && !PDBsInForce(c):
		awaited = "the PodDisruptionBudgets to be updated, so that no other pod is evicted meanwhile"
	case ReallocationMustWait(c) && !settings.ReallocationDelayed(c.ES):
		awaited = "the cluster setting that keeps its shards from being copied elsewhere meanwhile"
	default:
		return nil
	}
	return model.Wait(v1.ReasonRestarting, "%s waits for %s", RestartOf(batch), awaited)
}

// StatefulSetsFollow holds the deletion of a batch until the next pods would be made as the ledger says.
func StatefulSetsFollow(c *model.Cluster, batch []*model.Node) *model.Hold {
	if slices.ContainsFunc(batch, func(n *model.Node) bool { return !c.InSync(n.Set) }) || !c.DiscoveryInSync() {
		return model.Wait(v1.ReasonRestarting, "%s waits for its StatefulSet", RestartOf(batch))
	}
	return nil
}

// AwaitingStatefulSet is the hold of a set whose StatefulSet has yet to carry out its grant.
func AwaitingStatefulSet(set *model.Set) *model.Hold {
	return model.Wait(v1.ReasonApplying, "waiting for the StatefulSet of node set %q", set.Name)
}

// ReallocationMustWait reports whether replicas should wait for a restarting node. An administrator's own
// limit on allocation is left as it is.
func ReallocationMustWait(c *model.Cluster) bool {
	if value, _ := c.ES.Setting(settings.Enable); value != "" && value != "all" && !settings.ReallocationDelayed(c.ES) {
		return false
	}
	return c.Any(func(n *model.Node) bool {
		return n.Effects().DelaysReallocation && n.Data() && !n.HasLastingPodProblem() && c.ChangeOpenFor(n) < returnTime
	})
}
