package check

import (
	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/quorum"
)

// This file has the checks for pods without a persistent volume, whose data goes with them.

// ephemeralDataSurvives holds the end of running pods while they have data that no other node has.
func ephemeralDataSurvives(c *model.Cluster, what string, batch []*model.Node) *model.Hold {
	for _, n := range batch {
		if !n.Pod.Ephemeral || c.AcceptsDataLoss(n) {
			continue
		}
		wouldLose := func(data string, need model.Need) *model.Hold {
			return model.Wait(v1.ReasonDataAtRisk, "%s would lose %s, because %s has no persistent volume", what, data, n.Name).
				Need(need, "Give the node set a new name, so that its nodes are replaced and not restarted; or add %s to the annotation %s", n.Name, v1.AnnotationAcceptDataLoss)
		}
		if quorum.FewMasters(c) && quorum.Votes(c, n) {
			return wouldLose("the cluster's state", model.Person)
		}
		if !n.Pod.HasEphemeralShards() {
			continue
		}
		if hold := ClusterStateKnown(c, what); hold != nil {
			return hold
		}
		if s := lastCopy(c, batch, 1); s != nil {
			return wouldLose(s.String(), model.Copy)
		}
		if hold := AllDataAccountedFor(c, n); hold != nil {
			return hold
		}
	}
	return nil
}

// ephemeralDataExpendable holds the deletion of a pod that is down, and whose volume a server may have written to.
func ephemeralDataExpendable(c *model.Cluster, n *model.Node) *model.Hold {
	shards := n.Pod.HasEphemeralShards()
	switch {
	case !n.Pod.Ephemeral || !n.Pod.Started || !c.Formed():
		return nil
	case c.AcceptsDataLoss(n) || (!shards && !n.Roles().Master()):
		return nil
	case c.RoutingFailure() != nil:
		return ClusterStateKnown(c, "the restart of "+n.Name)
	case !c.RoutingKnown():
		return model.Wait(v1.ReasonDataAtRisk, "%s has no persistent volume, and no master can say whether its data is elsewhere", n.Name).
			Need(model.OtherWork, "To delete the pod and its data regardless, add it to the annotation %s", v1.AnnotationAcceptDataLoss)
	case n.Member != nil:
		return model.Wait(v1.ReasonDataAtRisk, "%s has stopped, and gets a new pod once the elected master has noticed", n.Name)
	case shards:
		return AllDataAccountedFor(c, n)
	}
	return nil
}
