package esclient

import (
	"context"
	"maps"
	"net/url"
	"slices"

	"github.com/elastic/go-elasticsearch/v8/esapi"

	"github.com/shardwright/shardwright/internal/es/esstate"
)

// explainedPerNode bounds the shards explained for one node. Each explanation runs every decider on every node.
const explainedPerNode = 3

// fillDrains adds sizes, and why shards are not moving. No safety rests on either, so a failure leaves them out
// rather than holding up the drain that they describe.
func (c *Client) fillDrains(ctx context.Context, master Endpoint, cluster *esstate.Cluster, query esstate.Query) {
	ids := map[string]string{}
	for _, member := range cluster.Members {
		if slices.Contains(query.Draining, member.Name) {
			ids[member.Name] = member.ID
		}
	}
	routing := cluster.Routing
	if !slices.ContainsFunc(routing.Shards, func(s esstate.Shard) bool { return ids[s.Node] != "" }) {
		return
	}
	c.fillBytes(ctx, master, routing.Shards, ids)

	ctx, cancel := context.WithTimeout(ctx, c.limits.optional)
	defer cancel()
	for _, node := range slices.Sorted(maps.Keys(ids)) {
		for _, shard := range lingering(routing.Shards, node) {
			why := c.explain(ctx, master, shard, ids[node])
			routing.AwaitsReroute = routing.AwaitsReroute || why.movable()
			if stuck, ok := why.stuck(shard, slices.Concat(query.Draining, query.Leaving)); ok {
				if routing.Stuck == nil {
					routing.Stuck = map[string]esstate.Stuck{}
				}
				routing.Stuck[node] = stuck
				break
			}
		}
	}
}

// lingering picks a node's started shards to explain. It picks none while one is moving off the node.
func lingering(shards []esstate.Shard, node string) []esstate.Shard {
	var started []esstate.Shard
	for _, shard := range shards {
		switch {
		case shard.Node != node:
		case shard.State == esstate.Relocating:
			return nil
		case shard.State == esstate.Started && len(started) < explainedPerNode:
			started = append(started, shard)
		}
	}
	return started
}

// fillBytes asks only the draining nodes, where _cat/shards would ask every node about every shard.
func (c *Client) fillBytes(ctx context.Context, master Endpoint, shards []esstate.Shard, ids map[string]string) {
	request := esapi.NodesStatsRequest{
		Metric:      []string{"indices"},
		IndexMetric: []string{"store"},
		Level:       "shards",
		Timeout:     c.limits.optional / 2,
		FilterPath:  []string{"nodes.*.indices.shards.*.*.store.size_in_bytes"},
	}
	for _, id := range slices.Sorted(maps.Values(ids)) {
		request.NodeID = append(request.NodeID, url.PathEscape(id))
	}
	type stats struct {
		Store struct {
			Bytes int64 `json:"size_in_bytes"`
		}
	}
	var answer struct {
		Nodes map[string]struct {
			Indices struct{ Shards map[string][]map[int]stats }
		}
	}
	if c.call(ctx, master, "for the sizes of shards", c.limits.optional, request, &answer) != nil {
		return
	}
	for i, shard := range shards {
		for _, byNumber := range answer.Nodes[ids[shard.Node]].Indices.Shards[shard.Index] {
			shards[i].Bytes += byNumber[shard.Number].Store.Bytes
		}
	}
}
