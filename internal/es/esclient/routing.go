package esclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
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
	state.RoutingTable.Indices = newRoutingTable(c.share.Copies())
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
	// The decoder would keep every name of an index to look for one that comes twice. The method routing does that for nothing.
	err := json.UnmarshalRead(answer, s, jsontext.AllowDuplicateNames(true))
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
	if healthSawShards && len(table.indices) == 0 {
		return nil, errors.New("lacks the routing table")
	}
	slices.SortFunc(table.indices, func(a, b routedIndex) int { return strings.Compare(a.name, b.name) })
	routing := &esstate.Routing{Snapshots: s.running(), Shards: slices.Grow([]esstate.Shard(nil), len(table.copies))}
	for _, closed := range s.blocked(closedBlock) {
		if _, routed := slices.BinarySearchFunc(table.indices, closed, func(i routedIndex, name string) int { return strings.Compare(i.name, name) }); !routed {
			routing.Unrouted = append(routing.Unrouted, closed)
		}
	}
	entries := make([]esstate.Shard, len(table.entries))
	for i := range entries {
		entries[i] = s.translate(&table.entries[i])
	}
	for i, index := range table.indices {
		if index.start == index.end || (i > 0 && index.name == table.indices[i-1].name) {
			return nil, fmt.Errorf("lacks the routing of index %s, or has it twice", oneLine(index.name))
		}
		first := len(routing.Shards)
		for _, packed := range table.copies[index.start:index.end] {
			shard := entries[packed.entry]
			shard.Index, shard.Number = index.name, int(packed.number)
			routing.Shards = append(routing.Shards, shard)
		}
		if err := sortAndCheck(routing.Shards[first:]); err != nil {
			return nil, err
		}
	}
	return routing, nil
}

// translate gives all of a copy but its index and number. What it cannot make sense of stays empty.
func (s *routingState) translate(entry *shardCopy) esstate.Shard {
	shard := esstate.Shard{Primary: entry.Primary, State: shardStates[entry.State]}
	shard.New = shard.Primary && !shard.Active() && entry.neverHeldData()
	switch shard.State {
	case esstate.Unassigned:
		shard.Delayed = entry.UnassignedInfo.Delayed
	case esstate.Initializing, esstate.Started:
		shard.Node = s.Nodes[entry.Node].Name
	case esstate.Relocating:
		shard.Node, shard.Target = s.Nodes[entry.Node].Name, s.Nodes[entry.RelocatingNode].Name
	}
	return shard
}

// sortAndCheck puts the copies of one index in the order of their numbers, with each primary first, and requires them to be whole.
func sortAndCheck(copies []esstate.Shard) error {
	slices.SortFunc(copies, func(a, b esstate.Shard) int {
		switch {
		case a.Number != b.Number:
			return cmp.Compare(a.Number, b.Number)
		case a.Primary == b.Primary:
			return strings.Compare(a.Node, b.Node)
		case a.Primary:
			return -1
		}
		return 1
	})
	next := 0
	for i := range copies {
		shard := &copies[i]
		if i == 0 || shard.Number != copies[i-1].Number {
			if shard.Number != next || !shard.Primary {
				return fmt.Errorf("lacks the primary of %s", esstate.Shard{Index: shard.Index, Number: next})
			}
			next++
		}
		switch {
		case shard.State == 0:
			return fmt.Errorf("has %s in an unknown state", shard)
		case (shard.State != esstate.Unassigned && shard.Node == "") || (shard.State == esstate.Relocating && shard.Target == ""):
			return fmt.Errorf("has %s on a node that is not a member", shard)
		}
	}
	return nil
}
