// Package policy holds the gates: the rules about when a planned restart may begin.
//
// A check in package check says whether an action is safe for the cluster. A gate says whether this is a good
// moment for it. Gates are asked before a restart is granted, and once more just before its pod is deleted.
// They never hold the repair of a lasting fault, and never stop a restart half-way. Like a check, a gate cannot write.
package policy

import (
	"cmp"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// MayBeginRestart asks the gates that the user has set up, which need no answer from Elasticsearch. A member
// that serves no clients, and will not as it is, is not held, because its restart is a repair.
func MayBeginRestart(c *model.Cluster, n *model.Node) *model.Hold {
	if IsRepair(c, n) {
		return nil
	}
	return Open(c, n.Set)
}

// IsRepair reports whether a node is in trouble that waiting will not end. On a template that has worked, that takes
// long to tell from an eviction, which must not deliver a change early.
func IsRepair(c *model.Cluster, n *model.Node) bool {
	if n.OnLastGood() || (!n.Set.OnTrial() && !n.Outdated()) {
		return c.DownForLong(n)
	}
	return n.HasPodProblem() || n.StaysUnready(c.Now) || c.DownForLong(n)
}

// Open holds what is planned for a set until a window is open, and no canary is being watched.
func Open(c *model.Cluster, set *model.Set) *model.Hold {
	return cmp.Or(noCanaryWatched(c), notSuperseded(c, set), InWindow(c))
}

// MayRestartNow asks the gates that need the cluster's state. what describes the restart, as the subject of a message.
func MayRestartNow(c *model.Cluster, what string) *model.Hold {
	return noSnapshotRunning(c, what)
}

// noSnapshotRunning waits for any snapshot or restore, whoever began it. A snapshot ends as PARTIAL if a node
// stops while it is copying that node's shards, and a restore starts those shards again from nothing.
func noSnapshotRunning(c *model.Cluster, what string) *model.Hold {
	if running := c.ES.Routing.Snapshots; len(running) > 0 {
		return model.Wait(v1.ReasonSnapshotInProgress, "%s waits for %s to finish", what, running[0]).Need(model.SnapshotGap, "")
	}
	return nil
}
