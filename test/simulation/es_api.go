package simulation

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/shardwright/shardwright/internal/es/esstate"
)

var (
	errNoAnswer = errors.New("no answer")
	errRefused  = errors.New("the request was refused")
)

// observe is the elected master's answer.
func (e *elastic) observe(query esstate.Query) *esstate.Cluster {
	cluster := &esstate.Cluster{
		UUID: e.uuid, Master: e.master.name, Health: e.health(), Fetching: e.fetching || slices.ContainsFunc(e.shards, e.aboutToAssign),
		Members: make([]esstate.Member, len(e.members)),
		Voters:  e.committed, Reconfiguring: !slices.Equal(e.committed, e.accepted), VotingExclusions: e.votingExclusions,
		Persistent: e.persistent, Transient: e.transient,
	}
	for i, p := range e.members {
		cluster.Members[i] = esstate.Member{Name: p.name, ID: p.disk.id, PodUID: p.podUID, Attributes: p.attributes}
		if !p.dead {
			cluster.Members[i].Version = p.version
		}
	}
	cluster.Disks = e.disks()
	if query.Routing {
		cluster.Routing = e.routing(query)
	}
	if query.Deprecations {
		cluster.Deprecations = &esstate.Deprecations{}
		if e.deprecationsFail {
			cluster.Deprecations.Failure = errNoAnswer
		} else if e.deprecated {
			cluster.Deprecations.Critical = []string{"an index was created two major versions ago"}
		}
	}
	return cluster
}

// disks is what the data nodes that answer say of theirs.
func (e *elastic) disks() map[string]esstate.Disk {
	disks := make(map[string]esstate.Disk, len(e.members))
	for _, p := range e.members {
		if !p.data || p.dead {
			continue
		}
		used := e.used(p.disk)
		disk := esstate.Disk{Total: p.disk.size, Available: p.disk.size - used}
		for _, watermark := range [...]int64{lowWatermark, highWatermark, floodStage} {
			if p.disk.above(watermark, used) && !e.ignoresWatermarks() {
				disk.Passed++
			}
		}
		disks[p.name] = disk
	}
	return disks
}

func (e *elastic) routing(query esstate.Query) *esstate.Routing {
	routing := &esstate.Routing{Shards: make([]esstate.Shard, 0, 2*len(e.shards))}
	if e.snapshot != nil {
		routing.Snapshots = []esstate.Snapshot{e.snapshot.Snapshot}
	}
	for _, s := range e.shards {
		if s.unrouted {
			routing.Unrouted = slices.Compact(append(routing.Unrouted, s.index))
			continue
		}
		for i := range s.copies {
			c := &s.copies[i]
			listed := esstate.Shard{Index: s.index, Number: s.number, Primary: i == 0, State: c.state(), New: i == 0 && len(s.inSync) == 0}
			listed.Delayed = i > 0 && c.node == nil && e.now.Before(c.delayedUntil)
			if c.node != nil {
				listed.Node = c.node.name
			}
			if c.target != nil {
				listed.Target = c.target.name
			}
			if slices.Contains(query.Draining, listed.Node) {
				listed.Bytes = s.bytes
			}
			routing.Shards = append(routing.Shards, listed)
		}
	}
	for _, node := range query.Draining {
		e.explainDrain(routing, node, query.Leaving)
	}
	return routing
}

// explainedPerNode is how many of a draining node's shards the client asks about.
const explainedPerNode = 3

// explainDrain asks, as the client does, why the first few shards stay on a node off which none is moving.
func (e *elastic) explainDrain(routing *esstate.Routing, node string, leaving []string) {
	if slices.ContainsFunc(routing.Shards, func(s esstate.Shard) bool { return s.Node == node && s.State == esstate.Relocating }) {
		return
	}
	asked := 0
	for _, listed := range routing.Shards {
		if listed.Node != node || listed.State != esstate.Started || asked == explainedPerNode {
			continue
		}
		asked++
		s := e.shards[slices.IndexFunc(e.shards, func(s *shard) bool { return s.index == listed.Index && s.number == listed.Number })]
		c := &s.copies[slices.IndexFunc(s.copies, func(c shardCopy) bool { return c.node != nil && c.node.name == node })]
		if decider, stuck := e.explain(s, c, leaving); stuck {
			if routing.Stuck == nil {
				routing.Stuck = map[string]esstate.Stuck{}
			}
			explanation := "the decider says no"
			if decider == "awareness" {
				explanation = "too many copies would share a value of " + e.setting(settingAwareness)
			}
			routing.Stuck[node] = esstate.Stuck{Shard: listed, Decider: decider, Explanation: explanation}
			return
		}
		routing.AwaitsReroute = routing.AwaitsReroute || (e.overlooked && e.snapshot == nil && slices.Contains(e.excluded, node))
	}
}

// putSettings refuses a minimum above the masters that have joined, and any minimum from 8.0 on.
func (e *elastic) putSettings(change esstate.SettingsChange) error {
	if value := cmp.Or(change.Persistent[settingMinimum], change.Transient[settingMinimum]); value != nil {
		minimum, err := strconv.Atoi(*value)
		for _, p := range e.members {
			if p.master {
				minimum--
			}
		}
		if err != nil || (e.zen1 && minimum > 0) || e.master.version.Major > 7 {
			return errRefused
		}
	}
	e.changeSettings(change)
	return nil
}

// excludeVoters resolves names and IDs against the members. The name of an absent node retires no ID.
func (e *elastic) excludeVoters(names, ids []string) error {
	if e.zen1 {
		return errRefused
	}
	next := slices.Clone(e.votingExclusions)
	add := func(absent esstate.VotingExclusion, matches func(*process) bool) {
		exclusion := absent
		if i := slices.IndexFunc(e.members, matches); i >= 0 {
			if !e.members[i].master {
				return
			}
			exclusion = esstate.VotingExclusion{ID: e.members[i].disk.id, Name: e.members[i].name}
		}
		if !slices.Contains(next, exclusion) {
			next = append(next, exclusion)
		}
	}
	for _, name := range names {
		add(esstate.VotingExclusion{ID: esstate.Absent, Name: name}, func(p *process) bool { return p.name == name })
	}
	for _, id := range ids {
		add(esstate.VotingExclusion{ID: id, Name: esstate.Absent}, func(p *process) bool { return p.disk.id == id })
	}
	if len(next) > cmp.Or(e.number(settingMaxExclusions), 10) {
		return errRefused
	}
	e.votingExclusions = next
	return nil
}

func (e *elastic) clearVotingExclusions() error {
	if e.zen1 {
		return errRefused
	}
	e.votingExclusions = nil
	return nil
}
