package plan_test

import (
	"testing"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/plantest"
)

func TestADeadNodeIsReplacedUnaskedOnlyIfItsVolumeIsUnused(t *testing.T) {
	replaced := plantest.Question(t, func(c *model.Cluster) bool { return c.Node(plantest.Name("d-0")).Has(v1.ChangeReplace) })
	outdated := func() *plantest.Fixture {
		f := plantest.Tiered("8.19.0").Unstamped("d-0")
		return f.EditClaim("d-0", func(c *model.Claim) {
			f.Ledger.Set("d").OutdatedClaims = append(f.Ledger.Set("d").OutdatedClaims, c.UID)
		})
	}
	replaced.Is("Elasticsearch has never started on it", decided(outdated().CannotPull("d-0")), true)
	replaced.Is("Elasticsearch exits on it", decided(outdated().Crash("d-0")), false)
	replaced.Is("it was restored from a snapshot", decided(outdated().CannotPull("d-0").EditClaim("d-0", func(c *model.Claim) { c.HasDataSource = true })), false)
	replaced.Is("it has been adopted", decided(outdated().CannotPull("d-0").AdoptVolumes()), false)
}
