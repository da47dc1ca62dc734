package simulation

import (
	"regexp"
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
)

const (
	bringVolumeBack = "Bring the volume back if you can"
	letPodRun       = "Let the pod run there again, by uncordoning or repairing the host or by making room for what the pod asks"

	orReplace       = "; or give the node a new, empty volume with kubectl es replace *"
	orGiveUpData    = "; or restore or delete the index, and then run kubectl es replace *"
	onlyWithAMaster = ". A node can be replaced only while a master is elected"
)

// volumeRemedies are for nodes whose volumes are lost, out of reach or too full. No lost volume comes back.
var volumeRemedies = []remedy{
	{v1.ReasonVolumeLost, bringVolumeBack + orReplace, replaceNode},
	{v1.ReasonVolumeLost, bringVolumeBack + orGiveUpData, func(w *world, s stall) bool {
		return w.bringBackPrimaries(w.shardsOf(s)) || openIndices(w, s)
	}},
	{v1.ReasonDataAtRisk, "Bring back the node that has it, or restore or delete the index", func(w *world, s stall) bool { return w.bringBackPrimaries(w.shardsOf(s)) }},
	{v1.ReasonDataAtRisk, "Run kubectl es replace *, which drains the node before its volume goes", replaceNode},
	{v1.ReasonDataAtRisk, "Take a snapshot, then delete the pod *, and keep the other masters' pods running until it has joined again",
		func(w *world, s stall) bool {
			w.deletePod("ADMIN", w.kube.pod(s.blanks[0]), "is deleted")
			return true
		}},
	{v1.ReasonVolumeLost, bringVolumeBack + onlyWithAMaster, nothingToDo},
	{v1.ReasonUnschedulable, letPodRun + orReplace, makeSchedulable},
	{v1.ReasonUnschedulable, letPodRun + orGiveUpData, makeSchedulable},
	{v1.ReasonUnschedulable, letPodRun + onlyWithAMaster, makeSchedulable},
	{v1.ReasonDiskFull, "Add data nodes, grow their volumes or delete data", makeDiskRoom},
	{v1.ReasonReplacing, "Describe the pod and its claims, to see what they are waiting for, and read the node's log", endIsolation},
	{v1.ReasonDiskFull, "Add data nodes or delete data", deleteData},
	{v1.ReasonDrainBlocked, "Add data nodes or delete data" + orRevert, deleteData},
	{v1.ReasonDrainBlocked, "Add a data node in the same zone or on the same host as *, or lower the index's number_of_replicas" + orRevert, dropReplicas},
}

// orWithdraw is what the remedy of a blocked drain offers in place of a revert, if the node is being replaced on request.
var orWithdraw = regexp.MustCompile(`; or remove the annotation \S+ from claim \S+$`)

func replaceNode(w *world, s stall) bool {
	return w.setReplacementRequested(w.kube.claim(s.blanks[0]), true)
}

// restoreDoomed restores, as far as the model goes, the indices of which bad luck has destroyed a last copy.
func (w *world) restoreDoomed(shards []*shard) (restored bool) {
	doomed := slices.DeleteFunc(slices.Clone(shards), func(s *shard) bool { return !s.doomed })
	for _, s := range shards {
		if lost := slices.ContainsFunc(doomed, func(d *shard) bool { return d.index == s.index }); lost && !s.copies[0].active {
			s.doomed, restored = false, true
			w.es.recreate(s)
			w.happen("ADMIN", "restores", s.name)
		}
	}
	return restored
}
