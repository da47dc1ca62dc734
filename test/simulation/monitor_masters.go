package simulation

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
)

// masterChange is a master that the operator has added, removed or restarted.
type masterChange struct {
	slot
	kind v1.ChangeKind
	// replaced is the pod that a restart has deleted.
	replaced types.UID
}

// begin checks that no other master's change is in flight.
func (m *monitor) begin(change masterChange) {
	m.inFlight = slices.DeleteFunc(m.inFlight, func(c masterChange) bool { return c.slot == change.slot || m.ended(c) })
	if len(m.inFlight) > 0 {
		other := m.inFlight[0]
		m.violate(ruleQuorum, "the %s of master %s begins during the %s of %s", change.kind, change.slot, other.kind, other.slot)
	}
	m.inFlight = append(m.inFlight, change)
}

// ended reports whether a leave has ended, or a node that was to join as a master no longer can. Otherwise, a join
// or a restart ends when the node joins.
func (m *monitor) ended(c masterChange) bool {
	p, s := m.kube.pod(c.String()), m.kube.statefulSet(c.set)
	if c.kind == v1.ChangeJoin || c.kind == v1.ChangeReplace {
		g := m.kube.object().ledger.Set(c.set)
		return p != nil && s != nil && g != nil &&
			!slices.ContainsFunc([]v1.Roles{p.Roles, s.grant.Template.Roles, g.Template.Roles, g.OnLastGood().Template.Roles}, v1.Roles.Master)
	}
	return c.kind == v1.ChangeLeave && p == nil && (s == nil || s.grant.Size <= c.ordinal)
}

// abandon ends the joins, restarts and replacements of masters that are down and have been told to leave, or to be replaced, instead.
func (m *monitor) abandon(changes []v1.Change) {
	m.inFlight = slices.DeleteFunc(m.inFlight, func(c masterChange) bool {
		leaves := func(open v1.Change) bool {
			return open.Node == c.String() && (open.Kind == v1.ChangeLeave || open.Stage == v1.StageDraining || open.Stage == v1.StageWithdrawing)
		}
		return c.kind != v1.ChangeLeave && !m.truth.node(c.slot).up() && slices.ContainsFunc(changes, leaves)
	})
}

func (m *monitor) joined(p *process) {
	m.unrestorable = m.unrestorable || (!p.master && slices.Contains(m.adminExcludedVoters, p.name))
	m.inFlight = slices.DeleteFunc(m.inFlight, func(c masterChange) bool {
		return c.kind != v1.ChangeLeave && c.replaced != p.podUID && c.String() == p.name
	})
}

func (m *monitor) masterJoins(at slot) { m.begin(masterChange{slot: at, kind: v1.ChangeJoin}) }

func (m *monitor) masterLeaves(at slot, ledger *v1.Orchestration) {
	t := &m.truth
	if m.masters(ledger) <= 1 {
		m.violate(ruleQuorum, "the last master, %s, leaves", at)
	}
	if c := t.claim(at); c != nil && (slices.Contains(t.committed, c.disk.id) || slices.Contains(t.accepted, c.disk.id)) {
		m.violate(ruleQuorum, "%s leaves while it is in the voting configuration", at)
	}
	m.begin(masterChange{slot: at, kind: v1.ChangeLeave})
	if n := t.node(at); n.up() && t.zen1 {
		m.checkMajority(n, m.masters(ledger)-1)
	}
}

func (m *monitor) masterRestarts(n *nodeTruth, ledger *v1.Orchestration) {
	m.begin(masterChange{n.slot, v1.ChangeRestart, n.UID})
	m.checkMajority(n, m.masters(ledger))
}

