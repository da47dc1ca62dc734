package simulation

import (
	"slices"
	"strings"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/plan/explain"
)

// maxRounds is far more than the longest rollout of the largest cluster takes.
const maxRounds = 600

// converge stops the faults and checks liveness. Wherever the cluster comes to rest short of its spec,
// the operator must say that it needs a person, and the model must agree that something is in the way.
func (w *world) converge() {
	w.note("-----", "the faults stop")
	w.faults = 0
	if w.holdsAnyNode() {
		w.release()
	}
	// While roles change, whether a drain will find room is more than the operator can tell.
	w.calm = w.calm && !slices.ContainsFunc(w.grants(), w.changesRoles)
	w.monitor.lastStall = v1.Wait{}
	for removed := range 2 * len(obstacles) {
		if w.rest(); w.outcome.Plan.Settled() && !w.kube.object().spec.paused {
			if w.calm && removed == 0 {
				w.checkNoFalseAlarm()
			}
			w.checkSettled()
			return
		}
		stalled := w.kube.object().spec.paused || slices.ContainsFunc(w.outcome.Plan.Waits, explain.Wait.Stalls) || len(w.outcome.Failures) > 0
		waits := w.outcome.Plan.Waits
		if !slices.ContainsFunc(obstacles, func(remove func(*world) bool) bool { return remove(w) }) {
			w.violate(ruleConverges, "nothing is in the way, and the cluster rests at %v", waits)
		}
		w.remedies++
		if !stalled {
			w.violate(ruleWaitsAreExplained, "the cluster needed a person, and said only %v", waits)
		}
	}
	w.violate(ruleConverges, "obstacles keep coming back")
}

// checkNoFalseAlarm is for a history of sound edits that has settled unaided. A drain that was stuck can end
// with a replica lost to a restart, and advice to split an upgrade from other edits is sound even if unneeded.
func (w *world) checkNoFalseAlarm() {
	stall := w.monitor.lastStall
	reallyStuck := w.es.health() != v1.HealthGreen || stall == w.monitor.costReplica || (w.es.aware() && stall.Reason == v1.ReasonDrainBlocked)
	if stall.Stalls() && stall.Reason != v1.ReasonUpgradeBlocked && !reallyStuck {
		w.violate(ruleWaitsAreExplained, "a person was called for nothing: %v", stall)
	}
}

func (w *world) changesRoles(g v1.SetGrant) bool {
	set := w.kube.object().spec.set(g.Name)
	return set != nil && !slices.Equal(set.roles, g.Template.Roles)
}

// rest runs until nothing happens any more, however much time passes.
func (w *world) rest() {
	w.pace = 100
	for rounds, naps := 0, 0; rounds < maxRounds; rounds++ {
		before := w.changes
		w.round()
		switch {
		case w.changes != before:
			naps = 0
		case naps == 2 || (w.outcome.Plan.Settled() && w.es.health() == v1.HealthGreen):
			return
		default:
			naps++
			w.wait([]time.Duration{70 * time.Second, time.Hour}[naps-1])
		}
	}
	w.violate(ruleConverges, "the cluster never comes to rest")
}

