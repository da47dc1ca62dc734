package check

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/quorum"
)

// An eviction is a disruption that the operator does not decide. These checks say which are safe, in the
// only form that Kubernetes can enforce: PodDisruptionBudgets.

// PDBsInForce reports whether the observed budgets are the safe ones.
func PDBsInForce(c *model.Cluster) bool {
	return c.ObservedPDBs != nil && c.ObservedPDBs.Equal(SafePDBs(c))
}

// SafePDBs allows each of two groups of nodes one eviction while it can spare a node, and none otherwise.
// All masters are always in one group, so that two evictions never take two of them.
func SafePDBs(c *model.Cluster) (pdbs model.PDBs) {
	mastersHoldData := c.Any(func(n *model.Node) bool { return n.Master() && n.Data() })
	for _, set := range c.Sets() {
		withData := c.Any(func(n *model.Node) bool { return n.Set == set && (n.Data() || (n.Master() && mastersHoldData)) })
		if set.Size() > 0 && !withData {
			pdbs.DatalessSets = append(pdbs.DatalessSets, set.Name)
		}
	}
	slices.Sort(pdbs.DatalessSets)
	limits := func(dataless bool) (int32, bool) {
		group := c.Filter(func(n *model.Node) bool {
			return !n.Effects().Gone && slices.Contains(pdbs.DatalessSets, n.Set.Name) == dataless
		})
		minimum := minAvailable(c, group)
		return minimum, evictsUnready(c, group, minimum)
	}
	pdbs.DefaultMin, pdbs.DefaultEvictsUnready = limits(false)
	pdbs.DatalessMin, pdbs.DatalessEvictsUnready = limits(true)
	return pdbs
}

func minAvailable(c *model.Cluster, group []*model.Node) int32 {
	if len(group) > 0 && c.ES != nil && LockHolder(c, nil) == nil && !slices.ContainsFunc(group, func(n *model.Node) bool { return !evictable(c, n) }) {
		return int32(len(group)) - 1
	}
	return int32(len(group))
}

// evictable reports whether a node's PodDisruptionBudget can allow an eviction, as far as that node is
// concerned. A cluster's only data node, and one or two masters, have no spare by design. Holding them
// would only hang every drain of a host, so they are evictable unless their data would go with the pod.
func evictable(c *model.Cluster, n *model.Node) bool {
	switch {
	case !n.Joined() || n.ClaimDeleted() || (n.Pod.Ephemeral && ephemeralDataSurvives(c, "", []*model.Node{n}) != nil):
		return false
	case !n.Outdated() && !n.Set.HasLastGood() && c.StatefulSets[n.Set.Name].Revision != n.Pod.Revision:
		return false // its trial has only just ended, and it would still come back on what may be an older version
	case n.Roles().Data() && c.ES.Health != v1.HealthGreen && c.Count((*model.Node).Data) > 1:
		return false
	}
	return !n.Roles().Master() || quorum.FewMasters(c) || quorum.Of(c).SurvivesStop("", n) == nil
}

// evictsUnready keeps a pod that cannot start from hanging the drain of its host. Kubernetes can only let
// all of a budget's unready pods go, so that is allowed only while none of them may be a member.
func evictsUnready(c *model.Cluster, group []*model.Node, minAvailable int32) bool {
	// Otherwise Kubernetes would let a budget's only pod go while it is ready, and not while it is unready.
	if len(group) > 0 && minAvailable == 0 {
		return true
	}
	mayBeMember := func(n *model.Node) bool { return n.Running() && (c.ES == nil || n.Member != nil) }
	return slices.ContainsFunc(group, func(n *model.Node) bool { return n.HasPodProblem() && !n.Pod.Terminating && !mayBeMember(n) }) &&
		!slices.ContainsFunc(group, func(n *model.Node) bool { return mayBeMember(n) && !n.Pod.Ready })
}
