package esclient

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/elastic/go-elasticsearch/v8/esapi"

	"github.com/shardwright/shardwright/internal/es/esstate"
)

type decision struct{ Decider, Decision, Explanation string }

// steadyText is the explanation without the details of the moment, which would rewrite the status on every pass.
// The disk decider ends with the free space, and same_shard with the routing entry of the other copy.
func (d decision) steadyText() string {
	text := d.Explanation
	for _, details := range []string{", actual ", " (free: ", " [["} {
		text, _, _ = strings.Cut(text, details)
	}
	return oneLine(text)
}

type explanation struct {
	CanRemain string `json:"can_remain_on_current_node"`
	CanMove   string `json:"can_move_to_other_node"`
	Nodes     []struct {
		Name     string `json:"node_name"`
		Deciders []decision
	} `json:"node_allocation_decisions"`
}

// explain asks why a shard is still on its node. A failure gives an explanation that says nothing.
func (c *Client) explain(ctx context.Context, master Endpoint, shard esstate.Shard, nodeID string) explanation {
	body, err := json.Marshal(struct {
		shardID
		Node string `json:"current_node"`
	}{shardID{shard.Index, shard.Number, shard.Primary}, nodeID})
	if err != nil {
		return explanation{}
	}
	request := esapi.ClusterAllocationExplainRequest{
		Body: bytes.NewReader(body),
		FilterPath: []string{
			"can_remain_on_current_node", "can_move_to_other_node",
			"node_allocation_decisions.node_name", "node_allocation_decisions.deciders",
		},
	}
	var answer explanation
	if c.callWithin(ctx, master, "why a shard stays", bounds{c.limits.optional, mediumAnswer}, request, &answer) != nil {
		return explanation{}
	}
	return answer
}

// movable reports whether the shard must leave its node, and nothing keeps it from doing so.
func (e explanation) movable() bool { return e.CanRemain == "no" && e.CanMove == "yes" }

// stuck reports whether the shard must leave its node and has nowhere to go. Being throttled, or
// waiting for information, is not stuck, unless it is a snapshot that throttles the move.
func (e explanation) stuck(shard esstate.Shard, leaving []string) (esstate.Stuck, bool) {
	if e.CanRemain != "no" {
		return esstate.Stuck{}, false
	}
	if pin, pinned := e.pinnedBySnapshot(); pinned {
		return esstate.Stuck{Shard: shard, Decider: pin.Decider, Explanation: oneLine(pin.Explanation)}, true
	}
	if e.CanMove != "no" || e.hasTaker() {
		return esstate.Stuck{}, false
	}
	telling := e.mostTelling(leaving)
	return esstate.Stuck{Shard: shard, Decider: telling.Decider, Explanation: telling.steadyText()}, true
}

// pinnedBySnapshot finds the decision that keeps a primary where it is while a snapshot copies it.
func (e explanation) pinnedBySnapshot() (decision, bool) {
	for _, node := range e.Nodes {
		i := slices.IndexFunc(node.Deciders, func(d decision) bool { return d.Decider == esstate.DeciderSnapshot && d.Decision == "THROTTLE" })
		if i >= 0 && e.hasTaker() {
			return node.Deciders[i], true
		}
	}
	return decision{}, false
}

// hasTaker reports whether some node has no objection. can_move_to_other_node is "no" for a move that is only throttled, too.
func (e explanation) hasTaker() bool {
	for _, node := range e.Nodes {
		if !slices.ContainsFunc(node.Deciders, func(d decision) bool { return d.Decision == "NO" }) {
			return true
		}
	}
	return false
}

// mostTelling returns the main objection of the node that comes closest to taking the shard. So a full
// disk in the right tier is named before the nodes of another tier, or those that hold a copy already.
func (e explanation) mostTelling(leaving []string) decision {
	var objections []decision
	for _, node := range e.Nodes {
		refusals := slices.DeleteFunc(node.Deciders, func(d decision) bool { return d.Decision != "NO" })
		if len(refusals) > 0 && !slices.Contains(leaving, node.Name) {
			objections = append(objections, slices.MaxFunc(refusals, byDistance))
		}
	}
	if len(objections) == 0 {
		return decision{Explanation: "no other data node is staying"}
	}
	return slices.MinFunc(objections, byDistance)
}

// distance is how far a decider's refusal puts a node from ever taking a shard. Any other decider, such
// as shards_limit, counts as 0. Disabled allocation and exhausted retries are the nearest of all: they
// are named as soon as one node has no other objection.
var distance = map[string]int{
	"enable":         -3,
	"max_retry":      -2,
	"disk_threshold": -1,
	"awareness":      1,
	"same_shard":     2,
	"filter":         3,
	"data_tier":      4,
}

// byDistance breaks ties by text, because nodes come in an order that changes with their load.
func byDistance(a, b decision) int {
	return cmp.Or(cmp.Compare(distance[a.Decider], distance[b.Decider]), cmp.Compare(a.Explanation, b.Explanation))
}
