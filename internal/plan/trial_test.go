package plan_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/plantest"
)

func next(f *plantest.Fixture) *v1.Orchestration { return plan.Next(&f.Observation).Ledger }

func TestAnEvictedPodThatWaitsForAHostGetsNoChangeEarly(t *testing.T) {
	getsIt := plantest.Question(t, func(c *model.Cluster) bool { return c.Set("d").HandingOver() })
	after := func(f *plantest.Fixture) *plantest.Fixture {
		f.Ledger = next(f)
		return f
	}
	getsIt.Is("the change could roll anyway", after(onTrial().Evict("d-1")), true)
	getsIt.Is("the window is closed", after(onTrial().WindowClosed().Evict("d-1")), false)
	getsIt.Is("the canary awaits approval", after(onTrial().WantApproval().Soak("d-2").Evict("d-1")), false)
	getsIt.Is("it has waited so long that this is a repair", after(onTrial().WindowClosed().Evict("d-1").After(10*time.Minute)), true)

	failing := func() *plantest.Fixture {
		return onTrial().WantRestart("m").Try("m").Choose("m-2", "").CannotPull("m-2").Evict("d-1")
	}
	getsIt.Is("the same edit fails in another set", after(failing()), false)
	getsIt.Is("it has done so for long", after(failing().After(time.Hour)), false)
}

func TestAnApprovalIsNeitherOfferedNorTakenForAChangeWhoseCanaryHasNotRun(t *testing.T) {
	g := NewWithT(t)
	f := onTrial().WantApproval().Soak("d-2").WindowClosed().WantVersion("8.19.1")
	g.Expect(plan.Next(&f.Observation).Rollout.Approve).To(BeEmpty())
	c := f.Cluster()
	f.Desired.Overrides.Approve = c.ApprovalValue(c.Set("d"))
	g.Expect(next(f).Approved).To(BeEmpty())
}

func TestATemplateAtWhichAnEarlierReleaseStoppedIsNotTheLastGoodOne(t *testing.T) {
	g := NewWithT(t)
	rolling := func() *plantest.Fixture { return plantest.Tiered("8.19.0").Outdate("d") }
	g.Expect(next(rolling().CannotPull("d-2").WantRestart("d")).Set("d").LastGood).To(BeNil())
	g.Expect(next(rolling().Replace("d-2").WantRestart("d")).Set("d").LastGood).NotTo(BeNil())
}

func TestNothingBeginsAnUpgradeOutsideAWindow(t *testing.T) {
	g := NewWithT(t)
	upgrading := func() *plantest.Fixture { return plantest.Tiered("8.19.0").WindowClosed().WantVersion("8.19.1") }
	g.Expect(next(upgrading().WantNewSet("e=3[data]")).Set("e").Size).To(BeZero())
	g.Expect(next(upgrading().WantSize("d", 4)).Set("d")).To(And(HaveField("Size", int32(4)), HaveField("Template.Version", "8.19.0")))
	g.Expect(next(upgrading().Try("d")).Set("d").Template.Version).To(Equal("8.19.0"), "one that has missed its window begins again")
}

func TestAPodThatDoesNotStopIsNotChosenForEver(t *testing.T) {
	f := onTrial().Open(v1.ChangeRestart, "d-2").Choose("d-2", "").HandOver("d").Crash("d-2").Edit(func(o *model.Observation) {
		o.Pods[len(o.Pods)-1].Terminating = true
	})
	NewWithT(t).Expect(next(f).Set("d")).To(And(HaveField("LastGood.HandingOver", false), HaveField("Trial.Failure", Not(BeNil()))))
}
