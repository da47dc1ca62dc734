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

func TestALastGoodTemplateThatIsRefusedIsGivenUp(t *testing.T) {
	g := NewWithT(t)
	g.Expect(plan.Next(&onTrial().RemovePod("d-2").Refuse("d").Observation).Ledger.Set("d").LastGood).To(BeNil())
	// The refusal that ended a trial can outlast the handover by a moment.
	g.Expect(plan.Next(&onTrial().FailTrial("d").RemovePod("d-2").Refuse("d").Observation).Ledger.Set("d").LastGood).NotTo(BeNil())
}
