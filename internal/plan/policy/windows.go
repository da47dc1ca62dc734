package policy

import (
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// InWindow holds what is planned until one of the spec's windows is open.
func InWindow(c *model.Cluster) *model.Hold {
	if opening := c.Desired.Windows.NextOpening(c.Now); !opening.IsZero() {
		return model.Wait(v1.ReasonAwaitingWindow, "restarts wait for the next window, which opens at %s", opening.UTC().Format(time.RFC3339)).Scheduled(opening)
	}
	return nil
}

// MayBeginUpgrade keeps a new version from a set until a window opens, so that the snapshot and the check of
// deprecations that an upgrade begins with are fresh. If some node is in trouble, the edit may be its repair.
func MayBeginUpgrade(c *model.Cluster, set *model.Set) *model.Hold {
	inTrouble := func(n *model.Node) bool { return n.Granted() && !n.Serves() }
	if c.UpgradeBegun() || !set.Version().Less(c.Desired.Version) || c.Any(inTrouble) {
		return nil
	}
	return InWindow(c)
}
