package model

import (
	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
)

// Step is one write. The types below are all there are.
type Step interface{ step() }

type (
	// WriteDiscovery makes the discovery ConfigMap hold Discovery, unless it changed since it was observed.
	WriteDiscovery struct{ Discovery v1.Discovery }

	// WriteNodeSet creates a NodeSet, or updates it unless it changed since it was observed.
	WriteNodeSet struct {
		Grant    v1.SetGrant
		Replicas int32
		Scaled   bool
	}

	// RemoveSet deletes the observed StatefulSet and NodeSet, and what goes with them, of a set that has
	// no pod and is no longer in the ledger.
	RemoveSet struct{ Set string }

	// WritePDBs writes the operator's PodDisruptionBudgets.
	WritePDBs struct{ PDBs PDBs }

	// DeletePod deletes a pod, for its StatefulSet to replace.
	DeletePod struct {
		Name string
		UID  types.UID
	}

	// StampClaim labels a claim as this cluster's and, if it is a data claim, writes its stamp.
	StampClaim struct {
		Name  string
		UID   types.UID
		Stamp Stamp
	}

	// GrowClaim sets a claim's request, which is always above its capacity.
	GrowClaim struct {
		Name  string
		UID   types.UID
		Bytes int64
	}

	// EditClaim brings a claim's labels, annotations and volumeAttributesClassName from one template to another.
	EditClaim struct {
		Name     string
		UID      types.UID
		From, To v1.Metadata
		// AttributesClass is empty to leave it as it is.
		AttributesClass string
	}

	// DeleteClaim deletes a claim, unless it changed since it was observed.
	DeleteClaim struct {
		Name string
		UID  types.UID
	}

	// PutSettings changes cluster settings.
	PutSettings struct{ Change esstate.SettingsChange }

	// ExcludeVoters takes nodes out of voting, by name or else by ID.
	ExcludeVoters struct{ Names, IDs []string }

	// ClearVotingExclusions clears all voting exclusions.
	ClearVotingExclusions struct{}

	// Flush flushes all indices. It may fail without harm.
	Flush struct{}
)

func (WriteDiscovery) step()        {}
func (WriteNodeSet) step()          {}
func (RemoveSet) step()             {}
func (WritePDBs) step()             {}
func (DeletePod) step()             {}
func (StampClaim) step()            {}
func (GrowClaim) step()             {}
func (EditClaim) step()             {}
func (DeleteClaim) step()           {}
func (PutSettings) step()           {}
func (ExcludeVoters) step()         {}
func (ClearVotingExclusions) step() {}
func (Flush) step()                 {}
