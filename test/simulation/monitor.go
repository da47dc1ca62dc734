package simulation

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/orchestrate"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

// monitor checks the safety rules. The model calls it at each event that could break one.
type monitor struct {
	*world
	truth  truth
	trials trials
	// inFlight holds the master changes that the operator has begun and that have not ended.
	inFlight []masterChange
	// leaving holds the members whose removal has been committed, until they stop.
	leaving []*process
	// provenEmpty holds the disks that were shown to hold nothing when their node's removal was committed.
	provenEmpty []*disk
	// adminExcluded names the nodes that an administrator has excluded from allocation, and adminPersisted
	// those of them that a full restart does not forget.
	adminExcluded, adminPersisted []string
	// adminExcludedVoters names the nodes that an administrator has excluded from voting.
	adminExcludedVoters []string
	// unrestorable is whether one of those has since been a member without the master role, and so could
	// not be excluded again after a clearing.
	unrestorable bool
	// blind is whether the operator has had to start pods without knowing what steers allocation.
	blind bool
	// unstamped holds the disks that were ahead of their claims' stamps when the ledger was lost.
	unstamped []*disk
	// announced holds the reasons of the warnings that the operator has given.
	announced []string
	// inherited holds the claims that were there before their nodes were granted. They need not match their templates.
	inherited []types.UID
	// badLuckAt is when a fault last destroyed a disk.
	badLuckAt time.Time
	// firstAbsent is when each pod was first observed running outside the cluster.
	firstAbsent map[types.UID]time.Time
}

// truth is how things really stood at the operator's last fresh observation.
type truth struct {
	at                time.Time
	desired           *desired.Cluster
	formed, hasMaster bool
	// answered is whether the operator got to see all of it, and membersSeen whether it saw at least who is a member.
	answered, membersSeen bool
	zen1                  bool
	nodes                 []nodeTruth
	claims                []*claim
	committed, accepted   []string
	// active holds, for each replicated shard, the nodes with an active copy.
	active [][]*process
	// unplaced is whether some data may be on any disk: a primary is inactive, or an index unrouted.
	unplaced bool
	// replaced counts the running pods, no members, that the operator has deleted since.
	replaced int32
	// decided is the ledger that was recorded on this observation, or nil.
	decided *v1.Orchestration
	// copying is whether a snapshot or a restore was running.
	copying bool
}

type nodeTruth struct {
	*pod
	// member is whether this very pod was a member.
	member            bool
	excluded, holding bool
	// serves is whether it was ready.
	serves bool
	// irreplaceable is whether some data would go with the pod.
	irreplaceable bool
	// full is whether its disk was too full to be given a replica.
	full bool
	// stopped is whether the operator has stopped it since.
	stopped bool
}

func (n *nodeTruth) up() bool {
	return n != nil && n.member && n.Running && !n.Terminating && !n.stopped
}

func (m *monitor) observed(pods []*pod, ready []bool, claims []*claim, want *desired.Cluster) {
	e := &m.es
	t := truth{
		at: m.now, desired: want, formed: e.uuid != "", hasMaster: e.master != nil, zen1: e.zen1, claims: claims, copying: e.snapshot != nil,
		committed: e.committed, accepted: e.accepted, nodes: m.truth.nodes[:0], active: m.truth.active[:0],
	}
	for i, p := range pods {
		n := nodeTruth{pod: p, serves: ready[i], excluded: slices.Contains(e.excluded, p.Name)}
		if member := e.member(p.Name); member != nil && member.podUID == p.UID && t.hasMaster {
			n.member = true
			n.holding = slices.ContainsFunc(e.shards, func(s *shard) bool { return s.on(member) })
			n.full = member.disk.above(lowWatermark, e.used(member.disk)) && !member.dead
		}
		n.irreplaceable = m.irreplaceable(p)
		t.nodes = append(t.nodes, n)
	}
	for _, s := range e.shards {
		t.unplaced = t.unplaced || s.unrouted || (!s.copies[0].active && len(s.inSync) > 0)
		if len(s.copies) > 1 && !s.unrouted {
			t.active = slices.Grow(t.active, 1)[:len(t.active)+1]
			holders := &t.active[len(t.active)-1]
			*holders = (*holders)[:0]
			for _, c := range s.copies {
				if c.active {
					*holders = append(*holders, c.node)
				}
			}
		}
	}
	m.truth = t
	m.noteAbsences()
	m.noteTemplates()
}

func (t *truth) node(at slot) *nodeTruth {
	for i := range t.nodes {
		if t.nodes[i].slot == at {
			return &t.nodes[i]
		}
	}
	return nil
}

func (t *truth) claim(at slot) *claim {
	for _, c := range t.claims {
		if c.slot == at {
			return c
		}
	}
	return nil
}

// roles are those of a node's pod or, without one, those that it will start with.
func (t *truth) roles(set *v1.SetGrant, ordinal int32) v1.Roles {
	if n := t.node(slot{set.Name, ordinal}); n != nil {
		return n.Roles
	}
	return set.OnLastGood().Template.Roles
}

