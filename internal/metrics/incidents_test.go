package metrics

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
)

// troubledCluster has a full disk, unassigned shards, and two of its three masters on one host.
func troubledCluster() (*v1.Elasticsearch, *esstate.Cluster) {
	es := stalledCluster()
	es.Status.Orchestration.Sets[0].Template.Roles = v1.Roles{"master"}
	es.Status.Orchestration.Sets[0].Name = "m"
	es.Status.Awareness = []v1.AwarenessStatus{{Attribute: "zone", Value: "a", Masters: 2}, {Attribute: "zone", Value: "b", Masters: 1}, {Attribute: "rack", Masters: 1}}
	on := func(name, host string) esstate.Member {
		return esstate.Member{Name: name, Attributes: map[string]string{v1.AttributeHost: host}}
	}
	return es, &esstate.Cluster{
		Members:  []esstate.Member{on("logs-es-m-0", "a"), on("logs-es-m-1", "a"), on("logs-es-m-2", "b"), on("logs-es-d-0", "b")},
		Inactive: esstate.Inactive{Unassigned: 4}, WriteBlocked: []string{"a", "b"},
		Disks: map[string]esstate.Disk{"d-0": {Total: 100, Available: 3, Passed: esstate.FloodStage}},
	}
}

func TestSeriesOfIncidents(t *testing.T) {
	g := NewWithT(t)
	c := newCollector(time.Now)
	registry := prometheus.NewPedanticRegistry()
	registry.MustRegister(c)

	es, cluster := troubledCluster()
	c.report(es, cluster, nil)
	g.Expect(testutil.CollectAndLint(c)).To(BeEmpty())
	series := scrape(g, registry)
	for name, value := range map[string]float64{
		"disk_size_bytes{es_node=d-0}": 100, "disk_used_bytes{es_node=d-0}": 97, "disk_watermark{es_node=d-0}": 3,
		"shards_unassigned": 4, "indices_write_blocked": 2, "masters_concentrated{attribute=k8s_node_name}": 1, "masters_concentrated{attribute=zone}": 1,
	} {
		g.Expect(series).To(HaveKeyWithValue("shardwright_cluster_"+name, value))
	}
	g.Expect(series).NotTo(HaveKey("shardwright_cluster_masters_concentrated{attribute=rack}"))

	cluster.Members[1].Attributes[v1.AttributeHost] = "c"
	c.report(es, cluster, nil)
	g.Expect(scrape(g, registry)).NotTo(HaveKey("shardwright_cluster_masters_concentrated{attribute=k8s_node_name}"), "data nodes do not count")

	es.Status.Orchestration.Sets[0].Size = 1
	c.report(es, cluster, nil)
	g.Expect(testutil.CollectAndCount(c, "shardwright_cluster_masters_concentrated")).To(BeZero(), "a sole master cannot be spread")

	c.report(es, nil, nil)
	g.Expect(testutil.CollectAndCount(c, "shardwright_cluster_disk_watermark", "shardwright_cluster_shards_unassigned")).To(BeZero(), "nothing is known without an answer")
}
