package simulation

import (
	"slices"
	"strings"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
)

const (
	orRevert  = "; or revert the change"
	addRoom   = "The data nodes that are to take the shard wait for other changes. Add a node set of * with only data roles, and remove it once the cluster is ready"
	letRoomIn = "Raise spec.updateStrategy.changeBudget.maxSurge, so that the new data nodes can join first"

	explainReplica = "Find out with GET /_cluster/allocation/explain why it is unassigned, or lower the index's number_of_replicas"
)

// shardRemedies are for shards that cannot move, or that have too few copies.
var shardRemedies = []remedy{
	{v1.ReasonDrainBlocked, "Lower the index's number_of_replicas, or keep more data nodes" + orRevert, fitReplicas},
	{v1.ReasonDrainBlocked, "Lower the index's number_of_replicas, or keep more data nodes. If the index has auto_expand_replicas, " +
		"set that to false first, because before 7.6 it counts the nodes that are leaving" + orRevert, fitReplicas},
	{v1.ReasonDrainBlocked, "Keep a data node for each value of the awareness attribute, or remove the attribute from allocationAwareness" + orRevert, satisfyAwareness},
	{v1.ReasonDrainBlocked, "Change the allocation filter of the index or the cluster, or add a node that matches it" + orRevert, readmitNodes},
	{v1.ReasonDrainBlocked, "Add a data node that can take the shard" + orRevert, func(w *world, _ stall) bool { return w.addDataSet(1) }},
	{v1.ReasonDrainBlocked, addRoom + orRevert, addRoomForNow},
	{v1.ReasonDrainBlocked, letRoomIn + orRevert, raiseMaxSurge},
	{v1.ReasonRoleChange, addRoom, addRoomForNow},
	{v1.ReasonRoleChange, letRoomIn, raiseMaxSurge},
	{v1.ReasonRoleChange, explainReplica, func(w *world, s stall) bool { return placeReplica(w, s, makeDiskRoom) }},
	{v1.ReasonRoleChange, explainReplica + ". If it needs disk space, add data nodes or delete data, because volumes that are to be replaced are not grown",
		func(w *world, s stall) bool { return placeReplica(w, s, deleteData) }},
	{v1.ReasonLastCopy, "Find out with GET /_cluster/allocation/explain why its replica is unassigned, or set the index's number_of_replicas to 0", dropReplicas},
	{v1.ReasonHealthRed, "Ask GET /_cluster/allocation/explain what keeps a shard unassigned", func(w *world, _ stall) bool { return w.bringBackPrimaries(w.es.shards) }},
	{v1.ReasonDataAtRisk, "Open or delete the index", openIndices},
	{v1.ReasonDataAtRisk, "Bring back the node that has it, or restore or delete the index. To give the data up, add * to the annotation " + v1.AnnotationAcceptDataLoss,
		bringBackOrVouch},
	{v1.ReasonDataAtRisk, "Give the node set a new name, so that its nodes are replaced and not restarted; or add * to the annotation " + v1.AnnotationAcceptDataLoss, acceptDataLoss},
	{v1.ReasonDataAtRisk, "To delete the pod and its data regardless, add it to the annotation " + v1.AnnotationAcceptDataLoss, acceptDataLoss},
}

// shardsOf lists the shards of the indices that a stall names.
func (w *world) shardsOf(s stall) []*shard {
	indices := s.indices()
	return slices.DeleteFunc(slices.Clone(w.es.shards), func(shard *shard) bool { return !slices.Contains(indices, shard.index) })
}

// fitReplicas lowers the replicas to what the data nodes of the spec can hold. Nobody would accept fewer than that.
func fitReplicas(w *world, s stall) bool {
	room := 0
	for _, set := range w.kube.object().desiredWith(w.kube.nodeSets.live()).Sets {
		ledger := w.kube.object().ledger
		for ordinal := range wantedSize(&set, ledger.Set(set.Name)) {
			name := slot{set.Name, ordinal}.String()
			if w.suits(set.Template.Roles, w.shardsOf(s)[0]) && !slices.Contains(w.monitor.adminExcluded, name) && !isBeingReplaced(ledger, name) {
				room++
			}
		}
	}
	if room == 0 {
		return w.addDataSet(int32(len(w.shardsOf(s)[0].copies)))
	}
	return w.lowerCopies(w.shardsOf(s), room)
}

func addRoomForNow(w *world, s stall) bool {
	return w.editForNow(func(next *spec) {
		next.restore(w.newSetName("room"), dataRoles, int32(number(s.blanks[0])), false)
	})
}

