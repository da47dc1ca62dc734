package explain

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/model"
)

const (
	makeRoom  = "Delete data, add data nodes, or grow the volumes, which the node set's autoGrow can do for you"
	liftBlock = `PUT /_all/_settings {"index.blocks.read_only_allow_delete": null}`
)

// Watermarks names the nodes whose disks are past a watermark. Its reason is that of the fullest, and is empty if
// there is none. It gives no sizes, so that it reads the same until a node crosses a watermark.
//
// wasFull is whether the last answer had the reason DiskFull. That reason then stays for as long as indices
// are blocked, because Elasticsearch lifts the block only below the high watermark, and before 7.4 never.
func Watermarks(es *esstate.Cluster, wasFull bool) v1.Wait {
	nodes, worst := pastWatermarks(es.Disks)
	switch {
	case worst == esstate.FloodStage:
		return v1.Wait{Reason: v1.ReasonDiskFull, Remedy: makeRoom + ". " + howTheBlockEnds(es),
			Message: nodes + ". Every index with a shard on a node past the flood stage refuses writes"}
	case wasFull && len(es.WriteBlocked) > 0:
		blocked := "since a disk passed the flood stage, these indices still refuse writes: " + model.Brief(es.WriteBlocked)
		if worst == esstate.HighWatermark {
			return v1.Wait{Reason: v1.ReasonDiskFull, Message: blocked + ". " + nodes, Remedy: makeRoom + ". " + howTheBlockEnds(es)}
		}
		if liftsBlocks(es) {
			return v1.Wait{Reason: v1.ReasonDiskFull, Message: blocked, Remedy: "If Elasticsearch does not lift the block within a minute, call " + liftBlock}
		}
		return v1.Wait{Reason: v1.ReasonDiskFull, Message: blocked, Remedy: "Before 7.4 the block has to be lifted by hand: " + liftBlock}
	case worst == esstate.HighWatermark:
		return v1.Wait{Reason: v1.ReasonDiskHighWatermark, Remedy: makeRoom,
			Message: nodes + ". A node past the high watermark gets no shards, and Elasticsearch tries to move its shards away"}
	case worst == esstate.LowWatermark:
		return v1.Wait{Reason: v1.ReasonDiskLowWatermark, Remedy: makeRoom, Message: nodes + ". Such a node gets no shards but the primaries of new indices"}
	}
	return v1.Wait{}
}

// pastWatermarks lists the nodes by watermark, the fullest first.
func pastWatermarks(disks map[string]esstate.Disk) (text string, worst esstate.Watermark) {
	byLevel := map[esstate.Watermark][]string{}
	for node, disk := range disks {
		if disk.Passed > esstate.BelowWatermarks {
			byLevel[disk.Passed], worst = append(byLevel[disk.Passed], node), max(worst, disk.Passed)
		}
	}
	var parts []string
	for _, level := range slices.Backward(slices.Sorted(maps.Keys(byLevel))) {
		nodes, verb := byLevel[level], "is"
		if slices.Sort(nodes); len(nodes) > 1 {
			verb = "are"
		}
		parts = append(parts, fmt.Sprintf("%s %s past %s", model.Brief(nodes), verb, level))
	}
	return strings.Join(parts, "; "), worst
}

func howTheBlockEnds(es *esstate.Cluster) string {
	if liftsBlocks(es) {
		return "Writes resume once the disks are below the high watermark"
	}
	return "Before 7.4 the write block then has to be lifted by hand: " + liftBlock
}

// liftsBlocks reports whether the elected master is known to take the flood stage's block back by itself.
func liftsBlocks(es *esstate.Cluster) bool {
	return slices.ContainsFunc(es.Members, func(m esstate.Member) bool { return m.Name == es.Master && m.Version.AtLeast(7, 4) })
}
