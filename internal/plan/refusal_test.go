package plan_test

import (
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/plantest"
)

// The simulation has no quotas or admission policies, so what follows from a refused pod is tested here.

func onTrial() *plantest.Fixture { return plantest.Tiered("8.19.0").WantRestart("d").Try("d") }

func handingOver() *plantest.Fixture {
	return onTrial().Open(v1.ChangeRestart, "d-2").Choose("d-2", "").HandOver("d").RemovePod("d-2")
}

func TestANodeWhoseNewPodIsRefusedComesBackOnTheLastGoodTemplate(t *testing.T) {
	g := NewWithT(t)
	next := plan.Next(&handingOver().Refuse("d").Observation)
	g.Expect(next.Ledger.Set("d").LastGood.HandingOver).To(BeFalse())
	g.Expect(next.Waits).To(ContainElement(And(
		HaveField("Reason", v1.ReasonPodRefused), HaveField("Message", ContainSubstring("because a quota is exceeded")),
		HaveField("Remedy", ContainSubstring(v1.AnnotationApprove+"="+next.Rollout.Approve)))))
	g.Expect(next.Rollout.Approve).NotTo(BeEmpty())
}

func TestARefusalOfAnEarlierGrantEndsNoHandover(t *testing.T) {
	next := plan.Next(&handingOver().Refuse("d").Edit(func(o *model.Observation) {
		stale := o.NodeSets["d"]
		stale.HoldsAreCurrent = false
		o.NodeSets["d"] = stale
	}).Observation)
	NewWithT(t).Expect(next.Ledger.Set("d").LastGood.HandingOver).To(BeTrue())
}

func TestANodeThatIsRefusedTheLastGoodTemplateTriesTheNewOne(t *testing.T) {
	g := NewWithT(t)
	lastGood := func(f *plantest.Fixture) *v1.LastGood {
		return plan.Next(&f.RemovePod("d-1").Refuse("d").Observation).Ledger.Set("d").LastGood
	}
	g.Expect(lastGood(onTrial())).To(HaveField("HandingOver", true))
	g.Expect(lastGood(onTrial().Choose("d-2", "").CannotPull("d-2"))).To(HaveField("HandingOver", false), "the new one is known to be bad")
	g.Expect(lastGood(onTrial().FailTrial("d"))).To(HaveField("HandingOver", false))
}
