package check

import (
	"cmp"
	"errors"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/quorum"
)

// A repair replaces an outdated pod that is down. It needs neither the disruption lock nor a master, because
// the new template may be the very thing that brings the node, or the cluster, back.

// rejoinTime is far longer than a sound node needs to find the elected master again.
const rejoinTime = 2 * time.Minute

// Down reports whether a node's pod serves nobody. That needs evidence: a pod is not down just because
// Elasticsearch gives no answer.
func Down(c *model.Cluster, n *model.Node) bool {
	switch {
	case !n.Pod.Running:
		return true
	case c.ES != nil:
		return n.Member == nil
	case n.Master() && n.HasPodProblem() && !n.Pod.Ready && errors.Is(c.ESError, esstate.ErrNoMaster):
		return true // a container that keeps exiting is sometimes seen running
	case !n.Master():
		// The masters' repair may come with their new version, which they get only after all other nodes.
		return quorum.MastersNeedRepair(c) && n.Pod.Version != n.Set.Version()
	}
	// The restart of one of two masters was announced as an outage, and may itself have caused this one.
	// Its new pod gets time to be seen as a member, because a single request can fail for any reason.
	return quorum.Masterless(c) || (n.RestartUnderWay() && quorum.FewMasters(c) && min(c.ChangeOpenFor(n), c.Now.Sub(n.Pod.Created)) >= rejoinTime)
}

// Absent reports whether a pod that is due to be replaced runs without being a member, although it may have been one a
// moment ago. After an election that is true of every node. A pod that the open change of its node is
// still waiting for has never been a member.
func Absent(c *model.Cluster, n *model.Node) bool {
	neverJoined := n.Effects().ExpectedToJoin && !n.RestartPending()
	return Outside(c, n) && (n.Outdated() || n.Stray()) && !neverJoined
}

// Outside reports whether a pod runs, and the elected master does not list its node.
func Outside(c *model.Cluster, n *model.Node) bool {
	return c.ES != nil && n.Granted() && n.Running() && n.Member == nil
}

// MayRepair lets a pod that is down be replaced. replaced counts the pods that this plan already replaces.
func MayRepair(c *model.Cluster, n *model.Node, replaced int32) (hold *model.Hold) {
	if Absent(c, n) {
		hold = mayReplaceAbsent(c, n, replaced)
	} else if c.ES == nil && n.Running() && !n.Master() {
		hold = mayReplaceWithoutMaster(c, n, replaced)
	}
	if hold != nil {
		return hold
	}
	return cmp.Or(deletedVolumeExpendable(c, n), ephemeralDataExpendable(c, n))
}

// deletedVolumeExpendable holds the repair of a pod that would take the node's volume with it. If the operator
// has deleted that claim, the node was empty and had no vote then, so only a shard that is missing since can need it.
func deletedVolumeExpendable(c *model.Cluster, n *model.Node) *model.Hold {
	switch {
	case !n.VolumeGoesWithPod():
		return nil
	case !n.ReplacingAt(v1.StageDeleting):
		return ClaimNotDeleted(n)
	case n.Data() && c.RoutingKnown():
		return NoPrimaryMissing(c, n)
	case n.Data():
		return ClusterStateKnown(c, n.Removal())
	}
	return nil
}

// mayReplaceAbsent gives a node time to join again, and then replaces no more such nodes at once than the
// budget allows: if a new pod does not join either, the template was not the cause.
func mayReplaceAbsent(c *model.Cluster, n *model.Node, replaced int32) *model.Hold {
	if c.AbsentFor(n) < rejoinTime {
		return model.Wait(v1.ReasonNodeStarting, "%s is running but is not a member, and gets two minutes to join before it is restarted", n.Name).About(n.Name)
	}
	return repairWithinBudget(c, n, replaced, func(m *model.Node) bool {
		onNewTemplate := m.Pod == nil || m.Pod.Terminating || m.RunsDesiredTemplate() || (m.Set == n.Set && !m.Outdated())
		stuckElsewhere := (m.Set != n.Set && m.HasLastingPodProblem()) || m.VolumeLost()
		return !m.Joined() && onNewTemplate && !stuckElsewhere
	})
}

// mayReplaceWithoutMaster paces the upgrade of running nodes while no master can be elected. None can join
// then, so the next goes once the last is running, and a master that recovers meanwhile finds most still there.
func mayReplaceWithoutMaster(c *model.Cluster, n *model.Node, replaced int32) *model.Hold {
	return repairWithinBudget(c, n, replaced, func(m *model.Node) bool { return !m.Master() && !m.Running() && !m.HasPodProblem() })
}

func repairWithinBudget(c *model.Cluster, n *model.Node, replaced int32, returning func(*model.Node) bool) *model.Hold {
	out := c.Filter(func(m *model.Node) bool { return m.Staying() && returning(m) })
	switch limit := max(c.MaxUnavailable(), 1); {
	case int32(len(out))+replaced < limit:
		return nil
	case len(out) == 0:
		return model.Wait(v1.ReasonAwaitingTurn, "the restart of %s, which is not a member, waits for that of another pod", n.Name)
	default:
		return model.Wait(v1.ReasonChangeBudget, "the restart of %s, which is not a member, would exceed maxUnavailable of %d while the cluster lacks %s",
			n.Name, limit, model.BriefNames(out))
	}
}
