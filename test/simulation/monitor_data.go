package simulation

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// resized judges a change to a set's granted size.
func (m *monitor) resized(old, next *v1.SetGrant, ledger *v1.Orchestration) {
	for ordinal := old.Size - 1; ordinal >= next.Size; ordinal-- {
		if m.truth.formed {
			m.removed(slot{old.Name, ordinal}, old, ledger)
		}
	}
	for ordinal := old.Size; ordinal < next.Size; ordinal++ {
		at := slot{next.Name, ordinal}
		if c := m.truth.claim(at); c != nil {
			m.provenEmpty = slices.DeleteFunc(m.provenEmpty, func(d *disk) bool { return d == c.disk })
		}
		if next.Template.Roles.Master() && m.truth.formed {
			m.masterJoins(at)
		}
	}
}

// removed judges the commit of a leave by the evidence that no data goes with the node. It is a member that
// has been drained, or it never had a disk, or it is down and every primary is active elsewhere.
func (m *monitor) removed(at slot, grant *v1.SetGrant, ledger *v1.Orchestration) {
	t := &m.truth
	n, c := t.node(at), t.claim(at)
	if len(grant.Claims) == 0 {
		c = nil // It was kept from an earlier node of this name. This one does not mount it, and so proves nothing about it.
	}
	accepted := slices.Contains(t.desired.Overrides.AcceptDataLoss, at.String())
	holdsData := grant.Template.Roles.Data() || (n != nil && n.Roles.Data())
	switch {
	case n != nil && n.member:
		if n.Roles.Data() && (!n.excluded || n.holding || t.unplaced) && !accepted {
			m.violate(ruleDataIsKept, "%s is removed: excluded %t, holding shards %t, data unplaced %t", at, n.excluded, n.holding, t.unplaced)
		}
		m.provenEmpty = append(m.provenEmpty, n.disk)
		if process := m.es.member(n.Name); process != nil {
			m.leaving = append(m.leaving, process)
		}
	case c == nil:
		if n != nil && n.irreplaceable && !accepted {
			m.violate(ruleDataIsKept, "%s is removed with the only current copy of a shard on its own volume", at)
		}
	case !c.filled() || (!holdsData && c.disk.files == 0):
		m.provenEmpty = append(m.provenEmpty, c.disk)
	case (!t.hasMaster || t.unplaced) && !accepted:
		m.violate(ruleDataIsKept, "%s is removed while it is down and some data may be nowhere else", at)
	}
	if (n == nil && grant.Template.Roles.Master()) || (n != nil && n.Roles.Master()) {
		m.masterLeaves(at, ledger)
	}
	if n.up() {
		m.checkTemplateProven(n, ledger)
		m.stopped(n, ledger, true)
	}
}

// scaledAway checks what the StatefulSet controller is about to do: no shard has flowed back.
// A lost primary can start on its old files in spite of the exclusion. Then the claim has to be kept.
func (m *monitor) scaledAway(p *pod) {
	if !slices.Contains(m.leaving, p.process) || !p.member() {
		return
	}
	for _, s := range m.es.shards {
		revived := s.copies[0].node == p.process && slices.Contains(m.es.excluded, p.Name)
		if s.on(p.process) && !revived && !slices.Contains(m.truth.desired.Overrides.AcceptDataLoss, p.Name) {
			m.violate(ruleExclusionsLast, "%s is scaled away with a copy of %s", p.Name, s.index)
		}
	}
}

func (m *monitor) settingsChanged(wasExcluded []string, wasAware bool) {
	for _, name := range wasExcluded {
		if slices.Contains(m.es.excluded, name) {
			continue
		}
		if slices.Contains(m.adminExcluded, name) {
			m.violate(ruleOnlyItsOwn, "the administrator's exclusion of %s is cleared", name)
		}
		if p := m.es.member(name); p != nil && p.data && m.isLeaving(p) {
			m.violate(ruleExclusionsLast, "the exclusion of %s is cleared before it has gone", name)
		}
	}
	if !wasAware && m.es.aware() {
		m.blind = false
		for _, p := range m.kube.pods.live() {
			if p.Roles.Data() && len(p.template.Attributes) == 0 && p.process.answers() && !p.Terminating {
				m.violate(ruleAwareness, "awareness is switched on while %s lacks the attribute", p.Name)
			}
		}
	}
}

// isLeaving reports whether a process still runs whose removal stands committed.
func (m *monitor) isLeaving(p *process) bool {
	if p.dead || !slices.Contains(m.leaving, p) {
		return false
	}
	pod, object := m.kube.pod(p.name), m.kube.object()
	if object == nil {
		return true
	}
	set := object.ledger.Set(pod.set)
	return set == nil || pod.ordinal >= set.Size
}

func (m *monitor) claimDeleted(c *claim, o *object) {
	set := o.ledger.Set(c.set)
	switch {
	case !c.filled() && c.disk.version.IsZero() && set != nil && (c.class != classOf(set.Claims) || c.Request > claimBytes(set.Claims)):
		// It has never had a volume, and its template has changed.
	case isBeingReplaced(o.ledger, c.Node):
		m.volumeReplaced(c, o.ledger)
	case m.truth.desired.RetainClaims && c.filled():
		m.violate(ruleClaimsAreKept, "the claim of %s is deleted against the policy", c.Node)
	case m.kube.pod(c.Node) != nil || (set != nil && c.ordinal < set.Size):
		m.violate(ruleClaimsAreKept, "the claim of %s is deleted while its node is wanted or still there", c.Node)
	case c.disk.uuid != "" && !slices.Contains(m.provenEmpty, c.disk):
		m.violate(ruleClaimsAreKept, "the claim of %s is deleted without having been shown empty", c.Node)
	}
}

func (m *monitor) claimChanged(old, next *claim) {
	switch {
	case next.Request < old.Request && (old.ResizeFailure == "" || next.Request <= old.Capacity):
		m.violate(ruleOnlyItsOwn, "the claim of %s shrinks", old.Node)
	case next.Stamp.Version.Less(old.Stamp.Version):
		m.violate(ruleUpgradeOrder, "the version stamped on the claim of %s falls", old.Node)
	}
}

// irreplaceable reports whether some data would go with a pod.
func (w *world) irreplaceable(p *pod) bool {
	return p.Ephemeral && slices.ContainsFunc(w.es.shards, func(s *shard) bool { return s.onlyOn(p.disk) })
}

func (m *monitor) destroyed(d *disk) {
	for _, s := range m.es.shards {
		// A deleted claim cannot be taken back, so the operator is not to blame if the other copies are destroyed after that.
		if s.doomed = s.doomed || (s.lost() && !d.givenUpAt.IsZero() && !m.badLuckAt.Before(d.givenUpAt)); s.lost() && !s.doomed {
			m.violate(ruleClaimsAreKept, "the last current copy of %s is destroyed with disk %s", s.index, d.id)
		}
	}
}
