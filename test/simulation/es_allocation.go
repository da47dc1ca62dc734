package simulation

import "slices"

// allocate moves every shard one step: recoveries end, copies are assigned, and misplaced ones move.
func (e *elastic) allocate() {
	if e.fetching {
		e.fetching = !e.soon()
		e.changes++
		return
	}
	enable := e.setting(settingEnable)
	for _, s := range e.shards {
		if s.unrouted {
			continue
		}
		if e.soon() {
			s.write()
		}
		for i := range s.copies {
			if e.soon() {
				e.advance(s, i, enable)
			}
			if e.pace >= 100 {
				e.advance(s, i, enable)
			}
		}
		e.cleanUp(s)
	}
}

func (e *elastic) aware() bool { return slices.Contains(e.awareness, zoneAttribute) }

func (e *elastic) advance(s *shard, i int, enable string) {
	c, primary := &s.copies[i], &s.copies[0]
	enabled := enable == "" || enable == "all" || (enable == "primaries" && i == 0)
	switch {
	case c.node == nil && i == 0 && len(s.inSync) > 0:
		// An existing primary goes wherever its data is, whatever the deciders say.
		if c.node = e.holder(s); c.node != nil {
			e.changes++
		}
	case c.node == nil:
		if enabled && (i == 0 || primary.active) {
			e.assign(s, c)
		}
	case c.node.dead || (c.target != nil && c.target.dead) || (i > 0 && primary.node.dead):
	case !c.active:
		c.active = true
		s.keptOn(c.node.disk)
		e.happen("es", s.name, "starts on", c.node.name)
	case c.target != nil:
		e.happen("es", s.name, "has moved from", c.node.name, "to", c.target.name)
		s.inSync = slices.DeleteFunc(s.inSync, func(d *disk) bool { return d == c.node.disk })
		c.node, c.target = c.target, nil
		s.keptOn(c.node.disk)
	case enabled && !e.mayRemain(s, c):
		e.relocate(s, c)
	}
}

// holder is a member with a current copy on its disk, or nil.
func (e *elastic) holder(s *shard) *process {
	for _, p := range e.members {
		if p.data && !p.dead && slices.Contains(s.inSync, p.disk) {
			return p
		}
	}
	return nil
}

// aboutToAssign reports whether an unassigned copy has a place, and waits only for the master to find it.
func (e *elastic) aboutToAssign(s *shard) bool {
	if s.unrouted || (s.copies[0].node == nil && len(s.inSync) > 0) {
		return !s.unrouted && e.holder(s) != nil
	}
	for i := range s.copies {
		c := &s.copies[i]
		fits := func(p *process) bool {
			return e.refusal(s, c, p) == "" && (p.disk.files&s.bit != 0 || !e.now.Before(c.delayedUntil))
		}
		if c.node == nil && (i == 0 || s.copies[0].active) && e.setting(settingEnable) == "" && slices.ContainsFunc(e.members, fits) {
			return true
		}
	}
	return false
}

func (e *elastic) assign(s *shard, c *shardCopy) {
	for _, p := range e.members {
		if p.disk.files&s.bit != 0 && e.refusal(s, c, p) == "" {
			c.node = p
		}
	}
	if c.node == nil && !e.now.Before(c.delayedUntil) {
		c.node = e.destination(s, c)
	}
	if c.node != nil {
		c.node.disk.files |= s.bit
		e.changes++
	}
}

func (e *elastic) relocate(s *shard, c *shardCopy) {
	if e.overlooked = e.overlooked || e.pinned(s, c); e.pinned(s, c) || (e.overlooked && e.snapshot == nil) {
		return
	}
	if c.target = e.destination(s, c); c.target != nil {
		c.target.disk.files |= s.bit
		e.changes++
	}
}

// destination is any node that may take a copy, or nil.
func (e *elastic) destination(s *shard, c *shardCopy) *process {
	first := e.random.IntN(len(e.members))
	for i := range e.members {
		if p := e.members[(first+i)%len(e.members)]; e.refusal(s, c, p) == "" {
			return p
		}
	}
	return nil
}

// cleanUp deletes a shard's files from the nodes that it has left, which waits until every copy has started.
func (e *elastic) cleanUp(s *shard) {
	for i := range s.copies {
		if c := &s.copies[i]; !c.active || c.target != nil || c.node.dead {
			return
		}
	}
	for _, p := range e.members {
		if p.disk.files&s.bit != 0 && !p.dead && !s.on(p) {
			p.disk.files &^= s.bit
			s.inSync = slices.DeleteFunc(s.inSync, func(d *disk) bool { return d == p.disk })
		}
	}
}