// surplus reports whether the spec no longer wants a node, or wants it on other claims than it can get.
func (t *truth) surplus(granted *v1.SetGrant, ordinal int32) bool {
	if granted == nil {
		return true
	}
	// The same decision may have given up the node.
	set, latest := t.desired.Set(granted.Name), cmp.Or(t.decided.Set(granted.Name), granted)
	return set == nil || ordinal >= granted.Size || ordinal >= wantedSize(set, latest) || (latest.Unprovisioned && !v1.SameClaims(granted.Claims, set.Claims))
}

func (s slot) String() string { return names.Node(clusterName, s.set, s.ordinal) }

// recorded judges a decision.
func (m *monitor) recorded(before, after *object) {
	for i, change := range after.ledger.Changes {
		if slices.ContainsFunc(after.ledger.Changes[:i], func(c v1.Change) bool {
			// A demotion is no intent of its own: the node stays, restarts or leaves without a vote.
			return c.Node == change.Node && (c.Kind == v1.ChangeDemote) == (change.Kind == v1.ChangeDemote)
		}) {
			m.violate(ruleOneDecision, "%s has two intents", change.Node)
		}
	}
	m.truth.decided = after.ledger
	m.checkIdentity(before, after)
	m.inFlight = slices.DeleteFunc(m.inFlight, m.ended)
	m.abandon(after.ledger.Changes)
	m.noteInherited(before.ledger, after.ledger)
	m.checkHandovers(after.ledger)
	m.checkReplacementsBegun(before.ledger, after.ledger)
	if before.ledger == nil {
		m.checkRebuilt(after.ledger)
		return
	}
	if after.ledger.Sequence <= before.ledger.Sequence {
		m.violate(ruleOneDecision, "the sequence goes from %d to %d", before.ledger.Sequence, after.ledger.Sequence)
	}
	for i := range before.ledger.Sets {
		if old := &before.ledger.Sets[i]; after.ledger.Set(old.Name) == nil && old.Size > 0 {
			m.resized(old, &v1.SetGrant{Name: old.Name}, before.ledger)
		}
	}
	for i := range after.ledger.Sets {
		next := &after.ledger.Sets[i]
		old := before.ledger.Set(next.Name)
		if old == nil {
			old = &v1.SetGrant{Name: next.Name}
		}
		m.checkContained(old, next)
		if old.Size == next.Size && old.Revision == next.Revision {
			continue
		}
		if m.truth.desired.Paused {
			m.violate(rulePaused, "the grant of %s changes", next.Name)
		}
		if !before.ledger.StartingOver { // which ends with all nodes starting together
			m.resized(old, next, before.ledger)
		}
		m.released(old, next, after.ledger)
	}
}

// checkRebuilt judges a first ledger, which must not take a missing one to mean zero.
func (m *monitor) checkRebuilt(ledger *v1.Orchestration) {
	m.inFlight = nil
	for _, s := range m.kube.statefulSets.live() {
		set := ledger.Set(s.set)
		if (set == nil && s.grant.Size > 0) || (set != nil && set.Sequence < s.grant.Sequence) {
			m.violate(ruleOneDecision, "the rebuilt ledger is behind the StatefulSet of %s", s.set)
		}
	}
}

func (m *monitor) passed(outcome orchestrate.Outcome) {
	for _, notice := range outcome.Plan.Notices {
		if notice.Warning && !slices.Contains(m.announced, notice.Reason) {
			m.announced = append(m.announced, notice.Reason)
		}
	}
	if outcome.Plan.Decided && m.truth.answered {
		m.checkNoWayBack(outcome.Plan.Ledger)
	}
	for _, wait := range outcome.Plan.Waits {
		if wait.Reason == "" || wait.Message == "" {
			m.violate(ruleWaitsAreExplained, "a wait gives no reason")
		}
	}
	if !outcome.Plan.Settled() && len(outcome.Plan.Waits) == 0 {
		m.violate(ruleWaitsAreExplained, "a pass is neither settled nor waiting: %+v", outcome.Plan.Steps)
	}
}

// statefulSetDecided checks that the NodeSet controller follows the ledger and nothing else.
func (m *monitor) statefulSetDecided(write setWrite, ledger *v1.Orchestration) {
	set := ledger.Set(write.set)
	switch {
	case set == nil || set.Size != write.grant.Size || set.ForPods().Revision != write.grant.Revision:
		m.violate(ruleOneDecision, "the StatefulSet of %s follows a grant that is not the ledger's", write.set)
	case write.old != nil && write.old.grant.Sequence > write.grant.Sequence:
		m.violate(ruleOneDecision, "the StatefulSet of %s goes back to an earlier grant", write.set)
	}
}

func (m *monitor) setRemoved(set string) {
	if slices.ContainsFunc(m.kube.pods.live(), func(p *pod) bool { return p.set == set && !p.Terminating }) {
		m.violate(ruleDataIsKept, "set %s is removed while it has a pod", set)
	}
}
