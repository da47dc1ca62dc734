package simulation

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// podDeleted judges the deletion of a pod by the operator.
func (m *monitor) podDeleted(p *pod, o *object) {
	t := &m.truth
	n, set := t.node(p.slot), o.ledger.Set(p.set)
	switch {
	case n == nil || n.UID != p.UID:
		m.violate(ruleFreshEvidence, "a pod of %s is deleted that was not observed", p.Name)
	case t.desired.Paused:
		m.violate(rulePaused, "%s is deleted", p.Name)
	case set == nil:
		m.violate(ruleOnlyItsOwn, "%s is deleted and is in no set of the ledger", p.Name)
	case isBeingReplaced(o.ledger, p.Name) && t.claim(p.slot) != nil && t.claim(p.slot).Terminating:
		m.replacedPodDeleted(n, o.ledger)
		return
	case p.Revision == set.ForPods().Revision && !p.restartRequested && (t.hasMaster || (t.formed && !t.zen1)):
		m.violate(ruleNoNeedlessWrites, "%s is restarted although it is up to date", p.Name)
	case n.irreplaceable && !slices.Contains(t.desired.Overrides.AcceptDataLoss, p.Name):
		m.violate(ruleDataIsKept, "%s is deleted with the only current copy of a shard on its own volume", p.Name)
	case !n.up():
		if !p.restartRequested {
			m.checkTimeToRejoin(n, o.ledger)
		}
		return
	case t.copying:
		m.violate(ruleSnapshotsFinish, "%s is restarted during a snapshot or a restore", p.Name)
	case !slices.ContainsFunc(o.ledger.Changes, func(c v1.Change) bool { return c.Node == p.Name && c.Kind != v1.ChangeLeave }):
		m.violate(ruleOneDecision, "%s is restarted without a recorded decision", p.Name)
	}
	m.checkTemplateProven(n, o.ledger)
	m.checkFirstBatch(n, set)
	m.checkGates(n, set)
	m.checkDiskTakesShardsBack(n)
	if p.Roles.Master() && !m.fewMasters(o.ledger) {
		m.masterRestarts(n, o.ledger)
	}
	m.stopped(n, o.ledger, false)
}

// upgradesWithAllMasters reports whether a node is one of at most two masters that change their version. They
// stop together, which counts as one node, and which takes the whole cluster down whatever copies there are.
func (m *monitor) upgradesWithAllMasters(n *nodeTruth, ledger *v1.Orchestration) bool {
	return n != nil && n.Roles.Master() && n.template.Version != ledger.Set(n.set).Template.Version && m.fewMasters(ledger)
}

// stopped checks the change budget for a running member that is restarted, or that leaves.
func (m *monitor) stopped(n *nodeTruth, ledger *v1.Orchestration, leaves bool) {
	t := &m.truth
	n.stopped = true
	together := !leaves && m.upgradesWithAllMasters(n, ledger)
	down, oneZone := 0, n.Roles.Data()
	for _, set := range ledger.Sets {
		for ordinal := range set.Size {
			at := slot{set.Name, ordinal}
			other := t.node(at)
			if together && other != n && m.upgradesWithAllMasters(other, ledger) {
				continue
			}
			unready := n.serves && other.up() && !other.serves && !t.surplus(&set, ordinal) && !t.holdsLastCopy(other)
			if unready || (!other.up() && ((other != nil && other.member) || !t.surplus(&set, ordinal))) {
				down++
				oneZone = oneZone && t.roles(&set, ordinal).Data() && zoneNames[ordinal%m.kube.zones] == n.zone
			}
		}
	}
	budget := 1
	switch limit := t.desired.MaxUnavailable; {
	case limit == nil && t.desired.RestartBy != "" && oneZone, limit != nil && *limit < 0:
		budget = down
	case limit != nil && (*limit > 0 || !leaves):
		budget = int(*limit)
	}
	if down > budget {
		m.violate(ruleChangeBudget, "stopping %s makes %d nodes unavailable, and the budget is %d", n.Name, down, budget)
	}
	if !together && !m.soleDataNode(n, ledger) {
		m.checkCopies(n)
	}
}

func (m *monitor) checkCopies(n *nodeTruth) {
	t := &m.truth
	survives := func(p *process) bool {
		return slices.ContainsFunc(t.nodes, func(o nodeTruth) bool { return o.UID == p.podUID && o.up() })
	}
	for _, holders := range t.active {
		if slices.ContainsFunc(holders, func(p *process) bool { return p.podUID == n.UID }) && !slices.ContainsFunc(holders, survives) {
			m.violate(ruleChangeBudget, "stopping %s leaves a replicated shard without an active copy", n.Name)
		}
	}
}

// holdsLastCopy reports whether a node cannot be restarted, because it has a replicated shard's only active copy.
func (t *truth) holdsLastCopy(n *nodeTruth) bool {
	elsewhere := func(p *process) bool {
		return slices.ContainsFunc(t.nodes, func(o nodeTruth) bool { return o.UID == p.podUID && o.UID != n.UID && o.up() })
	}
	return slices.ContainsFunc(t.active, func(holders []*process) bool {
		return slices.Contains(holders, n.process) && !slices.ContainsFunc(holders, elsewhere)
	})
}

// soleDataNode reports whether no other node could hold a replica.
func (m *monitor) soleDataNode(n *nodeTruth, ledger *v1.Orchestration) bool {
	for _, set := range ledger.Sets {
		for ordinal := range set.Size {
			if m.truth.roles(&set, ordinal).Data() && (slot{set.Name, ordinal}) != n.slot {
				return false
			}
		}
	}
	return true
}

// checkEvictions checks that the evictions which the PDBs have just let through took neither the quorum
// nor the last active copy of a replicated shard.
func (m *monitor) checkEvictions(evicted []*process) {
	stays := func(p *process) bool {
		return p != nil && !p.dead && !m.kube.pod(p.name).Terminating
	}
	ledger := m.kube.object().ledger
	for _, p := range evicted {
		if p.master && p.member && !m.fewMasters(ledger) {
			voters := slices.DeleteFunc(slices.Clone(m.es.members), func(p *process) bool { return !p.master || !stays(p) })
			if (m.es.zen1 || m.es.votes(p.disk)) && !m.es.quorate(m.es.master, voters) {
				m.violate(ruleEvictions, "the eviction of %s takes the quorum", p.name)
			}
		}
		for _, s := range m.es.shards {
			held := slices.ContainsFunc(s.copies, func(c shardCopy) bool { return c.active && c.node == p })
			kept := slices.ContainsFunc(s.copies, func(c shardCopy) bool { return c.active && stays(c.node) })
			victim := m.kube.pod(p.name)
			if held && !kept && (victim.Ephemeral || (len(s.copies) > 1 && !m.soleDataNode(&nodeTruth{pod: victim}, ledger))) {
				m.violate(ruleEvictions, "the eviction of %s takes the last active copy of %s", p.name, s.index)
			}
		}
	}
}
