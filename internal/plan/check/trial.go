package check

import (
	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/quorum"
)

// These checks keep a template that may be bad on the first nodes that get it.

// MayTry lets a node that is up be restarted, as far as trials go. A template on trial gets one batch of such
// nodes, and only while no other is being tried, because one edit often gives every set the same mistake.
func MayTry(c *model.Cluster, n *model.Node) *model.Hold {
	if !n.Set.OnTrial() {
		return nil
	}
	if refusal := c.Refusal(n.Set); refusal != nil && n.Set.HasLastGood() {
		return refusal
	}
	if hold := TrialNotFailed(c, n.Set); hold != nil {
		return hold
	}
	if hold := noneInDoubt(c, func(m *model.Node) bool { return m.Set == n.Set || (m.Staying() && !m.Set.Superseded()) }); hold != nil {
		return hold
	}
	// Whatever pod it has now, a node that was stopped for the trial has used up the one batch. A lost node may have
	// been stopped for this very template in an earlier trial.
	down := c.Find(func(m *model.Node) bool {
		return m != n && m.Set == n.Set && m.Staying() && !m.Joined() && (stoppedForTrial(m) || m.VolumeLost())
	})
	if down != nil && n.Set.Trial().Canary == nil {
		return model.Wait(v1.ReasonOnTrial, "no running node of node set %q is restarted for the change until %s is back in the cluster", n.Set.Name, down.Name)
	}
	return nil
}

func stoppedForTrial(n *model.Node) bool {
	return n.TrialEntry() != nil && n.TrialEntry().WasDown == ""
}

// MayTryAsRepair lets a node that is down get its set's template on trial. A node of another set that has merely
// not joined does not hold it for ever, because this one may be the master that it lacks. One whose volume is lost
// starts on no template, so it holds only a node that may have been merely evicted.
func MayTryAsRepair(c *model.Cluster, n *model.Node) *model.Hold {
	if hold := TrialNotFailed(c, n.Set); hold != nil {
		return hold
	}
	if n.OnLastGood() && c.FailsAfterAttempt(n) {
		return nil // its disk has been upgraded, so it can start on nothing else
	}
	mayJoinSoon := !c.DownForLong(n) && !quorum.MastersNeedRepair(c)
	return noneInDoubt(c, func(m *model.Node) bool {
		ignored := m.VolumeLost() && (!stoppedForTrial(m) || n.HasLastingPodProblem() || c.DownForLong(n))
		return !ignored && (m.Set == n.Set || (m.Staying() && !m.Set.Superseded() && (m.HasPodProblem() || mayJoinSoon)))
	})
}

// TrialNotFailed holds a template whose trial has failed.
func TrialNotFailed(c *model.Cluster, set *model.Set) *model.Hold {
	failure := set.Trial().Failure
	if failure == nil {
		return nil
	}
	return model.Wait(failure.Reason, "the change to node set %q has stopped, because %s", set.Name, failure.Message).About(set.Name).
		Need(model.Person, "Correct or revert the edit. If the cause lay elsewhere, remove it, and to try again %s", c.HowToApprove(set))
}

func noneInDoubt(c *model.Cluster, counts func(*model.Node) bool) *model.Hold {
	if n := c.Find(func(n *model.Node) bool { return counts(n) && n.TriesTemplate() && leavesDoubt(c, n) }); n != nil {
		return model.Wait(v1.ReasonOnTrial, "no further node gets a new template until %s has joined and is ready", n.Name)
	}
	return nil
}

// leavesDoubt reports whether a node that tries a template may yet show it to be bad, or does. One that was down
// before does not if it fails just as it did then, or if it has started and finds no master to join.
func leavesDoubt(c *model.Cluster, n *model.Node) bool {
	wasDown := n.TrialEntry().WasDown
	switch {
	case n.Set.Trial().Canary != nil:
		return false
	case n.Set.Trial().OfVolumes:
		// Only the volumes are on trial, so the doubt lasts while some node can become their canary without a restart.
		return c.Any(func(m *model.Node) bool { return m.Set == n.Set && m.TriesNewVolumes() && !m.Outdated() })
	case wasDown == "" || !n.HasGrantedTemplate():
		return true
	case n.Running() && n.Pod.Ready && c.ES == nil:
		return false
	}
	return Trouble(c, n) != wasDown || (n.HasPodProblem() && !n.HasLastingPodProblem())
}

// Trouble is the reason for which a node's pod serves nobody, or empty if it does or may be just starting.
func Trouble(c *model.Cluster, n *model.Node) string {
	switch {
	case n.HasPodProblem():
		return n.Pod.Problem.Reason
	case n.StaysUnready(c.Now):
		return v1.ReasonPodNotReady
	case n.Running() && !n.Joined() && (c.ES == nil || c.AbsentFor(n) >= rejoinTime):
		return v1.ReasonNodeStarting
	}
	return ""
}

// MayHandOver lets a StatefulSet have the template on trial. Any pod that it then makes gets that template,
// so none may be due but those of the nodes that were chosen.
func MayHandOver(c *model.Cluster, set *model.Set) *model.Hold {
	if n := c.Find(func(n *model.Node) bool { return n.Set == set && n.AwaitsPod() && !n.TriesTemplate() }); n != nil {
		return model.Wait(v1.ReasonAwaitingTurn, "the new template of node set %q is tried once %s has a pod again", set.Name, n.Name)
	}
	return nil
}

// CannotGoBack reports whether a node of a set has become something that the last good template cannot run:
// it has joined on a later version, or with a role that gives it shards or a vote.
func CannotGoBack(c *model.Cluster, set *model.Set) bool {
	version, roles := set.VersionForLostPods(), set.RolesForLostPods()
	return c.Any(func(n *model.Node) bool {
		if n.Set != set || !n.Granted() {
			return false
		}
		// A node that comes back on a claim that was kept is what the stamp says.
		if n.Pod == nil {
			claim := c.DataClaim(n.Name)
			return claim != nil && (version.Less(claim.Stamp.Version) || (claim.Stamp.Retired && model.DropsShards(claim.Stamp.Roles, roles)))
		}
		return version.Less(c.JoinedVersion(n)) ||
			(c.MayHaveJoined(n) && (model.DropsShards(n.Pod.Roles, roles) || (n.Pod.Roles.Master() && !roles.Master())))
	})
}
