package simulation

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/es/esversion"
)

// The cluster settings that the model obeys.
const (
	settingExclude       = "cluster.routing.allocation.exclude._name"
	settingEnable        = "cluster.routing.allocation.enable"
	settingAwareness     = "cluster.routing.allocation.awareness.attributes"
	settingMinimum       = "discovery.zen.minimum_master_nodes"
	settingMaxExclusions = "cluster.max_voting_config_exclusions"
)

// elastic is the Elasticsearch processes and the cluster state that they agree on. There is only ever
// one cluster: whatever would found a second is a violation.
type elastic struct {
	*world
	processes []*process

	// uuid is empty until the cluster has formed.
	uuid string
	zen1 bool
	// master is nil while none is elected. The rest is then as the last one left it.
	master  *process
	members []*process
	// fetching is whether a new master has yet to ask the nodes for their shard copies.
	fetching bool

	committed, accepted []string
	votingExclusions    []esstate.VotingExclusion
	// The settings are replaced, never changed in place.
	persistent, transient map[string]string
	// excluded and awareness are settingExclude and settingAwareness, taken apart.
	excluded, awareness []string

	shards []*shard
	// snapshot is nil unless one is running.
	snapshot *snapshot
	// overlooked is whether a snapshot has kept a shard from moving, and nothing has made the master look at it since.
	overlooked bool
	// cutOff names the nodes that cannot reach the elected master.
	cutOff     []string
	deprecated bool
	// deprecationsFail is whether that API answers with an error.
	deprecationsFail bool
	// unreachable, if it is set, is what the operator gets in place of any answer.
	unreachable error
}

// disk is a node's data directory, which also holds its identity.
type disk struct {
	id string
	// uuid is the cluster that it has joined, and version the highest that has started on it.
	uuid    string
	version esversion.Version
	// roles are those of the last node that ran on it.
	roles v1.Roles
	// voted is whether it holds a voting configuration, and so ignores a bootstrap list.
	voted bool
	// files has the bit of each shard of which it holds a copy, current or not.
	files uint
	// size is that of its file system, in bytes.
	size      int64
	destroyed bool
	// givenUpAt is when the operator observed what it deleted the claim on, if it has.
	givenUpAt time.Time
}

// process is one run of a node's container.
type process struct {
	name         string
	podUID       types.UID
	disk         *disk
	version      esversion.Version
	roles        v1.Roles
	master, data bool
	// zone is empty if it lacks the attribute.
	zone, host string
	attributes map[string]string

	// initialMasters and minimum are from its configuration file.
	initialMasters []string
	minimum        int
	// dynamicMinimum is the cluster setting, if it has received one.
	dynamicMinimum int
	// followedZen1 is whether it has had a 6.x master, which lets a 7.x node take over from the last one.
	followedZen1 bool

	booted, dead, member bool
	// votingOnly is whether it is a master that cannot be elected.
	votingOnly bool
	// isolated is whether it can neither join nor take part in an election.
	isolated bool
	// refusal, if it is not empty, is why it exits before it has touched its disk.
	refusal            string
	startedAt, endedAt time.Time
	exitCode           int32
}

func (p *process) attribute(name string) string {
	if name == zoneAttribute {
		return p.zone
	}
	return p.host
}

func (p *process) answers() bool { return p != nil && p.booted && !p.dead }

// hostDiskBytes is the room that a pod without a claim has. A claim's disk gets its size when it is bound.
const hostDiskBytes = 100 << 30

func (w *world) newDisk() *disk { return &disk{id: "id" + string(w.uid()), size: hostDiskBytes} }

func (w *world) destroy(d *disk) {
	d.destroyed = true
	w.monitor.destroyed(d)
}

// loseEphemeralDisk ends a disk that was part of a pod. Bad luck can take the last copy of a shard that way,
// and the shard then starts again empty. The monitor judges the operator's part when it deletes the pod.
func (e *elastic) loseEphemeralDisk(d *disk) {
	d.destroyed, e.monitor.badLuckAt = true, e.now
	for _, s := range e.shards {
		if s.lost() && !s.doomed {
			e.recreate(s)
		}
	}
}

// refusesToStart says why a pod's process would exit at once.
func refusesToStart(p *pod) string {
	switch {
	case p.flaw().setting != "":
		return "unknown setting [" + p.flaw().setting + "]"
	case !p.disk.version.IsZero() && esversion.CheckUpgrade(p.disk.version, p.Version) != nil:
		return "its data is from another version"
	case !p.Roles.Data() && p.disk.files != 0:
		return "it has shard data and no data role"
	}
	return ""
}

// start runs a pod's container, which reads the discovery ConfigMap now and never again.
func (e *elastic) start(p *pod, discovery *v1.Discovery) *process {
	started := &process{
		name: p.Name, podUID: p.UID, disk: p.disk, version: p.Version, roles: p.Roles, master: p.Roles.Master(), data: p.Roles.Data(),
		votingOnly: p.Roles.Master() && !p.Roles.Electable(), isolated: p.flaw() == isolated, startedAt: e.now,
		host: p.Host, attributes: map[string]string{v1.AttributeHost: p.Host},
	}
	if len(p.template.Attributes) > 0 {
		started.zone = p.zone
		started.attributes[zoneAttribute] = p.zone
	}
	switch {
	case p.Version.Zen1() && discovery.SoleMaster == p.Name:
		started.minimum = 1
	case p.Version.Zen1():
		started.minimum = int(discovery.MinimumMasters)
	case started.master:
		started.initialMasters = discovery.InitialMasters
	}
	p.disk.roles = p.Roles
	e.processes = append(e.processes, started)
	e.changes++
	return started
}

// boot stamps the disk, which a node does before it joins.
func (e *elastic) boot(p *process) {
	p.booted, p.disk.version = true, p.version
	e.happen("es", p.name, "is up")
}

func (e *elastic) tick() {
	e.processes = slices.DeleteFunc(e.processes, func(p *process) bool { return p.dead })
	if e.hasMaster() || e.elect() {
		e.updateMembers()
		e.reconfigure()
	}
	if e.hasMaster() {
		e.advanceSnapshot()
		e.allocate()
	}
}

func (e *elastic) member(name string) *process {
	for _, p := range e.members {
		if p.name == name {
			return p
		}
	}
	return nil
}

func (e *elastic) setting(key string) string {
	if value, ok := e.transient[key]; ok {
		return value
	}
	return e.persistent[key]
}

// number is a numeric setting, or zero if it is not set.
func (e *elastic) number(key string) int {
	value := e.setting(key)
	if value == "" {
		return 0
	}
	n, _ := strconv.Atoi(value)
	return n
}

func (e *elastic) changeSettings(change esstate.SettingsChange) {
	e.persistent, e.transient = changed(e.persistent, change.Persistent), changed(e.transient, change.Transient)
	e.applySettings()
}

func (e *elastic) applySettings() {
	e.overlooked = false
	e.excluded, e.awareness = list(e.setting(settingExclude)), list(e.setting(settingAwareness))
	minimum := e.number(settingMinimum)
	for _, p := range e.members {
		p.dynamicMinimum = minimum
	}
}

func changed(settings map[string]string, change map[string]*string) map[string]string {
	if len(change) == 0 {
		return settings
	}
	next := make(map[string]string, len(settings)+len(change))
	maps.Copy(next, settings)
	for key, value := range change {
		if value == nil {
			delete(next, key)
		} else {
			next[key] = *value
		}
	}
	return next
}
