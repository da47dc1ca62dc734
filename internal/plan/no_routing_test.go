package plan_test

import (
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan"
	"github.com/shardwright/shardwright/internal/plan/plantest"
)

func TestTheStatusSaysWhyTheShardsAreUnknown(t *testing.T) {
	NewWithT(t).Expect(plan.Next(&onTrial().NoRouting().Observation).Waits).
		To(ContainElement(And(HaveField("Reason", v1.ReasonShardsUnknown), HaveField("Message", HaveSuffix("no answer in time")))))
}

func TestRedHealthNamesTheStateOfAPrimary(t *testing.T) {
	f := onTrial().Shard("logs", plantest.Unassigned)
	f.ES.Health, f.ES.Inactive.Unassigned = v1.HealthRed, 1
	NewWithT(t).Expect(plan.Next(&f.Observation).Waits).To(ContainElement(HaveField("Message", ContainSubstring("of index logs is unassigned"))))
}
