package metrics

import (
	"maps"
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// The label for a node is es_node, because many Prometheus installations give node to the scraped pod's host.
var (
	diskSize      = describe("disk_size_bytes", "Size of the file system that holds a data node's shards.", "es_node")
	diskUsed      = describe("disk_used_bytes", "The part of that file system that is not available to Elasticsearch.", "es_node")
	diskWatermark = describe("disk_watermark", "The highest watermark that a data node is past: 0 for none, 1 for low, 2 for high and 3 for the flood stage.", "es_node")
	unassigned    = describe("shards_unassigned", "Shard copies that have no node. Absent while no elected master answers.")
	writeBlocked  = describe("indices_write_blocked", "Indices that have the flood stage's write block. Absent while no elected master answers.")
	concentrated  = describe("masters_concentrated", "1 if one host, or one value of an awareness attribute, holds a majority of the masters, else 0. Absent with fewer than three masters.", "attribute")
)

// incidents is what is kept of shards, disks and the spread of masters. Most of it changes too often to be in the status.
type incidents struct {
	answered                 bool
	unassigned, writeBlocked int
	disks                    map[string]esstate.Disk
	concentrated             map[string]bool
}

func readIncidents(es *v1.Elasticsearch, cluster *esstate.Cluster) incidents {
	if cluster == nil {
		return incidents{}
	}
	return incidents{
		answered: true, unassigned: cluster.Inactive.Unassigned, writeBlocked: len(cluster.WriteBlocked),
		disks: maps.Clone(cluster.Disks), concentrated: readConcentration(es, cluster),
	}
}

// readConcentration says, for the host and each awareness attribute, whether one value has a majority of the masters.
func readConcentration(es *v1.Elasticsearch, cluster *esstate.Cluster) map[string]bool {
	masters := model.GrantedMasters(es.Name, es.Status.Orchestration)
	if len(masters) < 3 {
		return nil // They cannot survive the loss of one, wherever they run.
	}
	majority := map[string]bool{v1.AttributeHost: false}
	for _, count := range es.Status.Awareness {
		majority[count.Attribute] = majority[count.Attribute] || int(count.Masters) > len(masters)/2
	}
	perHost := map[string]int{}
	for _, member := range cluster.Members {
		if host := member.Attributes[v1.AttributeHost]; host != "" && slices.Contains(masters, member.Name) {
			if perHost[host]++; perHost[host] > len(masters)/2 {
				majority[v1.AttributeHost] = true
			}
		}
	}
	return majority
}

func (i incidents) emit(gauge emitter) {
	if i.answered {
		gauge(unassigned, float64(i.unassigned))
		gauge(writeBlocked, float64(i.writeBlocked))
	}
	for node, disk := range i.disks {
		gauge(diskSize, float64(disk.Total), node)
		gauge(diskUsed, float64(disk.Used()), node)
		gauge(diskWatermark, float64(disk.Passed), node)
	}
	for attribute, majority := range i.concentrated {
		gauge(concentrated, oneIf(majority), attribute)
	}
}
