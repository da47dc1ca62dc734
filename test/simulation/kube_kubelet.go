package simulation

import (
	"slices"
	"time"
)

var zoneNames = []string{"a", "b", "c"}

// trouble is what has really gone wrong with a pod.
type trouble struct{ what string }

var (
	cannotSchedule = &trouble{"fits on no host"}
	cannotBind     = &trouble{"has a claim that cannot be bound"}
	cannotPull     = &trouble{"cannot pull its image"}
	keepsExiting   = &trouble{"keeps exiting"}
	crashedAgain   = &trouble{"has crashed again, and has not been ready since"}
)

// The kubelet starts a container again at once, and then waits twice as long each time, until one has run for long enough.
const (
	firstBackOff   = 10 * time.Second
	longestBackOff = 5 * time.Minute
	backOffExpiry  = 10 * time.Minute
)

// timeToRefuse is the longest that a node runs before it finds that it cannot start.
const timeToRefuse = 20 * time.Second

// A crash loop never ends, so it counts as a change to the world only for this many restarts.
const newsworthyRestarts = 2

// The codes with which the container exits.
const (
	exitRefused = 1
	exitKilled  = 137
	exitStopped = 143
)

// launch takes a pod as far towards running as the pace allows.
func (w *world) launch(p *pod) {
	if p.Running && p.process.refusal != "" {
		if w.soon() {
			w.refuse(p)
		}
		return
	}
	if p.Host == "" && w.soon() {
		p = w.schedule(p)
	}
	if p.Host != "" && !p.Running && !p.backsOff(w.now) && w.soon() {
		p = w.startContainer(p)
	}
	switch {
	case !p.Running || p.process.refusal != "":
	case p.process.booted:
		if w.probePasses(p) && w.soon() {
			w.setProbed(p, true)
		}
	case w.soon():
		w.es.boot(p.process)
		if !w.kube.slowProbes && w.probePasses(p) {
			w.setProbed(p, true)
		}
	}
}

func (p *pod) backsOff(now time.Time) bool {
	return p.process != nil && now.Before(p.process.endedAt.Add(p.backOff))
}

func (w *world) setProbed(p *pod, passes bool) {
	w.changes++
	w.kube.pods.update(p, func(p *pod) { p.probed, p.probedAt, p.Problem = passes, w.now, nil })
}

func (w *world) probePasses(p *pod) bool {
	return p.flaw() != badProbe && !slices.Contains(w.kube.failingProbes, p.Name)
}

func (w *world) schedule(p *pod) *pod {
	k := &w.kube
	c := k.claim(p.Name)
	switch {
	case !p.Ephemeral && (c == nil || c.Terminating):
		return p
	case !p.Ephemeral && c.class == missingClass:
		return w.report(p, cannotBind)
	case !p.Ephemeral && c.hostGone:
		return w.report(p, cannotSchedule)
	case p.flaw() == unschedulable || w.isHeld(p) || k.full():
		return w.report(p, cannotSchedule)
	}
	if c != nil && !c.Bound && !p.Ephemeral {
		k.claims.update(c, func(c *claim) { c.Bound, c.Capacity = true, c.Request })
		c.disk.size = c.Request
	}
	w.changes++
	return k.pods.update(p, func(p *pod) {
		p.zone = zoneNames[p.ordinal%k.zones]
		p.Host, p.scheduledAt, p.Problem = p.Name, w.now, nil
		if k.sharedHosts {
			p.Host = p.zone
		}
	})
}

func (k *kube) full() bool {
	room := k.capacity
	for _, p := range k.pods.live() {
		if p.Host != "" {
			room--
		}
	}
	return k.capacity > 0 && room <= 0
}

func (w *world) startContainer(p *pod) *pod {
	discovery := only(w.kube.discovery.live())
	switch {
	case discovery == nil:
		return p
	case p.flaw() == badImage:
		return w.report(p, cannotPull)
	}
	// A crash closes the node's connections, so the master notices it before the kubelet starts the container again.
	if p.member() {
		w.es.drop(p.process)
	}
	var started *process
	if why := refusesToStart(p); why != "" {
		started = &process{name: p.Name, podUID: p.UID, disk: p.disk, version: p.Version, refusal: why, startedAt: w.now}
		if p.Restarts < newsworthyRestarts {
			w.changes++
		}
	} else {
		started = w.es.start(p, discovery)
	}
	p = w.kube.pods.update(p, func(p *pod) {
		if p.Started {
			p.Restarts++
		}
		p.Started, p.Running, p.previous, p.process = true, true, p.process, started
	})
	if started.refusal == "" {
		w.monitor.started(p)
	}
	return p
}

// refuse ends the container of a node that cannot start.
func (w *world) refuse(p *pod) {
	if p.Problem != keepsExiting {
		w.happen("es", p.Name, "exits:", p.process.refusal)
	} else if p.Restarts < newsworthyRestarts {
		w.changes++
	}
	w.endContainer(p, exitRefused, keepsExiting)
}

// endOverdueContainers keeps a leap of the clock from showing a node that cannot start as having run all that time.
func (w *world) endOverdueContainers() {
	for _, p := range w.kube.pods.live() {
		if p.Running && p.process.refusal != "" && w.now.Sub(p.process.startedAt) > timeToRefuse {
			w.refuse(p)
		}
	}
}

func (w *world) crash(p *pod) {
	w.happen("es", p.Name, "crashes")
	problem := p.Problem
	if problem == nil && p.Restarts > 0 {
		problem = crashedAgain
	}
	w.endContainer(p, exitKilled, problem)
}

func (w *world) report(p *pod, problem *trouble) *pod {
	if p.Problem == problem {
		return p
	}
	w.happen("kube", "pod", p.Name, problem.what)
	return w.kube.pods.update(p, func(p *pod) { p.Problem = problem })
}

// terminate stops a deleted pod's process, and then removes the pod.
func (w *world) terminate(p *pod) {
	if p.Running && w.soon() && (!w.isHeld(p) || p.ordinal%2 == 0) {
		p = w.stopContainer(p, "stops")
	}
	if !p.Running && (p.Host == "" || !w.isHeld(p)) && w.soon() {
		w.removePod(p)
	}
}

func (w *world) removePod(p *pod) {
	w.kube.pods.delete(p)
	w.happen("kube", "pod", p.Name, "is gone")
	if p.Ephemeral {
		w.es.loseEphemeralDisk(p.disk)
	}
}

func (w *world) stopContainer(p *pod, how string) *pod {
	w.happen("es", p.Name, how)
	return w.endContainer(p, exitStopped, p.Problem)
}

func (w *world) endContainer(p *pod, exitCode int32, problem *trouble) *pod {
	ended := p.process
	ended.dead, ended.endedAt, ended.exitCode = true, w.now, exitCode
	if latest := ended.startedAt.Add(timeToRefuse); ended.refusal != "" && latest.Before(w.now) {
		ended.endedAt = latest
	}
	return w.kube.pods.update(p, func(p *pod) {
		p.Running, p.Problem = false, problem
		if p.probed {
			p.probed, p.probedAt = false, w.now
		}
		p.backOff = min(max(2*p.backOff, firstBackOff), longestBackOff)
		if p.Restarts == 0 || ended.endedAt.Sub(ended.startedAt) > backOffExpiry {
			p.backOff = 0
		}
	})
}
