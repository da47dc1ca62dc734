package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Phase sums up the conditions in one word.
type Phase string

// The phases.
const (
	PhaseReady           Phase = "Ready"
	PhaseApplyingChanges Phase = "ApplyingChanges"
	PhaseMigratingData   Phase = "MigratingData"
	PhaseDegraded        Phase = "Degraded"
	PhaseStalled         Phase = "Stalled"
	PhaseInvalid         Phase = "Invalid"
	PhasePaused          Phase = "Paused"
)

// Health is the cluster's health, as its elected master reports it.
type Health string

// The values of Health. It is unknown while no elected master answers.
const (
	HealthGreen   Health = "green"
	HealthYellow  Health = "yellow"
	HealthRed     Health = "red"
	HealthUnknown Health = "unknown"
)

// ElasticsearchStatus is what the operator last saw and decided. Every API version shares it.
type ElasticsearchStatus struct {
	// Phase is Ready, ApplyingChanges, MigratingData, Degraded, Stalled, Invalid or Paused.
	Phase Phase `json:"phase,omitempty"`
	// Health is green, yellow, red or unknown.
	Health Health `json:"health,omitempty"`
	// AvailableNodes is the number of nodes that are members of the cluster.
	AvailableNodes int32 `json:"availableNodes,omitempty"`
	// Version is the lowest version that is running.
	Version string `json:"version,omitempty"`
	// ClusterUUID identifies the cluster's data. Once it is known, the cluster is never bootstrapped again.
	ClusterUUID string `json:"clusterUUID,omitempty"`
	// ObservedGeneration is the generation that this status describes. It is -1 until the operator has seen
	// the object, so that tools such as Flux do not take a missing status for a healthy one.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Conditions are Ready, Reconciling and Stalled, as kstatus reads them, and ShardsAssigned, DisksHealthy,
	// MastersSpread, SnapshotsHealthy, CertificateChainComplete and RolesDefined.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// Waits is what the cluster is waiting for, the most serious first.
	Waits []Wait `json:"waits,omitempty"`
	// Progress measures the change under way.
	Progress *Progress `json:"progress,omitempty"`
	// Rollout says what a roll is waiting for, where that is a window or a canary.
	// +optional
	Rollout RolloutStatus `json:"rollout,omitzero"`
	// ElectedMaster is the name of the elected master.
	ElectedMaster string `json:"electedMaster,omitempty"`
	// Nodes are the members of the cluster.
	Nodes []NodeStatus `json:"nodes,omitempty"`
	// Pods is what Kubernetes knows of the nodes, the masters first and at most 100. It takes the place of nodes
	// while a cluster that has formed has no elected master that answers.
	Pods []PodStatus `json:"pods,omitempty"`
	// Awareness counts the members per value of each awareness attribute.
	Awareness []AwarenessStatus `json:"awareness,omitempty"`
	// SecureSettings is a keyed digest of the keystore's content. A template with another is outdated.
	SecureSettings string `json:"secureSettings,omitempty"`
	// Snapshots is the state of the repositories and the schedules.
	Snapshots *SnapshotsStatus `json:"snapshots,omitempty"`

	// Orchestration is the ledger of the operator's decisions.
	Orchestration *Orchestration `json:"orchestration,omitempty"`
}

// Wait is one thing that keeps a cluster from its spec.
type Wait struct {
	// Reason is a name to look up in the troubleshooting guide.
	Reason string `json:"reason"`
	// Message names the node, shard or object concerned.
	Message string `json:"message"`
	// Remedy is what a person can do. A wait with a remedy is not expected to end by itself: it stalls the cluster.
	Remedy string `json:"remedy,omitempty"`
}

// Stalls reports whether the wait needs a person.
func (w Wait) Stalls() bool { return w.Remedy != "" }

// String is the message, followed by the remedy if there is one.
func (w Wait) String() string {
	if !w.Stalls() {
		return w.Message
	}
	return w.Message + ". " + w.Remedy
}

// Progress measures the change under way.
type Progress struct {
	// SettledNodes are wanted, up to date, members and ready.
	SettledNodes int32 `json:"settledNodes"`
	// TotalNodes are wanted, or still have to leave.
	TotalNodes int32 `json:"totalNodes"`
	// ShardsLeft is the number of shard copies on nodes that are being drained.
	ShardsLeft int32 `json:"shardsLeft,omitempty"`
	// BytesLeft is their size.
	BytesLeft int64 `json:"bytesLeft,omitempty"`
}

// NodeStatus is one member of the cluster.
type NodeStatus struct {
	// Name is the name of the node and of its pod.
	Name string `json:"name"`
	// Version is the version that it reports.
	Version string `json:"version,omitempty"`
	// Revision is the revision of the template from which its pod was made.
	Revision string `json:"revision,omitempty"`
	// Attributes are its values of the awareness attributes.
	Attributes map[string]string `json:"attributes,omitempty"`
}

// PodStatus is the state of one node's pod.
type PodStatus struct {
	// Name is the name of the node and of its pod.
	Name string `json:"name"`
	// Master is whether the node is master-eligible.
	Master bool `json:"master,omitempty"`
	// State is Missing, Pending, Starting, Running or Terminating, or else the reason of the pod's problem, such as Unschedulable.
	State string `json:"state"`
	// Host is the Kubernetes node that the pod is scheduled on.
	Host string `json:"host,omitempty"`
	// Restarts is how often its containers have been started again.
	Restarts int32 `json:"restarts,omitempty"`
	// LastExit says how the container that ended last did so.
	LastExit string `json:"lastExit,omitempty"`
}

// The states of a pod that has no problem.
const (
	PodMissing     = "Missing"
	PodPending     = "Pending"
	PodStarting    = "Starting"
	PodRunning     = "Running"
	PodTerminating = "Terminating"
)

// AwarenessStatus counts the members that have one value of one attribute.
type AwarenessStatus struct {
	Attribute string `json:"attribute"`
	Value     string `json:"value"`
	Nodes     int32  `json:"nodes"`
	Masters   int32  `json:"masters"`
}
