package simulation

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
)

// checkIdentity checks that the ledger stays about one cluster, which is bootstrapped once.
func (m *monitor) checkIdentity(before, after *object) {
	t, list := &m.truth, after.ledger.Discovery.InitialMasters
	switch {
	case after.clusterUUID != before.clusterUUID && after.clusterUUID != m.es.uuid:
		m.violate(ruleOneCluster, "the cluster UUID goes from %q to %q", before.clusterUUID, after.clusterUUID)
	case len(list) > 0 && before.clusterUUID == "" && after.clusterUUID != "" && t.hasMaster && !t.zen1 && before.ledger != nil:
		m.violate(ruleOneCluster, "the bootstrap list stays although the cluster's UUID is known")
	case after.ledger.StartingOver && t.formed && !before.ledger.StartingOver:
		m.violate(ruleOneCluster, "a cluster that has formed is started over")
	}
}

func (m *monitor) discoveryWritten(d v1.Discovery) {
	if len(d.InitialMasters) == 0 {
		return
	}
	if o := m.kube.object(); o != nil && o.ledger != nil && !slices.Equal(o.ledger.Discovery.InitialMasters, d.InitialMasters) {
		m.violate(ruleOneCluster, "the bootstrap list %v was not recorded first", d.InitialMasters)
	}
	for _, p := range m.es.processes {
		if !p.dead && len(p.initialMasters) > 0 && !slices.Equal(p.initialMasters, d.InitialMasters) {
			m.violate(ruleOneCluster, "the bootstrap list becomes %v while %s runs with %v", d.InitialMasters, p.name, p.initialMasters)
		}
	}
}

func (m *monitor) podCreated(p *pod) {
	discovery := only(m.kube.discovery.live())
	if m.es.uuid == "" && p.Roles.Master() && !p.Version.Zen1() && discovery != nil && len(discovery.InitialMasters) == 0 {
		m.violate(ruleOneCluster, "%s is created before there is a bootstrap list", p.Name)
	}
}

// released judges the template from which a set's pods will be made from now on.
func (m *monitor) released(old, next *v1.SetGrant, ledger *v1.Orchestration) {
	t := &m.truth
	if len(next.Template.Attributes) < len(old.Template.Attributes) && !t.answered &&
		slices.ContainsFunc(t.nodes, func(n nodeTruth) bool { return n.set == next.Name && (n.Problem != nil || n.flaw() == isolated) }) {
		m.blind = true // the attribute may be the very thing that keeps the cluster down
	}
	if next.Size == 0 || (old.Size > 0 && old.Template.Version == next.Template.Version) {
		return
	}
	// A node that is past its commit, or whose next pod is a master, is not one of the other nodes.
	exempt := func(n nodeTruth) bool {
		set := ledger.Set(n.set)
		return set == nil || n.ordinal >= set.Size || set.Template.Roles.Master()
	}
	from, to := esversion.Of(old.Template.Version), esversion.Of(next.Template.Version)
	for _, n := range t.nodes {
		switch {
		case !n.Started || n.Version == to:
		case n.set == next.Name && m.knownToHaveJoined(n) && esversion.CheckUpgrade(n.Version, to) != nil:
			m.violate(ruleUpgradeOrder, "set %s goes to %s although %s has joined on %s", next.Name, to, n.Name, n.Version)
		case old.Template.Roles.Master() && old.OnLastGood().Template.Roles.Master() && next.Template.Roles.Master() && old.Size > 0 && from.Less(to) && n.up() && !n.Roles.Master() && n.Version.Less(to) && !exempt(n):
			m.violate(ruleUpgradeOrder, "masters of set %s go to %s before %s has", next.Name, to, n.Name)
		}
	}
}

// knownToHaveJoined reports whether the operator can tell that a node has joined on its pod's version. Before the
// cluster has formed, starting counts.
func (m *monitor) knownToHaveJoined(n nodeTruth) bool {
	t := &m.truth
	c := t.claim(n.slot)
	return m.kube.object().clusterUUID == "" || (n.member && t.membersSeen) || (n.serves && !t.membersSeen) || (c != nil && !c.Stamp.Version.Less(n.Version))
}

// started checks a process as it starts.
func (m *monitor) started(p *pod) {
	var other esversion.Version
	for _, running := range m.es.processes {
		switch {
		case running.dead || running.version == p.Version || running.version == other:
		case other.IsZero():
			other = running.version
		default:
			m.violate(ruleUpgradeOrder, "%s starts on %s while %s and %s run", p.Name, p.Version, other, running.version)
		}
	}
	if p.disk.files != 0 && p.process.zone == "" && m.es.aware() && !p.Terminating && !m.blind {
		m.violate(ruleAwareness, "%s starts on its shards without the attribute that steers allocation", p.Name)
	}
}

// ledgerLost notes the disks on which a pod may run a version that nothing else records.
func (m *monitor) ledgerLost() {
	for _, c := range m.kube.claims.live() {
		if p := m.kube.pod(c.Node); c.Stamp.Version.Less(c.disk.version) || (p != nil && c.Stamp.Version.Less(p.Version)) {
			m.unstamped = append(m.unstamped, c.disk)
		}
	}
}
