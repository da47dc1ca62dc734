package phase

import (
	"slices"
	"strings"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/policy"
	"github.com/shardwright/shardwright/internal/plan/quorum"
)

// ApplyTemplates puts the spec's templates into the grants. That restarts nothing by itself: it makes the
// set's pods outdated, and Repair and Restart replace those.
func ApplyTemplates(tx *model.Tx) {
	c := tx.Cluster()
	addNewSets(tx)
	for _, set := range c.Sets() {
		if trialIsPointless(c, set) {
			tx.WithdrawTemplate(set)
			tx.Announce(v1.ReasonApplying, "node set %q goes back to the pod template that worked before the edit, revision %s", set.Name, set.Revision())
		}
	}
	for _, set := range c.DesiredSets() {
		switch {
		case set.Revision() == set.Desired.Revision:
		case c.Empty(set):
			tx.ApplyTemplate(set)
			tx.ApplyClaimTemplates(set)
		case set.Desired.Size == 0 && !c.MayNeedRepair(set) && c.Formed(): // its nodes are only waiting to leave
		default:
			applyTemplate(tx, set)
		}
	}
}

// trialIsPointless reports whether the spec no longer asks for a template on trial, and no node is the better for it.
// Withdrawing it leaves the set as if it had never been granted, and repairs a node that it has broken. Whatever
// keeps the spec's newer template from the set may be waiting for that very node.
func trialIsPointless(c *model.Cluster, set *model.Set) bool {
	switch {
	case !set.HasLastGood() || set.HandingOver() || !c.InSync(set):
		return false
	case c.Any(func(n *model.Node) bool { return n.Set == set && likelyUpgraded(c, n) }):
		return false // Going back is then for the user to decide.
	case set.Superseded():
		mayWork := c.Any(func(n *model.Node) bool {
			return n.Set == set && n.HasGrantedTemplate() && !n.HasPodProblem() && c.AbsentFor(n) < model.JoinTimeout
		})
		successorIsHeld := policy.MayBeginUpgrade(c) != nil || len(check.MayApplyTemplate(c, set)) > 0
		// Its canary can no longer pass, and until it does, a set that is losing a role cannot grow for the successor.
		inTheWay := c.Desired.Canary.Wanted() && set.AwaitsRoleChange()
		return successorIsHeld && (!mayWork || inTheWay || set.Trial().Failure != nil)
	}
	// An upgrade that has missed its window begins again in the next, with a fresh snapshot.
	missedWindow := set.Version() != set.VersionForLostPods() && set.Trial().Failure == nil && policy.MayBeginUpgrade(c) != nil
	return (!set.Staying() || missedWindow) && !c.Any(func(n *model.Node) bool { return n.Set == set && n.Granted() && (!n.Serves() || !n.Outdated()) })
}

// likelyUpgraded reports whether a node has had a higher version than the last good one, and is not seen to exit on it.
func likelyUpgraded(c *model.Cluster, n *model.Node) bool {
	attempted := c.AttemptedVersion(n)
	// Once some other node has joined on a version, the ledger no longer notes who attempts it.
	if n.Pod != nil && n.Pod.Started && attempted.Less(n.Pod.Version) {
		attempted = n.Pod.Version
	}
	exits := n.KubernetesSeesProblem() && n.Pod.Started && n.Pod.Version == attempted
	return n.Set.VersionForLostPods().Less(attempted) && !exits
}

func applyTemplate(tx *model.Tx, set *model.Set) {
	c := tx.Cluster()
	holds := check.MayApplyTemplate(c, set)
	if slices.ContainsFunc(holds, func(h *model.Hold) bool { return h.Reason == v1.ReasonDeprecations && h.Needs == model.Person }) {
		tx.SetUpgradeChecked(false)
	}
	if gate := policy.MayBeginUpgrade(c); gate != nil && !slices.ContainsFunc(holds, func(h *model.Hold) bool { return !canWaitForWindow(c, h) }) {
		tx.SetUpgradeChecked(true)
		holds = []*model.Hold{gate}
	}
	for _, hold := range holds {
		tx.Hold(hold)
	}
	if len(holds) == 0 {
		tx.Announce(v1.ReasonApplying, "node set %q has a new template, revision %s, because of %s", set.Name, set.Desired.Revision, causes(c, set))
		quorum.Of(c).BeforeTemplate(tx, set)
		tx.ApplyTemplate(set)
	}
}

// canWaitForWindow reports whether a hold is about something that an upgrade should ask for only when it can
// begin. Deprecations are also asked for once before, so that a person hears of them in time.
func canWaitForWindow(c *model.Cluster, h *model.Hold) bool {
	return h.Needs == model.Time && (h.Reason == v1.ReasonAwaitingSnapshot || (h.Reason == v1.ReasonDeprecations && c.UpgradeChecked()))
}

// causes says why a set gets a new template. A Secret can change without any edit of the spec, so those are named.
func causes(c *model.Cluster, set *model.Set) string {
	fields := model.ChangedFields(set.Template(), set.Desired.Template)
	text := strings.Join(fields, ", ")
	if secrets := c.Desired.SecureSettingsFrom; len(secrets) > 0 && set.Template().SecureSettings != set.Desired.Template.SecureSettings {
		text += "; the secure settings come from the Secret " + model.Brief(secrets)
	}
	return text
}

func addNewSets(tx *model.Tx) {
	c := tx.Cluster()
	for i := range c.Desired.Sets {
		if c.Set(c.Desired.Sets[i].Name) == nil {
			tx.AddSet(&c.Desired.Sets[i])
		}
	}
}
