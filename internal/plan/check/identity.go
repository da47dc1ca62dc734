package check

import (
	"errors"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// A cluster is bootstrapped once. These checks keep the operator from acting on another, or founding a second.

// NotSplit holds everything while the nodes belong to more than one cluster.
func NotSplit(c *model.Cluster) *model.Hold {
	if errors.Is(c.ESError, esstate.ErrSplit) && !c.GivenUp() {
		return model.Wait(v1.ReasonClusterUUIDChanged, "all changes are halted, because %v", c.ESError).
			Need(model.Person, "Delete the pods and claims of the cluster that you do not want. To give up cluster %s, set the annotation %s=%[1]s", c.UUIDOrUnknown(), v1.AnnotationNewCluster)
	}
	return nil
}

// SameCluster holds everything while another cluster answers than the one that the ledger is about.
func SameCluster(c *model.Cluster) *model.Hold {
	if c.ES == nil || !c.Formed() || c.ES.UUID == c.UUID() {
		return nil
	}
	return model.Wait(v1.ReasonClusterUUIDChanged, "the nodes have formed cluster %s in place of %s, so all changes are halted", c.ES.UUID, c.UUID()).
		Need(model.Person, "Restore the masters' volumes. To carry on with the new cluster, set the annotation %s=%s", v1.AnnotationNewCluster, c.UUID())
}

// MasterStorageLost is the hold on a cluster none of whose masters is known to have its state.
func MasterStorageLost(c *model.Cluster) *model.Hold {
	return model.Wait(v1.ReasonMasterStorageLost, "no master has a volume known to hold the state of cluster %s", c.UUIDOrUnknown()).
		Need(model.Person, "Read the masters' logs for what keeps them from electing one, and restore their volumes if those were lost. "+
			"To give that cluster up and bootstrap an empty one, set the annotation %s=%s", v1.AnnotationNewCluster, c.UUIDOrUnknown())
}

// NeverFormed reports whether too few of the initial masters can have run for them to have elected one.
// While their pods exist, a bound claim counts as a master that ran, unless the pod's image could not be pulled.
func NeverFormed(c *model.Cluster, podsExist bool) bool {
	if c.Formed() || !c.Bootstrapping() {
		return false
	}
	// Where claims are bound before their pods are scheduled, only the user can tell.
	if c.GivenUp() {
		return true
	}
	list, ran := c.Discovery().InitialMasters, 0
	for _, name := range list {
		n, claim := c.Node(name), c.DataClaim(name)
		noImage := !podsExist || (n != nil && n.CannotPullImage())
		started := n != nil && n.Pod != nil && n.Pod.Started
		if started || (claim != nil && claim.MayHoldData() && (claim.HasDataSource || !c.HighestVersion().IsZero() || !noImage)) {
			ran++
		}
	}
	return ran <= len(list)/2
}
