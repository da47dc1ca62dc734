package check

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/quorum"
)

// A node can be a member of the cluster while its pod is not ready. It then holds shards and votes, but no
// Service sends it requests. So the change budget counts twice: members for the data, and ready pods for the clients.

// Unavailable lists the nodes that use up the change budget by not being members. Dead nodes that the spec no
// longer wants are not among them: nodes leave from the highest ordinal down, so a live one may have to go first.
func Unavailable(c *model.Cluster) []*model.Node {
	return c.Filter(func(n *model.Node) bool {
		return n.Granted() && !n.Joined() && (n.Staying() || n.Member != nil || !c.NotExpectedToJoin(n))
	})
}

// withinBudget lets a batch of members stop. stopping is how much of the limit the batch uses.
func withinBudget(c *model.Cluster, what string, batch []*model.Node, stopping, limit int32) *model.Hold {
	switch out := Unavailable(c); {
	case int32(len(out)) <= limit-stopping:
		return clientsServed(c, what, batch, limit-stopping-int32(len(out)))
	case len(out) == 0:
		return model.Wait(v1.ReasonChangeBudget, "%s does not fit maxUnavailable of %d", what, limit).
			Need(model.Person, "Raise spec.updateStrategy.changeBudget.maxUnavailable")
	default:
		return model.Wait(v1.ReasonChangeBudget, "%s would exceed maxUnavailable of %d while the cluster lacks %s", what, limit, model.BriefNames(out))
	}
}

// clientsServed holds the end of ready pods while more than spare others are not ready. Stopping a pod that
// is not ready takes nothing from clients, so a corrected template always reaches those.
func clientsServed(c *model.Cluster, what string, batch []*model.Node, spare int32) *model.Hold {
	if !slices.ContainsFunc(batch, func(n *model.Node) bool { return n.Pod.Ready }) {
		return nil
	}
	unready := c.Filter(func(n *model.Node) bool {
		return n.Staying() && n.Unready() && !slices.Contains(batch, n) && !repairWaitsForOthers(c, n)
	})
	// Whatever the budget, a template on which one pod is not ready may do the same to the next.
	if int32(len(unready)) > spare || slices.ContainsFunc(unready, (*model.Node).RunsDesiredTemplate) {
		return model.Wait(v1.ReasonAwaitingTurn, "%s waits for the readiness of %s", what, model.BriefNames(unready))
	}
	return nil
}

// repairWaitsForOthers reports whether an unready pod has a new template, and cannot be restarted before
// other nodes have been. In an upgrade, it may hold a primary whose replica has no place on the older nodes.
func repairWaitsForOthers(c *model.Cluster, n *model.Node) bool {
	// One of at most two masters restarts whether or not another could be elected.
	awaitsSuccessor := !quorum.FewMasters(c) && quorum.SuccessorLives(c, "", n) != nil
	return n.Outdated() && !n.RunsDesiredTemplate() && (LastReplicatedCopy(c, []*model.Node{n}) != nil || awaitsSuccessor)
}

// TemplateProven reports whether some pod of a set has joined, and is ready, on the granted template.
func TemplateProven(c *model.Cluster, set *model.Set) bool {
	return c.Any(func(n *model.Node) bool { return n.Set == set && n.Joined() && n.Pod.Ready && !n.Outdated() })
}
