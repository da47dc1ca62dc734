package v1

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Orchestration is the ledger: every decision is recorded here before anything acts on it.
// It holds intent, never proof that a step is safe.
type Orchestration struct {
	// Sequence rises with every decision.
	Sequence int64 `json:"sequence"`
	// Discovery is what nodes are told about electing a master when they start.
	// +optional
	Discovery Discovery `json:"discovery,omitzero"`
	// Sets holds each set's granted size and template.
	Sets []SetGrant `json:"sets,omitempty"`
	// Changes are the open changes. A node has at most one, besides a demotion.
	Changes []Change `json:"changes,omitempty"`
	// HighestVersion is the highest version on which a node has joined, or may have.
	HighestVersion string `json:"highestVersion,omitempty"`
	// UpgradeAttempts are the nodes whose disks a higher version may have upgraded all the same.
	UpgradeAttempts []UpgradeAttempt `json:"upgradeAttempts,omitempty"`
	// UpgradeChecked is a version that waits for a window, and in whose way no deprecation stood. It spares asking
	// again until the window opens.
	UpgradeChecked string `json:"upgradeChecked,omitempty"`
	// Approved names the change that a person has approved, while it rolls.
	Approved string `json:"approved,omitempty"`
	// Zen1 is true until the cluster has been seen to elect its master as 7.0 and later do.
	Zen1 bool `json:"zen1,omitempty"`
	// StartingOver is true while the pods of a cluster that could not form are stopped, to start again smaller.
	StartingOver bool `json:"startingOver,omitempty"`
	// MasterlessSince is when every master was first seen running without electing one of them.
	MasterlessSince *metav1.Time `json:"masterlessSince,omitempty"`
	// HeldBySnapshotsSince is when a running snapshot or restore first held the change that is still waiting.
	HeldBySnapshotsSince *metav1.Time `json:"heldBySnapshotsSince,omitempty"`
	// Absences are the outdated pods that run without being members. They get some time to join before they are replaced.
	Absences []Absence `json:"absences,omitempty"`
	// LostVolumes are the claims whose volume, or the host of whose volume, no longer exists.
	LostVolumes []LostVolume `json:"lostVolumes,omitempty"`
}

// Absence is a running pod that the elected master does not list as a member.
type Absence struct {
	// Node is the name of the node and of its pod.
	Node string `json:"node"`
	// PodUID is the pod.
	PodUID types.UID `json:"podUID"`
	// Since is when it was first seen so.
	Since metav1.Time `json:"since"`
}

// Discovery is what nodes are told about electing a master when they start.
type Discovery struct {
	// InitialMasters is the bootstrap list. It is withdrawn once the cluster has formed.
	InitialMasters []string `json:"initialMasters,omitempty"`
	// MinimumMasters is discovery.zen.minimum_master_nodes, for 6.8.
	MinimumMasters int32 `json:"minimumMasters,omitempty"`
	// SoleMaster keeps a minimum of 1 while a second master joins or leaves, for 6.8.
	SoleMaster string `json:"soleMaster,omitempty"`
}

// Equal reports whether both tell nodes the same.
func (d Discovery) Equal(o Discovery) bool {
	return slices.Equal(d.InitialMasters, o.InitialMasters) && d.MinimumMasters == o.MinimumMasters && d.SoleMaster == o.SoleMaster
}

// SetGrant is the ledger's entry for one set.
type SetGrant struct {
	// Name is the set's name in the spec.
	Name  string `json:"name"`
	Grant `json:",inline"`
	// Unprovisioned is true if the set's pods could not start and none of its claims has been bound or has a data source.
	// Its claims can then still be changed at will.
	Unprovisioned bool `json:"unprovisioned,omitempty"`
	// Trial is present until the template has proved itself.
	Trial *Trial `json:"trial,omitempty"`
	// Proven is true once it has. A ledger from before there were trials has neither.
	Proven bool `json:"proven,omitempty"`
	// Storage is what replacements and autoGrow add to the spec.
	// +optional
	Storage SetStorage `json:"storage,omitzero"`
}

// Set finds a set's entry. It returns nil if there is none, or no ledger.
func (o *Orchestration) Set(name string) *SetGrant {
	if o == nil {
		return nil
	}
	for i := range o.Sets {
		if o.Sets[i].Name == name {
			return &o.Sets[i]
		}
	}
	return nil
}

// Grant is what a set may run.
type Grant struct {
	// Sequence is the ledger's sequence when this grant last changed.
	Sequence int64 `json:"sequence"`
	// Size is the number of pods.
	Size int32 `json:"size"`
	// Revision is a digest of the template. A pod with another revision is outdated.
	Revision string `json:"revision"`
	// Template is everything that takes a restart to change.
	Template NodeTemplate `json:"template"`
	// Claims are each node's claims, the default one included.
	Claims []ClaimTemplate `json:"claims,omitempty"`
	// OutdatedClaims are to be replaced, because their templates now have another storage class or a smaller size.
	OutdatedClaims []types.UID `json:"outdatedClaims,omitempty"`
	// SizesBefore gives, by the name of the template, its size in bytes when the first of those became outdated.
	SizesBefore map[string]int64 `json:"sizesBefore,omitempty"`
	// LastGood is what lost pods come back on while the template is on trial.
	LastGood *LastGood `json:"lastGood,omitempty"`
}