// checkSettled compares a cluster that the operator calls settled with its spec, and with nothing else,
// so that the path to it cannot matter.
func (w *world) checkSettled() {
	k, o := &w.kube, w.kube.object()
	want, nodes := o.desiredWith(k.nodeSets.live()), 0
	for _, set := range want.Sets {
		if s := k.statefulSet(set.Name); s == nil || s.grant.Size != set.Size || !v1.SameClaims(s.claims, set.Claims) || s.stale {
			w.violate(ruleSameOutcome, "the StatefulSet of %s is not as the spec asks", set.Name)
		}
		for ordinal := range set.Size {
			name := names.Node(clusterName, set.Name, ordinal)
			if p := k.pod(name); p == nil || !p.member() || !p.ready() || p.Revision != set.Revision {
				w.violate(ruleRunsTheSpec, "%s is not a ready member that runs what the spec asks", name)
			}
			if c := k.claim(name); len(set.Claims) > 0 && (c.Capacity < claimBytes(set.Claims) || c.Stamp.ClusterUUID != w.es.uuid || c.Stamp.Retired) {
				w.violate(ruleSameOutcome, "the claim of %s is too small, or wrongly stamped", name)
			}
			nodes++
		}
	}
	switch {
	case len(k.pods.live()) != nodes || len(w.es.members) != nodes:
		w.violate(ruleSameOutcome, "there are %d pods and %d members, not %d", len(k.pods.live()), len(w.es.members), nodes)
	case len(k.statefulSets.live()) != len(want.Sets) || len(k.nodeSets.live()) != len(want.Sets):
		w.violate(ruleSameOutcome, "a removed set is still there")
	case o.clusterUUID != w.es.uuid || len(o.ledger.Changes) > 0:
		w.violate(ruleSameOutcome, "the ledger is not closed")
	case w.es.aware() != o.spec.aware:
		w.violate(ruleSameOutcome, "awareness is not as the spec asks")
	case w.es.health() == v1.HealthRed:
		w.violate(ruleSameOutcome, "acknowledged data is on no member")
	}
	w.checkNothingLeft()
	w.checkEvictable()
	writes := w.writes
	w.now = w.now.Add(time.Hour)
	if w.round(); w.writes != writes {
		w.violate(ruleNoNeedlessWrites, "a converged cluster causes writes")
	}
}

// checkNothingLeft checks that the operator has taken back all that it set for a change.
func (w *world) checkNothingLeft() {
	e := &w.es
	for _, settings := range []map[string]string{e.persistent, e.transient} {
		for key, value := range settings {
			switch {
			case key == settingExclude && !slices.ContainsFunc(list(value), func(n string) bool { return !slices.Contains(w.monitor.adminExcluded, n) }):
			case strings.Contains(key, "awareness"): // a standing setting, which checkSettled compares with the spec
			case key == settingMinimum && e.zen1 && e.number(key) == int(w.masterCount())/2+1:
			default:
				w.violate(ruleNothingLeftBehind, "the setting %s=%s is left", key, value)
			}
		}
	}
	discovery := only(w.kube.discovery.live())
	switch {
	case len(e.votingExclusions) > len(w.monitor.adminExcludedVoters):
		w.violate(ruleNothingLeftBehind, "the voting exclusions %v are left", e.votingExclusions)
	case len(e.votingExclusions) < len(w.monitor.adminExcludedVoters) && !w.monitor.unrestorable:
		w.violate(ruleOnlyItsOwn, "the administrator's voting exclusion of %v is gone", w.monitor.adminExcludedVoters)
	case len(discovery.InitialMasters) > 0:
		w.violate(ruleNothingLeftBehind, "the bootstrap list is left")
	case e.zen1 && (discovery.MinimumMasters != w.masterCount()/2+1 || (discovery.SoleMaster != "" && w.masterCount() > 1)):
		w.violate(ruleNothingLeftBehind, "with %d masters, discovery %s", w.masterCount(), describeDiscovery(*discovery))
	}
}

func (w *world) masterCount() (masters int32) {
	for _, p := range w.es.members {
		if p.master {
			masters++
		}
	}
	return masters
}

// checkEvictable checks that kubectl drain does not hang on a healthy cluster.
func (w *world) checkEvictable() {
	closed := slices.ContainsFunc(w.es.shards, func(s *shard) bool { return s.unrouted })
	atRisk := func(p *pod) bool { return w.irreplaceable(p) || (p.Ephemeral && closed) }
	if slices.ContainsFunc(w.kube.pods.live(), atRisk) || len(w.monitor.adminExcludedVoters) > 0 {
		return
	}
	for _, p := range w.kube.pods.live() {
		if w.es.health() == v1.HealthGreen && !w.kube.object().spec.noPDBs && !w.kube.evictable(p) {
			w.violate(ruleEvictions, "%s cannot be evicted from a green cluster at rest", p.Name)
		}
	}
}
