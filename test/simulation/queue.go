package simulation

import (
	"time"

	"k8s.io/apimachinery/pkg/types"
)

// queue is the cluster controller's work queue. A pass runs on a Kubernetes event, or when the delay that the
// last pass returned is over. What happens in Elasticsearch sends no event.
type queue struct {
	// watched is how things stood when the last pass began.
	watched watched
	// due is when that pass asked for the next. It is zero if the pass failed, which is tried again at once.
	due time.Time
}

// watched differs from one moment to the next if the controller has been sent an event in between.
type watched struct {
	uid  types.UID
	spec *spec
	// writes counts the writes to all kinds but the Elasticsearch, whose own status the controller does not watch.
	writes int
}

func (k *kube) watched() watched {
	now := watched{writes: len(k.nodeSets.states) + len(k.statefulSets.states) + len(k.pods.states) +
		len(k.claims.states) + len(k.discovery.states) + len(k.pdbs.states)}
	if o := k.object(); o != nil {
		now.uid, now.spec = o.uid, o.spec
	}
	return now
}

// behind reports whether the cache has yet to get some event.
func (s *store[T]) behind() bool { return s.cached < len(s.states)-1 }

func (k *kube) cachesBehind() bool {
	return k.nodeSets.behind() || k.statefulSets.behind() || k.pods.behind() || k.claims.behind() || k.discovery.behind() || k.pdbs.behind()
}

// passIsDue reports whether the controller would be woken now.
func (w *world) passIsDue() bool {
	return !w.now.Before(w.queue.due) || w.queue.watched != w.kube.watched()
}

func (w *world) operatorsTurn() {
	if w.passIsDue() {
		w.runOperator()
	}
}

// dequeue begins a pass.
func (w *world) dequeue() { w.queue = queue{watched: w.kube.watched()} }

// requeue ends a pass that has not failed. If it read from a cache that was behind, the event is still to come.
func (p *pass) requeue(delay time.Duration) {
	if delay <= 0 {
		p.violate(ruleConverges, "a pass asks for no next one, although Elasticsearch sends no events")
	}
	if p.object == p.kube.object() && !p.kube.cachesBehind() {
		p.queue.due = p.now.Add(delay)
	}
}

// forgetProcess drops what the operator kept in memory. A new process begins with a pass.
func (w *world) forgetProcess() { w.queue, w.status.timers = queue{}, nil }
