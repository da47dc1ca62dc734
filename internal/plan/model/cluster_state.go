package model

import (
	"math"
	"slices"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// This file answers the questions that take more than one of the spec, the ledger and the observation.

// JoinTimeout is how long a leave waits for a starting node to join, so that the node can be shown to be
// empty and its claim deleted. It authorises nothing: after it, the node needs a dead node's evidence to go.
const JoinTimeout = 2 * time.Minute

// RoutingKnown reports whether the elected master has said where the shards are.
func (c *Cluster) RoutingKnown() bool { return c.ES != nil && c.ES.Routing != nil }

// RoutingFailure is why the elected master, which has answered otherwise, has not. It is nil if it was not asked.
func (c *Cluster) RoutingFailure() error {
	if c.ES == nil {
		return nil
	}
	return c.ES.RoutingFailure
}

// ChangeClosed reports whether this plan has closed a change, which an earlier phase may have waited for.
func (c *Cluster) ChangeClosed() bool { return c.changeClosed }

// InSync reports whether a set's StatefulSet has carried out its grant.
func (c *Cluster) InSync(s *Set) bool {
	sts, ok := c.StatefulSets[s.Name]
	return ok && sts.Observed && sts.Sequence == s.grant.Sequence && sts.Replicas == s.grant.Size && sts.Revision == s.revisionForNewPods()
}

// KeepsUp reports whether it has, or lacks only the end of a trial. That is enough to choose the next restart,
// so that the disruption budgets and the delay of reallocation carry over from the first node to the second.
func (c *Cluster) KeepsUp(s *Set) bool { return s.onlyTrialEnded || c.InSync(s) }

// DiscoveryInSync reports whether the discovery ConfigMap holds what the ledger says.
func (c *Cluster) DiscoveryInSync() bool {
	return c.ObservedDiscovery != nil && c.ObservedDiscovery.Equal(c.ledger.Discovery)
}

// HasPods reports whether any pod of a set exists, granted or not.
func (c *Cluster) HasPods(set string) bool {
	return slices.ContainsFunc(c.Pods, func(pod Pod) bool {
		of, _ := c.ParseNodeName(pod.Name)
		return of == set
	})
}

// Empty reports whether a set has no node, granted or leaving, and no pod.
func (c *Cluster) Empty(s *Set) bool {
	return s.grant.Size == 0 && !c.Any(func(n *Node) bool { return n.Set == s && n.Changing() }) && !c.HasPods(s.Name)
}

// HasPodThatCannotStart reports whether some pod of a set has a problem, and is not on its way out.
func (c *Cluster) HasPodThatCannotStart(s *Set) bool {
	return c.Any(func(n *Node) bool { return n.Set == s && n.HasPodProblem() && !n.Pod.Terminating })
}

// DesiredNodes is the number of nodes that the spec asks for.
func (c *Cluster) DesiredNodes() (total int32) {
	for i := range c.Desired.Sets {
		total += c.Desired.Sets[i].Size
	}
	return total
}

// MaxUnavailable is that part of the change budget as a number.
func (c *Cluster) MaxUnavailable() int32 {
	switch limit := c.Desired.MaxUnavailable; {
	case limit == nil:
		return 1
	case *limit < 0:
		return math.MaxInt32
	default:
		return *limit
	}
}

// SurgeRoom is how many more nodes maxSurge lets in.
func (c *Cluster) SurgeRoom() int32 {
	if c.Desired.MaxSurge == nil || *c.Desired.MaxSurge < 0 {
		return math.MaxInt32
	}
	present := c.Count(func(n *Node) bool { return !n.effects.Gone })
	// The extra node of a replacement is wanted, but is beyond what the spec asks for.
	var extra int32
	for _, s := range c.sets {
		extra += s.extraNodes(c)
	}
	return min(*c.Desired.MaxSurge, math.MaxInt16) + c.DesiredNodes() - extra - present
}

// RestartGroup is a member's value of the attribute that restartBy names, such as its zone.
func (c *Cluster) RestartGroup(n *Node) string { return n.Member.Attributes[c.Desired.RestartBy] }

// AcceptsDataLoss reports whether the user has let a node go although data may go with it.
func (c *Cluster) AcceptsDataLoss(n *Node) bool {
	return slices.Contains(c.Desired.Overrides.AcceptDataLoss, n.Name)
}

// NotExpectedToJoin reports whether nobody waits any longer for a node that is not a member. Either its pod
// cannot start and no newer template could repair it, or its leave has waited long enough.
func (c *Cluster) NotExpectedToJoin(n *Node) bool {
	return (n.HasPodProblem() && !n.Outdated()) || (n.Has(v1.ChangeLeave) && c.ChangeOpenFor(n) >= JoinTimeout)
}

// RepairAwaitsUpgrade reports whether a node cannot start, and gets its repair only together with a version
// that other nodes must have first.
func (c *Cluster) RepairAwaitsUpgrade(n *Node) bool {
	return n.HasLastingPodProblem() && n.Staying() && (c.UpgradeBegun() || c.FailsAfterAttempt(n)) && n.Set.version != c.Desired.Version
}

// FalseFirst orders two booleans, for sorting nodes.
func FalseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// MayNeedRepair reports whether a pod of a set cannot start, or takes longer to join than a sound one does.
func (c *Cluster) MayNeedRepair(set *Set) bool {
	return c.HasPodThatCannotStart(set) || c.Any(func(n *Node) bool { return n.Set == set && c.AbsentFor(n) >= JoinTimeout })
}
