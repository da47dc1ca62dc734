package simulation

import (
	"cmp"
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// The allocation deciders say where a copy of a shard may go, and where it may stay.

// nearestFirst orders the deciders as the client does, by how close they leave a node to taking a shard.
var nearestFirst = []string{"disk_threshold", "node_version", "awareness", "same_shard", "filter", "data_tier"}

// refusal names the decider that keeps a copy from going to a node. Of several, it names the last in nearestFirst.
func (e *elastic) refusal(s *shard, c *shardCopy, p *process) string {
	source := s.copies[0].node
	switch {
	case !p.data || p.dead:
		return "no_node"
	case !e.inPreferredTier(s, p):
		return "data_tier"
	case slices.Contains(e.excluded, p.name):
		return "filter"
	case s.on(p):
		return "same_shard"
	case e.crowded(s, c, p):
		return "awareness"
	case source != nil && p.version.Less(source.version):
		return "node_version"
	case !e.hasRoom(s, c, p):
		return "disk_threshold"
	}
	return ""
}

// mayRemain reports whether no decider wants a copy off its node.
func (e *elastic) mayRemain(s *shard, c *shardCopy) bool {
	p := c.node
	return !slices.Contains(e.excluded, p.name) && e.inPreferredTier(s, p) && !e.crowded(s, c, p) && !e.overflows(p)
}

// crowded reports whether a node lacks an awareness attribute, or its value would have more than its share of the copies.
func (e *elastic) crowded(s *shard, c *shardCopy, p *process) bool {
	for _, attribute := range e.awareness {
		value, sharing := p.attribute(attribute), 1
		for i := range s.copies {
			other := &s.copies[i]
			if at := cmp.Or(other.target, other.node); other != c && at != nil && at.attribute(attribute) == value {
				sharing++
			}
		}
		if value == "" {
			return true
		}
		if sharing == 1 {
			continue
		}
		if values := e.valuesPresent(attribute); sharing > (len(s.copies)+values-1)/values {
			return true
		}
	}
	return false
}

// valuesPresent counts an attribute's values over all data members, the excluded ones and those of other tiers too.
func (e *elastic) valuesPresent(attribute string) (values int) {
	for i, p := range e.members {
		value := p.attribute(attribute)
		if p.data && value != "" && !slices.ContainsFunc(e.members[:i], func(o *process) bool { return o.data && o.attribute(attribute) == value }) {
			values++
		}
	}
	return values
}

// inTier reports whether a node has a tier's role, or the role data, which stands for all of them.
func inTier(roles v1.Roles, tier string) bool {
	return slices.Contains(roles, tier) || slices.Contains(roles, "data")
}

// preferredTier is the first of some tiers that has a member, even an excluded one. It is empty if none has.
func (e *elastic) preferredTier(tiers []string) string {
	for _, tier := range tiers {
		if slices.ContainsFunc(e.members, func(p *process) bool { return inTier(p.roles, tier) }) {
			return tier
		}
	}
	return ""
}

func (e *elastic) inPreferredTier(s *shard, p *process) bool {
	if len(s.tiers) == 0 {
		return true
	}
	tier := e.preferredTier(s.tiers)
	return tier != "" && inTier(p.roles, tier)
}

// The default watermarks, in percent of a disk.
const (
	lowWatermark  = 85
	highWatermark = 90
	floodStage    = 95
)

// used counts every copy on a disk, also one that is stale or still arriving.
func (e *elastic) used(d *disk) (bytes int64) {
	for _, s := range e.shards {
		if d.files&s.bit != 0 {
			bytes += s.bytes
		}
	}
	return bytes
}

func (d *disk) above(watermark, bytes int64) bool { return 100*bytes > watermark*d.size }

// hasRoom counts the new copy in full, even if the node has an old one that it could use. The low watermark does
// not hold for the primary of a new index.
func (e *elastic) hasRoom(s *shard, c *shardCopy, p *process) bool {
	used, newPrimary := e.used(p.disk), c == &s.copies[0] && len(s.inSync) == 0
	return ((newPrimary || !p.disk.above(lowWatermark, used)) && !p.disk.above(highWatermark, used+s.bytes)) || e.ignoresWatermarks()
}

// overflows reports whether a node stays above the high watermark once the copies that are leaving it have gone.
func (e *elastic) overflows(p *process) bool {
	var bytes int64
	for _, s := range e.shards {
		if slices.ContainsFunc(s.copies, func(c shardCopy) bool { return cmp.Or(c.target, c.node) == p }) {
			bytes += s.bytes
		}
	}
	return p.disk.above(highWatermark, bytes) && !e.ignoresWatermarks()
}

// ignoresWatermarks is true of a cluster with one data node, before 8.0.
func (e *elastic) ignoresWatermarks() bool {
	nodes := 0
	for _, p := range e.members {
		if p.data {
			nodes++
		}
	}
	return nodes == 1 && e.members[0].version.Major < 8
}

// stuck names the decider that keeps a copy from leaving its node, and reports whether one does. As in the
// client, the nodes that are draining or are to leave have no say.
func (e *elastic) stuck(s *shard, c *shardCopy, leaving []string) (decider string, stuck bool) {
	if !c.active || c.target != nil || !slices.Contains(e.excluded, c.node.name) {
		return "", false
	}
	for _, p := range e.members {
		switch refusal := e.refusal(s, c, p); {
		case refusal == "":
			return "", false
		case refusal == "no_node" || (slices.Contains(e.excluded, p.name) && !slices.Contains(e.monitor.adminExcluded, p.name)) || p == c.node || slices.Contains(leaving, p.name):
		case decider == "" || slices.Index(nearestFirst, refusal) < slices.Index(nearestFirst, decider):
			decider = refusal
		}
	}
	return decider, true
}
