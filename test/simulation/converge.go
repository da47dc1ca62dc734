package simulation

import (
	"cmp"
	"slices"
	"strings"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/plan/explain"
)

// maxRounds is far more than the longest rollout of the largest cluster takes.
const maxRounds = 600

// maxEdits is far more remedies and postponed edits than the most tangled history needs.
const maxEdits = 60

// converge stops the faults and checks liveness. Wherever the cluster comes to rest short of its spec, it must
// show a stall, and the administrator follows that stall's remedy.
func (w *world) converge() {
	w.stopFaults()
	w.restUnaided()
	for range maxEdits {
		switch stalls := w.status.stalls(); {
		case w.kube.object().spec.paused && w.editIf(func(s *spec) { s.paused = false }):
			w.restUnaided()
		case len(stalls) > 0:
			followed := w.followFirstRemedy(stalls)
			w.restUnaided()
			w.checkEnded(followed)
		case !w.outcome.Plan.Settled():
			w.violate(ruleWaitsAreExplained, "the cluster rests short of its spec, and says only %v", w.status.waits)
		case len(w.postponed) > 0:
			last := len(w.postponed) - 1
			w.editIf(w.postponed[last])
			w.postponed = w.postponed[:last]
			w.restUnaided()
		default:
			w.checkSettled()
			return
		}
	}
	w.violate(ruleConverges, "stalls keep coming back: %v", w.status.waits)
}

// stopFaults lets the operator have a last look before the faults stop. What stalls then may have been true
// until that moment, and is no false alarm. A calm history has had no faults, and so has no such excuse.
func (w *world) stopFaults() {
	w.faults, w.status.waits = 0, slices.DeleteFunc(w.status.waits, func(v1.Wait) bool { return w.calm })
	if !w.calm {
		w.runOperator()
		if w.status.confirmsIn(w.now) > 0 {
			w.wait(explain.ConfirmTime) // The look includes the stalls that the operator has found and has yet to show.
			w.runOperator()
		}
	}
	w.note("-----", "the faults stop")
	w.alarms.struck = slices.Concat(w.kube.held, w.kube.failingProbes)
	for _, p := range w.kube.pods.live() {
		if p.recovering(w.now) {
			w.alarms.struck = append(w.alarms.struck, p.Name)
		}
	}
	if w.holdsAnyNode() {
		w.release()
	}
}

// checkEnded judges a remedy, once the cluster has come to rest after it. The stall has ended if the status no
// longer has it, word for word.
//
// The stall of a pod gets longer. A corrected spec reaches the pod only when that is safe, so another stall may
// hold the repair, and the next pod may have another fault that reads the same. But a remedy that has been
// followed leaves nothing more to do, so the history still fails unless the stall ends in the course of the others.
func (w *world) checkEnded(followed v1.Wait) {
	if !aboutAPod(followed) && slices.Contains(w.status.waits, followed) {
		w.violate(ruleRemediesWork, "a stall goes on after its remedy was followed: %s: %v", followed.Reason, followed)
	}
}

func aboutAPod(stall v1.Wait) bool {
	return slices.Contains([]string{v1.ReasonUnschedulable, v1.ReasonImagePullFailed, v1.ReasonContainerFailing, v1.ReasonPodNotReady,
		v1.ReasonNodeStarting, v1.ReasonReplacing, v1.ReasonVolumeLost, v1.ReasonNoMaster, v1.ReasonBootstrapping}, stall.Reason)
}

// restUnaided leaves the cluster to itself, and judges the alarms that it raises meanwhile.
func (w *world) restUnaided() {
	w.alarms.watching, w.alarms.earlier = true, w.status.stalls()
	for range maxEdits {
		if w.rest(); !w.keepSchedule() {
			w.checkNoFalseAlarm()
			w.alarms = alarms{}
			return
		}
	}
	w.violate(ruleConverges, "the cluster waits for one window or canary after another: %v", w.status.waits)
}

