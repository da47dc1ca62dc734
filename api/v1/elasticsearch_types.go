package v1

import (
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Elasticsearch is one Elasticsearch cluster.
//
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:subresource:status
// +kubebuilder:resource:path=elasticsearches,shortName=es;swes
// +kubebuilder:printcolumn:name=Health,type=string,JSONPath=.status.health
// +kubebuilder:printcolumn:name=Nodes,type=integer,JSONPath=.status.availableNodes
// +kubebuilder:printcolumn:name=Version,type=string,JSONPath=.status.version
// +kubebuilder:printcolumn:name=Phase,type=string,JSONPath=.status.phase
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name=Message,type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=.metadata.creationTimestamp
type Elasticsearch struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ElasticsearchSpec `json:"spec"`
	// +optional
	// +kubebuilder:default={"observedGeneration":-1}
	Status ElasticsearchStatus `json:"status,omitzero"`
}

// ElasticsearchList is a list of Elasticsearch clusters.
//
// +kubebuilder:object:root=true
type ElasticsearchList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Elasticsearch `json:"items"`
}

// ElasticsearchSpec is the cluster that the user wants.
type ElasticsearchSpec struct {
	// Version is the Elasticsearch version, from 6.8.0 to 9.x.
	// +kubebuilder:validation:MaxLength=64
	Version string `json:"version"`

	// Image replaces Elastic's official image for the version. It must hold that version.
	// +kubebuilder:validation:MaxLength=1024
	Image string `json:"image,omitempty"`

	// Distribution is Default, or OSS (up to 7.10), which has no X-Pack and so no TLS or users.
	// It cannot be changed.
	Distribution Distribution `json:"distribution,omitempty"`

	// Config is elasticsearch.yml for every set, in nested, dotted or mixed keys. A set's own keys win.
	// +kubebuilder:pruning:PreserveUnknownFields
	Config *runtime.RawExtension `json:"config,omitempty"`

	// AllocationAwareness spreads the copies of each shard over failure domains.
	AllocationAwareness *AllocationAwareness `json:"allocationAwareness,omitempty"`

	// OneMasterPerHost forbids two master-eligible pods of this cluster to share a host. Without it, that is only
	// avoided where possible. A master for which no host is left stays Pending. Changing it restarts the masters.
	OneMasterPerHost bool `json:"oneMasterPerHost,omitempty"`

	// NodeSets are the groups of identical nodes.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=100
	NodeSets []NodeSetSpecification `json:"nodeSets"`

	// HTTP configures the Service and the certificate that clients see.
	// +optional
	HTTP HTTP `json:"http,omitzero"`

	// Transport configures the connections between nodes.
	// +optional
	Transport Transport `json:"transport,omitzero"`

	// Auth adds users and roles to the file realm.
	// +optional
	Auth Auth `json:"auth,omitzero"`

	// SecureSettings fills the keystore from Secrets. A change of their data restarts the nodes.
	// +kubebuilder:validation:MaxItems=100
	SecureSettings []SecretSource `json:"secureSettings,omitempty"`

	// Snapshots says where backups go, and when they are taken.
	// +optional
	Snapshots Snapshots `json:"snapshots,omitzero"`

	// UpdateStrategy sets the pace of changes.
	// +optional
	UpdateStrategy UpdateStrategy `json:"updateStrategy,omitzero"`

	// ReplaceLostNodes replaces a node whose volume or host is gone. Without it, that is done only on request.
	ReplaceLostNodes *ReplaceLostNodes `json:"replaceLostNodes,omitempty"`

	// PodDisruptionBudget is absent for the operator's own budgets, {} for none, or has a spec to use instead.
	PodDisruptionBudget *PodDisruptionBudgetTemplate `json:"podDisruptionBudget,omitempty"`

	// VolumeClaimDeletePolicy says when claims are deleted. The default is DeleteOnScaledownOnly.
	VolumeClaimDeletePolicy VolumeClaimDeletePolicy `json:"volumeClaimDeletePolicy,omitempty"`

	// Paused stops all changes to the nodes. Status, certificates and disruption budgets stay current.
	Paused bool `json:"paused,omitempty"`
}

// Distribution is a build of Elasticsearch.
// +kubebuilder:validation:Enum=Default;OSS
type Distribution string

// The distributions. An empty value means DistributionDefault.
const (
	DistributionDefault Distribution = "Default"
	DistributionOSS     Distribution = "OSS"
)

// Secured reports whether the distribution has TLS and users.
func (d Distribution) Secured() bool { return d != DistributionOSS }

