package phase

import (
	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/policy"
	"github.com/shardwright/shardwright/internal/plan/quorum"
)

// ScaleUp grants the nodes that the spec asks for: masters one at a time, and others all at once.
// It returns the kinds of node that are still missing.
func ScaleUp(tx *model.Tx) (missing check.Shortfall) {
	c := tx.Cluster()
	room := c.SurgeRoom()
	for _, set := range c.DesiredSets() {
		for ; set.Size() < set.Desired.Size; room-- {
			if room <= 0 {
				missing.HeldBySurge = true
				tx.Hold(model.Wait(v1.ReasonChangeBudget, "adding %s would exceed maxSurge until another node has left", c.NodeName(set, set.Size())))
				break
			}
			// A master that waits for old nodes to leave does not count as missing, or they would wait for it in turn.
			if tx.Held(check.NotBehindOldNodes(c, set)) {
				break
			}
			if hold := mayAdd(c, set); tx.Held(hold) {
				if hold.Needs == model.LargerQuorum {
					tx.ReserveMaster()
				}
				roles := set.Desired.Template.Roles
				missing.Masters = missing.Masters || roles.Master()
				missing.Data = missing.Data || roles.Data()
				missing.NotDedicatedMasters = missing.NotDedicatedMasters || !roles.DedicatedMaster()
				break
			}
			addNode(tx, set)
		}
	}
	return missing
}

// mayAdd also keeps a new set from beginning an upgrade outside a window, which nothing could undo.
func mayAdd(c *model.Cluster, set *model.Set) *model.Hold {
	if gate := policy.MayBeginUpgrade(c); gate != nil && c.HighestVersion().Less(set.VersionForLostPods()) {
		return gate
	}
	return check.MayAdd(c, set)
}

func addNode(tx *model.Tx, set *model.Set) {
	quorum.Of(tx.Cluster()).BeforeJoin(tx, set)
	if n := tx.AddNode(set); n.Master() {
		tx.OpenJoin(n)
		tx.Announce(v1.ReasonMasterJoining, "adding master %s", n.Name)
	}
}