// checkMajority checks that the live voters are a majority without a node. On zen1 all masters vote.
func (m *monitor) checkMajority(without *nodeTruth, masters int) {
	t := &m.truth
	live, voters := 0, len(t.committed)
	if t.zen1 {
		voters = masters
	} else if !slices.Contains(t.committed, without.disk.id) {
		return
	}
	for i := range t.nodes {
		if n := &t.nodes[i]; n != without && n.up() && n.Roles.Master() && (t.zen1 || slices.Contains(t.committed, n.disk.id)) {
			live++
		}
	}
	if 2*live <= voters {
		m.violate(ruleQuorum, "stopping %s leaves %d of %d voters", without.Name, live, voters)
	}
}

// masters counts the granted nodes that run as masters, or will start as such.
func (m *monitor) masters(ledger *v1.Orchestration) (count int) {
	for _, set := range ledger.Sets {
		for ordinal := range set.Size {
			if m.truth.roles(&set, ordinal).Master() {
				count++
			}
		}
	}
	return count
}

// fewMasters reports whether at most two masters may vote, so that a restart can be an outage.
func (m *monitor) fewMasters(ledger *v1.Orchestration) bool {
	masters := m.masters(ledger)
	for _, n := range m.truth.nodes {
		if n.Roles.Master() && slices.ContainsFunc(m.es.votingExclusions, func(x esstate.VotingExclusion) bool { return x.Name == n.Name }) {
			masters--
		}
	}
	return masters <= 2
}

// checkMinimumMasters checks the quorum of 6.8 against every master that runs or that a StatefulSet could start.
func (m *monitor) checkMinimumMasters() {
	discovery := only(m.kube.discovery.live())
	if discovery == nil || (m.es.uuid != "" && !m.es.zen1) {
		return
	}
	var masters int32
	onZen1 := false
	for _, s := range m.kube.statefulSets.live() {
		if s.grant.Template.Roles.Master() {
			masters += s.grant.Size
			onZen1 = onZen1 || (s.grant.Size > 0 && strings.HasPrefix(s.grant.Template.Version, "6."))
		}
	}
	for _, p := range m.kube.pods.live() {
		if s := m.kube.statefulSet(p.set); p.Roles.Master() && p.Running {
			onZen1 = onZen1 || p.Version.Zen1()
			if s == nil || p.ordinal >= s.grant.Size {
				masters++
			}
		}
	}
	// The windows of 1 to 2 and of 2 to 1. minimumLowered checks how they open, and checkNothingLeft that they close.
	window := masters <= 2
	switch dynamic := m.es.number(settingMinimum); {
	case !onZen1:
	case 2*discovery.MinimumMasters <= masters || (discovery.SoleMaster != "" && masters > 2):
		m.violate(ruleMinimumMasters, "%d masters can run, and discovery %s", masters, describeDiscovery(*discovery))
	case dynamic > 0 && 2*int32(dynamic) <= masters && !window:
		m.violate(ruleMinimumMasters, "%d masters can run, and the cluster setting is %d", masters, dynamic)
	case dynamic == 0 && m.es.master != nil && 2*int32(m.es.master.minimum) <= masters && !window:
		m.violate(ruleMinimumMasters, "%d masters can run, and the elected one has a minimum of %d", masters, m.es.master.minimum)
	}
}

// minimumLowered checks that two masters get a minimum of 1 only for one of them to leave.
func (m *monitor) minimumLowered(ledger *v1.Orchestration) {
	if m.masters(ledger) > 1 && !slices.ContainsFunc(ledger.Changes, func(c v1.Change) bool { return c.Master }) {
		m.violate(ruleMinimumMasters, "the minimum is lowered to 1 while no master joins or leaves")
	}
}

func (m *monitor) votingCall() {
	if m.truth.zen1 {
		m.violate(ruleQuorum, "a voting API is called on zen1")
	}
}

func (m *monitor) votingExclusionsCleared(exclusions []esstate.VotingExclusion) {
	for _, x := range exclusions {
		if p := m.es.member(x.Name); p != nil && p.master && m.isLeaving(p) {
			m.violate(ruleExclusionsLast, "the voting exclusion of %s is cleared before it has gone", x.Name)
		}
	}
}
