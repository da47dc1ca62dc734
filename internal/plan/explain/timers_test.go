package explain

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
)

func TestANewStallIsShownOnceItHasLasted(t *testing.T) {
	// pass is one pass of the controller. Its times are in seconds.
	type pass struct {
		at            int
		stalls, shown bool
		recheckAfter  int
	}
	for name, passes := range map[string][]pass{
		"it lasts": {
			{at: 0, stalls: true, recheckAfter: 10},
			{at: 9, stalls: true, recheckAfter: 1},
			{at: 10, stalls: true, shown: true},
		},
		"it comes and goes": {
			{at: 0, stalls: true, recheckAfter: 10},
			{at: 5},
			{at: 11, stalls: true, recheckAfter: 10},
		},
		"it ends, and comes back later": {
			{at: 0, stalls: true, recheckAfter: 10},
			{at: 10, stalls: true, shown: true},
			{at: 20},
			{at: 30, stalls: true, recheckAfter: 10},
		},
		"one pass misses it": {
			{at: 0, stalls: true, recheckAfter: 10},
			{at: 60, stalls: true, shown: true},
			{at: 120},
			{at: 121, stalls: true, shown: true},
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			var timers Timers
			for _, p := range passes {
				now, wait := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC).Add(time.Duration(p.at)*time.Second), blocked()
				if !p.stalls {
					wait.Remedy = ""
				}
				g.Expect(timers.Finalize([]Wait{wait}, nil, now)).To(ConsistOf(And(HaveField("Message", wait.Message), HaveField("Stalls()", p.shown))), "%+v", p)
				g.Expect(timers.RecheckAfter(now)).To(Equal(time.Duration(p.recheckAfter)*time.Second), "%+v", p)
			}
		})
	}
}

func TestSomeStallsAreShownAtOnce(t *testing.T) {
	g := NewWithT(t)
	stall, now := blocked(), time.Now()
	g.Expect(new(Timers).Finalize([]Wait{stall}, []v1.Wait{stall.Wait}, now)).To(ConsistOf(stall.Wait), "a new process keeps what the status shows")
	stall.Tentative = false
	g.Expect(new(Timers).Finalize([]Wait{stall}, nil, now)).To(ConsistOf(stall.Wait), "a stall that is certain needs no time")
}

func blocked() Wait {
	return Wait{Wait: v1.Wait{Reason: v1.ReasonDrainBlocked, Message: "a shard cannot leave", Remedy: "Add a node"}, Tentative: true}
}
