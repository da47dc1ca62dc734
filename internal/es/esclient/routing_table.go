package esclient

import (
	"bytes"
	"cmp"
	"errors"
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

// packedCopy is one copy, by the number of its shard and its position in routingTable.entries.
type packedCopy struct{ number, entry int32 }

// routedIndex is an index, with its part of routingTable.copies.
type routedIndex struct {
	name       string
	start, end int32
}

// routingTable is the object routing_table.indices.
type routingTable struct {
	// copies has room for as many as are accepted.
	copies  []packedCopy
	indices []routedIndex
	// entries holds each different entry once, and positions finds one by its text. A node's started primaries all
	// read the same, so there are few, and most of the table need not be decoded at all.
	entries   []shardCopy
	positions map[string]int32
}

var errGrown = errors.New("the answer lists many more shard copies than the health has just counted")

// newRoutingTable returns a table that accepts so many copies. An index usually has at least two.
func newRoutingTable(limit int) routingTable {
	return routingTable{copies: make([]packedCopy, 0, limit), indices: make([]routedIndex, 0, limit/2), positions: map[string]int32{}}
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (t *routingTable) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	var unquoted []byte
	return eachMember(decoder, func(name jsontext.Value) (err error) {
		if unquoted, err = jsontext.AppendUnquote(unquoted[:0], name); err != nil {
			return err
		}
		start := len(t.copies)
		err = eachMember(decoder, func(field jsontext.Value) error {
			if string(field) != `"shards"` {
				return decoder.SkipValue()
			}
			return eachMember(decoder, func(number jsontext.Value) error { return t.decodeShard(decoder, number) })
		})
		t.indices = append(t.indices, routedIndex{string(unquoted), int32(start), int32(len(t.copies))})
		return err
	})
}

func (t *routingTable) decodeShard(decoder *jsontext.Decoder, quoted jsontext.Value) error {
	number, err := strconv.ParseInt(string(bytes.Trim(quoted, `"`)), 10, 32)
	if err != nil {
		return err
	}
	return within(decoder, '[', ']', func(text jsontext.Value) error {
		if len(t.copies) == cap(t.copies) {
			return errGrown
		}
		position, known := t.positions[string(text)]
		if !known {
			var entry shardCopy
			if err := json.Unmarshal(text, &entry); err != nil {
				return err
			}
			position = int32(len(t.entries))
			t.positions[string(text)], t.entries = position, append(t.entries, entry)
		}
		t.copies = append(t.copies, packedCopy{int32(number), position})
		return nil
	})
}

// eachMember reads an object. It calls value with each name, to read the value that follows.
func eachMember(decoder *jsontext.Decoder, value func(name jsontext.Value) error) error {
	return within(decoder, '{', '}', value)
}

// within reads an array or an object, and calls visit with the text of each element or name. That text lasts until the next read.
func within(decoder *jsontext.Decoder, opening, closing jsontext.Kind, visit func(jsontext.Value) error) error {
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != opening {
		return cmp.Or(err, errMalformed)
	}
	for decoder.PeekKind() != closing {
		text, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		if err := visit(text); err != nil {
			return err
		}
	}
	_, err := decoder.ReadToken()
	return err
}
