package esclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/elastic/go-elasticsearch/v8/esapi"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/shardwright/shardwright/internal/es/esstate"
)

const (
	// copiesPerTimeout is the number of shard copies for which the routing table gets the time limit once more.
	copiesPerTimeout = 100_000
	// bytesPerCopy is more than the longest entry, with the longest name of an index, takes.
	bytesPerCopy = 512
)

// routingState is the part of _cluster/state that says where the shards are. It has no metadata, because the
// master would write out every mapping for it.
type routingState struct {
	stateHead
	copying
	RoutingTable struct {
		Indices routingTable `json:"indices"`
	} `json:"routing_table"`
}

// routingState reads the routing table, the closed indices and the running snapshots in one request, with the members of that moment.
func (c *Client) routingState(ctx context.Context, elected opinion, copies int) (*routingState, error) {
	if err := c.share.Take(copies); err != nil {
		return nil, err
	}
	request := esapi.ClusterStateRequest{
		Metric:     []string{"master_node", "nodes", "blocks", "routing_table", "customs"},
		FilterPath: slices.Concat(headPaths, []string{blockPath(closedBlock)}, routingPaths, snapshotPaths),
	}
	state := &routingState{}
	state.RoutingTable.Indices.limit = c.share.Copies()
	limit := bounds{c.limits.request * time.Duration(1+copies/copiesPerTimeout), mediumAnswer + bytesPerCopy*int64(copies)}
	err := c.stream(ctx, elected.from, "where the shards are", limit, request, state.decode)
	if errors.Is(err, errTimeout) {
		return nil, fmt.Errorf("%w. If it is only slow, raise the operator's --elasticsearch-timeout", err)
	} else if err != nil {
		return nil, err
	}
	if err := state.check(elected); err != nil {
		return nil, fmt.Errorf("%s %w", elected.from.Node, err)
	}
	return state, nil
}

func (s *routingState) decode(answer io.Reader) error {
	err := json.UnmarshalRead(answer, s)
	_, badSyntax := errors.AsType[*jsontext.SyntacticError](err)
	_, badMeaning := errors.AsType[*json.SemanticError](err)
	switch {
	case errors.Is(err, errGrown):
		return errGrown
	case badSyntax || badMeaning:
		return errMalformed
	}
	return err
}

// routing translates the routing table. An empty table looks just like a missing one, and would let
// any node go, so it is checked against what the health counted.
func (s *routingState) routing(healthSawShards bool) (*esstate.Routing, error) {
	table := &s.RoutingTable.Indices
	if healthSawShards && len(table.byIndex) == 0 {
		return nil, errors.New("lacks the routing table")
	}
	routing := &esstate.Routing{Snapshots: s.running(), Shards: slices.Grow([]esstate.Shard(nil), table.copies)}
	for _, index := range s.blocked(closedBlock) {
		if len(table.byIndex[index]) == 0 {
			routing.Unrouted = append(routing.Unrouted, index)
		}
	}
	names := make([]string, len(table.nodeIDs))
	for position, id := range table.nodeIDs {
		names[position] = s.Nodes[id].Name
	}
	for _, index := range slices.Sorted(maps.Keys(table.byIndex)) {
		var err error
		if routing.Shards, err = appendIndex(routing.Shards, index, table.byIndex[index], names); err != nil {
			return nil, err
		}
	}
	return routing, nil
}

// appendIndex adds the copies of one index by number, with each primary first. names holds the nodes by position.
func appendIndex(shards []esstate.Shard, index string, copies []packedCopy, names []string) ([]esstate.Shard, error) {
	if len(copies) == 0 {
		return nil, fmt.Errorf("lacks the routing of index %s", oneLine(index))
	}
	slices.SortFunc(copies, func(a, b packedCopy) int {
		switch {
		case a.number != b.number:
			return cmp.Compare(a.number, b.number)
		case a.primary == b.primary:
			return cmp.Compare(names[a.node], names[b.node])
		case a.primary:
			return -1
		}
		return 1
	})
	number := -1
	for _, entry := range copies {
		if int(entry.number) != number || number < 0 {
			if number++; int(entry.number) != number || !entry.primary {
				return nil, fmt.Errorf("lacks the primary of %s", esstate.Shard{Index: index, Number: number})
			}
		}
		shard, err := entry.unpack(index, names)
		if err != nil {
			return nil, err
		}
		shards = append(shards, shard)
	}
	return shards, nil
}

func (c packedCopy) unpack(index string, names []string) (esstate.Shard, error) {
	shard := esstate.Shard{Index: index, Number: int(c.number), Primary: c.primary, State: c.state}
	shard.New = shard.Primary && !shard.Active() && c.neverHeldData
	switch c.state {
	case esstate.Unassigned:
		shard.Delayed = c.delayed
	case esstate.Initializing, esstate.Started:
		shard.Node = names[c.node]
	case esstate.Relocating:
		shard.Node, shard.Target = names[c.node], names[c.target]
	default:
		return shard, fmt.Errorf("has %s in an unknown state", shard)
	}
	if (shard.State != esstate.Unassigned && shard.Node == "") || (shard.State == esstate.Relocating && shard.Target == "") {
		return shard, fmt.Errorf("has %s on a node that is not a member", shard)
	}
	return shard, nil
}
