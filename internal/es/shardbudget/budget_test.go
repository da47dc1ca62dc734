package shardbudget

import (
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
)

const million = 1_000_000

// exhausted returns a budget that has no room for another million copies, and one of the shares that use it.
func exhausted(g Gomega) (Budget, *Share) {
	budget := New()
	first := budget.Share()
	g.Expect(first.Take(million)).To(Succeed())
	g.Expect(budget.Share().Take(million)).To(Succeed())
	return budget, first
}

func TestALargeClusterWaitsForItsTurnAndASmallOneDoesNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewWithT(t)
		budget, first := exhausted(g)
		third := budget.Share()
		g.Expect(third.Take(million)).To(MatchError(ErrBusy))

		go third.Await(t.Context(), million)
		synctest.Wait()
		g.Expect(budget.Share().Take(free)).To(Succeed())

		first.Release()
		synctest.Wait()
		g.Expect(third.Take(million + 1000)).To(Succeed())
	})
}

func TestAPassGivesUpWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewWithT(t)
		budget, _ := exhausted(g)
		third, start := budget.Share(), time.Now()
		third.Await(t.Context(), million)
		g.Expect(time.Since(start)).To(Equal(patience))
		g.Expect(third.Take(million)).To(MatchError(ErrBusy))
	})
}

func TestTheLimit(t *testing.T) {
	g := NewWithT(t)
	share := New().Share()
	share.Await(t.Context(), Limit+1)
	g.Expect(share.Take(Limit + 1)).To(MatchError(ContainSubstring("more than 2200000 shard copies")))
	g.Expect(share.Take(Limit)).To(Succeed())
}
