package policy

import (
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// InWindow holds what is planned until one of the spec's windows is open.
func InWindow(c *model.Cluster) *model.Hold {
	if opening := c.Desired.Windows.NextOpening(c.Now); !opening.IsZero() {
		return model.Wait(v1.ReasonAwaitingWindow, "restarts and replacements wait for the next window, which opens at %s", opening.UTC().Format(time.RFC3339)).Scheduled(opening)
	}
	return nil
}

// MayBeginUpgrade keeps the spec's version from a cluster that has yet to run it until a window opens, so that the
// snapshot and the check of deprecations that it begins with are fresh. If a node needs a repair, this edit may be it.
func MayBeginUpgrade(c *model.Cluster) *model.Hold {
	needsRepair := func(n *model.Node) bool {
		// Nothing is gained by waiting if no node runs, and the pods have a higher version already.
		tooLate := n.Pod != nil && c.HighestVersion().Less(n.Pod.Version) && !c.Any((*model.Node).Running)
		return n.Granted() && IsRepair(c, n) && (n.HasLastingPodProblem() || c.DownForLong(n) || tooLate)
	}
	if !c.Formed() || !c.HighestVersion().Less(c.Desired.Version) || len(c.Desired.Windows) == 0 || c.Any(needsRepair) {
		return nil
	}
	return InWindow(c)
}
