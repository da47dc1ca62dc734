package explain

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// Changes that overlap can come to wait for each other. A master that is to lose its role may wait for a new
// master, which waits for an upgrade, which waits until the first is no master any more. The operator does not look for such
// circles. It sees that every wait is for some other change while none is under way, and asks for one thing at a time.

const oneSetAtATime = "Put back the nodes that the edit removes and the roles that it changes. Once the cluster is ready, change one node set at a time"

// forOtherChanges has the reasons of the holds that only another change of the operator's can end.
var forOtherChanges = []string{
	v1.ReasonAwaitingTurn, v1.ReasonAwaitingCapacity, v1.ReasonChangeBudget, v1.ReasonQuorum,
	v1.ReasonRoleChange, v1.ReasonUpgradeOrder, v1.ReasonAwareness, v1.ReasonOnTrial,
}

// deadlocked reports whether an edit that takes nodes or roles away has come to a stop that no stall explains.
func deadlocked(c *model.Cluster, waits []Wait, s situation) bool {
	explained := func(w Wait) bool {
		// An unready pod explains nothing once its set has the corrected template, because its restart is one of the changes.
		if n := c.Node(w.Subject); w.Reason == v1.ReasonPodNotReady && n != nil && n.Outdated() && !n.Set.Superseded() {
			return false
		}
		return w.Stalls() || !slices.Contains(forOtherChanges, w.Reason)
	}
	return !s.busy && !s.growing && slices.ContainsFunc(waits, func(w Wait) bool { return !w.Stalls() }) && !slices.ContainsFunc(waits, explained) &&
		c.Desired.AllowsChanges() && c.RoutingKnown() && !shardsMoving(c) && c.Any(reshaped)
}

// reshaped reports whether the spec removes a node or changes its roles.
func reshaped(n *model.Node) bool {
	return n.Granted() && (n.Surplus() || !slices.Equal(n.Set.Roles(), n.Set.Desired.Template.Roles))
}

func deadlock() Wait {
	return waitOf(*model.Wait(v1.ReasonAwaitingTurn, "the changes that the spec asks for wait for each other").
		Need(model.Person, oneSetAtATime), true)
}
