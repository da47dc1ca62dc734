package simulation

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

// trials is what the monitor remembers in order to judge how far a new template gets.
type trials struct {
	// served holds when each template was first seen by the operator to give a ready member.
	served map[setRevision]time.Time
	// stoppedFor holds the nodes that the operator stopped while they served, for a template that had yet to give a ready member.
	stoppedFor []stoppedNode
	// canary is the one that the spec has asked for since canarySince.
	canary      desired.Canary
	canarySince time.Time
}

type setRevision struct{ set, revision string }

type stoppedNode struct {
	slot
	pod      types.UID
	revision string
	at       time.Time
}

// noteTemplates takes in a fresh observation.
func (m *monitor) noteTemplates() {
	if m.trials.served == nil {
		m.trials.served = map[setRevision]time.Time{}
	}
	if wanted := m.truth.desired.Canary; wanted != m.trials.canary {
		m.trials.canary, m.trials.canarySince = wanted, m.now
	}
	for _, n := range m.truth.nodes {
		key := setRevision{n.set, n.Revision}
		if _, known := m.trials.served[key]; n.up() && n.serves && !known {
			m.trials.served[key] = m.truth.at
		}
	}
}

func (m *monitor) hasServed(set, revision string) bool {
	_, served := m.trials.served[setRevision{set, revision}]
	return served
}

// checkContained judges a decision that changes the template from which a set's pods are made. One that has
// never given a ready member may replace one that has only for a handover, or where a node cannot go back.
func (m *monitor) checkContained(old, next *v1.SetGrant) {
	before, after := old.OnLastGood(), next.OnLastGood()
	// Going back needs no soak, and nor does a change that has reached every node that stays.
	reverted := old.LastGood != nil && next.Revision == before.Revision
	if (reverted || (old.Trial != nil && next.Trial == nil && m.allOnDesired())) && m.hasServed(next.Name, next.Revision) {
		m.trials.served[setRevision{next.Name, next.Revision}] = time.Time{}
	}
	if old.Size == 0 || next.Size == 0 || before.Revision == after.Revision || m.hasServed(next.Name, after.Revision) || !m.truth.formed {
		return
	}
	oneWay := before.Template.Version != after.Template.Version || !slices.Equal(before.Template.Roles, after.Template.Roles)
	if proven := old.Trial == nil || old.LastGood != nil; proven && m.hasServed(next.Name, before.Revision) && !oneWay && !m.ranAhead(next.Name, before.Template) {
		m.violate(ruleBadTemplateStops, "lost pods of set %s would come back on %s, which has never given a ready member", next.Name, after.Revision)
	}
	if oneWay && old.LastGood != nil && !m.ranAhead(next.Name, before.Template) {
		m.violate(ruleBadTemplateStops, "set %s gives up its last good template before any node has run %s", next.Name, after.Revision)
	}
}

func (m *monitor) allOnDesired() bool {
	return !slices.ContainsFunc(m.truth.nodes, func(n nodeTruth) bool {
		want := m.truth.desired.Set(n.set)
		return want != nil && n.ordinal < want.Size && n.Revision != want.Revision
	})
}

// ranAhead reports whether a node of a set has run with another version or other roles than a template has.
func (m *monitor) ranAhead(set string, template v1.NodeTemplate) bool {
	return slices.ContainsFunc(m.truth.nodes, func(n nodeTruth) bool {
		return n.set == set && n.Started && (n.template.Version != template.Version || !slices.Equal(n.Roles, template.Roles))
	}) || slices.ContainsFunc(m.es.processes, func(p *process) bool {
		of, _, _ := names.ParseNode(clusterName, p.name)
		return of == set && p.member && p.version.String() != template.Version
	}) || slices.ContainsFunc(m.truth.claims, func(c *claim) bool {
		return c.set == set && c.Stamp.ClusterUUID != "" && (c.Stamp.Version.String() != template.Version || !slices.Equal(c.disk.roles, template.Roles))
	})
}

