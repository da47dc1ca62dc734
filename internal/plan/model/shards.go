package model

import (
	"iter"

	"github.com/shardwright/shardwright/internal/es/esstate"
)

// This file answers questions about one node's shards without a walk over all shards. Checks ask them of every
// node, which would otherwise cost nodes times shards. They may be asked only while the routing is known.

// shardIndex is made the first time that it is needed.
type shardIndex struct {
	// active holds, by node, the position in the routing of the first copy of each shard that is active on that node.
	active         map[string][]int32
	missingPrimary *esstate.Shard
}

func (c *Cluster) index() *shardIndex {
	if c.shards != nil {
		return c.shards
	}
	c.shards = &shardIndex{active: make(map[string][]int32, len(c.ES.Members))}
	shards, first := c.ES.Routing.Shards, 0
	for i := range shards {
		s := &shards[i]
		if !sameShard(s, &shards[first]) {
			first = i
		}
		if s.Active() {
			c.shards.active[s.Node] = append(c.shards.active[s.Node], int32(first))
		} else if s.Primary && !s.New && c.shards.missingPrimary == nil {
			c.shards.missingPrimary = s
		}
	}
	return c.shards
}

func sameShard(a, b *esstate.Shard) bool { return a.Number == b.Number && a.Index == b.Index }

// ActiveShards yields each shard that is active on a node, in the order of the routing: its position there, and all its copies.
func (c *Cluster) ActiveShards(n *Node) iter.Seq2[int, []esstate.Shard] {
	return func(yield func(int, []esstate.Shard) bool) {
		shards := c.ES.Routing.Shards
		for _, first := range c.index().active[n.Name] {
			end := int(first) + 1
			for end < len(shards) && sameShard(&shards[end], &shards[first]) {
				end++
			}
			if !yield(int(first), shards[first:end]) {
				return
			}
		}
	}
}

// MissingPrimary is the first primary that has held data and is not active, or nil.
func (c *Cluster) MissingPrimary() *esstate.Shard { return c.index().missingPrimary }
