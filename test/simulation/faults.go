package simulation

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shardwright/shardwright/internal/esstate"
	"github.com/shardwright/shardwright/internal/names"
)

// withAny calls f on one of the objects, picked by chance, if there are any.
func withAny[T any](w *world, objects []*T, f func(*T)) {
	if len(objects) > 0 {
		f(pick(w, objects...))
	}
}

func losePod(w *world) {
	withAny(w, w.kube.pods.live(), func(p *pod) { w.deletePod("FAULT", p, "is lost") })
}

func loseMasters(w *world) {
	all := w.chance(50)
	for _, p := range w.kube.pods.live() {
		if all || p.Roles.Master() {
			w.deletePod("FAULT", p, "is lost")
		}
	}
}

func evictPod(w *world) {
	withAny(w, w.kube.pods.live(), func(p *pod) {
		if w.kube.evictable(p) {
			w.deletePod("FAULT", p, "is evicted")
		}
	})
}

// drainHosts evicts all that the budgets allow. Budgets lag behind the cluster like any object, so what
// they let through is judged only here, straight after a pass that met no fault.
func drainHosts(w *world) {
	faults := w.faults
	w.faults, w.outcome.Snapshot = 0, nil
	w.runOperator()
	w.faults = faults
	current := w.outcome.Snapshot != nil && w.outcome.Snapshot.ES != nil && w.outcome.Snapshot.Desired.OwnBudgets &&
		!w.outcome.Snapshot.Desired.Paused && !slices.ContainsFunc(w.es.members, func(p *process) bool { return p.dead })
	var evicted []*process
	pods := w.kube.pods.live()
	for _, i := range w.random.Perm(len(pods)) {
		if p := pods[i]; !p.Terminating && w.kube.evictable(p) {
			w.deletePod("FAULT", p, "is evicted by a drain")
			if p.member() {
				evicted = append(evicted, p.process)
			}
		}
	}
	if current {
		w.monitor.checkEvictions(evicted)
	}
}

func crashProcess(w *world) {
	withAny(w, w.kube.pods.live(), func(p *pod) {
		if p.Running {
			w.stopContainer(p, "crashes")
		}
	})
}

// holdPod keeps a node's pods Pending or Terminating, or lets them all go on.
func holdPod(w *world) {
	if len(w.kube.held) > 0 && w.chance(50) {
		w.release()
		return
	}
	withAny(w, w.kube.pods.live(), func(p *pod) {
		w.hold(p.Name)
		if w.chance(50) {
			w.deletePod("FAULT", p, "is lost")
		}
	})
}

func (w *world) hold(node string) {
	w.kube.held = append(w.kube.held, node)
	w.happen("FAULT", "pods of", node, "are held Pending or Terminating")
}

func (w *world) release() {
	w.kube.held = nil
	w.happen("kube", "holds no pod any more")
}

func passTime(w *world) { w.wait(pick(w, 30*time.Second, 70*time.Second, 10*time.Minute)) }

func (w *world) wait(d time.Duration) {
	w.now = w.now.Add(d)
	if w.trace != nil {
		w.note("time", d.String(), "passes")
	}
}

func restartOperator(w *world) {
	w.note("FAULT", "the operator restarts")
	w.kube.rewind(w)
}

func scaleNodeSet(w *world) {
	withAny(w, w.kube.nodeSets.live(), func(n *nodeSet) { w.scale(n.set, w.random.Int32N(5)) })
}

func (w *world) scale(set string, replicas int32) {
	w.kube.nodeSets.update(named(w.kube.nodeSets.live(), set), func(n *nodeSet) { n.Replicas = replicas })
	w.happen("USER", "scales NodeSet", set, "to", strconv.Itoa(int(replicas)))
}

func editNodeSet(w *world) {
	withAny(w, w.kube.nodeSets.live(), func(n *nodeSet) {
		w.kube.nodeSets.update(n, func(n *nodeSet) {
			n.Grant.Size = w.random.Int32N(5)
			n.Grant.Sequence += pick[int64](w, 0, 0, -1, 1000)
		})
		w.happen("USER", "edits the grant of NodeSet", n.set)
	})
}

func deleteNodeSet(w *world) {
	withAny(w, w.kube.nodeSets.live(), func(n *nodeSet) {
		w.kube.nodeSets.delete(n)
		if s := w.kube.statefulSet(n.set); s != nil {
			w.kube.statefulSets.update(s, func(s *statefulSet) { s.stale = true })
		}
		w.happen("USER", "deletes NodeSet", n.set)
	})
}

// loseStatus is a restore of the Elasticsearch from a backup that leaves out its status.
func loseStatus(w *world) {
	w.kube.objects.update(w.kube.object(), func(o *object) { o.ledger, o.clusterUUID = nil, "" })
	w.happen("FAULT", "the status is lost")
}

