package simulation

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/controllers/nodeset"
)

// setWrite is a write to a StatefulSet that the NodeSet controller has decided on.
type setWrite struct {
	set    string
	action nodeset.Action
	grant  *v1.Grant
	// old is the precondition.
	old *statefulSet
}

// runNodeSets reconciles every NodeSet. The cluster controller may run between a decision and its write.
func (w *world) runNodeSets() {
	for _, write := range w.delayed {
		w.writeStatefulSet(write)
	}
	w.delayed = w.delayed[:0]
	for _, n := range w.kube.nodeSets.read(w, false) {
		if !w.soon() || !w.decide(n.set, false).writes() {
			continue
		}
		switch write := w.decide(n.set, true); {
		case !write.writes() || w.chance(w.faults/2):
		case w.fault():
			w.delayed = append(w.delayed, write)
		default:
			w.writeStatefulSet(write)
		}
	}
}

func (s setWrite) writes() bool {
	return slices.Contains([]nodeset.Action{nodeset.Create, nodeset.Update, nodeset.Recreate}, s.action)
}

func (w *world) decide(set string, fresh bool) setWrite {
	k := &w.kube
	n, parent := named(k.nodeSets.read(w, fresh), set), only(k.objects.read(w, fresh))
	if n == nil || parent == nil || n.Stale {
		return setWrite{action: nodeset.Wait}
	}
	s := named(k.statefulSets.read(w, fresh), set)
	var observed *nodeset.Observed
	if s != nil {
		observed = &nodeset.Observed{
			Sequence: s.grant.Sequence, Replicas: s.grant.Size, Revision: s.grant.Revision,
			ClaimsDiffer: !v1.SameClaims(s.claims, n.Grant.Claims), Stale: s.stale, Terminating: s.terminating,
		}
	}
	write := setWrite{set, nodeset.Decide(n.Grant, parent.ledger.Set(set), observed), new(n.Grant.ForPods()), s}
	if fresh && write.writes() {
		w.monitor.statefulSetDecided(write, parent.ledger)
	}
	return write
}

func (w *world) writeStatefulSet(write setWrite) {
	k := &w.kube
	if k.statefulSet(write.set) != write.old {
		return
	}
	w.writes++
	w.changes++
	w.noteSetWrite(write)
	switch write.action {
	case nodeset.Create:
		k.statefulSets.create(statefulSet{set: write.set, grant: write.grant, claims: write.grant.Claims})
	case nodeset.Update:
		k.statefulSets.update(write.old, func(s *statefulSet) { s.grant, s.stale = write.grant, false })
	default:
		k.statefulSets.update(write.old, func(s *statefulSet) { s.terminating = true })
	}
	w.monitor.checkMinimumMasters()
}
