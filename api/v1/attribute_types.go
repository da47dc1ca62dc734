package v1

// AllocationAwareness lists the attributes that steer shard allocation.
type AllocationAwareness struct {
	// Attributes are the failure domains.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=16
	Attributes []AwarenessAttribute `json:"attributes,omitempty"`
}

// AwarenessAttribute is an attribute that steers allocation. Its value, if it has one, is every set's default.
type AwarenessAttribute struct {
	Attribute `json:",inline"`

	// ForcedValues are all the values there should be. While one has no node, its share of the
	// replicas stays unassigned and does not crowd the others.
	// +kubebuilder:validation:MaxItems=256
	ForcedValues []string `json:"forcedValues,omitempty"`
}

// Attribute is a node.attr.* setting and the source of its value.
type Attribute struct {
	// Name is what follows "node.attr.".
	// +kubebuilder:validation:MaxLength=128
	Name string `json:"name"`
	// Value is a literal.
	// +kubebuilder:validation:MaxLength=256
	Value *string `json:"value,omitempty"`
	// ValueFrom takes the value from the pod or its Kubernetes node.
	ValueFrom *AttributeSource `json:"valueFrom,omitempty"`
}

// AttributeSource has exactly one of its fields.
type AttributeSource struct {
	// NodeLabel is a label of the Kubernetes node on which the pod runs.
	NodeLabel *NodeLabelSelector `json:"nodeLabel,omitempty"`
	// FieldRef is a field of the pod, as in the downward API.
	FieldRef *FieldSelector `json:"fieldRef,omitempty"`
}

// NodeLabelSelector names a label of a Kubernetes node.
type NodeLabelSelector struct {
	// Key is the label's key, such as topology.kubernetes.io/zone.
	// +kubebuilder:validation:MaxLength=317
	Key string `json:"key"`
}

// FieldSelector names a field of a pod.
type FieldSelector struct {
	// FieldPath is the field, such as spec.nodeName or metadata.labels['team'].
	// +kubebuilder:validation:MaxLength=512
	FieldPath string `json:"fieldPath"`
}

// NodeLabelKey is the key of the node label behind the attribute, or "" if there is none.
func (a Attribute) NodeLabelKey() string {
	if a.ValueFrom == nil || a.ValueFrom.NodeLabel == nil {
		return ""
	}
	return a.ValueFrom.NodeLabel.Key
}

// Attributes that every node carries.
const (
	// AttributeHost is the name of the Kubernetes node.
	AttributeHost = "k8s_node_name"
	// AttributePodUID tells a member of the cluster from an earlier pod of the same name.
	AttributePodUID = "k8s_pod_uid"
)
