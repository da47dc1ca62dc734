package simulation

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// timeToRejoin is how long a running node that is no member must be left alone.
const timeToRejoin = 2 * time.Minute

// noteAbsences keeps when each running pod was first observed outside a cluster that has a master.
func (m *monitor) noteAbsences() {
	for _, n := range m.truth.nodes {
		if _, noted := m.firstAbsent[n.UID]; m.truth.hasMaster && n.Started && !n.member && !noted {
			if m.firstAbsent == nil {
				m.firstAbsent = map[types.UID]time.Time{}
			}
			m.firstAbsent[n.UID] = m.now
		}
	}
}

// checkTimeToRejoin judges the deletion of a pod that is not a member. One whose join, restart or replacement is still
// open has never been one.
func (m *monitor) checkTimeToRejoin(n *nodeTruth, ledger *v1.Orchestration) {
	open := slices.ContainsFunc(ledger.Changes, func(c v1.Change) bool {
		return c.Node == n.Name && (c.Kind == v1.ChangeJoin || c.Kind == v1.ChangeRestart || c.Stage == v1.StageRejoining)
	})
	if m.truth.answered && n.Running && !n.member && !open && m.now.Sub(m.firstAbsent[n.UID]) < timeToRejoin {
		m.violate(ruleChangeBudget, "%s is deleted before it has had time to join again", n.Name)
	}
	if n.Running && !n.member && !open && (m.truth.answered || (!n.Roles.Master() && !ledger.Set(n.set).Template.Roles.Master())) && n.Problem == nil {
		m.truth.replaced++
		if limit := m.truth.desired.MaxUnavailable; m.truth.replaced > 1 && (limit == nil || (*limit >= 0 && m.truth.replaced > *limit)) {
			m.violate(ruleChangeBudget, "%s is deleted together with more running nodes than the budget allows", n.Name)
		}
	}
}

// checkTemplateProven judges the end of a ready pod: no member may be unready on the template that the spec asks for.
func (m *monitor) checkTemplateProven(n *nodeTruth, ledger *v1.Orchestration) {
	for i := range m.truth.nodes {
		other := &m.truth.nodes[i]
		set := m.truth.desired.Set(other.set)
		restarting := slices.ContainsFunc(ledger.Changes, func(c v1.Change) bool { return c.Node == other.Name && c.PodUID == other.UID })
		if n.serves && other.up() && !other.serves && !restarting && !m.truth.surplus(ledger.Set(other.set), other.ordinal) && other.Revision == set.Revision {
			m.violate(ruleBadTemplateStops, "%s is stopped although %s has joined and is not ready", n.Name, other.Name)
		}
	}
}
