package simulation

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

// storageRemedies are for shards that find no disk with room, or no node of their tier.
var storageRemedies = []remedy{
	{v1.ReasonDrainBlocked, "Add data nodes, grow their volumes or delete data" + orRevert, makeDiskRoom},
	{v1.ReasonDrainBlocked, "Elasticsearch keeps an index on a tier while any node of that tier is a member. To remove the whole tier, " +
		"take it out of the index's _tier_preference and of its lifecycle policy; otherwise add a node to the tier" + orRevert, changeTier},
	// A colder tier is upgraded first, so its shards cannot go to a hotter one until whatever holds the upgrade has ended.
	{v1.ReasonDrainBlocked, "Let the upgrade of the other data nodes finish" + orRevert, nothingToDo},
}

// ampleGrowth makes a volume large enough for every shard at its largest, twice over.
const ampleGrowth = 15

// makeDiskRoom grows the volumes of the data nodes. Where that is not enough, or not possible because the
// storage class refuses or the spec has dropped their set, it deletes data.
func makeDiskRoom(w *world, s stall) bool {
	cannotGrow := func(p *process) bool {
		name, _, _ := names.ParseNode(clusterName, p.name)
		set := w.kube.object().spec.set(name)
		return p.data && (p.name == s.node() || !slices.Contains(w.es.excluded, p.name)) && (set == nil || !set.roles.Data())
	}
	if !w.kube.fixedVolumes && !slices.ContainsFunc(w.es.members, cannotGrow) && w.editIf(func(s *spec) {
		for i := range s.sets {
			if set := &s.sets[i]; set.roles.Data() && !set.ephemeral {
				set.grownBy = max(set.grownBy, ampleGrowth)
			}
		}
	}) {
		return true
	}
	return deleteData(w, s)
}

func deleteData(w *world, _ stall) (made bool) {
	for _, s := range w.es.shards {
		if s.bytes > emptyShardBytes {
			made, s.bytes = true, emptyShardBytes
			w.happen("ADMIN", "deletes data from", s.name)
		}
	}
	return made
}

// lacksDiskRoom reports whether a full disk is among the objections of some node to an unassigned copy of a stall's index.
func (w *world) lacksDiskRoom(s stall) bool {
	for _, shard := range w.shardsOf(s) {
		for i := range shard.copies {
			c := &shard.copies[i]
			full := func(p *process) bool { return p.data && !shard.on(p) && !w.es.hasRoom(shard, c, p) }
			if c.node == nil && slices.ContainsFunc(w.es.members, full) {
				return true
			}
		}
	}
	return false
}

// changeTier adds nodes to the tier of an index if the spec keeps that tier. Otherwise it has the index prefer
// a tier that the spec keeps, and that has a node with room for shards.
func changeTier(w *world, s stall) bool {
	shard := w.shardsOf(s)[0]
	if tier := w.es.preferredTier(shard.tiers); !w.keepsTier(tier) {
		for _, other := range []string{hotTier, contentTier, warmTier} {
			takes := func(p *process) bool { return inTier(p.roles, other) && !slices.Contains(w.es.excluded, p.name) }
			if w.keepsTier(other) && slices.ContainsFunc(w.es.members, takes) {
				w.es.preferTiers(shard.index, []string{other})
				return true
			}
		}
	}
	return w.addDataSet(int32(len(shard.copies)))
}

// fitTier is for an index with more copies than its tier has members that stay. Other nodes may be on their way
// into the tier, but they could be waiting for the very change that has stalled.
func fitTier(w *world, s stall) bool {
	shards := w.shardsOf(s)
	tier, room := w.es.preferredTier(shards[0].tiers), 0
	if tier == "" || !w.refusedBy(s, "data_tier") {
		return false
	}
	for _, p := range w.es.members {
		if inTier(p.roles, tier) && (!slices.Contains(w.es.excluded, p.name) || slices.Contains(w.monitor.adminExcluded, p.name)) {
			room++
		}
	}
	if room == 0 {
		return changeTier(w, s)
	}
	return w.lowerCopies(shards, room)
}

// keepsTier goes by the size that a set is to have, which for one with scaling can be above its count.
func (w *world) keepsTier(tier string) bool {
	sets := w.kube.object().desiredWith(w.kube.nodeSets.live()).Sets
	return slices.ContainsFunc(sets, func(set desired.Set) bool { return set.Size > 0 && inTier(set.Template.Roles, tier) })
}

// suits reports whether the nodes that the spec gives some roles are to hold a shard.
func (w *world) suits(roles v1.Roles, s *shard) bool {
	if i := slices.IndexFunc(s.tiers, w.keepsTier); i >= 0 {
		return inTier(roles, s.tiers[i])
	}
	return roles.Data() && len(s.tiers) == 0
}
