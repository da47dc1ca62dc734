package check

import (
	"fmt"
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/settings"
)

// LastReplicatedCopy finds a shard that has replicas, and whose only active copies are on the given nodes.
func LastReplicatedCopy(c *model.Cluster, on []*model.Node) *esstate.Shard { return lastCopy(c, on, 2) }

// lastCopy does the same for shards that are meant to have at least so many copies. A copy on a node
// that is stopping is as good as gone.
func lastCopy(c *model.Cluster, on []*model.Node, atLeast int) (last *esstate.Shard) {
	stopping := func(name string) bool {
		n := c.Node(name)
		return n != nil && (!n.Joined() || slices.Contains(on, n))
	}
	// The first in the routing is named, whatever the order of the nodes.
	first := len(c.ES.Routing.Shards)
	for _, n := range on {
		for position, copies := range c.ActiveShards(n) {
			if position < first && len(copies) >= atLeast && !slices.ContainsFunc(copies, func(s esstate.Shard) bool { return s.Active() && !stopping(s.Node) }) {
				first, last = position, &copies[slices.IndexFunc(copies, func(s esstate.Shard) bool { return s.Active() && s.Node == n.Name })]
			}
		}
	}
	return last
}

// AllDataAccountedFor holds the loss of a node's disk while some shard's data might be only there.
func AllDataAccountedFor(c *model.Cluster, n *model.Node) *model.Hold {
	// The annotation names a node, and not a volume. So it never lets a replacement, which deletes claims, go ahead.
	if n.Has(v1.ChangeReplace) {
		return NoPrimaryMissing(c, n)
	}
	if c.AcceptsDataLoss(n) {
		return nil
	}
	hold := NoPrimaryMissing(c, n)
	if hold != nil && hold.Needs == model.Primary {
		hold.Remedy += fmt.Sprintf(". To give the data up, add %s to the annotation %s", n.Name, v1.AnnotationAcceptDataLoss)
	}
	return hold
}

// NoPrimaryMissing is the same, whatever loss the user has accepted.
func NoPrimaryMissing(c *model.Cluster, n *model.Node) *model.Hold {
	if unrouted := c.ES.Routing.Unrouted; len(unrouted) > 0 {
		return model.Wait(v1.ReasonDataAtRisk, "%s may hold shards of the closed index %s, which Elasticsearch neither lists nor moves", n.Name, model.Brief(unrouted)).
			Need(model.Person, "Open or delete the index")
	}
	s := c.MissingPrimary()
	if s == nil {
		return nil
	}
	hold := model.Wait(v1.ReasonDataAtRisk, "%s has no active copy, and its data may be on %s", s, n.Name)
	if s.State == esstate.Initializing {
		return hold
	}
	return hold.Need(model.Primary, "Bring back the node that has it, or restore or delete the index")
}

// excludedFromAllocation reports whether the exclusion that is in force names a node.
func excludedFromAllocation(c *model.Cluster, n *model.Node) bool {
	return slices.Contains(settings.InForce(c.ES, settings.Exclude), n.Name)
}

// drained holds a node for as long as it has shards.
func drained(c *model.Cluster, n *model.Node) *model.Hold {
	if n.Shards == 0 {
		return nil
	}
	if snapshot := PinningSnapshot(c, n); snapshot != nil {
		return model.Wait(v1.ReasonSnapshotInProgress, "the move of %s off %s waits for %s to finish", c.ES.Routing.Stuck[n.Name].Shard, n.Name, snapshot).
			Need(model.SnapshotGap, "")
	}
	return model.Wait(v1.ReasonDraining, "%s is draining; shards left: %d", n.Name, n.Shards).About(n.Name).Need(model.Room, "")
}

// PinningSnapshot is the snapshot that keeps a shard on a draining node, or nil.
func PinningSnapshot(c *model.Cluster, n *model.Node) *esstate.Snapshot {
	running := c.ES.Routing.Snapshots
	i := slices.IndexFunc(running, func(s esstate.Snapshot) bool { return !s.Restore })
	if i < 0 || c.ES.Routing.Stuck[n.Name].Decider != esstate.DeciderSnapshot {
		return nil
	}
	return &running[i]
}

// Recovered lets the last restart's replicas come back. Those that cannot, as in the middle of an
// upgrade, hold nothing up.
func Recovered(c *model.Cluster) *model.Hold {
	aboutToRecover := c.ES.Fetching || settings.ReallocationDelayed(c.ES)
	for _, s := range c.ES.Routing.Shards {
		if s.State == esstate.Initializing || (s.State == esstate.Unassigned && aboutToRecover) {
			return model.Wait(v1.ReasonRecovering, "the next restart waits for %s to recover", s)
		}
	}
	return nil
}
