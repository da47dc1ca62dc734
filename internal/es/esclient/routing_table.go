package esclient

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/shardwright/shardwright/internal/es/esstate"
)

// This file decodes the routing table as it arrives, because its text can be hundreds of megabytes long.
// It uses the second version of Go's JSON package, which can do that without holding the text.

var routingPaths = []string{
	"routing_table.indices.*.shards.*.state",
	"routing_table.indices.*.shards.*.primary",
	"routing_table.indices.*.shards.*.node",
	"routing_table.indices.*.shards.*.relocating_node",
	"routing_table.indices.*.shards.*.recovery_source.type",
	"routing_table.indices.*.shards.*.unassigned_info.reason",
	"routing_table.indices.*.shards.*.unassigned_info.delayed",
}

var shardStates = map[string]esstate.ShardState{
	"UNASSIGNED": esstate.Unassigned, "INITIALIZING": esstate.Initializing, "STARTED": esstate.Started, "RELOCATING": esstate.Relocating,
}

// shardCopy is one entry of the routing table.
type shardCopy struct {
	State          string `json:"state"`
	Primary        bool   `json:"primary"`
	Node           string `json:"node"`
	RelocatingNode string `json:"relocating_node"`
	RecoverySource struct {
		Type string `json:"type"`
	} `json:"recovery_source"`
	UnassignedInfo struct {
		Reason  string `json:"reason"`
		Delayed bool   `json:"delayed"`
	} `json:"unassigned_info"`
}

// neverHeldData reports whether an inactive primary is yet to be filled for the first time.
// A restore over an existing index is not: the old copies are still on disk.
func (c *shardCopy) neverHeldData() bool {
	switch c.RecoverySource.Type {
	case "EMPTY_STORE", "LOCAL_SHARDS":
		return true
	case "SNAPSHOT":
		return c.UnassignedInfo.Reason == "NEW_INDEX_RESTORED"
	}
	return false
}

// packedCopy is a shardCopy in 16 bytes. Its nodes are positions in routingTable.nodeIDs, and its state is zero if it is unknown.
type packedCopy struct {
	number, node, target            int32
	state                           esstate.ShardState
	primary, neverHeldData, delayed bool
}

// routingTable is the object routing_table.indices.
type routingTable struct {
	// limit is the most copies that it accepts.
	limit, copies int
	byIndex       map[string][]packedCopy
	nodeIDs       []string
	positions     map[string]int32
	// entries and packed are used again for each shard and each index.
	entries []shardCopy
	packed  []packedCopy
}

var errGrown = errors.New("the answer lists many more shard copies than the health has just counted")

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (t *routingTable) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	t.byIndex, t.positions = map[string][]packedCopy{}, map[string]int32{}
	return eachMember(decoder, func(index string) error {
		t.packed = t.packed[:0]
		err := eachMember(decoder, func(field string) error {
			if field != "shards" {
				return decoder.SkipValue()
			}
			return eachMember(decoder, func(number string) error { return t.decodeShard(decoder, number) })
		})
		t.byIndex[index] = slices.Clone(t.packed)
		return err
	})
}

func (t *routingTable) decodeShard(decoder *jsontext.Decoder, key string) error {
	number, err := strconv.ParseInt(key, 10, 32)
	if err != nil {
		return err
	}
	if err := json.UnmarshalDecode(decoder, &t.entries); err != nil {
		return err
	}
	if t.copies += len(t.entries); t.copies > t.limit {
		return errGrown
	}
	for i := range t.entries {
		t.packed = append(t.packed, t.pack(int32(number), &t.entries[i]))
	}
	return nil
}

func (t *routingTable) pack(number int32, entry *shardCopy) packedCopy {
	return packedCopy{
		number: number, node: t.position(entry.Node), target: t.position(entry.RelocatingNode), state: shardStates[entry.State],
		primary: entry.Primary, neverHeldData: entry.neverHeldData(), delayed: entry.UnassignedInfo.Delayed,
	}
}

func (t *routingTable) position(id string) int32 {
	position, known := t.positions[id]
	if !known {
		position = int32(len(t.nodeIDs))
		t.positions[id], t.nodeIDs = position, append(t.nodeIDs, id)
	}
	return position
}

// eachMember reads an object. It calls value with each name, to read the value that follows.
func eachMember(decoder *jsontext.Decoder, value func(name string) error) error {
	if open, err := decoder.ReadToken(); err != nil || open.Kind() != '{' {
		return cmp.Or(err, errMalformed)
	}
	for {
		name, err := decoder.ReadToken()
		if err != nil || name.Kind() == '}' {
			return err
		}
		if err := value(name.String()); err != nil {
			return err
		}
	}
}
