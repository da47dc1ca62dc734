package explain

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
)

func TestAWaitThatLastsBecomesAStall(t *testing.T) {
	g := NewWithT(t)
	noon := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	waits := func(node, message string) []Wait {
		return []Wait{{Wait: v1.Wait{Reason: v1.ReasonNodeStarting, Message: message}, Subject: node}, {Wait: v1.Wait{Reason: v1.ReasonDraining, Message: "one large shard"}}}
	}
	noStall := HaveEach(HaveField("Stalls()", false))
	var timers Timers
	g.Expect(timers.Finalize(waits("a", "starting"), nil, noon)).To(noStall)
	g.Expect(timers.Finalize(waits("b", "starting"), nil, noon.Add(time.Minute))).To(noStall)
	g.Expect(timers.Finalize(waits("b", "starting"), nil, noon.Add(StallTimeout))).To(noStall, "the count starts again for another node")

	overdue := timers.Finalize(waits("b", "in other words"), nil, noon.Add(StallTimeout+time.Minute))
	g.Expect(overdue).To(HaveExactElements(HaveField("Remedy", model.SeeNodeLog), HaveField("Stalls()", false)))
	g.Expect(new(Timers).Finalize(waits("b", "in other words"), overdue, noon)).To(Equal(overdue), "a new process keeps the stall")
	g.Expect(new(Timers).Finalize(append(waits("b", ""), waits("c", "")...), overdue, noon)).To(noStall, "and passes it on to no other node")
	g.Expect(timers.Finalize(waits("c", "starting"), overdue, noon.Add(time.Hour))).To(noStall)
}