// deleteAndReapply leaves nothing but the claims, and the pods while they terminate.
func deleteAndReapply(w *world) {
	k := &w.kube
	s := *k.object().spec
	w.happen("USER", "deletes the Elasticsearch")
	deleteAll(&k.objects)
	deleteAll(&k.nodeSets)
	deleteAll(&k.statefulSets)
	deleteAll(&k.discovery)
	deleteAll(&k.budgets)
	w.delayed, w.monitor.leaving, w.monitor.blind = nil, nil, true
	for _, p := range k.pods.live() {
		w.deletePod("kube", p, "is collected")
	}
	for range w.random.IntN(4) {
		w.round()
	}
	w.apply(s)
}

func deleteAll[T any](s *store[T]) { s.states = append(s.states, nil) }

// adminExcludes bars a node from allocation, on top of what is in force, or takes such a bar away.
func adminExcludes(w *world) {
	switch {
	case !w.es.hasMaster():
	case len(w.monitor.adminExcluded) > 0 && w.chance(40):
		w.adminReadmits()
	case w.chance(50):
		w.adminExclude("elsewhere", w.chance(30))
	default:
		w.adminExclude(pick(w, w.es.members...).name, w.chance(30))
	}
}

func (w *world) adminExclude(node string, transient bool) {
	if slices.Contains(w.es.excluded, node) {
		return
	}
	w.monitor.adminExcluded = append(w.monitor.adminExcluded, node)
	change := map[string]*string{settingExclude: new(strings.Join(append(slices.Clone(w.es.excluded), node), ","))}
	if _, masked := w.es.transient[settingExclude]; masked || transient {
		w.es.changeSettings(esstate.SettingsChange{Transient: change})
		w.happen("ADMIN", "excludes", node, "in the transient settings")
	} else {
		w.es.changeSettings(esstate.SettingsChange{Persistent: change})
		w.monitor.adminPersisted = append(w.monitor.adminPersisted, node)
		w.happen("ADMIN", "excludes", node)
	}
}

func (w *world) adminReadmits() {
	without := func(settings map[string]string) map[string]*string {
		value, set := settings[settingExclude]
		rest := slices.DeleteFunc(list(value), func(name string) bool { return slices.Contains(w.monitor.adminExcluded, name) })
		if !set || len(rest) == 0 {
			return map[string]*string{settingExclude: nil}
		}
		return map[string]*string{settingExclude: new(strings.Join(rest, ","))}
	}
	w.es.changeSettings(esstate.SettingsChange{Persistent: without(w.es.persistent), Transient: without(w.es.transient)})
	w.monitor.adminExcluded, w.monitor.adminPersisted = nil, nil
	w.happen("ADMIN", "takes back the own exclusions")
}

// noteVoting is where the operator says which voting exclusions are its own. An administrator who made
// the same one could not be told from it.
const noteVoting = "cluster.metadata.shardwright.voting_exclusions"

// adminExcludesVoter takes a master out of voting, or one that is not there yet.
func adminExcludesVoter(w *world) {
	if w.es.hasMaster() && len(w.es.votingExclusions) == 0 && w.es.setting(noteVoting) == "" {
		w.adminSilence(pick(w, "elsewhere", pick(w, w.es.members...).name, names.Node(clusterName, pick(w, "a", "m"), 3)))
	}
}

func (w *world) adminSilence(node string) {
	if w.es.excludeVoters([]string{node}, nil) == nil && len(w.es.votingExclusions) > 0 {
		w.monitor.adminSilenced = append(w.monitor.adminSilenced, node)
		w.happen("ADMIN", "excludes", node, "from voting")
	}
}

const maxIndices = 4

func createIndex(w *world) {
	if w.es.hasMaster() && len(w.es.shards) < maxIndices {
		w.es.createIndex(pick(w, 0, 1, 1, 1, 2))
	}
}

// closeIndex closes an index as 6.8 does.
func closeIndex(w *world) {
	if w.es.hasMaster() && w.es.master.version.Zen1() {
		withAny(w, w.es.shards, func(s *shard) {
			if s.green() {
				w.es.closeIndex(s)
			}
		})
	}
}

func (e *elastic) closeIndex(s *shard) {
	s.unrouted = true
	clear(s.copies)
	e.happen("client", "closes", s.index)
}

func rebalance(w *world) {
	withAny(w, w.es.shards, func(s *shard) {
		c := &s.copies[w.random.IntN(len(s.copies))]
		if w.es.hasMaster() && s.green() && c.target == nil && w.es.setting(settingEnable) == "" {
			w.es.relocate(s, c)
			w.note("es", "rebalances", s.index)
		}
	})
}