// checkHandovers checks that a StatefulSet has a template on trial only while a pod that is to try it is due, and no other.
func (m *monitor) checkHandovers(ledger *v1.Orchestration) {
	for i := range ledger.Sets {
		set := &ledger.Sets[i]
		if set.LastGood == nil || !set.LastGood.HandingOver {
			continue
		}
		due := false
		for ordinal := range set.Size {
			at := slot{set.Name, ordinal}
			n := m.truth.node(at)
			chosen := slices.ContainsFunc(set.Trial.Nodes, func(t v1.TrialNode) bool { return t.Name == at.String() })
			restarting := n != nil && slices.ContainsFunc(ledger.Changes, func(c v1.Change) bool { return c.PodUID == n.UID })
			due = due || (chosen && (n == nil || n.Terminating || n.Revision != set.Revision || restarting || n.restartRequested))
			if n == nil && !chosen {
				m.violate(ruleBadTemplateStops, "%s has no pod, and its next would get %s, which is on trial", at, set.Revision)
			}
		}
		if !due {
			m.violate(ruleBadTemplateStops, "the StatefulSet of %s keeps %s, which is on trial, with no pod due", set.Name, set.Revision)
		}
	}
}

// checkNoWayBack checks that no lost pod would come back on an older version than one on which it was seen as a member.
func (m *monitor) checkNoWayBack(ledger *v1.Orchestration) {
	for _, n := range m.truth.nodes {
		set := ledger.Set(n.set)
		if n.up() && set != nil && n.ordinal < set.Size && set.LastGood != nil && esversion.Of(set.LastGood.Template.Version).Less(n.Version) {
			m.violate(ruleUpgradeOrder, "%s has joined on %s, and would come back on %s", n.Name, n.Version, set.LastGood.Template.Version)
		}
	}
}

// checkFirstBatch judges the restart of a node that serves. It may be for a template that has yet to give a
// ready member only if no node that served was stopped for that template before, and still has it.
func (m *monitor) checkFirstBatch(n *nodeTruth, set *v1.SetGrant) {
	if !n.serves || m.hasServed(set.Name, set.Revision) {
		return
	}
	for _, earlier := range m.trials.stoppedFor {
		now := m.truth.node(earlier.slot)
		if earlier.set == set.Name && earlier.at.Before(m.truth.at) && now != nil && now.UID != earlier.pod && now.Revision == set.Revision &&
			earlier.revision == set.Revision && !now.Terminating && earlier.ordinal < set.Size {
			m.violate(ruleBadTemplateStops, "%s is stopped for %s, on which %s has yet to serve", n.Name, set.Revision, now.Name)
		}
	}
	m.trials.stoppedFor = append(m.trials.stoppedFor, stoppedNode{n.slot, n.UID, set.Revision, m.now})
}

// checkGates judges the restart of a node that serves by the spec's windows and canary.
func (m *monitor) checkGates(n *nodeTruth, set *v1.SetGrant) {
	want := m.truth.desired
	if !n.serves {
		return
	}
	if !want.Windows.NextOpening(m.truth.at).IsZero() {
		m.violate(ruleOnSchedule, "%s is restarted outside every window", n.Name)
	}
	// A canary that was asked for only after the template had proved itself comes too late for it.
	since, served := m.trials.served[setRevision{set.Name, set.Revision}]
	hasCanary := slices.ContainsFunc(m.truth.nodes, func(o nodeTruth) bool {
		return o.set == set.Name && o.Revision == set.Revision && o.up() && o.serves && !m.truth.surplus(set, o.ordinal)
	})
	if served && hasCanary && m.trials.canarySince.Before(since) && m.truth.at.Sub(since) < want.Canary.Soak {
		m.violate(ruleOnSchedule, "%s is restarted for %s before its canary has soaked", n.Name, set.Revision)
	}
}
