package model

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
)

// Node is all that is known about one ordinal of one set. It is granted, or its leave is committed and not yet closed.
type Node struct {
	Name    string
	Ordinal int32
	Set     *Set

	// Pod and Claim, the data claim, are nil if there is none.
	Pod   *Pod
	Claim *Claim
	// Member is the member of this name, though perhaps from an earlier pod, or nil.
	Member *esstate.Member
	// Shards counts the shard copies on it, at either end of a relocation, and Bytes is their size.
	Shards int32
	Bytes  int64

	change, demotion *v1.Change
	effects          Effects
	// restartIsNew is whether this very plan has opened its restart.
	restartIsNew bool
	// claims are all that it mounts.
	claims []*Claim
	// chosen is whether this plan has chosen it for a template on trial, and deleted whether it deletes its pod.
	chosen, deleted bool
}

// Granted reports whether the set's StatefulSet is to run the node.
func (n *Node) Granted() bool { return n.Ordinal < n.Set.grant.Size }

// Staying reports whether the node is granted and the spec wants it.
func (n *Node) Staying() bool {
	return n.Granted() && n.Set.Desired != nil && n.Ordinal < n.Set.Desired.Size
}

// Surplus reports whether the node is granted and the spec no longer wants it.
func (n *Node) Surplus() bool { return n.Granted() && !n.Staying() }

// Running reports whether the node's server runs, and has not been told to stop.
func (n *Node) Running() bool { return n.Pod != nil && n.Pod.Running && !n.Pod.Terminating }

// Listed reports whether the elected master lists this very pod as a member, although it may be stopping.
func (n *Node) Listed() bool { return n.Member != nil && n.Pod != nil && n.Member.PodUID == n.Pod.UID }

// Joined reports whether this very pod is running and is a member of the cluster.
func (n *Node) Joined() bool { return n.Listed() && n.Running() }

// HasLivePod reports whether the node has a pod that has not been deleted, by this plan or before.
func (n *Node) HasLivePod() bool { return n.Pod != nil && !n.Pod.Terminating && !n.deleted }

// Unready reports whether the node is a member whose pod serves no clients.
func (n *Node) Unready() bool { return n.Joined() && !n.Pod.Ready }

// StaysUnready reports whether that has gone on for longer than a probe needs to notice a node that has just started.
func (n *Node) StaysUnready(now time.Time) bool {
	return n.Unready() && now.Sub(n.Pod.NotReadySince) >= JoinTimeout
}

// HasPodProblem reports whether the pod cannot start or cannot stop, as Kubernetes says, or is LockedOut.
func (n *Node) HasPodProblem() bool { return n.Pod != nil && n.Pod.Problem != nil }

// HasLastingPodProblem reports whether that has gone on for so long that it needs a person.
func (n *Node) HasLastingPodProblem() bool { return n.HasPodProblem() && n.Pod.Problem.Needs == Person }

// CannotPullImage reports whether the pod's problem is its image.
func (n *Node) CannotPullImage() bool {
	return n.HasPodProblem() && n.Pod.Problem.Reason == v1.ReasonImagePullFailed
}

// Outdated reports whether the pod was made from another template than the granted one.
func (n *Node) Outdated() bool { return n.Pod != nil && n.Pod.Revision != n.Set.grant.Revision }

// DueForRestart reports whether the pod is outdated, or a user has asked for its restart.
func (n *Node) DueForRestart() bool { return n.Outdated() || (n.Pod != nil && n.Pod.RestartRequested) }

// RunsDesiredTemplate reports whether the pod was made from the template that the spec asks for.
func (n *Node) RunsDesiredTemplate() bool {
	return n.Pod != nil && n.Set.Desired != nil && n.Pod.Revision == n.Set.Desired.Revision
}

// Roles are those of the node's pod or, without one, those that its next pod will have.
func (n *Node) Roles() v1.Roles {
	if n.Pod != nil {
		return n.Pod.Roles
	}
	return n.Set.RolesForLostPods()
}

