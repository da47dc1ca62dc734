package check

import (
	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// This file has the checks that come before the first node gets a new major version.

// beginsMajorUpgrade reports whether the next template would be the first of a new major version.
func beginsMajorUpgrade(c *model.Cluster) bool {
	highest, major := c.HighestVersion(), c.Desired.Version.Major
	return !highest.IsZero() && highest.Major < major && !c.Any(func(n *model.Node) bool { return n.Set.Version().Major == major })
}

// everyDiskCurrent holds the upgrade until every node is a member. One that has only ever crashed on the
// present major version still has a disk of the one before, which the next cannot read. A node that is to
// leave counts for as long as some data may be on it alone.
func everyDiskCurrent(c *model.Cluster) *model.Hold {
	if !beginsMajorUpgrade(c) || c.HighestVersion().Major == esversion.OldestMajor {
		return nil
	}
	needed := func(n *model.Node) bool {
		return n.Staying() || (n.Granted() && n.Data() && !c.AcceptsDataLoss(n) && (c.ES == nil || c.ES.Health == v1.HealthRed))
	}
	if n := c.Find(func(n *model.Node) bool { return needed(n) && !n.Joined() }); n != nil {
		return model.Wait(v1.ReasonUpgradeOrder, "the upgrade to %s waits until %s is a member", c.Desired.Version, n.Name).About(n.Name)
	}
	return nil
}

// NeedsDeprecations reports whether the cluster has to be asked what stands in the way of the spec's version.
func NeedsDeprecations(c *model.Cluster) bool {
	return beginsMajorUpgrade(c) && esversion.Of(c.Desired.Overrides.IgnoreDeprecations) != c.Desired.Version
}

func noCriticalDeprecations(c *model.Cluster) *model.Hold {
	const override = "%s. To upgrade regardless, set the annotation " + v1.AnnotationIgnoreDeprecations + "=%s"
	switch target := c.Desired.Version; {
	case !NeedsDeprecations(c):
		return nil
	case c.ES == nil || c.ES.Deprecations == nil:
		return model.Wait(v1.ReasonDeprecations, "the upgrade to %s waits for the cluster to report its deprecations", target)
	case c.ES.Deprecations.Failure != nil:
		return model.Wait(v1.ReasonDeprecations, "the upgrade to %s cannot learn the cluster's deprecations: %v", target, c.ES.Deprecations.Failure).
			Need(model.Person, override, "Make GET /_migration/deprecations and /_migration/system_features work", target)
	case len(c.ES.Deprecations.Critical) > 0:
		return model.Wait(v1.ReasonDeprecations, "critical deprecations stand in the way of %s: %s", target, model.Brief(c.ES.Deprecations.Critical)).
			Need(model.Person, override, "Resolve them on the running version", target)
	}
	return nil
}
