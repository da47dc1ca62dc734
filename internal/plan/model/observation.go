package model

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

// Observation is one look at a cluster. The planner does not change it.
type Observation struct {
	Now     time.Time
	Desired *desired.Cluster
	// Ledger is nil for a new object, and for one whose status was lost.
	Ledger      *v1.Orchestration
	ClusterUUID string

	// NodeSets and StatefulSets are this cluster's own, by set name.
	NodeSets     map[string]NodeSet
	StatefulSets map[string]StatefulSet
	Pods         []Pod
	// Claims holds those with this cluster's label, and any other that a desired node would mount.
	Claims []Claim
	// DefaultClass is Kubernetes' default storage class. It is looked up only while claim templates change, and may be empty.
	DefaultClass string
	// Discovery is the content of the discovery ConfigMap, or nil without one.
	Discovery *v1.Discovery
	// PDBs is the operator's own disruption budgets, or nil without them.
	PDBs *PDBs
	// UpgradeSnapshot is nil unless a recent snapshot of this cluster, for leaving its version, has been asked for.
	UpgradeSnapshot *UpgradeSnapshot

	// ES is nil unless the elected master answered. ESError then says why.
	ES      *esstate.Cluster
	ESError error
}

// UpgradeSnapshot is the observed snapshot that spec.snapshots.beforeUpgrade asks for.
type UpgradeSnapshot struct {
	Succeeded bool
	// Obstacle says why it has failed, or cannot begin without a person.
	Obstacle string
}

// NodeSet is an observed NodeSet.
type NodeSet struct {
	UID      types.UID
	Grant    v1.Grant
	Replicas int32
	// Scaled is whether its replicas belong to the user or an autoscaler.
	Scaled bool
	// Stale is whether its owner or its cluster UUID needs rewriting.
	Stale       bool
	Terminating bool
	// Holds is what keeps the NodeSet controller from carrying out the grant.
	Holds []Hold
	// HoldsAreCurrent is whether they are about this very grant.
	HoldsAreCurrent bool
}

// StatefulSet is an observed StatefulSet.
type StatefulSet struct {
	Sequence int64
	Replicas int32
	Revision string
	// Observed is whether Kubernetes' own controller has seen this generation, and it is not being deleted.
	Observed bool
}

// Pod is an observed pod.
type Pod struct {
	Name     string
	UID      types.UID
	Revision string
	Version  esversion.Version
	Roles    v1.Roles
	// Host is the Kubernetes node, or empty if the pod is not scheduled.
	Host string
	// Created is when the pod was made.
	Created time.Time
	// Ephemeral is whether its data goes with the pod.
	Ephemeral bool
	// Started is whether the Elasticsearch container has ever run in it, and Running whether it does now.
	Started, Running bool
	// Relaunched is whether that container has exited more than once, and is not ready.
	Relaunched  bool
	Terminating bool
	// RestartRequested is whether it has the annotation that asks for its restart.
	RestartRequested bool
	// Restarts is how often its containers have been started again.
	Restarts int32
	// LastExit says how the container that ended last did so, or is empty if Kubernetes shows none.
	LastExit string
	// Ready is whether Services send it requests. If not, NotReadyCause says why where Kubernetes does.
	Ready         bool
	NotReadySince time.Time
	NotReadyCause string
	// OutOfServiceSince is when a pod that is not ready was made, or was last ready. Unlike NotReadySince, it
	// does not begin again with each start of the container.
	OutOfServiceSince time.Time
	// Problem is why it cannot be scheduled, pulled, started or stopped, if Kubernetes has said so.
	Problem *Hold
}

// HasEphemeralShards reports whether the pod may hold shards that would go with it.
func (p Pod) HasEphemeralShards() bool { return p.Ephemeral && p.Roles.HoldsShards() }

// PDBs is the operator's two PodDisruptionBudgets, which never cover the same pod.
type PDBs struct {
	// DatalessSets names, sorted, the sets under the dataless budget. The default budget covers the others.
	DatalessSets []string
	// DefaultMin and DatalessMin are their minAvailable.
	DefaultMin, DatalessMin int32
	// DefaultEvictsUnready and DatalessEvictsUnready are whether pods that are not ready may be evicted regardless.
	DefaultEvictsUnready, DatalessEvictsUnready bool
}

// Equal reports whether two pairs of budgets are the same.
func (b PDBs) Equal(o PDBs) bool {
	return b.DefaultMin == o.DefaultMin && b.DatalessMin == o.DatalessMin && slices.Equal(b.DatalessSets, o.DatalessSets) &&
		b.DefaultEvictsUnready == o.DefaultEvictsUnready && b.DatalessEvictsUnready == o.DatalessEvictsUnready
}