// Master reports whether the node is master-eligible, or would be if its pod were replaced.
func (n *Node) Master() bool {
	if n.effects.Committed {
		return n.change.Master
	}
	return n.Roles().Master() || n.Set.Roles().Master() || n.Set.RolesForLostPods().Master()
}

// NextPodIsNoMaster reports whether the node is master-eligible, and the granted template would take that role away.
func (n *Node) NextPodIsNoMaster() bool { return n.Master() && !n.Set.Roles().Master() }

// Data reports whether the node is a data node, or would be if its pod were replaced.
func (n *Node) Data() bool {
	return n.Roles().Data() || n.Set.Roles().Data() || n.Set.RolesForLostPods().Data()
}

// NextPodDropsShards reports whether the node can get shards with which a pod of the granted template would refuse to start.
func (n *Node) NextPodDropsShards() bool {
	return DropsShards(n.Roles(), n.Set.Roles()) || DropsShards(n.Set.RolesForLostPods(), n.Set.Roles())
}

// NeverHadDisk reports whether it is certain that no server has ever written to the node's storage.
func (n *Node) NeverHadDisk() bool {
	if n.Set.HasDataClaims() {
		return n.Claim == nil || !n.Claim.MayHoldData()
	}
	return n.Pod != nil && n.Pod.Ephemeral && !n.Pod.Started
}

// Effects is what the node's open changes imply.
func (n *Node) Effects() Effects { return n.effects }

// Changing reports whether the node has an open change other than a demotion.
func (n *Node) Changing() bool { return n.change != nil }

// Has reports whether the node has an open join, restart, leave or replacement.
func (n *Node) Has(kind v1.ChangeKind) bool { return n.change != nil && n.change.Kind == kind }

// Demoted reports whether the node has an open demotion.
func (n *Node) Demoted() bool { return n.demotion != nil }

// ChangeKind is the kind of the node's open change, which is its demotion if it has no other.
func (n *Node) ChangeKind() v1.ChangeKind {
	if n.change != nil {
		return n.change.Kind
	}
	return v1.ChangeDemote
}

// LeavingAt reports whether the node's leave is at a stage.
func (n *Node) LeavingAt(stage v1.Stage) bool {
	return n.Has(v1.ChangeLeave) && n.change.Stage == stage
}

// ReplacingAt reports whether the node's replacement is at a stage.
func (n *Node) ReplacingAt(stage v1.Stage) bool {
	return n.Has(v1.ChangeReplace) && n.change.Stage == stage
}

// AtStage reports whether the node's leave or replacement is at a stage.
func (n *Node) AtStage(stage v1.Stage) bool { return n.change != nil && n.change.Stage == stage }

// RestartPending reports whether a restart was granted and the pod has not been deleted yet.
func (n *Node) RestartPending() bool {
	return n.Has(v1.ChangeRestart) && n.Pod != nil && n.Pod.UID == n.change.PodUID && !n.Pod.Terminating
}

// RestartUnderWay reports whether the pod of a granted restart has been deleted.
func (n *Node) RestartUnderWay() bool { return n.Has(v1.ChangeRestart) && !n.RestartPending() }

// PodReplaced reports whether the node has another pod than the one that its restart was granted for.
func (n *Node) PodReplaced() bool {
	return n.Has(v1.ChangeRestart) && n.Pod != nil && n.Pod.UID != n.change.PodUID
}

// RestartIsNew reports whether the node's restart was opened by the present plan.
func (n *Node) RestartIsNew() bool { return n.restartIsNew }

// ShownEmpty reports whether the node's leave or replacement has shown a claim to hold no data.
func (n *Node) ShownEmpty(claim types.UID) bool { return slices.Contains(n.change.EmptyClaims, claim) }

// Names lists the names of nodes.
func Names(nodes []*Node) []string {
	names := make([]string, len(nodes))
	for i, n := range nodes {
		names[i] = n.Name
	}
	return names
}

// BriefNames lists the first few names of nodes, for a message.
func BriefNames(nodes []*Node) string { return Brief(Names(nodes)) }
