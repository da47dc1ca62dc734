package explain

import (
	"cmp"
	"slices"
	"strings"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

// This file finds what keeps a cluster from its spec without holding any decision, such as a node that is still starting.

// readyTimeout is how long a member's pod may stay unready before a person is asked to look.
const readyTimeout = 5 * time.Minute

// withObservedHolds adds to the holds of a plan those that the state of the cluster shows.
func withObservedHolds(c *model.Cluster, planned []model.Hold, progress v1.Progress) []model.Hold {
	var holds, paused []model.Hold
	for _, hold := range planned {
		if hold.Reason == v1.ReasonPaused {
			paused = append(paused, hold)
		} else {
			holds = append(holds, hold)
		}
	}
	holds = slices.Concat(holds, setHolds(c), nodeHolds(c))
	if hold := pausedRepairs(c); hold != nil {
		holds = append(holds, *hold)
	}
	if len(holds) == 0 && c.ES != nil && progress.SettledNodes < progress.TotalNodes {
		holds = unsettledNodes(c, progress)
	}
	// A pause that holds only a change of settings or of volumes is mentioned if nothing else is.
	if holds = append(holds, clusterHolds(c)...); len(holds) == 0 {
		return append(paused, pausedVolumes(c)...)
	}
	return holds
}

func progressOf(c *model.Cluster) v1.Progress {
	progress := v1.Progress{TotalNodes: c.DesiredNodes()}
	for _, n := range c.Nodes() {
		if !n.Staying() {
			progress.TotalNodes++
		} else if n.Joined() && n.Pod.Ready && !n.Changing() && n.RunsDesiredTemplate() && !n.Pod.RestartRequested && !n.DueForReplacement() {
			progress.SettledNodes++
		}
		if n.Has(v1.ChangeLeave) || n.Effects().MovesShards || n.Set.LosesShards() {
			progress.ShardsLeft += n.Shards
			progress.BytesLeft += n.Bytes
		}
	}
	return progress
}

func setHolds(c *model.Cluster) (holds []model.Hold) {
	if c.Desired.Version.Less(c.HighestVersion()) && c.Desired.AllowsChanges() {
		holds = append(holds, *model.Wait(v1.ReasonUpgradeBlocked, "a node has joined on %s, and cannot go back to %s", c.HighestVersion(), c.Desired.Version).
			Need(model.Person, "Correct spec.version"))
	}
	for _, set := range c.Sets() {
		holds = append(holds, c.NodeSets[set.Name].Holds...)
		if hold := failedTrial(c, set); hold != nil {
			holds = append(holds, *hold)
		}
		if !c.InSync(set) {
			holds = append(holds, *check.AwaitingStatefulSet(set))
		}
	}
	for _, pod := range c.Pods {
		if c.Node(pod.Name) == nil {
			holds = append(holds, *model.Wait(v1.ReasonApplying, "waiting for pod %s to be deleted, because its node set should not have it", pod.Name))
		}
	}
	return holds
}

func nodeHolds(c *model.Cluster) (holds []model.Hold) {
	var starting []string
	for _, n := range c.Nodes() {
		if hold := cmp.Or(replacementHold(c, n), diskUpgraded(c, n), nodeHold(c, n)); hold != nil {
			if repairIsPaused(c, n) {
				hold = hold.Need(model.Time, "") // the spec has been corrected, so the remedy is to resume
			}
			holds = append(holds, *hold)
		} else if n.Granted() && !n.Joined() && (c.ES != nil || !n.Running()) {
			starting = append(starting, n.Name)
		}
	}
	if len(starting) > 0 {
		holds = append(holds, *model.Wait(v1.ReasonNodeStarting, "waiting for %s to start and join", model.Brief(starting)).About(strings.Join(starting, ",")))
	}
	return holds
}

func nodeHold(c *model.Cluster, n *model.Node) *model.Hold {
	switch {
	case n.LockedOut() && c.ES == nil && n.Set.Desired != nil:
		return nil // clusterHolds says that there is no master
	case n.LockedOut() && c.ES == nil:
		return withSetPutBack(n, model.OtherWork)
	case n.LockedOut() && (n.Outdated() || !n.Granted()):
		return n.Pod.Problem.About(n.Name).Need(model.Time, "") // it is about to be replaced, or to go
	case n.LockedOut() && c.TooOldToJoin(n) && (n.Staying() || (n.Data() && c.ES.Health == v1.HealthRed)):
		return tooOld(n)
	case n.LockedOut() && c.TooOldToJoin(n):
		return nil // it leaves without having to join
	case n.HasLastingPodProblem() && n.Set.Desired == nil && !n.Pod.Terminating:
		return withSetPutBack(n, model.Person)
	// The scheduler may not have noticed yet that a replaced node has its new claim.
	case n.HasPodProblem() && (!n.ReplacingAt(v1.StageRejoining) || n.Pod.Host != "" || n.HasLastingPodProblem()):
		return n.Pod.Problem.About(n.Name)
	case !n.Granted():
		return nil
	case n.ReplacingAt(v1.StageRejoining):
		return model.Wait(v1.ReasonReplacing, "%s is being replaced: waiting for it to start on its new volumes and join", n.Name).About(n.Name)
	case n.Has(v1.ChangeJoin):
		return model.Wait(v1.ReasonMasterJoining, "waiting for master %s to join", n.Name).About(n.Name)
	case n.Joined() && !n.Member.Version.IsZero() && n.Member.Version != n.Pod.Version && !n.Outdated():
		return model.Wait(v1.ReasonUpgradeBlocked, "%s runs %s, not %s", n.Name, n.Member.Version, n.Pod.Version).Need(model.Person, "Make spec.version and the image agree")
	case n.Staying() && n.Unready():
		return notReady(c, n)
	}
	return nil
}

// withSetPutBack is the problem of a pod whose set has left the spec.
func withSetPutBack(n *model.Node, need model.Need) *model.Hold {
	return n.Pod.Problem.About(n.Name).Need(need, "%s. If that takes a change to node set %q, put the set back in the spec", n.Pod.Problem.Remedy, n.Set.Name)
}

func tooOld(n *model.Node) *model.Hold {
	hold := model.Wait(v1.ReasonUpgradeBlocked, "%s runs %s and cannot join, because every member is newer", n.Name, n.Pod.Version)
	if n.Staying() && slices.Equal(n.Set.Roles(), n.Set.Desired.Template.Roles) {
		return hold // whatever keeps the new version from its set says so
	}
	return hold.Need(model.OtherWork, "Keep node set %q in the spec, with the roles that it has, until it has been upgraded", n.Set.Name)
}

func unreadyForLong(c *model.Cluster, n *model.Node) bool {
	return c.Now.Sub(n.Pod.NotReadySince) >= readyTimeout
}

func notReady(c *model.Cluster, n *model.Node) *model.Hold {
	hold := model.Wait(v1.ReasonPodNotReady, "%s has joined the cluster, but its pod is not ready and serves no clients", n.Name).About(n.Name)
	if n.Pod.NotReadyCause != "" {
		hold.Message += ": " + n.Pod.NotReadyCause
	}
	if unreadyForLong(c, n) {
		return hold.Need(model.Person, "See with kubectl describe pod %s which probe or readiness gate fails, and correct or revert the podTemplate of node set %q", n.Name, n.Set.Name)
	}
	return hold
}

// unsettledNodes is for nodes that differ from the spec for no reason that another wait gives. If the spec
// cannot be used, the controller says why.
func unsettledNodes(c *model.Cluster, p v1.Progress) []model.Hold {
	switch {
	case c.Desired.Unusable:
		return nil
	case c.Desired.Paused:
		return []model.Hold{*model.Wait(v1.ReasonPaused, "changes are paused with %d of %d nodes as the spec wants", p.SettledNodes, p.TotalNodes)}
	}
	return []model.Hold{*model.Wait(v1.ReasonApplying, "%d of %d nodes are as the spec wants", p.SettledNodes, p.TotalNodes)}
}

func pausedVolumes(c *model.Cluster) []model.Hold {
	differs := func(want desired.Set) bool { return c.Set(want.Name) == nil || !c.Set(want.Name).HasDesiredClaims() }
	if c.Desired.Paused && slices.ContainsFunc(c.Desired.Sets, differs) {
		return []model.Hold{*model.Wait(v1.ReasonPaused, "changes to volumes or awareness are paused")}
	}
	return nil
}