// VolumeClaimDeletePolicy says when the claims of nodes are deleted.
// +kubebuilder:validation:Enum=DeleteOnScaledownOnly;Retain;DeleteOnScaledownAndClusterDeletion
type VolumeClaimDeletePolicy string

// The policies. An empty value means DeleteOnScaledownOnly.
const (
	DeleteOnScaledownOnly               VolumeClaimDeletePolicy = "DeleteOnScaledownOnly"
	Retain                              VolumeClaimDeletePolicy = "Retain"
	DeleteOnScaledownAndClusterDeletion VolumeClaimDeletePolicy = "DeleteOnScaledownAndClusterDeletion"
)

// NodeSetSpecification describes a group of identical nodes.
type NodeSetSpecification struct {
	// Name is part of the names of the set's pods and claims.
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// Count is the number of nodes. A set has exactly one of count and scaling.
	// +kubebuilder:validation:Minimum=0
	Count *int32 `json:"count,omitempty"`

	// Scaling hands the size to the NodeSet's scale subresource, within bounds.
	Scaling *Scaling `json:"scaling,omitempty"`

	// AutoGrow grows the set's data volumes before they fill.
	AutoGrow *AutoGrow `json:"autoGrow,omitempty"`

	// Config is this set's part of elasticsearch.yml.
	// +kubebuilder:pruning:PreserveUnknownFields
	Config *runtime.RawExtension `json:"config,omitempty"`

	// Attributes become node.attr.* settings. They replace cluster-wide defaults of the same name.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=64
	Attributes []Attribute `json:"attributes,omitempty"`

	// PodTemplate is merged over the operator's. Containers, volumes and the like merge by name.
	// +kubebuilder:pruning:PreserveUnknownFields
	PodTemplate *runtime.RawExtension `json:"podTemplate,omitempty"`

	// VolumeClaimTemplates are each node's claims. The data claim is named elasticsearch-data.
	// +kubebuilder:validation:MaxItems=16
	VolumeClaimTemplates []corev1.PersistentVolumeClaim `json:"volumeClaimTemplates,omitempty"`
}

// Scaling bounds the size that an autoscaler or kubectl scale may ask for.
type Scaling struct {
	// Min is the smallest size, and the size of a new set.
	// +kubebuilder:validation:Minimum=0
	Min int32 `json:"min"`
	// Max is the largest size.
	// +kubebuilder:validation:Minimum=0
	Max int32 `json:"max"`
}

// UpdateStrategy sets the pace of changes.
type UpdateStrategy struct {
	// ChangeBudget bounds how far a change may stray from the wanted number of nodes.
	// +optional
	ChangeBudget ChangeBudget `json:"changeBudget,omitzero"`

	// RestartBy names an awareness attribute. Data nodes that share its value restart together.
	// +kubebuilder:validation:MaxLength=128
	RestartBy string `json:"restartBy,omitempty"`

	// Canary holds a roll after its first node, for a time or until a person approves it.
	Canary *Canary `json:"canary,omitempty"`

	// Windows are the only times at which planned restarts begin. Without any, they begin at once.
	// +kubebuilder:validation:MaxItems=32
	Windows *[]Window `json:"windows,omitempty"` // A pointer, so that programs can go on comparing two strategies with ==.
}

// WindowList is the windows, of which there may be none.
func (s *UpdateStrategy) WindowList() []Window {
	if s.Windows == nil {
		return nil
	}
	return *s.Windows
}

// ChangeBudget bounds a change. A negative number means no bound.
type ChangeBudget struct {
	// MaxUnavailable is how many nodes may be out of the cluster, or have a pod that is not ready, when one is
	// stopped, that one included. The default is 1 or, with restartBy, the data nodes of one value.
	MaxUnavailable *int32 `json:"maxUnavailable,omitempty"`
	// MaxSurge is how many nodes may exist beyond the wanted number. The default is no bound.
	MaxSurge *int32 `json:"maxSurge,omitempty"`
}

// PodDisruptionBudgetTemplate replaces the operator's disruption budgets.
type PodDisruptionBudgetTemplate struct {
	// Metadata is added to the budget.
	// +optional
	Metadata Metadata `json:"metadata,omitzero"`
	// Spec is the budget. Without a selector it covers the cluster's pods.
	Spec *policyv1.PodDisruptionBudgetSpec `json:"spec,omitempty"`
}

// Metadata is what a user may add to an object that the operator creates.
type Metadata struct {
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}
