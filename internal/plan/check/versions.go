package check

import (
	"cmp"
	"errors"
	"slices"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/quorum"
)

// Package esversion knows which versions may follow or run beside which. These checks say when.

// MayRunVersion lets a set's pods start on the spec's version.
func MayRunVersion(c *model.Cluster, set *model.Set) *model.Hold {
	highest, target := c.HighestVersion(), c.Desired.Version
	if hold := cmp.Or(noVersionAboutToJoin(c), noFirstPodDue(c)); hold != nil || highest.IsZero() {
		return hold
	}
	running := runningVersions(c)
	if err := running.CheckUpgrade(target); err != nil {
		return model.Wait(v1.ReasonUpgradeBlocked, "node set %q cannot move to %s: %v", set.Name, target, err).Need(model.Person, "Correct spec.version")
	}
	if hold := atMostTwoVersions(running, target); hold != nil {
		return hold
	}
	// Replacing a version on which no node has joined, such as a mistyped one, is a repair and has no order.
	if c.UpgradeBegun() && (!c.Formed() || (set.Size() > 0 && highest.Less(set.Version()))) {
		return nil
	}
	if !c.Formed() {
		return formedOrFailed(c)
	}
	// Nor has replacing it with another, in a set whose pods have nothing else to start on.
	if set.Size() > 0 && highest.Less(set.VersionForLostPods()) && !set.Roles().Master() && set.Version().Major == target.Major {
		return noThirdVersionGranted(c)
	}
	// An upgrade that was taken back too late for some disk goes on where it stopped. That node cannot join before.
	if c.Any(func(n *model.Node) bool { return c.FailsAfterAttempt(n) && !target.Less(c.AttemptedVersion(n)) }) {
		return cmp.Or(noThirdVersionGranted(c), inUpgradeOrder(c, set))
	}
	return cmp.Or(noThirdVersionGranted(c), everyDiskCurrent(c), noCriticalDeprecations(c), inUpgradeOrder(c, set), snapshotTaken(c))
}

// runningVersions are the versions on which nodes have joined, and that some node has or would get.
func runningVersions(c *model.Cluster) esversion.Running {
	highest := c.HighestVersion()
	running := esversion.Running{highest}
	for _, n := range c.Nodes() {
		// A node that runs a higher version could still join. Going back replaces it, but going on might not come first.
		mayJoin := n.Running() && !n.KubernetesSeesProblem() && c.Desired.Version != highest
		if n.Pod != nil && (n.Pod.Version.Less(highest) || mayJoin) {
			running = running.With(n.Pod.Version)
		}
		for _, next := range [...]esversion.Version{n.Set.Version(), n.Set.VersionForLostPods()} {
			if n.Granted() && next.Less(highest) {
				running = running.With(next)
			}
		}
	}
	return running
}

func atMostTwoVersions(running esversion.Running, target esversion.Version) *model.Hold {
	if running.WouldBeThird(target) {
		return model.Wait(v1.ReasonUpgradeBlocked, "%s would be a third version beside %s and %s", target, running[0], running[1]).
			Need(model.Person, "Set spec.version to %s until that upgrade is over", running[len(running)-1])
	}
	return nil
}

// NextPodAddsNoThirdVersion holds a restart or a repair onto a version that was granted before some node was found to have joined on another.
func NextPodAddsNoThirdVersion(c *model.Cluster, next esversion.Version) *model.Hold {
	if highest := c.HighestVersion(); highest.Less(next) {
		return atMostTwoVersions(slices.DeleteFunc(runningVersions(c), highest.Less), next)
	}
	return nil
}

// NoThirdVersionRunning holds a set that a rebuilt ledger would give the spec's template in the middle of another upgrade.
func NoThirdVersionRunning(c *model.Cluster) *model.Hold {
	var staying, all esversion.Running
	for _, pod := range c.Pods {
		if pod.Running && pod.Version != c.Desired.Version {
			if all = all.With(pod.Version); !pod.Terminating {
				staying = staying.With(pod.Version)
			}
		}
	}
	if hold := atMostTwoVersions(staying, c.Desired.Version); hold != nil || !all.WouldBeThird(c.Desired.Version) {
		return hold
	}
	return model.Wait(v1.ReasonUpgradeOrder, "%s would be a third version until the pods that are stopping have gone", c.Desired.Version)
}

