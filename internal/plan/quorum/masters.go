package quorum

import (
	"time"

	"github.com/shardwright/shardwright/internal/plan/model"
)

// This file has the questions about masters that are the same for every version.

// electionTime is far longer than running masters need to elect one of them, if they can.
const electionTime = time.Minute

// Votes reports whether a node is a live master that nothing keeps out of voting.
func Votes(c *model.Cluster, n *model.Node) bool {
	return n.Joined() && n.Roles().Master() && !n.Demoted() && !Excluded(c, n.Name)
}

// Electable reports whether a node could be elected now.
func Electable(c *model.Cluster, n *model.Node) bool { return Votes(c, n) && n.Roles().Electable() }

// OtherElectable reports whether some other node could be elected now, and would keep the cluster's state through a restart.
func OtherElectable(c *model.Cluster, n *model.Node) bool {
	return c.Any(func(m *model.Node) bool { return m != n && Electable(c, m) && !m.ClaimDeleted() })
}

// WithdrawnMasterCanBeElected reports whether a master that is on its way out could still take over, as it can on 6.8.
func WithdrawnMasterCanBeElected(c *model.Cluster) bool { return c.OnZen1() }

// FewMasters reports whether the cluster cannot lose a master and keep its quorum, by its very size.
func FewMasters(c *model.Cluster) bool {
	return c.Count(func(n *model.Node) bool { return n.Roles().Master() && !n.Demoted() && !n.Effects().Committed }) <= 2
}

// SomeMasterRuns reports whether any master runs, other than for the moments of a crash loop.
func SomeMasterRuns(c *model.Cluster) bool {
	return c.Any(func(n *model.Node) bool { return n.Master() && n.Running() && !n.Retrying() })
}

// NoneElected reports whether no master is elected although waiting for more pods will not help.
func NoneElected(c *model.Cluster) bool {
	starting := func(n *model.Node) bool { return n.Master() && n.Granted() && !n.Running() && !n.HasPodProblem() }
	return c.SeemsMasterless() && SomeMasterRuns(c) && !c.Any(starting)
}

// FailingMasterIsSilent reports whether the election is in doubt while a master that keeps exiting has been started once more.
// That happens every few minutes, and must not give the other masters their time anew.
func FailingMasterIsSilent(c *model.Cluster) bool {
	return c.ES == nil && !c.SeemsMasterless() && c.Any(func(n *model.Node) bool { return n.Master() && n.Retrying() })
}

// MasterStartedUnseen reports whether a master has come up since the others were last seen to elect nobody, so that they deserve their time anew.
func MasterStartedUnseen(c *model.Cluster) bool {
	return c.MasterlessFor() > 0 && c.Any(func(n *model.Node) bool {
		return n.Master() && n.Running() && !n.KubernetesSeesProblem() && n.Pod.Restarts == 0 && c.Now.Sub(n.Pod.NotReadySince) < c.MasterlessFor()
	})
}

// Masterless reports whether the masters have had every chance to elect one of them, and have not.
func Masterless(c *model.Cluster) bool { return c.MasterlessFor() >= electionTime }

// MastersNeedRepair reports whether there is no master, and will be none until a master gets a new template.
// A master that was evicted, and is only waiting for a host, needs no repair.
func MastersNeedRepair(c *model.Cluster) bool {
	mayLead := func(n *model.Node) bool {
		return n.Master() && n.Pod != nil && ((n.Pod.Running && !n.Retrying()) || !n.HasPodProblem())
	}
	return stuckInMigration(c) ||
		(c.ES == nil && c.Any(func(n *model.Node) bool { return n.Master() && n.HasLastingPodProblem() }) && (Masterless(c) || !c.Any(mayLead)))
}