// keepSchedule ends a wait that the spec asks for, and reports whether there was one. The user approves a canary,
// and sits out a soak or the time until a window. None of that is help with a stall.
func (w *world) keepSchedule() bool {
	rollout := w.outcome.Plan.Rollout
	if slices.ContainsFunc(w.status.waits, func(wait v1.Wait) bool { return wait.Reason == v1.ReasonAwaitingApproval }) {
		return w.approve(rollout.Approve)
	}
	until := cmp.Or(rollout.SoakEnds, rollout.NextWindow)
	if until == nil || !w.now.Before(until.Time) {
		return false
	}
	w.wait(until.Sub(w.now))
	return true
}

func (w *world) approve(value string) bool {
	return w.editIf(func(s *spec) { s.overrides.Approve = value })
}

// naps are the leaps that the clock makes while nothing happens. Each ends just after some of the timeouts, so that
// what a short one sets off has happened before a longer one is over.
var naps = []time.Duration{70 * time.Second, 70 * time.Second, 3 * time.Minute, 5 * time.Minute, time.Hour}

// rest runs until nothing happens any more, however much time passes.
func (w *world) rest() {
	w.pace = 100
	for rounds, taken := 0, 0; rounds < maxRounds; rounds++ {
		before, due := w.changes, w.queue.due
		w.round()
		switch {
		case w.changes != before:
			taken = 0
		case w.queue.due.Equal(due) && w.now.Before(due):
			w.now = due // The operator has slept through this round, and may not have seen the last change.
		case w.status.confirmsIn(w.now) > 0:
			w.wait(w.status.confirmsIn(w.now)) // A nap could leap over a stall that users would have seen.
		case taken == len(naps) || (w.outcome.Plan.Settled() && w.es.health() == v1.HealthGreen && !w.keepsNodesForData()):
			return
		default:
			w.wait(naps[taken])
			taken++
		}
	}
	w.violate(ruleConverges, "the cluster never comes to rest")
}

// keepsNodesForData reports whether autoGrow keeps a node that it may give up once its pod is a quarter of an hour old.
func (w *world) keepsNodesForData() bool {
	return slices.ContainsFunc(w.outcome.Plan.Ledger.Sets, func(g v1.SetGrant) bool {
		p := w.kube.pod(slot{g.Name, g.Storage.NeededNodes - 1}.String())
		return p != nil && w.now.Sub(p.createdAt) < 15*time.Minute
	})
}

// checkSettled compares a cluster that the operator calls settled with its spec, and with nothing else,
// so that the path to it cannot matter.
func (w *world) checkSettled() {
	k, o := &w.kube, w.kube.object()
	want, nodes := o.desiredWith(k.nodeSets.live()), 0
	for _, set := range want.Sets {
		set.Size = wantedSize(&set, o.ledger.Set(set.Name))
		if s := k.statefulSet(set.Name); s == nil || s.grant.Size != set.Size || !v1.SameClaims(s.claims, set.Claims) || s.stale {
			w.violate(ruleSameOutcome, "the StatefulSet of %s is not as the spec asks", set.Name)
		}
		for ordinal := range set.Size {
			name := names.Node(clusterName, set.Name, ordinal)
			if p := k.pod(name); p == nil || !p.member() || !p.ready() || p.Revision != set.Revision {
				w.violate(ruleRunsTheSpec, "%s is not a ready member that runs what the spec asks", name)
			}
			if c := k.claim(name); len(set.Claims) > 0 && (c == nil || c.Capacity < claimBytes(set.Claims) || c.Stamp.ClusterUUID != w.es.uuid || c.Stamp.Retired) {
				w.violate(ruleSameOutcome, "the claim of %s is missing, too small, or wrongly stamped", name)
			}
			w.checkNoRequestLeft(name, &set)
			nodes++
		}
	}
	switch {
	case len(k.pods.live()) != nodes || len(w.es.members) != nodes:
		w.violate(ruleSameOutcome, "there are %d pods and %d members, not %d", len(k.pods.live()), len(w.es.members), nodes)
	case len(k.statefulSets.live()) != len(want.Sets) || len(k.nodeSets.live()) != len(want.Sets):
		w.violate(ruleSameOutcome, "a removed set is still there")
	case o.clusterUUID != w.es.uuid || len(o.ledger.Changes) > 0 || slices.ContainsFunc(o.ledger.Sets, func(g v1.SetGrant) bool { return g.Storage.ExtraNodes > 0 }):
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
	w.queue = queue{}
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