func (w *world) lowerCopies(shards []*shard, copies int) (lowered bool) {
	for _, s := range shards {
		if len(s.copies) > copies {
			// Elasticsearch drops the unassigned replicas first.
			slices.SortStableFunc(s.copies[1:], func(a, b shardCopy) int { return model.FalseFirst(a.node == nil, b.node == nil) })
			s.copies, lowered = s.copies[:copies], true
			w.happen("ADMIN", "lowers the replicas of", s.index)
		}
	}
	return lowered
}

// satisfyAwareness removes the zone if the stall names it. The host cannot be removed, so the draining node then stays.
func satisfyAwareness(w *world, s stall) bool {
	p := w.kube.pod(s.node())
	return (strings.Contains(s.Message, zoneAttribute) && dropAwareness(w, s)) || w.editIf(func(next *spec) {
		g := *w.kube.object().ledger.Set(p.set)
		g.Size, g.Template.Roles = p.ordinal+1, p.Roles
		next.keep(&g)
	})
}

func dropAwareness(w *world, _ stall) bool {
	return w.kube.object().spec.aware && w.editIf(func(s *spec) { s.aware, s.zoned = false, true })
}

func readmitNodes(w *world, _ stall) bool {
	if !slices.ContainsFunc(w.monitor.adminExcluded, func(name string) bool { return w.es.member(name) != nil }) {
		return false
	}
	w.adminReadmits()
	return true
}

// placeReplica removes what the explanation of a shard shows to be keeping a replica off the nodes.
func placeReplica(w *world, s stall, makeRoom func(*world, stall) bool) bool {
	meetObjections := func() bool {
		readmitted := w.refusedBy(s, "filter") && readmitNodes(w, s)
		unaware := w.refusedBy(s, "awareness") && dropAwareness(w, s)
		roomier := w.lacksDiskRoom(s) && makeRoom(w, s)
		return fitTier(w, s) || readmitted || unaware || roomier
	}
	met := meetObjections()
	if !fitReplicas(w, s) {
		return met
	}
	meetObjections() // With fewer copies, each zone may hold fewer, so the explanation is worth a second look.
	return true
}

func dropReplicas(w *world, s stall) bool { return w.lowerCopies(w.shardsOf(s), 1) }

// refusedBy reports whether a decider keeps an unassigned copy, of an index that a stall names, off some node.
func (w *world) refusedBy(s stall, decider string) bool {
	for _, shard := range w.shardsOf(s) {
		for i := range shard.copies {
			c := &shard.copies[i]
			if c.node == nil && slices.ContainsFunc(w.es.members, func(p *process) bool { return w.es.refusal(shard, c, p) == decider }) {
				return true
			}
		}
	}
	return false
}

// openIndices opens those that the stall names.
func openIndices(w *world, s stall) (opened bool) {
	for _, shard := range w.shardsOf(s) {
		if shard.unrouted {
			opened, shard.unrouted = true, false
			w.happen("ADMIN", "opens", shard.index)
		}
	}
	return opened
}

// bringBackPrimaries asks again for the nodes that left while they were down, and whose kept claims have a missing primary.
func (w *world) bringBackPrimaries(shards []*shard) bool {
	return w.restoreDoomed(shards) || w.editIf(func(s *spec) {
		for _, c := range w.kube.claims.live() {
			needed := slices.ContainsFunc(shards, func(s *shard) bool { return !s.copies[0].active && slices.Contains(s.inSync, c.disk) }) && !c.hostGone
			if needed && w.kube.pod(c.Node) == nil {
				s.restore(c.set, joinRoles(c.disk.roles, nil), c.ordinal+1, false)
			}
		}
	})
}

// bringBackOrVouch takes the last way out only where it loses nothing: the node is up, and so its disk can be seen to lack the shards.
func bringBackOrVouch(w *world, s stall) bool {
	if w.bringBackPrimaries(w.shardsOf(s)) {
		return true
	}
	p := w.kube.pod(s.blanks[0])
	return p != nil && p.Ephemeral && p.member() && !w.irreplaceable(p) && acceptDataLoss(w, s)
}

// acceptDataLoss adds the node that the remedy names, or else the one that the message does.
func acceptDataLoss(w *world, s stall) bool {
	node := append(s.blanks, s.node())[0]
	return w.editIf(func(s *spec) {
		if !slices.Contains(s.overrides.AcceptDataLoss, node) {
			s.overrides.AcceptDataLoss = append(slices.Clip(s.overrides.AcceptDataLoss), node)
		}
	})
}
