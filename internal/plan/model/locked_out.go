package model

import (
	"slices"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
)

// SeeNodeLog is the remedy for a node that runs and does not join.
const SeeNodeLog = "Read the node's log, and check that it resolves the masters' Service and reaches them on port 9300"

// MastersLockedOutAfter is how long masters on a template that has never worked may run without electing one of them.
const MastersLockedOutAfter = 5 * time.Minute

// LockedOut reports whether the node's pod problem is that it runs and cannot get into a cluster.
func (n *Node) LockedOut() bool {
	return n.HasPodProblem() && n.Pod.Problem.Reason == v1.ReasonNodeStarting
}

// KubernetesSeesProblem reports whether the pod cannot start or cannot stop, which is every pod problem but being locked out.
func (n *Node) KubernetesSeesProblem() bool { return n.HasPodProblem() && !n.LockedOut() }

// Retrying reports whether a server that keeps exiting has been started once more, and has yet to get any further.
// A pod's problem may also be that of another container, beside a server that works.
func (n *Node) Retrying() bool { return n.Running() && n.Pod.Relaunched && n.KubernetesSeesProblem() }

// TooOldToJoin reports whether a node runs a version that no member lets in.
func (c *Cluster) TooOldToJoin(n *Node) bool {
	return c.ES != nil && len(c.ES.Members) > 0 && n.Member == nil && n.Running() &&
		!slices.ContainsFunc(c.ES.Members, func(m esstate.Member) bool { return n.Pod.Version.MayJoin(m.Version) })
}

// noteLockedOut gives a pod problem to the nodes that are too old to join, or have run for long without joining.
// Kubernetes sees nothing wrong with them, but like a pod that cannot start they are not worth waiting for, and a
// new template may be their repair. Without a master that can be said only of masters on a template that has never worked.
func (c *Cluster) noteLockedOut() {
	masterless := c.MasterlessFor() >= MastersLockedOutAfter && !c.Any(func(n *Node) bool { return n.Granted() && n.Master() && n.HasPodProblem() && !n.VolumeLost() })
	for _, n := range c.nodes {
		if !n.Running() || n.HasPodProblem() || n.Member != nil {
			continue
		}
		if (c.ES != nil && c.AbsentFor(n) >= outageTime) || c.TooOldToJoin(n) || (masterless && n.Master() && n.Set.OnTrial() && !n.OnLastGood()) {
			n.Pod = new(*n.Pod)
			n.Pod.Problem = Wait(v1.ReasonNodeStarting, "%s runs, but has not joined the cluster", n.Name).Need(Person, SeeNodeLog)
		}
	}
}
