package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// NodeSet is one set of an Elasticsearch. The operator creates it; users scale it or ask it to restart.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.replicas,statuspath=.status.replicas,selectorpath=.status.selector
// +kubebuilder:printcolumn:name=Wanted,type=integer,JSONPath=.spec.replicas,description="The size that the spec or an autoscaler asks for."
// +kubebuilder:printcolumn:name=Granted,type=integer,JSONPath=.spec.grant.size,description="How many pods the operator lets the set run now. It moves towards the wanted size as each step becomes safe."
// +kubebuilder:printcolumn:name=Ready,type=integer,JSONPath=.status.readyReplicas
// +kubebuilder:printcolumn:name=Updated,type=integer,JSONPath=.status.updatedReplicas
// +kubebuilder:printcolumn:name=Version,type=string,JSONPath=.spec.grant.template.version
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=.metadata.creationTimestamp
type NodeSet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec NodeSetSpec `json:"spec"`
	// +optional
	// +kubebuilder:default={"observedGeneration":-1}
	Status NodeSetStatus `json:"status,omitzero"`
}

// NodeSetList is a list of NodeSets.
//
// +kubebuilder:object:root=true
type NodeSetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []NodeSet `json:"items"`
}

// NodeSetSpec is the size that is asked for, and the grant that the operator has decided on.
type NodeSetSpec struct {
	// Cluster is the name of the Elasticsearch.
	Cluster string `json:"cluster"`
	// Set is the set's name in the Elasticsearch.
	Set string `json:"set"`
	// Replicas is the wanted size. It is the user's or an autoscaler's if the set has scaling, and
	// otherwise a copy of count. It never reaches a StatefulSet directly.
	// +kubebuilder:validation:Minimum=0
	Replicas int32 `json:"replicas"`
	// Grant is a copy of the ledger's entry. One that differs from the ledger is ignored and put right.
	Grant Grant `json:"grant"`
}

// NodeSetStatus is the state of a set's pods.
type NodeSetStatus struct {
	// ObservedGeneration is the generation that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Replicas is the number of pods.
	// +optional
	Replicas int32 `json:"replicas"`
	// ReadyReplicas is the number of ready pods.
	// +optional
	ReadyReplicas int32 `json:"readyReplicas"`
	// UpdatedReplicas is the number of pods of the granted revision.
	// +optional
	UpdatedReplicas int32 `json:"updatedReplicas"`
	// Selector selects the pods, for autoscalers.
	Selector string `json:"selector,omitempty"`
	// Waits is what keeps the grant from being carried out. The Elasticsearch repeats them.
	Waits []Wait `json:"waits,omitempty"`
	// Conditions are Ready, Reconciling and Stalled, as kstatus reads them.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
