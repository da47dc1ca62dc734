package policy

import (
	"slices"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// NeedsCanary reports whether the first node on a new template is to be watched. That is pointless once no
// node is left that the change could reach.
func NeedsCanary(c *model.Cluster) bool {
	return c.Desired.Canary.Wanted() && c.Any(func(n *model.Node) bool {
		return (n.Staying() && (!n.RunsDesiredTemplate() || n.Set.Superseded() || n.VolumesOutdated())) || (n.Granted() && n.Outdated())
	})
}

// CanaryOver holds the trial of a set, which has given a ready member, through its soak and until it is approved.
func CanaryOver(c *model.Cluster, set *model.Set) *model.Hold {
	canary := set.Trial().Canary
	switch ends := canary.Since.Add(c.Desired.Canary.Soak); {
	case c.Now.Before(ends):
		return model.Wait(v1.ReasonSoaking, "the canary %s has to stay healthy until %s before the change goes on", canary.Node, ends.UTC().Format(time.RFC3339)).
			About(canary.Node).Scheduled(ends)
	case c.Desired.Canary.Manual && !c.Approved():
		return model.Wait(v1.ReasonAwaitingApproval, "the canary %s is healthy, and the change waits for approval: %s", canary.Node, c.HowToApprove(set)).
			About(set.Name).Scheduled(time.Time{})
	case !c.Node(canary.Node).Serves():
		return model.Wait(v1.ReasonOnTrial, "the change goes on once the canary %s is seen to be a member", canary.Node)
	}
	return nil
}

// noCanaryWatched holds all restarts, in every set, while a canary is being watched or has failed.
func noCanaryWatched(c *model.Cluster) *model.Hold {
	watched := func(set *model.Set) bool {
		return (set.Trial().Canary != nil || set.Trial().Failure != nil) && set.Staying() && !set.Superseded()
	}
	i := slices.IndexFunc(c.Sets(), watched)
	switch {
	case i < 0 || !NeedsCanary(c):
		return nil
	case c.Sets()[i].Trial().Canary == nil:
		return model.Wait(v1.ReasonOnTrial, "restarts and replacements wait because the change to node set %q has failed", c.Sets()[i].Name)
	}
	return CanaryOver(c, c.Sets()[i])
}

// notSuperseded keeps a template from the rest of its set if the spec has moved on before its canary was over.
// An approval is for what the spec asks, so this one can get none.
func notSuperseded(c *model.Cluster, set *model.Set) *model.Hold {
	if c.Desired.Canary.Wanted() && set.OnTrial() && set.Superseded() {
		return model.Wait(v1.ReasonAwaitingTurn, "the restarts of node set %q wait until it has the template that the spec now asks for", set.Name)
	}
	return nil
}

// MayBeginReplacement asks the gates for a node that is up. New volumes have a canary as a new template has, and
// no further node gets any between the moment that one has them and the beginning of its soak.
func MayBeginReplacement(c *model.Cluster, n *model.Node) *model.Hold {
	if hold := Open(c, n.Set); hold != nil || !NeedsCanary(c) {
		return hold
	}
	if m := c.Find(func(m *model.Node) bool { return m.Set.NewVolumesUntried() && m.TriesNewVolumes() }); m != nil {
		return model.Wait(v1.ReasonOnTrial, "no further node gets new volumes until %s has been watched as a canary", m.Name)
	}
	return nil
}
