package simulation

import (
	"slices"
	"strconv"
	"strings"

	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/names"
)

// What administrators and clients do to Elasticsearch behind the operator's back.

// adminExcludes excludes a node from allocation, on top of what is in force, or takes such an exclusion away.
func adminExcludes(w *world) {
	switch {
	case !w.es.hasMaster():
	case len(w.monitor.adminExcluded) > 0 && w.chance(40):
		w.do("adminReadmits")
	case w.chance(50):
		w.do("adminExcludes", "elsewhere", settingsLayer(w))
	default:
		w.do("adminExcludes", pick(w, w.es.members...).name, settingsLayer(w))
	}
}

func settingsLayer(w *world) string {
	if w.chance(30) {
		return "transient"
	}
	return "persistent"
}

func (w *world) adminExclude(node string, transient bool) {
	if slices.Contains(w.es.excluded, node) {
		return
	}
	w.monitor.adminExcluded = append(w.monitor.adminExcluded, node)
	change := map[string]*string{settingExclude: new(strings.Join(append(slices.Clone(w.es.excluded), node), ","))}
	if _, masked := w.es.transient[settingExclude]; masked || transient {
		w.es.changeSettings(esstate.SettingsChange{Transient: change})
		w.happen("ADMIN", "excludes", node, "in the transient settings")
	} else {
		w.es.changeSettings(esstate.SettingsChange{Persistent: change})
		w.monitor.adminPersisted = append(w.monitor.adminPersisted, node)
		w.happen("ADMIN", "excludes", node)
	}
}

func (w *world) adminReadmits() {
	without := func(settings map[string]string) map[string]*string {
		value, set := settings[settingExclude]
		rest := slices.DeleteFunc(list(value), func(name string) bool { return slices.Contains(w.monitor.adminExcluded, name) })
		if !set || len(rest) == 0 {
			return map[string]*string{settingExclude: nil}
		}
		return map[string]*string{settingExclude: new(strings.Join(rest, ","))}
	}
	w.es.changeSettings(esstate.SettingsChange{Persistent: without(w.es.persistent), Transient: without(w.es.transient)})
	w.monitor.adminExcluded, w.monitor.adminPersisted = nil, nil
	w.happen("ADMIN", "takes back the own exclusions")
}

// noteVoting is where the operator says which voting exclusions are its own. An administrator who made
// the same one could not be told from it.
const noteVoting = "cluster.metadata.shardwright.voting_exclusions"

// adminExcludesVoter takes a master out of voting, or one that is not there yet.
func adminExcludesVoter(w *world) {
	if w.adminMayExcludeVoter() {
		w.do("adminExcludesVoter", pick(w, "elsewhere", pick(w, w.es.members...).name, names.Node(clusterName, pick(w, "a", "m"), 3)))
	}
}

func (w *world) adminMayExcludeVoter() bool {
	return w.es.hasMaster() && len(w.es.votingExclusions) == 0 && w.es.setting(noteVoting) == ""
}

func (w *world) adminExcludeVoter(node string) {
	if w.es.excludeVoters([]string{node}, nil) == nil && len(w.es.votingExclusions) > 0 {
		w.monitor.adminExcludedVoters = append(w.monitor.adminExcludedVoters, node)
		w.happen("ADMIN", "excludes", node, "from voting")
	}
}

const maxShards = 6

// The values of _tier_preference that Elasticsearch gives an ordinary index, a data stream, and its warm phase.
const (
	contentTier = "data_content"
	hotTier     = "data_hot"
	warmTier    = "data_warm"
	warmTiers   = warmTier + "," + hotTier
)

func (e *elastic) hasTiers() bool { return !slices.ContainsFunc(e.members, onZen1) }

func createIndex(w *world) {
	if !w.es.hasMaster() || len(w.es.shards) >= maxShards {
		return
	}
	words := []string{"createIndex", pick(w, "0", "1", "1", "1", "2"), strconv.Itoa(min(pick(w, 1, 1, 1, 2, 3), maxShards-len(w.es.shards)))}
	if w.es.hasTiers() {
		words = append(words, pick(w, contentTier, hotTier, warmTiers))
	}
	w.do(words...)
}

// createAsWritten takes the replicas of an index and then, if they are given, its shards and its tiers.
// Nobody creates an index for tiers that have no node.
func (e *elastic) createAsWritten(args []string) {
	shards, tiers := 1, []string(nil)
	if len(args) > 1 {
		shards = number(args[1])
	}
	if len(args) > 2 && e.hasTiers() {
		tiers = list(args[2])
	}
	if tiers == nil || e.preferredTier(tiers) != "" {
		e.createShards(shards, number(args[0]), tiers)
	}
}

// ageIndex moves an index on to its warm phase, as its lifecycle policy would.
func ageIndex(w *world) {
	withAny(w, w.es.shards, func(s *shard) { w.do("preferTiers", s.index, warmTiers) })
}

func (e *elastic) preferTiers(index string, tiers []string) {
	for _, s := range e.shardsOfIndex(index) {
		s.tiers = tiers
	}
	e.overlooked = false
	e.happen("client", "wants", index, "on", strings.Join(tiers, ","))
}

// fillIndex writes to an index until each of its shards has some size, in MiB. The smallest claim has 1024.
func fillIndex(w *world) {
	withAny(w, w.es.shards, func(s *shard) { w.do("fill", s.index, pick(w, "150", "300", "450", "900")) })
}

// fill grows each shard that takes writes, unless that would bring some disk to the flood stage, which blocks them.
func (e *elastic) fill(index string, bytes int64) {
	for _, s := range e.shardsOfIndex(index) {
		floods := func(p *process) bool {
			return p.disk.files&s.bit != 0 && p.disk.above(floodStage, e.used(p.disk)+bytes-s.bytes)
		}
		if s.copies[0].active && s.bytes < bytes && !slices.ContainsFunc(e.processes, floods) {
			s.bytes = bytes
			s.write()
			e.happen("client", "fills", s.name, "to", strconv.FormatInt(bytes>>20, 10)+"Mi")
		}
	}
}

// closeIndex closes an index as 6.8 does.
func closeIndex(w *world) {
	if w.es.hasMaster() && w.es.master.version.Zen1() {
		withAny(w, w.es.shards, func(s *shard) { w.do("closeIndex", s.index) })
	}
}

func (e *elastic) closeIndex(s *shard) {
	for _, s := range e.shardsOfIndex(s.index) {
		s.unrouted = true
		clear(s.copies)
	}
	e.happen("client", "closes", s.index)
}

func rebalance(w *world) {
	withAny(w, w.es.shards, func(s *shard) { w.do("rebalance", s.name, strconv.Itoa(w.random.IntN(len(s.copies)))) })
}

func (e *elastic) rebalance(s *shard, c *shardCopy) {
	if e.hasMaster() && s.green() && c.target == nil && e.setting(settingEnable) == "" {
		e.relocate(s, c)
		e.note("es", "rebalances", s.name)
	}
}
