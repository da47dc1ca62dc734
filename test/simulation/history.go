package simulation

import (
	"slices"
	"strings"
)

// history is all that decides a run, for as long as the events and their weights stay as they are. A
// history that is to be kept is therefore written down as a script.
//
// The first seed picks the cluster, and each later one an event and how far the world gets before the next.
type history []uint64

// soundEdits and events hold each event as many times as its weight.
var soundEdits = slices.Concat(
	weigh(14, resize), weigh(4, addSet), weigh(3, removeSet), weigh(3, renameSet), weigh(8, revert),
	weigh(2, toggleScaling), weigh(3, scaleNodeSet), weigh(7, changeConfig),
	weigh(6, upgrade), weigh(4, changeRoles), weigh(3, changeAwareness), weigh(2, changeBudget),
	weigh(2, growVolumes), weigh(1, togglePause), weigh(1, changeGates), weigh(3, passGate),
	weigh(4, requestReplacement), weigh(1, withdrawReplacement), weigh(2, requestRestart), weigh(3, changeClaimTemplate), weigh(1, toggleAutoGrow),
)

var events = slices.Concat(soundEdits, weigh(5, breakTemplate), weigh(1, upgradeBadly),
	weigh(5, losePod), weigh(1, loseMasters), weigh(2, evictPod), weigh(4, always("drainHosts")), weigh(2, crashProcess),
	weigh(2, failProbe), weigh(2, cutOff), weigh(4, takeSnapshot), weigh(1, always("restoreVolumes")),
	weigh(3, holdPod), weigh(2, passTime), weigh(2, always("restartOperator")),
	weigh(1, editNodeSet), weigh(1, deleteNodeSet), weigh(1, always("loseStatus")), weigh(1, deleteAndReapply),
	weigh(2, adminExcludes), weigh(1, adminExcludesVoter), weigh(2, createIndex), weigh(1, closeIndex), weigh(3, rebalance),
	weigh(1, ageIndex), weigh(5, fillIndex), weigh(3, loseHost),
)

func weigh(weight int, event func(*world)) []func(*world) {
	return slices.Repeat([]func(*world){event}, weight)
}

// always is an event that leaves nothing to choose.
func always(verb string) func(*world) { return func(w *world) { w.do(verb) } }

func interruptByChance(w *world) {
	w.recording.begin(interruption)
	pick(w, losePod, evictPod, crashProcess, resize, changeConfig, revert)(w)
	w.recording.end()
}

// begin creates a cluster. Most have formed and hold data before anything else happens.
func (w *world) begin() {
	s := spec{version: pick(w, v6, v6, v7, v7, v8), aware: w.chance(25)}
	switch w.random.IntN(4) {
	case 0:
		s.sets = []setSpec{{name: "a", roles: mixedRoles, count: pick[int32](w, 1, 2, 3, 3, 4)}}
	case 1:
		s.sets = []setSpec{{name: "a", roles: mixedRoles, count: pick[int32](w, 1, 2)}, {name: "b", roles: pick(w, mixedRoles, dataRoles), count: 1}}
	default:
		s.sets = []setSpec{{name: "m", roles: masterRoles, count: pick[int32](w, 1, 1, 2, 3, 3)}, {name: "d", roles: dataRoles, count: pick[int32](w, 1, 2, 2, 3, 4)}}
	}
	w.splitIntoTiers(&s)
	if w.chance(30) {
		w.drawPolicies(&s)
	}
	if w.chance(20) {
		w.drawGates(&s)
	}
	w.kube.zones, w.kube.fixedVolumes, w.es.deprecated = pick[int32](w, 2, 3, 3), w.chance(20), w.chance(15)
	w.kube.sharedHosts, w.kube.slowProbes, w.calm = w.chance(30), w.chance(40), w.chance(15)
	if w.chance(4) && !w.calm {
		w.kube.capacity = 1 + w.random.IntN(3)
	}
	s.sets[0].missingClass = w.chance(1) && !w.calm
	w.kube.localVolumes, s.replaceLost, s.sets[len(s.sets)-1].autoGrow = w.chance(30), w.chance(40), w.chance(30)
	forms := w.chance(85)
	w.recording.start(&s)
	w.apply(s)
	if forms {
		w.play(always("awaitCluster"), 0)
		for range 1 + w.random.IntN(2) {
			w.play(createIndex, 0)
		}
		w.play(always("nothing"), 1)
	}
}

// step draws one event, and how the world runs on after it.
func (w *world) step(h history) {
	w.source.Seed(h[0], h[len(h)-1])
	event, rounds := pick(w, events...), pick(w, 0, 1, 2, 3, 5, 8, 12)
	w.faults, w.pace = pick(w, 0, 0, 5, 20), pick(w, 100, 100, 80, 50)
	if w.calm {
		event, w.faults = pick(w, soundEdits...), 0
	}
	w.play(event, rounds)
}

// play lets one event happen, and the world run on for some rounds or until it is quiet.
func (w *world) play(event func(*world), rounds int) {
	w.recording.begin(rounds)
	event(w)
	w.recording.end()
	for quiet := 0; rounds > 0 && quiet < 2; rounds-- {
		before := w.changes
		if w.round(); w.changes == before {
			quiet++
		}
	}
}

func (w *world) runUntil(done func() bool, rounds int) bool {
	for ; rounds > 0 && !done(); rounds-- {
		w.round()
	}
	return done()
}

// play takes a new world through a history, to its end.
func (h history) play(w *world) *violation {
	return guarded(func() {
		w.begin()
		for i := 2; i <= len(h); i++ {
			w.step(h[:i])
		}
		w.converge()
	})
}

// run plays a history, and writes it down.
func (h history) run() (trace, script string, found *violation) {
	w := newWorld(h[0])
	w.trace, w.recording = &strings.Builder{}, &recorder{world: w}
	found = h.play(w)
	return w.trace.String(), w.recording.script.String(), found
}
