package model

import (
	"slices"

	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
)

// Claim is an observed PersistentVolumeClaim of a node.
type Claim struct {
	Name string
	UID  types.UID
	// Node is the node that mounts it, and Template the claim template that it was made from.
	Node, Template string
	// Labelled is whether it has this cluster's labels.
	Labelled bool
	Bound    bool
	// HasDataSource is whether its volume is filled from a snapshot or another volume.
	HasDataSource bool
	Terminating   bool
	// Request and Capacity are in bytes.
	Request, Capacity int64
	// ResizeFailure is why the storage driver has given up on meeting the request, if it has.
	ResizeFailure string
	// GrowsOnRestart is whether its volume has grown, and its file system has yet to.
	GrowsOnRestart bool
	// Class and AttributesClass are its storageClassName and volumeAttributesClassName.
	Class, AttributesClass string
	Metadata               v1.Metadata
	// ReplacementRequested is whether it has the annotation that asks for its node to be replaced.
	ReplacementRequested bool
	// Tie is known only while its pod cannot be scheduled, or Kubernetes has lost its volume.
	Tie   Tie
	Stamp Stamp
}

// Tie is what binds a claim, and so its pod, to some of the hosts. The zero value is for a claim that any host can mount.
type Tie struct {
	// Place is where the volume is, such as "the host worker-3".
	Place string
	// Lost is whether the volume, or the one host that had it, no longer exists.
	Lost bool
}

// Stamp is what a data claim says about itself, so that a cluster can come back from its claims alone.
type Stamp struct {
	ClusterUUID string
	Roles       v1.Roles
	// Version is the highest version on which its node has joined.
	Version esversion.Version
	// Retired is whether its node has left the cluster.
	Retired bool
}

// Equal reports whether two stamps say the same.
func (s Stamp) Equal(o Stamp) bool {
	return s.ClusterUUID == o.ClusterUUID && s.Retired == o.Retired && s.Version == o.Version && slices.Equal(s.Roles, o.Roles)
}

// Stamped reports whether a node of some cluster has joined with the claim.
func (c Claim) Stamped() bool { return c.Stamp.ClusterUUID != "" }

// MayHoldData reports whether a claim has a volume, or is to get one with data on it. A claim that is being
// restored can stay unbound until a pod needs it, and is known by its data source or its stamp.
func (c Claim) MayHoldData() bool { return c.Bound || c.HasDataSource || c.Stamped() }

// NeverUsed reports whether a claim was made for this cluster and cannot hold any data.
func (c Claim) NeverUsed() bool { return c.Labelled && !c.MayHoldData() }

// BelongsTo reports whether a claim is a cluster's own. Its stamp decides. Without a stamp, it is the
// cluster's if it was made for it, or if the user has told the cluster to adopt such claims.
func (c Claim) BelongsTo(clusterUUID string, adopt bool) bool {
	if c.Stamped() {
		return c.Stamp.ClusterUUID == clusterUUID
	}
	return c.Labelled || adopt
}

// Owns reports whether a claim is this cluster's own.
func (c *Cluster) Owns(claim *Claim) bool {
	return claim.BelongsTo(c.uuid, c.Desired.Overrides.AdoptVolumes)
}

// DataClaim finds the data claim of a node's name, whether or not that node is granted. It may be nil.
func (c *Cluster) DataClaim(node string) *Claim {
	for i := range c.Claims {
		if claim := &c.Claims[i]; claim.Node == node && claim.Template == v1.DataVolume {
			return claim
		}
	}
	return nil
}

// NodeOf is the node that mounts a claim, or nil. A claim that was kept from an earlier set of the same
// name is none of a node's business, unless its set has that claim template too.
func (c *Cluster) NodeOf(claim *Claim) *Node {
	if n := c.byName[claim.Node]; n != nil && n.Set.HasClaimTemplate(claim.Template) {
		return n
	}
	return nil
}

// Claims lists the claims that the node mounts.
func (n *Node) Claims() []*Claim { return n.claims }
