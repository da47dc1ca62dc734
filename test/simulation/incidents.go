package simulation

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// This file has what goes wrong with volumes and hosts, and what users ask for about single nodes.

func requestReplacement(w *world) {
	withAny(w, w.kube.claims.live(), func(c *claim) {
		if c.replacementRequested {
			w.do("withdrawReplacement", c.Node)
		} else {
			w.do("replace", c.Node)
		}
	})
}

func withdrawReplacement(w *world) {
	requested := slices.DeleteFunc(slices.Clone(w.kube.claims.live()), func(c *claim) bool { return !c.replacementRequested })
	withAny(w, requested, func(c *claim) { w.do("withdrawReplacement", c.Node) })
}

// setReplacementRequested reports whether that changed anything.
func (w *world) setReplacementRequested(c *claim, on bool) bool {
	if c == nil || c.replacementRequested == on {
		return false
	}
	w.kube.claims.update(c, func(c *claim) { c.replacementRequested = on })
	w.happen("USER", map[bool]string{true: "asks for", false: "withdraws"}[on], "the replacement of", c.Node)
	return true
}

func requestRestart(w *world) {
	withAny(w, w.kube.pods.live(), func(p *pod) { w.do("restartNode", p.Name) })
}

func (w *world) setRestartRequested(p *pod) {
	w.kube.pods.update(p, func(p *pod) { p.restartRequested = true })
	w.happen("USER", "asks for the restart of", p.Name)
}

func changeClaimTemplate(w *world) {
	w.editSet(func(_ *spec, set *setSpec) {
		switch choice := w.random.IntN(10); {
		case set.ephemeral:
		case choice < 5:
			set.fast = !set.fast
		case choice < 7:
			set.grownBy = max(set.grownBy-1, 0)
		case choice < 9 || w.calm:
			set.annotated = !set.annotated
		default:
			set.missingClass = true
		}
	})
}

func toggleAutoGrow(w *world) {
	w.editSet(func(_ *spec, set *setSpec) { set.autoGrow = !set.autoGrow })
}

func loseHost(w *world) {
	withAny(w, w.kube.pods.live(), func(p *pod) { w.do("loseHost", p.Name) })
}

// loseHostOf ends a pod's host, and its volume with it. That can take the last copy of a shard. It never takes the
// cluster's state, which no operator could bring back: a master's host is lost only while most of the voters remain.
func (w *world) loseHostOf(p *pod) {
	c := w.kube.claim(p.Name)
	if p.Host == "" || p.Ephemeral || c == nil || c.disk != p.disk || !w.es.hasMaster() || !w.es.outlives(p) {
		return
	}
	w.happen("FAULT", "the host of", p.Name, "is lost for good")
	if p.Running {
		p = w.stopContainer(p, "dies")
	}
	w.removePod(p)
	w.kube.claims.update(c, func(c *claim) { c.hostGone = true })
	w.es.loseByBadLuck(p.disk)
}

// outlives reports whether the cluster's state and its quorum are safe without a pod's disk.
func (e *elastic) outlives(p *pod) bool {
	if !p.Roles.Master() && !p.disk.roles.Master() && !e.votes(p.disk) {
		return true
	}
	others := slices.DeleteFunc(slices.Clone(e.members), func(m *process) bool {
		c := e.kube.claim(m.name)
		return !m.master || m.dead || m.disk == p.disk || c == nil || c.Terminating || e.monitor.isLeaving(m) || e.kube.takenOutOfGrant(m.name)
	})
	if discovery := only(e.kube.discovery.live()); e.zen1 {
		return discovery != nil && len(others) >= max(2, e.number(settingMinimum), int(discovery.MinimumMasters))
	}
	// The elected master may propose the next voting configuration before it has noticed the loss.
	next := e.bestConfiguration()
	return majority(e.committed, others) && majority(e.accepted, others) && (next == nil || majority(next, others))
}

// loseByBadLuck ends a disk. The shards whose last current copy it had stay red until someone restores or deletes them.
func (e *elastic) loseByBadLuck(d *disk) {
	d.destroyed, e.monitor.badLuckAt = true, e.now
	for _, s := range e.shards {
		s.doomed = s.doomed || s.lost()
	}
}

// takenOutOfGrant reports whether a node's leave is committed, even if it has been started again since.
func (k *kube) takenOutOfGrant(node string) bool {
	o := k.object()
	return o != nil && o.ledger != nil && slices.ContainsFunc(o.ledger.Changes, func(c v1.Change) bool { return c.Node == node && c.Stage == v1.StageCommitted })
}
