package simulation

import (
	"slices"
	"strconv"

	"github.com/shardwright/shardwright/internal/es/esstate"
)

// snapshot is a running snapshot of all indices, or a restore.
type snapshot struct {
	esstate.Snapshot
	// ticksLeft is how long it still runs. Below zero, it runs until a test ends it.
	ticksLeft int
}

func takeSnapshot(w *world) {
	w.do(pick(w, "snapshot", "snapshot", "restore"), pick(w, "2", "6", "15"))
}

func (e *elastic) beginSnapshot(restore bool, ticks int) {
	e.serial++
	e.snapshot = &snapshot{esstate.Snapshot{Repository: "backups", Name: "s" + strconv.Itoa(e.serial), Restore: restore}, ticks}
	e.happen("client", "begins a snapshot or restore,", e.snapshot.Name)
}

func (e *elastic) advanceSnapshot() {
	switch s := e.snapshot; {
	case s == nil || s.ticksLeft < 0:
	case s.ticksLeft == 0:
		e.snapshot = nil
		e.happen("es", s.Name, "has finished")
	default:
		s.ticksLeft--
		e.changes++
	}
}

// pinned reports whether a copy is a primary that a snapshot is copying, which cannot move meanwhile.
func (e *elastic) pinned(s *shard, c *shardCopy) bool {
	return e.snapshot != nil && !e.snapshot.Restore && c == &s.copies[0] && c.active && c.target == nil
}

// explain is what the allocation explain API says of a copy that stays on an excluded node.
func (e *elastic) explain(s *shard, c *shardCopy, leaving []string) (decider string, stuck bool) {
	if decider, stuck = e.stuck(s, c, leaving); !stuck && e.pinned(s, c) && slices.Contains(e.excluded, c.node.name) {
		return esstate.DeciderSnapshot, true
	}
	return decider, stuck
}
