// Package check holds the safety rules: those about data, availability, masters, versions and roles.
//
// A check takes a model.Cluster, which it cannot change, and returns nil or a hold. Where it takes a string
// named what, that describes the action in question, such as "the restart of logs-es-hot-2", and begins the message.
//
// A check lets an action through only on evidence in the present observation. What the observation does
// not show is taken to be unsafe, and the ledger is never evidence.
package check

import (
	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/quorum"
)

// ClusterStateKnown holds everything that needs evidence until the elected master has given it.
func ClusterStateKnown(c *model.Cluster, what string) *model.Hold {
	switch {
	case c.RoutingKnown():
		return nil
	case c.RoutingFailure() != nil:
		return model.Wait(v1.ReasonShardsUnknown, "%s waits until it is known where the shards are", what)
	}
	return model.Wait(v1.ReasonUnreachable, "%s waits for an answer from the elected master", what)
}

// LockHolder is the node that holds the disruption lock, or nil. Restarts, master changes and the end of a
// leave all need that lock, so that no two of them count on the same spare node.
//
// A node whose repair awaits an upgrade gives the lock up, because other nodes have to restart for that upgrade first.
func LockHolder(c *model.Cluster, except *model.Node) *model.Node {
	return c.Find(func(n *model.Node) bool {
		effects := n.Effects()
		holds := effects.HoldsLock || (effects.HoldsLockAsMaster && n.Master()) || (effects.HoldsLockWhileVoting && !quorum.OutOfVoting(c, n))
		return n != except && holds && !c.RepairAwaitsUpgrade(n)
	})
}

// LockFree holds an action while some other node than the given one, which may be nil, has the disruption lock.
func LockFree(c *model.Cluster, what string, except *model.Node) *model.Hold {
	if holder := LockHolder(c, except); holder != nil {
		return awaitsTurn(what, holder)
	}
	return nil
}

func awaitsTurn(what string, holder *model.Node) *model.Hold {
	return model.Wait(v1.ReasonAwaitingTurn, "%s waits until the %s of %s has finished", what, changeNames[holder.ChangeKind()], holder.Name)
}

var changeNames = map[v1.ChangeKind]string{
	v1.ChangeJoin: "addition", v1.ChangeLeave: "removal", v1.ChangeRestart: "restart", v1.ChangeReplace: "replacement", v1.ChangeDemote: "change of roles",
}