// formedOrFailed lets a new version be the repair of a cluster that does not form. One that is merely
// starting is upgraded in order, once it has been seen. So is one whose masters are up and give no answer, because it may hold data by now.
func formedOrFailed(c *model.Cluster) *model.Hold {
	mayLeadUnseen := func(n *model.Node) bool {
		return n.Master() && n.Running() && (n.Pod.Ready || Booting(c, n)) && !n.Retrying() && !errors.Is(c.ESError, esstate.ErrNoMaster)
	}
	if !c.Any(mayLeadUnseen) && (quorum.Masterless(c) || c.Any(func(n *model.Node) bool { return n.Master() && n.HasPodProblem() })) {
		return nil
	}
	return model.Wait(v1.ReasonUpgradeOrder, "the upgrade to %s waits until the cluster has formed", c.Desired.Version)
}

// noThirdVersionGranted holds a second change of version while an eviction could still start a node on the
// first. Going back to the version that runs is never held, and nor is correcting one on which a node has failed.
func noThirdVersionGranted(c *model.Cluster) *model.Hold {
	highest, target := c.HighestVersion(), c.Desired.Version
	given := c.Filter(func(n *model.Node) bool {
		return n.Granted() && highest.Less(n.Set.Version()) && n.Set.Version() != target
	})
	if len(given) == 0 || c.UpgradeBegun() {
		return nil
	}
	first := given[0].Set
	// The pod that shows it may be in a set that this plan has already corrected.
	failed := c.Any(func(n *model.Node) bool {
		return (n.CannotPullImage() || (n.HasPodProblem() && n.Pod.Started)) && n.Pod.Version == first.Version()
	})
	// A StatefulSet that lags may still have the template from a handover that has ended.
	// A pod that is waiting for a host may get one at any moment.
	contained := !slices.ContainsFunc(given, func(n *model.Node) bool {
		return !n.Set.HasLastGood() || n.Set.HandingOver() || !c.InSync(n.Set) || (n.HasGrantedTemplate() && !n.Pod.Started)
	})
	keepsItsTemplate := func(n *model.Node) bool {
		want := n.Set.Desired
		return want == nil || (want.Size == 0 && !c.MayNeedRepair(n.Set)) || !slices.Equal(n.Set.Roles(), want.Template.Roles)
	}
	if (failed || contained) && !slices.ContainsFunc(given, keepsItsTemplate) {
		return nil
	}
	return model.Wait(v1.ReasonUpgradeBlocked, "%s could be a third version, because node set %q has been given %s", target, first.Name, first.Template().Version).
		Need(model.OtherWork, "Set spec.version back to %s, and change it again once the cluster is ready", highest)
}

// noVersionAboutToJoin holds a change of mind while a pod may yet join on the last version.
func noVersionAboutToJoin(c *model.Cluster) *model.Hold {
	n := c.Find(func(n *model.Node) bool {
		return n.Pod != nil && c.HighestVersion().Less(n.Pod.Version) && n.Pod.Version != c.Desired.Version && mayYetJoin(c, n)
	})
	if n != nil {
		return model.Wait(v1.ReasonUpgradeOrder, "waiting to see whether %s joins on %s", n.Name, n.Pod.Version)
	}
	return nil
}

// noFirstPodDue keeps a new cluster from skipping a major version while a master may yet start on the first one.
func noFirstPodDue(c *model.Cluster) *model.Hold {
	n := c.Find(func(n *model.Node) bool {
		return !c.Formed() && n.Granted() && n.Pod == nil && n.Master() && n.Set.Version().Major+1 < c.Desired.Version.Major && len(c.NodeSets[n.Set.Name].Holds) == 0
	})
	if n != nil {
		return model.Wait(v1.ReasonUpgradeOrder, "waiting to see whether %s starts on %s", n.Name, n.Set.Version())
	}
	return nil
}

// bootTime is far longer than a sound node needs to answer requests.
const bootTime = 5 * time.Minute

// Booting reports whether a node's server has started only just now, and is not ready yet.
func Booting(c *model.Cluster, n *model.Node) bool {
	return n.Running() && !n.Pod.Ready && c.Now.Sub(n.Pod.NotReadySince) < bootTime
}

// mayYetJoin reports whether a pod that is not a member has neither failed nor had its time.
func mayYetJoin(c *model.Cluster, n *model.Node) bool {
	hangs := c.ES == nil && n.Running() && !n.Pod.Ready && !Booting(c, n)
	return !n.HasPodProblem() && !hangs && c.AbsentFor(n) < rejoinTime
}

// WouldDowngrade reports whether a next pod of some version would take a node back from one on which it has joined, or still may.
func WouldDowngrade(c *model.Cluster, n *model.Node, next esversion.Version) bool {
	return next.Less(n.Pod.Version) && (next.Less(c.JoinedVersion(n)) || mayYetJoin(c, n))
}
