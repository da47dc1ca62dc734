package simulation

import (
	"slices"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// What a scenario does to let its cluster go on, whether or not a stall has asked for it.

func resume(w *world) { w.editIf(func(s *spec) { s.paused = false }) }

func allowDisruption(w *world) { w.editIf(func(s *spec) { s.maxUnavailable = nil }) }

func correctTemplates(w *world) {
	w.editIf(func(s *spec) {
		for i := range s.sets {
			s.sets[i].flaw, s.sets[i].missingClass = sound, false
		}
	})
}

// followRemedy does what the first stall of a reason says.
func (s *scenario) followRemedy(reason string) {
	s.t.Helper()
	stalls := slices.DeleteFunc(s.status.stalls(), func(w v1.Wait) bool { return w.Reason != reason })
	s.Expect(stalls).NotTo(BeEmpty())
	s.followFirstRemedy(stalls)
}
