package plan

import (
	"slices"

	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/check"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// QueryAtRest says what to ask Elasticsearch in order to learn whether there is anything to do. That is
// little, unless the disruption budgets depend on where the shards are.
func QueryAtRest(o *model.Observation) esstate.Query {
	return esstate.Query{Watching: true, Routing: o.Desired.OwnPDBs && slices.ContainsFunc(o.Pods, model.Pod.HasEphemeralShards)}
}

// QueryToDecide says what to ask Elasticsearch for a plan that will be carried out.
func QueryToDecide(o *model.Observation) esstate.Query {
	c := model.Read(o)
	draining := c.Filter(func(n *model.Node) bool {
		return n.Data() && (n.Effects().MovesShards || n.Set.LosesShards() || n.NextPodDropsShards())
	})
	return esstate.Query{Routing: true, Draining: model.Names(draining), Leaving: model.Names(c.Filter((*model.Node).Surplus)), Deprecations: check.NeedsDeprecations(c)}
}
