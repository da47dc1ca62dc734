// Package desired resolves a valid spec into the canonical form that the planner compares with the ledger.
package desired

import (
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/spec/schedule"
)

// Inputs is what shapes a cluster besides its Elasticsearch object.
type Inputs struct {
	// SecureSettings is a keyed digest of the keystore's content, or empty without one.
	SecureSettings string
	// Replicas holds, by set, the replicas of each NodeSet that has been handed to the user or an autoscaler.
	// A set with scaling that is missing here keeps its granted size, or starts at its minimum.
	Replicas map[string]int32
	// Restarts holds, by set, the restart annotation of each NodeSet that has one.
	Restarts map[string]string
	// UnusableClaims names the repositories' claims that cannot be mounted. Pods go without them.
	UnusableClaims []string
}

// Add takes in what a set's NodeSet asks for.
func (in *Inputs) Add(set string, nodeSet *v1.NodeSet) {
	if in.Replicas == nil {
		in.Replicas, in.Restarts = map[string]int32{}, map[string]string{}
	}
	if nodeSet.Annotations[v1.AnnotationScaled] == "true" {
		in.Replicas[set] = nodeSet.Spec.Replicas
	}
	in.Restarts[set] = nodeSet.Annotations[v1.AnnotationRestart]
}

// Cluster is what the user wants.
type Cluster struct {
	Name    string
	Version esversion.Version
	Sets    []Set
	// Awareness is the spec's awareness attributes, then those that config names, without v1.AttributeHost.
	Awareness []Awareness
	// MaxUnavailable and MaxSurge are nil where the spec is silent, and negative for no bound.
	MaxUnavailable, MaxSurge *int32
	RestartBy                string
	// Canary is the zero value without one.
	Canary Canary
	// Windows is empty if planned restarts may begin at any time.
	Windows schedule.Windows
	// ReplaceLostAfter is how long a volume or its host has to be gone before its node is replaced, or nil for never.
	ReplaceLostAfter *time.Duration
	// RetainClaims keeps the claims of nodes that have left.
	RetainClaims bool
	// OwnPDBs is whether the operator's disruption budgets are in use.
	OwnPDBs bool
	// Paused is whether the user has set spec.paused.
	Paused bool
	// Unusable is whether the spec is invalid, or needs something that is missing. The sets are then those of the ledger.
	Unusable  bool
	Overrides Overrides
	// SecureSettingsFrom names the Secrets of spec.secureSettings.
	SecureSettingsFrom []string
	// BeforeUpgrade is the repository for the snapshot that a change of version waits for, or nil.
	BeforeUpgrade *v1.Repository
}

// AllowsChanges reports whether new changes may begin.
func (c *Cluster) AllowsChanges() bool { return !c.Paused && !c.Unusable }

// Set is one wanted set.
type Set struct {
	Name string
	// Size is the count, or the NodeSet's replicas within the bounds of scaling.
	Size int32
	// Scaled is whether the size belongs to the NodeSet's scale subresource.
	Scaled   bool
	Revision string
	Template v1.NodeTemplate
	// Claims includes the default data claim, unless the pod template brings its own data volume.
	Claims []v1.ClaimTemplate
	// AutoGrow is nil if the data claims have only the size of their template.
	AutoGrow *AutoGrow
}

// Canary is what a roll waits for after the first node of a set.
type Canary struct {
	Soak time.Duration
	// Manual is whether a person has to approve the change.
	Manual bool
}

// Wanted reports whether there is anything to wait for.
func (c Canary) Wanted() bool { return c.Soak > 0 || c.Manual }

// Awareness is an attribute that steers allocation.
type Awareness struct {
	Name   string
	Forced []string
}

// Overrides is what the user has decided by annotation.
type Overrides struct {
	AdoptVolumes       bool
	NewCluster         string
	AcceptDataLoss     []string
	IgnoreDeprecations string
	SkipSnapshot       string
	Approve            string
}

// Set finds a set by name. It returns nil if the spec has none.
func (c *Cluster) Set(name string) *Set {
	for i := range c.Sets {
		if c.Sets[i].Name == name {
			return &c.Sets[i]
		}
	}
	return nil
}
