package simulation

import (
	"slices"
	"strconv"
	"time"
)

// withAny calls f on one of the objects, picked by chance, if there are any.
func withAny[T any](w *world, objects []*T, f func(*T)) {
	if len(objects) > 0 {
		f(pick(w, objects...))
	}
}

func losePod(w *world) {
	withAny(w, w.kube.pods.live(), func(p *pod) { w.do("lose", p.Name) })
}

func loseMasters(w *world) {
	if w.chance(50) {
		w.do("loseAllPods")
	} else {
		w.do("loseMasters")
	}
}

func (w *world) losePods(all bool) {
	for _, p := range w.kube.pods.live() {
		if all || p.Roles.Master() {
			w.deletePod("FAULT", p, "is lost")
		}
	}
}

func evictPod(w *world) {
	withAny(w, w.kube.pods.live(), func(p *pod) { w.do("evict", p.Name) })
}

// drainHosts evicts all that the PDBs allow. PDBs lag behind the cluster like any object, so what
// they let through is judged only here, straight after a pass that met no fault.
func drainHosts(w *world) {
	faults := w.faults
	w.faults, w.outcome.Observation = 0, nil
	w.runOperator()
	w.faults = faults
	current := w.outcome.Observation != nil && w.outcome.Observation.ES != nil && w.outcome.Observation.Desired.OwnPDBs &&
		w.outcome.Plan.Ledger != nil && !w.outcome.Observation.Desired.Paused && !slices.ContainsFunc(w.es.members, func(p *process) bool { return p.dead })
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
	withAny(w, w.kube.pods.live(), func(p *pod) { w.do("crash", p.Name) })
}

// holdPod keeps a node's pods Pending or Terminating, or lets them all go on.
func holdPod(w *world) {
	if w.holdsAnyNode() && w.chance(50) {
		w.do("release")
		return
	}
	withAny(w, w.kube.pods.live(), func(p *pod) {
		if w.chance(50) {
			w.do("holdAndLose", p.Name)
		} else {
			w.do("hold", p.Name)
		}
	})
}

func (w *world) hold(node string) {
	w.kube.held = append(w.kube.held, node)
	w.happen("FAULT", "pods of", node, "are held Pending or Terminating")
}

// failProbe keeps a node's pods from being ready, although they join.
func failProbe(w *world) {
	withAny(w, w.kube.pods.live(), func(p *pod) { w.do("failProbe", p.Name) })
}

// cutOff keeps a node that is no master out of the cluster, although it runs.
func cutOff(w *world) {
	withAny(w, w.kube.pods.live(), func(p *pod) { w.do("cutOff", p.Name) })
}

func (w *world) holdsAnyNode() bool {
	return len(w.kube.held)+len(w.kube.failingProbes)+len(w.es.cutOff) > 0
}

func (w *world) release() {
	w.kube.held, w.kube.failingProbes, w.es.cutOff = nil, nil, nil
	w.happen("kube", "holds no pod any more")
}

func passTime(w *world) { w.do("wait", pick(w, "30s", "70s", "10m")) }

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
	withAny(w, w.kube.nodeSets.live(), func(n *nodeSet) { w.do("scale", n.set, strconv.Itoa(int(w.random.Int32N(5)))) })
}

func (w *world) scale(set string, replicas int32) {
	w.kube.nodeSets.update(named(w.kube.nodeSets.live(), set), func(n *nodeSet) { n.Replicas = replicas })
	w.happen("USER", "scales NodeSet", set, "to", strconv.Itoa(int(replicas)))
}

func editNodeSet(w *world) {
	withAny(w, w.kube.nodeSets.live(), func(n *nodeSet) {
		w.do("editGrant", n.set, strconv.Itoa(int(w.random.Int32N(5))), pick(w, "0", "0", "-1", "1000"))
	})
}

func (w *world) editGrant(n *nodeSet, size int32, sequenceShift int64) {
	w.kube.nodeSets.update(n, func(n *nodeSet) { n.Grant.Size, n.Grant.Sequence = size, n.Grant.Sequence+sequenceShift })
	w.happen("USER", "edits the grant of NodeSet", n.set)
}

func deleteNodeSet(w *world) {
	withAny(w, w.kube.nodeSets.live(), func(n *nodeSet) { w.do("deleteNodeSet", n.set) })
}

func (w *world) removeNodeSet(n *nodeSet) {
	w.kube.nodeSets.delete(n)
	if s := w.kube.statefulSet(n.set); s != nil {
		w.kube.statefulSets.update(s, func(s *statefulSet) { s.stale = true })
	}
	w.happen("USER", "deletes NodeSet", n.set)
}

// loseStatus is a restore of the Elasticsearch from a backup that leaves out its status.
func loseStatus(w *world) {
	w.monitor.ledgerLost()
	w.kube.objects.update(w.kube.object(), func(o *object) { o.ledger, o.clusterUUID, o.reported = nil, "", reported{} })
	w.happen("FAULT", "the status is lost")
}

func deleteAndReapply(w *world) { w.do("deleteAndReapply", strconv.Itoa(w.random.IntN(4))) }

// reapply leaves nothing but the claims, and the pods while they terminate, for some rounds.
func (w *world) reapply(rounds int) {
	k := &w.kube
	s := *k.object().spec
	w.happen("USER", "deletes the Elasticsearch")
	w.monitor.ledgerLost()
	deleteAll(&k.objects)
	deleteAll(&k.nodeSets)
	deleteAll(&k.statefulSets)
	deleteAll(&k.discovery)
	deleteAll(&k.pdbs)
	w.delayed, w.monitor.leaving, w.monitor.blind = nil, nil, true
	for _, p := range k.pods.live() {
		w.deletePod("kube", p, "is collected")
	}
	for range rounds {
		w.round()
	}
	w.apply(s)
}

// restoreVolumes is a restore of the whole namespace from volume snapshots. The claims have their data and
// their stamps, but stay unbound until a pod needs them.
func (w *world) restoreVolumes() {
	w.reapply(0)
	for _, p := range w.kube.pods.live() {
		if p.Running {
			p = w.stopContainer(p, "stops")
		}
		w.removePod(p)
	}
	for _, c := range w.kube.claims.live() {
		if c.Bound && !c.Terminating && !c.hostGone {
			w.kube.claims.update(c, func(c *claim) { c.Bound, c.HasDataSource, c.Capacity = false, true, 0 })
		}
	}
	w.happen("USER", "restores the claims from volume snapshots")
}

func deleteAll[T any](s *store[T]) { s.states = append(s.states, nil) }
