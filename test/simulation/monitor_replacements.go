package simulation

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

func isBeingReplaced(ledger *v1.Orchestration, node string) bool {
	return ledger != nil && slices.ContainsFunc(ledger.Changes, func(c v1.Change) bool { return c.Kind == v1.ChangeReplace && c.Node == node })
}

// wantedSize adds to the size in the spec the nodes that the ledger may add: those that autoGrow needs, and those for a replacement.
func wantedSize(set *desired.Set, granted *v1.SetGrant) int32 {
	size := set.Size
	if granted != nil && set.AutoGrow != nil {
		size = max(size, min(granted.Storage.NeededNodes, set.AutoGrow.MaxNodes))
	}
	if granted != nil && size > 0 {
		size += granted.Storage.ExtraNodes
	}
	return size
}

func (m *monitor) noteInherited(before, after *v1.Orchestration) {
	for _, c := range m.kube.claims.live() {
		if old, next := before.Set(c.set), after.Set(c.set); next != nil && c.ordinal < next.Size && (old == nil || c.ordinal >= old.Size) {
			m.inherited = append(m.inherited, c.UID)
		}
	}
}

// checkReplacementsBegun checks that a node that serves begins its replacement only inside a window, and alone.
func (m *monitor) checkReplacementsBegun(before, after *v1.Orchestration) {
	for i := range m.truth.nodes {
		n, c := &m.truth.nodes[i], m.truth.claim(m.truth.nodes[i].slot)
		if !isBeingReplaced(after, n.Name) || isBeingReplaced(before, n.Name) || !n.up() || c.Terminating {
			continue
		}
		switch {
		case !m.truth.desired.Windows.NextOpening(m.truth.at).IsZero():
			m.violate(ruleOnSchedule, "the replacement of %s begins outside every window", n.Name)
		case slices.ContainsFunc(after.Changes, func(o v1.Change) bool { return o.Kind == v1.ChangeReplace && o.Node != n.Name }):
			m.violate(ruleOneDecision, "the replacement of %s begins during another", n.Name)
		}
	}
}

// volumeReplaced judges the deletion of the claim of a node that stays. Something must have asked for it, and it
// takes the evidence that a leave does.
func (m *monitor) volumeReplaced(c *claim, ledger *v1.Orchestration) {
	t := &m.truth
	n, set := t.node(c.slot), ledger.Set(c.set)
	wasLarger := func(s spec) bool { return s.set(c.set) != nil && (1+s.set(c.set).grownBy)<<30 > claimBytes(set.Claims) }
	differs := c.class != classOf(set.Claims) || (c.Request > claimBytes(set.Claims) && slices.ContainsFunc(m.kube.earlier, wasLarger))
	switch {
	case t.desired.Paused:
		m.violate(rulePaused, "the claim of %s is deleted", c.Node)
	case !c.replacementRequested && !differs && (!c.hostGone || t.desired.ReplaceLostAfter == nil):
		m.violate(ruleClaimsAreKept, "the claim of %s is replaced although nothing asks for that", c.Node)
	case !c.replacementRequested && !c.hostGone && !n.up() && c.Stamp.ClusterUUID != "":
		m.violate(ruleClaimsAreKept, "the claim of %s is replaced unasked while its node is down", c.Node)
	}
	m.checkVolumeExpendable(n, c, ledger)
	c.disk.givenUpAt = t.at
	// An administrator's voting exclusion is about the old node, and ends with it.
	m.unrestorable = m.unrestorable || slices.Contains(m.adminExcludedVoters, c.Node)
	if t.roles(set, c.ordinal).Master() && set.OnLastGood().Template.Roles.Master() {
		m.masterReplaced(n, c.slot, ledger)
	}
	// As with a leave, the budget is judged at the point of no return.
	if n.up() {
		m.checkTemplateProven(n, ledger)
		m.stopped(n, ledger, true)
	}
}

// masterReplaced counts a master as changing from the deletion of its claim until its successor joins. One that is dead
// may be replaced meanwhile if the other is still a member, and so has yet to be disrupted.
func (m *monitor) masterReplaced(n *nodeTruth, at slot, ledger *v1.Orchestration) {
	change := masterChange{slot: at, kind: v1.ChangeReplace}
	if n.up() {
		change.replaced = n.UID
	} else {
		m.inFlight = slices.DeleteFunc(m.inFlight, func(c masterChange) bool {
			other := m.truth.node(c.slot)
			return c.kind == v1.ChangeReplace && other.up() && other.UID == c.replaced
		})
	}
	m.begin(change)
	if n.up() && m.truth.zen1 {
		m.checkMajority(n, m.masters(ledger)-1)
	}
}

func (m *monitor) checkVolumeExpendable(n *nodeTruth, c *claim, ledger *v1.Orchestration) {
	t := &m.truth
	switch {
	case !t.hasMaster:
		m.violate(ruleDataIsKept, "the volume of %s is replaced without an elected master", c.Node)
	case n != nil && n.member && n.Roles.Data() && (!n.excluded || n.holding):
		m.violate(ruleDataIsKept, "the volume of %s is replaced: excluded %t, holding shards %t", c.Node, n.excluded, n.holding)
	case t.unplaced && c.disk.files != 0:
		m.violate(ruleDataIsKept, "the volume of %s is replaced while some data may be nowhere else", c.Node)
	case ledger.Zen1 && !n.up():
		// Half-way from 6.8 there can be voters, but no voting exclusions yet. The elected master shows that the others are a majority.
	case slices.Contains(t.committed, c.disk.id) || slices.Contains(t.accepted, c.disk.id):
		m.violate(ruleQuorum, "the volume of %s is replaced while it is in the voting configuration", c.Node)
	case t.roles(ledger.Set(c.set), c.ordinal).Master() && m.masters(ledger) <= 1:
		m.violate(ruleQuorum, "the volume of the last master, %s, is replaced", c.Node)
	}
}

// replacedPodDeleted judges the deletion of a pod whose claim has been deleted, and whose volume therefore goes with it.
func (m *monitor) replacedPodDeleted(n *nodeTruth, ledger *v1.Orchestration) {
	m.checkVolumeExpendable(n, m.truth.claim(n.slot), ledger)
	if n.up() && n.Roles.Master() && m.truth.zen1 {
		m.checkMajority(n, m.masters(ledger)-1)
	}
}

// checkDiskTakesShardsBack judges the restart of a node that serves by its disk.
func (m *monitor) checkDiskTakesShardsBack(n *nodeTruth) {
	shared := func(holders []*process) bool { return len(holders) > 1 && slices.Contains(holders, n.process) }
	if n.full && n.serves && !n.Ephemeral && slices.ContainsFunc(m.truth.active, shared) {
		m.violate(ruleChangeBudget, "%s is restarted although its disk is too full to take its replicas back", n.Name)
	}
}

// checkNoRequestLeft checks that a settled cluster has done what was asked of one of its nodes.
func (w *world) checkNoRequestLeft(node string, set *desired.Set) {
	switch c := w.kube.claim(node); {
	case w.kube.pod(node).restartRequested:
		w.violate(ruleSameOutcome, "%s has not been restarted", node)
	case len(set.Claims) == 0:
	case c.replacementRequested || c.Terminating:
		w.violate(ruleSameOutcome, "%s has not been replaced", node)
	case c.class != classOf(set.Claims) && !slices.Contains(w.monitor.inherited, c.UID):
		w.violate(ruleSameOutcome, "the claim of %s has the class %s", node, c.class)
	}
}
