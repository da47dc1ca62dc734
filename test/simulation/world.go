package simulation

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/shardwright/shardwright/internal/orchestrate"
)

const clusterName = "c"

// world is one Elasticsearch object and everything around it.
type world struct {
	source rand.PCG
	random *rand.Rand
	now    time.Time
	serial int

	kube    kube
	es      elastic
	monitor monitor
	queue   queue
	status  status
	alarms  alarms

	// faults is the chance, in percent, of each fault at each opportunity.
	faults int
	// pace is the chance, in percent, that a thing which can happen next does so in this tick.
	pace int
	// calm is whether the history has nothing but sound edits.
	calm bool
	// remedies counts the remedies that the administrator has followed.
	remedies int
	// postponed holds the edits that a remedy has said to make once the cluster is ready.
	postponed []func(*spec)
	// lagging holds every cache where it is.
	lagging bool
	// changes counts everything that has happened, so that a world at rest can be told.
	changes int
	// writes counts the operator's writes.
	writes int
	// crashAfter, if it is not zero, is the write after which the operator crashes.
	crashAfter int

	// outcome is that of the last pass that finished.
	outcome orchestrate.Outcome
	// delayed holds the NodeSet controller's writes that have not reached the API server yet.
	delayed []setWrite
	// trace is nil unless someone will read it.
	trace *strings.Builder
	// recording is nil unless the history is being written down as a script.
	recording *recorder
	// interrupt makes an event happen between two calls of a pass.
	interrupt func(*world)
}

func newWorld(seed uint64) *world {
	w := &world{now: time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC), pace: 100, interrupt: interruptByChance}
	w.source.Seed(seed, 0)
	w.random = rand.New(&w.source)
	w.es.world = w
	w.monitor.world = w
	return w
}

// violation is a broken rule. It unwinds the history as a panic.
type violation struct {
	rule   rule
	detail string
}

func (v *violation) Error() string { return fmt.Sprintf("the rule %q is broken: %s", v.rule, v.detail) }

func (w *world) violate(broken rule, format string, args ...any) {
	panic(&violation{broken, fmt.Sprintf(format, args...)})
}

// guarded runs f and returns the violation that stopped it, if any.
func guarded(f func()) (found *violation) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *violation:
			found = cause
		default:
			panic(cause)
		}
	}()
	f()
	return nil
}

// happen records a change to the world.
func (w *world) happen(actor string, words ...string) {
	w.changes++
	w.note(actor, words...)
}

// note adds a line to the trace.
func (w *world) note(actor string, words ...string) {
	if w.trace != nil {
		line := strings.ReplaceAll(strings.Join(words, " "), clusterName+"-es-", "")
		fmt.Fprintf(w.trace, "%-9s %s\n", actor, w.legible(line))
	}
}

func (w *world) chance(percent int) bool {
	return percent >= 100 || (percent > 0 && w.random.IntN(100) < percent)
}

func (w *world) fault() bool { return w.chance(w.faults) }

func (w *world) soon() bool { return w.chance(w.pace) }

func pick[T any](w *world, from ...T) T { return from[w.random.IntN(len(from))] }

func (w *world) uid() types.UID {
	w.serial++
	return types.UID(strconv.Itoa(w.serial))
}

// round gives every actor one turn: in a fixed order at full pace, and otherwise in any.
func (w *world) round() {
	w.now = w.now.Add(2 * time.Second)
	if w.pace >= 100 {
		w.operatorsTurn()
		w.runNodeSets()
		w.tickKube()
		w.es.tick()
		return
	}
	for range 4 {
		if w.chance(25) {
			w.operatorsTurn()
		} else {
			w.tickOne()
		}
	}
}

// tickOne gives a turn to one actor other than the cluster controller.
func (w *world) tickOne() {
	switch w.random.IntN(3) {
	case 0:
		w.runNodeSets()
	case 1:
		w.tickKube()
	default:
		w.es.tick()
	}
}

// meanwhile lets the world move between two calls of a pass.
func (w *world) meanwhile() {
	for w.fault() {
		if w.chance(85) {
			w.tickOne()
		} else {
			w.interrupt(w)
		}
	}
}
