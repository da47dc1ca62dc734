package standin

import (
	"cmp"
	"fmt"
	"slices"
)

// movesPerNode is the default of cluster.routing.allocation.node_concurrent_outgoing_recoveries.
const movesPerNode = 2

// Indices describes all the indices of a cluster. Every shard has one replica.
type Indices struct {
	// Copies counts primaries and replicas together. It is rounded up to whole indices.
	Copies         int
	ShardsPerIndex int
	// FailEvery leaves the replica of one shard in so many unassigned, as after too many failed attempts. Zero leaves none.
	FailEvery int
	// MovesHang keeps every relocation from finishing.
	MovesHang bool
}

// shard is a primary and its replica, in that order.
type shard [2]shardCopy

type shardCopy struct {
	// node has the copy's data. It stays set while the copy is unassigned, because the copy waits for it to return.
	node, target *node
	state        copyState
	failed       bool
}

type copyState uint8

const (
	unassigned copyState = iota
	initializing
	started
	relocating
)

func (s copyState) String() string {
	return [...]string{"UNASSIGNED", "INITIALIZING", "STARTED", "RELOCATING"}[s]
}

func (s shardCopy) active() bool { return s.state >= started }

// delayed reports whether the copy is waiting for its node. Unlike in Elasticsearch, it waits for ever.
func (s shardCopy) delayed() bool { return s.state == unassigned && s.node != nil && !s.node.member }

type routing struct {
	Indices
	names  []string
	shards []shard
	enable string
	// next is where the search for a node begins.
	next int
	// settled is true if a step would change nothing.
	settled bool
}

// SetIndices replaces all indices, and starts their copies on the data nodes that are members.
// Excluded nodes get their share too, so a drain begins anew.
func (c *Cluster) SetIndices(indices Indices) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	r := &c.routing
	perIndex := len(shard{}) * indices.ShardsPerIndex
	r.Indices, r.names = indices, make([]string, (indices.Copies+perIndex-1)/perIndex)
	for i := range r.names {
		r.names[i] = fmt.Sprintf(".ds-logs-application.access-default-2026.01.01-%06d", i)
	}
	r.shards = make([]shard, len(r.names)*indices.ShardsPerIndex)
	for _, n := range c.nodes {
		n.excluded = false
	}
	// In the order of zones, the node halfway round from a primary can take its replica, so all get the same share.
	ring := slices.DeleteFunc(members(c.nodes), func(n *node) bool { return !n.Roles.Data() })
	slices.SortStableFunc(ring, func(a, b *node) int { return cmp.Compare(a.zone, b.zone) })
	for i := range r.shards {
		s := &r.shards[i]
		s[1].failed = indices.FailEvery > 0 && i%indices.FailEvery == 0
		for j := range s {
			if !s[j].failed {
				r.next = i + j*len(ring)/2
				if s[j].node = r.pick(ring, s, j); s[j].node != nil {
					s[j].state = started
				}
			}
		}
	}
	c.applySettings()
	r.reroute(c.nodes)
	c.changed()
}

// Step lets time pass: the recoveries and moves that are under way finish, and the next ones begin.
func (c *Cluster) Step() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.routing.settled || c.elected == nil {
		return
	}
	if finished, begun := c.routing.finish(), c.routing.reroute(c.nodes); finished || begun {
		c.changed()
	} else {
		c.routing.settled = true
	}
}

func (r *routing) finish() (changed bool) {
	for i := range r.shards {
		for j, held := range r.shards[i] {
			switch {
			case held.state == initializing:
				r.shards[i][j].state, changed = started, true
			case held.state == relocating && !r.MovesHang:
				r.shards[i][j], changed = shardCopy{node: held.target, state: started}, true
			}
		}
	}
	return changed
}

// reroute begins the recoveries and the moves off excluded nodes that are allowed.
func (r *routing) reroute(nodes []*node) (changed bool) {
	moves := map[*node]int{}
	for i := range r.shards {
		for _, held := range r.shards[i] {
			if held.state == relocating {
				moves[held.node]++
			}
		}
	}
	for i := range r.shards {
		s := &r.shards[i]
		for j := range s {
			held := &s[j]
			switch {
			case held.state == unassigned && !held.failed && !held.delayed():
				// A primary returns from its own disk whatever the settings say.
				if own := j == 0 && held.node != nil; !own && (!r.enabled(j) || (j > 0 && !s[0].active())) {
					continue
				} else if !own && (held.node == nil || objection(held.node, s, j) != "") {
					held.node = r.pick(nodes, s, j)
				}
				if held.node != nil {
					held.state, changed = initializing, true
				}
			case held.state == started && held.node.excluded && moves[held.node] < movesPerNode && r.enabled(j):
				if held.target = r.pick(nodes, s, j); held.target != nil {
					held.state, changed = relocating, true
					moves[held.node]++
				}
			}
		}
	}
	return changed
}

func (r *routing) enabled(position int) bool {
	return r.enable == "all" || (r.enable == "primaries" && position == 0)
}

// pick finds a node for one copy of a shard, or returns nil.
func (r *routing) pick(nodes []*node, s *shard, position int) *node {
	for range nodes {
		r.next = (r.next + 1) % len(nodes)
		if n := nodes[r.next]; n.member && objection(n, s, position) == "" && n.Roles.Data() {
			return n
		}
	}
	return nil
}

// objection names the decider that keeps one copy of a shard off a data node, or is empty.
func objection(n *node, s *shard, position int) string {
	other := s[1-position]
	switch {
	case n.excluded:
		return "filter"
	case other.state == unassigned:
		return ""
	case n == other.node || n == other.target:
		return "same_shard"
	case n.zone != "" && (n.zone == other.node.zone || (other.target != nil && n.zone == other.target.zone)):
		return "awareness"
	}
	return ""
}

// lose unassigns a node's copies, and promotes the replicas of its primaries.
func (r *routing) lose(n *node) {
	for i := range r.shards {
		s := &r.shards[i]
		for j := range s {
			if s[j].node == n {
				s[j].state, s[j].target = unassigned, nil
			} else if s[j].target == n {
				s[j].state, s[j].target = started, nil
			}
		}
		if !s[0].active() && s[1].active() {
			slices.Reverse(s[:])
		}
	}
}

// of returns the shards of the index at a place in names.
func (r *routing) of(index int) []shard {
	return r.shards[index*r.ShardsPerIndex:][:r.ShardsPerIndex]
}
