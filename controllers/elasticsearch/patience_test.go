package elasticsearch

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
)

func TestAWaitThatDoesNotChangeBecomesAStall(t *testing.T) {
	g := NewWithT(t)
	waits := func(node string) []v1.Wait {
		return []v1.Wait{{Reason: v1.ReasonNodeStarting, Message: node}, {Reason: v1.ReasonDraining, Message: "one large shard"}}
	}
	s := &session{}
	g.Expect(s.losePatience(waits("a"), nil, noon)).To(Equal(waits("a")))
	g.Expect(s.losePatience(waits("b"), nil, noon.Add(time.Minute))).To(Equal(waits("b")))
	g.Expect(s.losePatience(waits("b"), nil, noon.Add(patience))).To(Equal(waits("b")), "the count starts again when the wait changes")

	overdue := s.losePatience(waits("b"), nil, noon.Add(patience+time.Minute))
	g.Expect(overdue).To(HaveExactElements(HaveField("Remedy", seeNodeLog), HaveField("Stalls()", false)))
	g.Expect((&session{}).losePatience(waits("b"), overdue, noon)).To(Equal(overdue), "a new process keeps the stall")
}
