package check

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// takesShardsBack holds the restart of a node whose disk is past the low watermark. Its copies of replicated shards
// come back as replicas, which Elasticsearch would not put there. A restart that frees or grows the disk, or repairs the pod, goes ahead.
func takesShardsBack(c *model.Cluster, what string, batch []*model.Node) *model.Hold {
	for _, n := range batch {
		disk := c.ES.Disks[n.Name]
		if disk.Passed == esstate.BelowWatermarks || n.Pod.Ephemeral || !n.Pod.Ready || (n.Claim != nil && n.Claim.GrowsOnRestart) || !sharesAShard(c, n) {
			continue
		}
		hold := model.Wait(v1.ReasonDiskFull, "%s waits because the disk of %s is past %s, so it could not take its shards back", what, n.Name, disk.Passed).About(n.Name)
		return hold.Need(model.DiskSpace, "%s", DiskRemedy(c))
	}
	return nil
}

// ShortOfDisk reports whether some shard may be waiting for a disk with more room.
func ShortOfDisk(c *model.Cluster) bool {
	return c.ES != nil && c.Any(func(n *model.Node) bool {
		return c.ES.Disks[n.Name].Passed != esstate.BelowWatermarks || (c.RoutingKnown() && c.ES.Routing.Stuck[n.Name].Decider == "disk_threshold")
	})
}

// DiskRemedy says how to make room for shards. A volume that is waiting to be replaced is not grown.
func DiskRemedy(c *model.Cluster) string {
	if c.Any((*model.Node).VolumesOutdated) {
		return "Add data nodes or delete data"
	}
	return "Add data nodes, grow their volumes or delete data"
}

// sharesAShard reports whether a node has an active copy of a shard that has another.
func sharesAShard(c *model.Cluster, n *model.Node) bool {
	shards := c.ES.Routing.Shards
	for start, end := 0, 0; start < len(shards); start = end {
		for end < len(shards) && shards[end].Index == shards[start].Index && shards[end].Number == shards[start].Number {
			end++
		}
		copies := shards[start:end]
		if slices.ContainsFunc(copies, func(s esstate.Shard) bool { return s.Active() && s.Node == n.Name }) &&
			slices.ContainsFunc(copies, func(s esstate.Shard) bool { return s.Active() && s.Node != n.Name }) {
			return true
		}
	}
	return false
}

// StuckShard is what Elasticsearch has said of a shard that cannot leave a draining node, or nil if there is none.
func StuckShard(c *model.Cluster, node string) *esstate.Stuck {
	stuck, isStuck := c.ES.Routing.Stuck[node]
	// Until a copy that is moving has arrived, it takes up two nodes.
	relocating := func(s esstate.Shard) bool {
		return s.Index == stuck.Shard.Index && s.Number == stuck.Shard.Number && s.State == esstate.Relocating
	}
	if !isStuck || stuck.Decider == esstate.DeciderSnapshot || slices.ContainsFunc(c.ES.Routing.Shards, relocating) {
		return nil
	}
	return &stuck
}
