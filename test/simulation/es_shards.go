package simulation

import (
	"slices"
	"strconv"
	"strings"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
)

// shard is one of the shards of an index.
type shard struct {
	index  string
	number int
	// name is what a trace calls it, which is the index if that has no other shard.
	name string
	bit  uint
	// bytes is the size of each copy.
	bytes int64
	// tiers is the index's _tier_preference. Without one it may be on any data node.
	tiers []string
	// copies starts with the primary.
	copies []shardCopy
	// inSync is the disks that hold every acknowledged write. It is empty until the primary first starts.
	inSync []*disk
	// unrouted is whether it was closed before 7.2, so that it is neither listed nor moved.
	unrouted bool
	// doomed is whether a fault has destroyed its last current copy.
	doomed bool
}

type shardCopy struct {
	// node is nil while it is unassigned, and target unless it is relocating.
	node, target *process
	active       bool
	// delayedUntil is how long a replica waits for its node to return.
	delayedUntil time.Time
}

func (s *shard) key() string { return s.name }

const allocationDelay = time.Minute

func (c *shardCopy) state() esstate.ShardState {
	switch {
	case c.node == nil:
		return esstate.Unassigned
	case c.target != nil:
		return esstate.Relocating
	case c.active:
		return esstate.Started
	}
	return esstate.Initializing
}

const emptyShardBytes = 1 << 20

// createIndex creates an index of one shard, which prefers no tier.
func (e *elastic) createIndex(replicas int) *shard { return e.createShards(1, replicas, nil)[0] }

func (e *elastic) createShards(count, replicas int, tiers []string) []*shard {
	index := "index" + strconv.Itoa(e.countIndices())
	for number := range count {
		s := &shard{
			index: index, number: number, name: index, bit: 1 << len(e.shards), bytes: emptyShardBytes, tiers: tiers,
			copies: make([]shardCopy, 1+replicas),
		}
		if count > 1 {
			s.name += "[" + strconv.Itoa(number) + "]"
		}
		e.shards = append(e.shards, s)
		e.happen("client", "creates", s.name, "with replicas:", strconv.Itoa(replicas))
	}
	if tiers != nil {
		e.note("client", "wants", index, "on", strings.Join(tiers, ","))
	}
	return e.shardsOfIndex(index)
}

func (e *elastic) countIndices() (indices int) {
	for _, s := range e.shards {
		if s.number == 0 {
			indices++
		}
	}
	return indices
}

func (e *elastic) shardsOfIndex(index string) []*shard {
	return slices.DeleteFunc(slices.Clone(e.shards), func(s *shard) bool { return s.index != index })
}

// recreate starts a shard again without its data.
func (e *elastic) recreate(s *shard) {
	clear(s.copies)
	s.inSync, s.unrouted, s.bytes = nil, false, emptyShardBytes
	e.happen("ADMIN", "recreates", s.name)
}

// onlyOn reports whether a disk is the only one with every acknowledged write.
func (s *shard) onlyOn(d *disk) bool {
	return slices.Contains(s.inSync, d) && !slices.ContainsFunc(s.inSync, func(o *disk) bool { return o != d && !o.destroyed })
}

// on reports whether a node has a copy in any state, at either end of a relocation.
func (s *shard) on(p *process) bool {
	return slices.ContainsFunc(s.copies, func(c shardCopy) bool { return c.node == p || c.target == p })
}

func (s *shard) green() bool {
	return !slices.ContainsFunc(s.copies, func(c shardCopy) bool { return !c.active })
}

// lose takes a node's copies away, and promotes a replica if one was the primary.
func (s *shard) lose(p *process, now time.Time) {
	for i := range s.copies {
		c := &s.copies[i]
		if c.target == p {
			c.target = nil
		}
		if c.node != p {
			continue
		}
		*c = shardCopy{delayedUntil: now.Add(allocationDelay)}
		if i == 0 {
			s.failOver()
		}
	}
}

// failOver ends the recoveries from a lost primary, and promotes the active replica on the oldest node.
func (s *shard) failOver() {
	for i := 1; i < len(s.copies); i++ {
		c := &s.copies[i]
		c.target = nil
		if !c.active {
			c.node = nil
		} else if primary := &s.copies[0]; !primary.active || c.node.version.Less(primary.node.version) {
			*primary, *c = *c, *primary
		}
	}
}

// write is a client's acknowledged write: a copy that misses it is no longer in sync.
func (s *shard) write() {
	if !s.copies[0].active || s.copies[0].node.dead {
		return
	}
	s.inSync = slices.DeleteFunc(s.inSync, func(d *disk) bool {
		return !slices.ContainsFunc(s.copies, func(c shardCopy) bool { return c.active && c.node.disk == d })
	})
}

func (s *shard) keptOn(d *disk) {
	d.files |= s.bit
	if !slices.Contains(s.inSync, d) {
		s.inSync = append(s.inSync, d)
	}
}

// lost reports whether acknowledged writes are on no disk any more.
func (s *shard) lost() bool {
	return len(s.inSync) > 0 && !slices.ContainsFunc(s.inSync, func(d *disk) bool { return !d.destroyed })
}

func (e *elastic) health() v1.Health {
	health := v1.HealthGreen
	for _, s := range e.shards {
		switch {
		case s.unrouted || s.green():
		case !s.copies[0].active && len(s.inSync) > 0:
			return v1.HealthRed
		default:
			health = v1.HealthYellow
		}
	}
	return health
}
