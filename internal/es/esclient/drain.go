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

// memberIDs returns, by name, the IDs of those of the nodes that are members.
func memberIDs(members []esstate.Member, nodes []string) map[string]string {
	ids := map[string]string{}
	for _, member := range members {
		if slices.Contains(nodes, member.Name) {
			ids[member.Name] = member.ID
		}
	}
	return ids
}

// nodeList names nodes in the path of a request.
func nodeList(ids map[string]string) (list []string) {
	for _, id := range slices.Sorted(maps.Values(ids)) {
		list = append(list, url.PathEscape(id))
	}
	return list
}

// fillDrains adds sizes, and why shards are not moving. No safety rests on either, so a failure leaves them out
// rather than holding up the drain that they describe.
func (c *Client) fillDrains(ctx context.Context, master Endpoint, cluster *esstate.Cluster, query esstate.Query) {
	ids, routing := memberIDs(cluster.Members, query.Draining), cluster.Routing
	drains := drainsOf(routing.Shards, ids)
	nodes := slices.Sorted(maps.Keys(ids))
	for _, node := range nodes {
		if !drains[node].occupied {
			cluster.Milestones.Emptied = append(cluster.Milestones.Emptied, node)
		}
	}
	if len(cluster.Milestones.Emptied) == len(nodes) {
		return
	}
	c.fillBytes(ctx, master, routing.Shards, ids)

	ctx, cancel := context.WithTimeout(ctx, c.limits.optional)
	defer cancel()
	for _, node := range nodes {
		if drains[node].moving {
			continue
		}
		for _, lingering := range drains[node].started {
			shard := *lingering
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

// drain is what the routing table shows of one draining node.
type drain struct {
	// occupied is whether it has a shard, and moving whether one is moving off it.
	occupied, moving bool
	// started holds the first few of its started shards, which are explained if none is moving.
	started []*esstate.Shard
}

func drainsOf(shards []esstate.Shard, ids map[string]string) map[string]*drain {
	drains := make(map[string]*drain, len(ids))
	for node := range ids {
		drains[node] = &drain{}
	}
	for i := range shards {
		shard := &shards[i]
		if d := drains[shard.Node]; d != nil {
			d.occupied, d.moving = true, d.moving || shard.State == esstate.Relocating
			if shard.State == esstate.Started && len(d.started) < explainedPerNode {
				d.started = append(d.started, shard)
			}
		}
	}
	return drains
}

// fillBytes asks only the draining nodes, where _cat/shards would ask every node about every shard.
func (c *Client) fillBytes(ctx context.Context, master Endpoint, shards []esstate.Shard, ids map[string]string) {
	request := esapi.NodesStatsRequest{
		NodeID:      nodeList(ids),
		Metric:      []string{"indices"},
		IndexMetric: []string{"store"},
		Level:       "shards",
		Timeout:     c.limits.optional / 2,
		FilterPath:  []string{"nodes.*.indices.shards.*.*.store.size_in_bytes"},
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
	if c.callWithin(ctx, master, "for the sizes of shards", bounds{c.limits.optional, mediumAnswer}, request, &answer) != nil {
		return
	}
	for i, shard := range shards {
		if id, draining := ids[shard.Node]; draining {
			for _, byNumber := range answer.Nodes[id].Indices.Shards[shard.Index] {
				shards[i].Bytes += byNumber[shard.Number].Store.Bytes
			}
		}
	}
}