// NodeTemplate is a set's part of the spec in canonical form, so that two ways to write one thing are equal.
type NodeTemplate struct {
	Version      string       `json:"version"`
	Image        string       `json:"image"`
	Distribution Distribution `json:"distribution,omitempty"`
	// Roles are the roles that the config amounts to, sorted.
	Roles Roles `json:"roles,omitempty"`
	// Config is the user's settings as a JSON object with flat keys.
	Config string `json:"config,omitempty"`
	// PodTemplate is the user's pod template as JSON.
	PodTemplate string `json:"podTemplate,omitempty"`
	// Attributes are the set's own and the cluster's defaults, sorted by name.
	Attributes []Attribute `json:"attributes,omitempty"`
	// SpreadOver holds the keys of the node labels behind awareness attributes, sorted.
	SpreadOver []string `json:"spreadOver,omitempty"`
	// OneMasterPerHost is whether the pods are masters that may not share a host with another master.
	OneMasterPerHost bool `json:"oneMasterPerHost,omitempty"`
	// HTTPS is whether HTTP is served over TLS.
	HTTPS bool `json:"https,omitempty"`
	// SecureSettings is a keyed digest of the keystore's content, or empty without one.
	SecureSettings string `json:"secureSettings,omitempty"`
	// SnapshotClaims names the claims that are mounted for snapshot repositories, sorted.
	SnapshotClaims []string `json:"snapshotClaims,omitempty"`
	// ClusterRestart is the last value of the restart annotation on the Elasticsearch.
	ClusterRestart string `json:"clusterRestart,omitempty"`
	// SetRestart is the last value of the restart annotation on the NodeSet.
	SetRestart string `json:"setRestart,omitempty"`
}

// ClaimTemplate is one of each node's claims.
type ClaimTemplate struct {
	Name     string `json:"name"`
	Metadata `json:",inline"`
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Spec corev1.PersistentVolumeClaimSpec `json:"spec"`
}

// DataVolume is the name of the claim, or the user's own volume, that holds a node's data.
const DataVolume = "elasticsearch-data"

// Roles is a node's roles, by their names in node.roles.
type Roles []string

// Master reports whether the node takes part in elections.
func (r Roles) Master() bool { return slices.Contains(r, "master") }

// Electable reports whether the node can be the elected master.
func (r Roles) Electable() bool { return r.Master() && !slices.Contains(r, "voting_only") }

// Data reports whether the node can hold shards.
func (r Roles) Data() bool {
	return slices.ContainsFunc(r, func(role string) bool { return strings.HasPrefix(role, "data") })
}

// HoldsShards reports whether the node can hold ordinary shards. The frozen tier holds only caches of snapshots.
func (r Roles) HoldsShards() bool {
	return slices.ContainsFunc(r, func(role string) bool { return strings.HasPrefix(role, "data") && role != "data_frozen" })
}

// UsesRepositories reports whether the node reads and writes snapshot repositories.
func (r Roles) UsesRepositories() bool { return r.Master() || r.Data() }

// DedicatedMaster reports whether the node is a master that neither holds shards nor ingests.
func (r Roles) DedicatedMaster() bool {
	return r.Master() && !r.Data() && !slices.Contains(r, "ingest")
}

// ChangeKind is what is happening to a node.
type ChangeKind string

// The kinds of change.
const (
	// ChangeJoin is a master that was granted and is not yet a member.
	ChangeJoin ChangeKind = "Join"
	// ChangeLeave is a node that is being removed.
	ChangeLeave ChangeKind = "Leave"
	// ChangeRestart is a node whose pod is being replaced.
	ChangeRestart ChangeKind = "Restart"
	// ChangeDemote is a master that is kept out of voting because its set is losing the master role.
	ChangeDemote ChangeKind = "Demote"
	// ChangeReplace is a node that is getting new, empty volumes.
	ChangeReplace ChangeKind = "Replace"
)

// Stage is how far a leave or a replacement has come.
type Stage string

// The stages of a leave, in order. The first two can be cancelled.
const (
	// StageDraining excludes the node from shard allocation.
	StageDraining Stage = "Draining"
	// StageWithdrawing takes a drained master out of voting.
	StageWithdrawing Stage = "Withdrawing"
	// StageCommitted has lowered the grant.
	StageCommitted Stage = "Committed"
	// StageReleasing follows the end of the pod: the claims are deleted or retired.
	StageReleasing Stage = "Releasing"
)

// A replacement begins with the first two stages of a leave, and goes on with these.
const (
	// StageDeleting deletes the node's claims, and then its pod. It can be cancelled until the first claim is deleted.
	StageDeleting Stage = "Deleting"
	// StageRejoining waits for the new, empty node to become a member.
	StageRejoining Stage = "Rejoining"
)

// Change is one open change to one node.
type Change struct {
	// Kind is Join, Leave, Restart, Demote or Replace.
	Kind ChangeKind `json:"kind"`
	// Node is the name of the node and of its pod.
	Node string `json:"node"`
	// Stage is, for a leave, Draining, Withdrawing, Committed or Releasing. A replacement ends with Deleting and Rejoining instead.
	Stage Stage `json:"stage,omitempty"`
	// Since is when the change was opened.
	Since metav1.Time `json:"since"`
	// Master is whether the node counts as a master.
	Master bool `json:"master,omitempty"`
	// PodUID is the pod that a restart or a replacement deletes.
	PodUID types.UID `json:"podUID,omitempty"`
	// EmptyClaims are the claims that a leave or a replacement has shown to hold no data. Others are kept.
	EmptyClaims []types.UID `json:"emptyClaims,omitempty"`
}
