package v1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// ReplaceLostNodes lets the operator give a node a new, empty volume when its volume, or the host of that volume,
// no longer exists. It does so only while every primary shard is active elsewhere and a master is elected.
type ReplaceLostNodes struct {
	// After is how long the volume or the host has to be gone. It is a duration such as 10m.
	// +kubebuilder:validation:MaxLength=32
	After string `json:"after"`
}

// AutoGrow grows the data volumes of a set before they fill. The spec is not edited.
type AutoGrow struct {
	// AtPercent is how full a volume may get before the set's volumes grow. The default is 75.
	AtPercent *int32 `json:"atPercent,omitempty"`
	// MaxSize is the largest size to which they grow. After that, a set with scaling gets more nodes.
	MaxSize resource.Quantity `json:"maxSize"`
}

// LostVolume is a claim whose volume, or the host of whose volume, no longer exists.
type LostVolume struct {
	// ClaimUID is the claim.
	ClaimUID types.UID `json:"claimUID"`
	// Since is when it was first seen so.
	Since metav1.Time `json:"since"`
}

// SetStorage is what the operator has decided about a set's volumes, beyond what the spec says.
type SetStorage struct {
	// ExtraNodes is how many more nodes the set has for the meantime, to make room for a replacement.
	ExtraNodes int32 `json:"extraNodes,omitempty"`
	// NewVolumesUntried is true from a change that replaces the set's volumes until its canary is over.
	NewVolumesUntried bool `json:"newVolumesUntried,omitempty"`
	// GrownTo is the size in bytes to which autoGrow has raised the data claims.
	GrownTo int64 `json:"grownTo,omitempty"`
	// GrownFrom is the size in bytes that the fullest disk reported then. Only a larger disk causes the next growth.
	GrownFrom int64 `json:"grownFrom,omitempty"`
	// NeededNodes is how many nodes the data needs, while an autoscaler asks for fewer.
	NeededNodes int32 `json:"neededNodes,omitempty"`
}
