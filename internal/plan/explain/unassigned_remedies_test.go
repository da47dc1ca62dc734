package explain_test

import (
	"strings"
	"testing"

	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/explain"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/plantest"
)

func TestEachCommonObstacleHasARemedyOfItsOwn(t *testing.T) {
	general := plantest.Question(t, func(c *model.Cluster) bool {
		return strings.Contains(explain.Shards(c, false).Remedy, "/_cluster/allocation/explain")
	})
	keptOutBy := func(obstacle string) *plantest.Fixture {
		f := plantest.Tiered("8.19.0").Shard("logs", "d-0", plantest.Unassigned)
		f.ES.Inactive.Why = &esstate.Unplaced{Shard: f.ES.Routing.Shards[1], Obstacle: obstacle}
		return f
	}
	for _, obstacle := range []string{"disk_threshold", "same_shard", "awareness", "filter", "data_tier", "shards_limit", "enable", "max_retry", "node_version"} {
		general.Is(obstacle, keptOutBy(obstacle), false)
	}
	general.Is("a decider that the operator does not know", keptOutBy("ccr_primary_follower"), true)
}
