package model

import (
	"cmp"
	"errors"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/names"
)

// This file reads what the ledger says about the cluster as a whole.

// UnknownUUID stands for a cluster UUID that was never seen, in the new-cluster annotation.
const UnknownUUID = "unknown"

// UUID is the cluster's UUID, or empty if the cluster has not been seen to form.
func (c *Cluster) UUID() string { return c.uuid }

// Formed reports whether the cluster has been seen to form.
func (c *Cluster) Formed() bool { return c.uuid != "" }

// UUIDOrUnknown is how the new-cluster annotation names this cluster.
func (c *Cluster) UUIDOrUnknown() string { return cmp.Or(c.uuid, UnknownUUID) }

// GivenUp reports whether the user has given this cluster up, by naming it in the new-cluster annotation.
func (c *Cluster) GivenUp() bool { return c.Desired.Overrides.NewCluster == c.UUIDOrUnknown() }

// Rebuilt reports whether the ledger is new, and has not been recorded yet.
func (c *Cluster) Rebuilt() bool { return c.rebuilt }

// StartingOver reports whether all pods are being stopped, for a cluster that never formed to start again.
func (c *Cluster) StartingOver() bool { return c.ledger.StartingOver }

// OnZen1 reports whether the cluster elects its master as 6.8 does. Only package quorum needs to ask.
func (c *Cluster) OnZen1() bool { return c.ledger.Zen1 }

// MasterReserved reports whether the quorum is to count one more master than there are, for the next to join.
func (c *Cluster) MasterReserved() bool { return c.masterReserved }

// Discovery is what nodes are to be told about electing a master when they start.
func (c *Cluster) Discovery() v1.Discovery { return c.ledger.Discovery }

// Bootstrapping reports whether there is a list of initial masters.
func (c *Cluster) Bootstrapping() bool { return len(c.ledger.Discovery.InitialMasters) > 0 }

// HighestVersion is the highest version on which a node has joined, or zero if none has.
func (c *Cluster) HighestVersion() esversion.Version { return c.highest }

// UpgradeBegun reports whether a node has joined on the spec's version, so that there is no way back.
func (c *Cluster) UpgradeBegun() bool { return c.highest == c.Desired.Version }

// SeemsMasterless reports whether all running masters have answered that none is elected. Getting no answer
// counts only for a cluster that has never been seen, whose config may keep the operator out.
func (c *Cluster) SeemsMasterless() bool {
	return c.ES == nil && (!c.Formed() || errors.Is(c.ESError, esstate.ErrNoMaster))
}

// MasterlessFor is how long all masters that can run have been running without electing one of them. It is zero unless that still seems so.
func (c *Cluster) MasterlessFor() time.Duration {
	if !c.SeemsMasterless() {
		return 0
	}
	return c.since(c.ledger.MasterlessSince)
}

// HeldBySnapshotsFor is how long snapshots and restores have held the change that is still waiting.
func (c *Cluster) HeldBySnapshotsFor() time.Duration { return c.since(c.ledger.HeldBySnapshotsSince) }

// ChangeOpenFor is how long a node's change has been open.
func (c *Cluster) ChangeOpenFor(n *Node) time.Duration { return c.since(&n.change.Since) }

// AbsentFor is how long a node's running pod has been seen outside the cluster.
func (c *Cluster) AbsentFor(n *Node) time.Duration { return c.since(c.absentSince(n)) }

func (c *Cluster) absentSince(n *Node) *metav1.Time {
	if i := slices.IndexFunc(c.ledger.Absences, func(a v1.Absence) bool { return n.Pod != nil && a.PodUID == n.Pod.UID }); i >= 0 {
		return &c.ledger.Absences[i].Since
	}
	return nil
}

func (c *Cluster) since(start *metav1.Time) time.Duration {
	if start == nil {
		return 0
	}
	return c.Now.Sub(start.Time)
}

// GrantedMasters names the nodes whose next pod is a master.
func (c *Cluster) GrantedMasters() (masters []string) {
	for _, s := range c.sets {
		masters = append(masters, mastersOf(c.Desired.Name, &s.grant)...)
	}
	return masters
}

// GrantedMasters does the same for a stored ledger, which may be nil.
func GrantedMasters(cluster string, ledger *v1.Orchestration) (masters []string) {
	if ledger != nil {
		for i := range ledger.Sets {
			masters = append(masters, mastersOf(cluster, &ledger.Sets[i])...)
		}
	}
	return masters
}

func mastersOf(cluster string, grant *v1.SetGrant) (masters []string) {
	if grant.Template.Roles.Master() {
		for ordinal := range grant.Size {
			masters = append(masters, names.Node(cluster, grant.Name, ordinal))
		}
	}
	return masters
}
