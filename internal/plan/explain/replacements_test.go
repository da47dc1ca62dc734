package explain_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/plantest"
)

func TestAPodThatIsKeptFromItsVolumeSaysWhatReplacingItWouldCost(t *testing.T) {
	const command, claim = "kubectl es replace c-es-d-0", "elasticsearch-data-c-es-d-0"
	stranded := func(lost bool) *plantest.Fixture { return plantest.Tiered("8.19.0").Strand("d-0", lost) }
	automatic := func(o *model.Observation) { o.Desired.ReplaceLostAfter = new(10 * time.Minute) }
	for name, tc := range map[string]struct {
		given  *plantest.Fixture
		reason string
		stalls bool
		words  []string
	}{
		"the host is cordoned":        {stranded(false), v1.ReasonUnschedulable, false, []string{claim, "worker-1", "would lose no shard", command}},
		"a cordon is not enough":      {stranded(false).Edit(automatic).After(time.Hour), v1.ReasonUnschedulable, false, []string{"uncordoning"}},
		"the host is gone":            {stranded(true), v1.ReasonVolumeLost, true, []string{claim, "no longer exists", "would lose no shard", command}},
		"it had the only copy":        {stranded(true).Shard("logs", plantest.Unassigned), v1.ReasonVolumeLost, true, []string{"shard 0 of index logs", "restore or delete the index"}},
		"the operator will see to it": {stranded(true).Edit(automatic), v1.ReasonVolumeLost, false, []string{"replaces it at 2030-01-01T12:10:00Z"}},
		"no master can tell":          {stranded(true).Unreachable(), v1.ReasonVolumeLost, true, []string{"No elected master has said"}},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			wait := plan.Next(&tc.given.Observation).Waits[0]
			g.Expect(wait.Reason).To(Equal(tc.reason))
			g.Expect(wait.Stalls()).To(Equal(tc.stalls))
			for _, words := range tc.words {
				g.Expect(wait.String()).To(ContainSubstring(words))
			}
		})
	}
}
