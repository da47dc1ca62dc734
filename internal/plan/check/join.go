package check

import (
	"cmp"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/quorum"
)

// Shortfall says which kinds of node the spec asks for that have yet to be granted. Old nodes of those kinds stay.
type Shortfall struct {
	// NotDedicatedMasters is for any node that clients can be sent to.
	Masters, Data, NotDedicatedMasters bool
	// HeldBySurge is whether maxSurge holds some back, so that old nodes have to go first.
	HeldBySurge bool
}

// NotBehindOldNodes holds a set's next node if it is a master that can join only after old nodes have
// left or been upgraded.
func NotBehindOldNodes(c *model.Cluster, set *model.Set) *model.Hold {
	if !set.Roles().Master() {
		return nil
	}
	return quorum.Of(c).AcceptsNewMaster(c.NodeName(set, set.Size()), set)
}

// MayAdd lets a set's next node be granted.
func MayAdd(c *model.Cluster, set *model.Set) *model.Hold {
	name := c.NodeName(set, set.Size())
	if n := c.Find(func(n *model.Node) bool { return n.Set == set && n.Effects().Committed }); n != nil {
		return model.Wait(v1.ReasonAwaitingTurn, "adding %s waits until %s has finished leaving", name, n.Name)
	}
	if set.AwaitsRoleChange() {
		return model.Wait(v1.ReasonRoleChange, "adding %s waits until node set %q has its new roles", name, set.Name).About(name)
	}
	// An empty set got its template without any check, so its first node is what brings the version in.
	if set.Size() == 0 || c.Desired.Version.Less(c.HighestVersion()) {
		if hold := MayRunVersion(c, set); hold != nil {
			return hold
		}
	}
	if hold := cmp.Or(claimUsable(c, name, set), awarenessOffForKeptClaim(c, name, set)); hold != nil {
		return hold
	}
	if set.Roles().Master() {
		return masterMayJoin(c, name)
	}
	return nil
}
