//go:build e2e

package e2e

import (
	"maps"
	"net/http"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

const (
	awarenessAttributes = "cluster.routing.allocation.awareness.attributes"
	rackLabel           = "example.test/rack"
)

func fromNodeLabel(name, key string) v1.Attribute {
	return v1.Attribute{Name: name, ValueFrom: &v1.AttributeSource{NodeLabel: &v1.NodeLabelSelector{Key: key}}}
}

func TestZones(t *testing.T) {
	t.Parallel()
	var nodes corev1.NodeList
	g := NewWithT(t)
	g.Expect(harness.Connect(t).List(t.Context(), &nodes, client.HasLabels{corev1.LabelTopologyZone, rackLabel})).To(Succeed())
	var zones []string
	for _, node := range nodes.Items {
		zones = append(zones, node.Labels[corev1.LabelTopologyZone])
	}
	slices.Sort(zones)
	zones = slices.Compact(zones)
	g.Expect(zones).To(HaveLen(3), "this needs nodes in three zones, with the label %s", rackLabel)

	// A zone is down only if its pods cannot move. Elsewhere, the default class holds them.
	zonal := hasClass(t, "zonal")
	spec := func(restartBy string, queue int) v1.ElasticsearchSpec {
		data := harness.Set("data", 6, harness.Config{"node.roles": dataOnly["node.roles"], queueSize: queue})
		if zonal {
			data = harness.WithClaim(data, "zonal", "1Gi")
		}
		data.Attributes = []v1.Attribute{
			fromNodeLabel("rack", rackLabel),
			{Name: "use", Value: new("hot")},
			{Name: "team", ValueFrom: &v1.AttributeSource{FieldRef: &v1.FieldSelector{FieldPath: "metadata.labels['" + harness.PodLabel + "']"}}},
		}
		spec := withMaster(data)
		spec.AllocationAwareness = &v1.AllocationAwareness{Attributes: []v1.AwarenessAttribute{
			{Attribute: fromNodeLabel("zone", corev1.LabelTopologyZone), ForcedValues: zones},
		}}
		spec.UpdateStrategy.RestartBy = restartBy
		return spec
	}

	c := harness.NewCluster(t, "zones")
	c.Run("attributes reach the nodes and steer shards", spec("", 1000), steersShards)
	c.RunAlone("forced values with one zone down", spec("", 1000), keepsReplicasUnassigned)
	c.RunAlone("a change beside unreachable clusters", spec("", 1000), compareBesideUnreachable)
	c.RunAlone("a zone at a time against node by node", spec("", 1000), func(s *harness.Scenario) {
		compareRolls(s, spec("", 1001), spec("zone", 1000))
	})
}

func steersShards(s *harness.Scenario) {
	var rows []struct{ Node, Attr, Value string }
	s.Call(http.MethodGet, "/_cat/nodeattrs?format=json&h=node,attr,value", "", &rows)
	reported := map[[2]string]string{}
	for _, row := range rows {
		reported[[2]string{row.Node, row.Attr}] = row.Value
	}
	labels := s.NodeLabels()
	for _, node := range s.Nodes("data", 0, 1, 2, 3, 4, 5) {
		for attribute, value := range map[string]string{
			"zone": labels[node][corev1.LabelTopologyZone], "rack": labels[node][rackLabel], "use": "hot", "team": harness.PodLabelValue,
		} {
			s.Expect(reported).To(HaveKeyWithValue([2]string{node, attribute}, value))
		}
	}
	s.Expect(dataNodesByZone(s)).To(And(HaveLen(3), HaveEach(HaveLen(2))))
	s.Expect(s.Settings()[awarenessAttributes]).To(ContainSubstring("zone"))

	const wide = harness.Docs + "-wide"
	s.CreateIndex(wide, 12, 2)
	expectCopiesApart(s, wide)
	expectCopiesApart(s, harness.Docs)
}

func keepsReplicasUnassigned(s *harness.Scenario) {
	const forced, shards = harness.Docs + "-forced", 4
	s.CreateIndex(forced, shards, 2)
	s.Call(http.MethodPut, "/"+forced+"/_settings", `{"index.unassigned.node_left.delayed_timeout": 0}`, nil)

	byZone := dataNodesByZone(s)
	delete(byZone, s.NodeLabels()[names.Node(s.Name, "master", 0)][corev1.LabelTopologyZone])
	zone := slices.Min(slices.Collect(maps.Keys(byZone)))
	selector := "--selector=" + corev1.LabelTopologyZone + "=" + zone
	uncordon := s.Cordon(selector)
	s.AllowStall(v1.ReasonUnschedulable)
	harness.Kubectl(s.T, append([]string{"delete", "pods", "--namespace", s.Namespace}, byZone[zone]...)...)

	// Four nodes are left, so that every shard has a node without a copy to crowd onto.
	unassigned := func() []harness.Shard {
		return slices.DeleteFunc(s.Shards(forced), func(shard harness.Shard) bool { return shard.State != "UNASSIGNED" })
	}
	s.Eventually(unassigned).Should(HaveLen(shards))
	s.Consistently(unassigned, 15*time.Second).Should(HaveLen(shards))
	expectCopiesApart(s, forced)
	var explanation struct {
		Nodes []struct{ Deciders []struct{ Decider string } } `json:"node_allocation_decisions"`
	}
	s.Call(http.MethodPost, "/_cluster/allocation/explain", `{"index": "`+forced+`", "shard": 0, "primary": false}`, &explanation)
	s.Expect(explanation.Nodes).To(ContainElement(HaveField("Deciders", ConsistOf(HaveField("Decider", "awareness")))),
		"a node that only awareness keeps the replica from")

	s.AwaitNotReady()
	uncordon()
	s.Settle(harness.Moves{Restart: byZone[zone]})
	s.AwaitGreen()
	expectCopiesApart(s, forced)
}

func dataNodesByZone(s *harness.Scenario) map[string][]string {
	zones := map[string][]string{}
	for node, labels := range s.NodeLabels() {
		if set, _, _ := names.ParseNode(s.Name, node); set == "data" {
			zones[labels[corev1.LabelTopologyZone]] = append(zones[labels[corev1.LabelTopologyZone]], node)
		}
	}
	return zones
}

// expectCopiesApart judges by the labels of the Kubernetes nodes, not by what Elasticsearch was told.
func expectCopiesApart(s *harness.Scenario, index string) {
	s.Eventually(func(g Gomega) {
		labels := s.NodeLabels()
		zones := map[string][]string{}
		for _, shard := range s.Shards(index) {
			if shard.State != "UNASSIGNED" {
				g.Expect(shard.State).To(Equal("STARTED"))
				zone := labels[shard.Node][corev1.LabelTopologyZone]
				g.Expect(zones[shard.Shard]).NotTo(ContainElement(zone), "zones of shard %s of %s", shard.Shard, index)
				zones[shard.Shard] = append(zones[shard.Shard], zone)
			}
		}
		g.Expect(zones).NotTo(BeEmpty())
	}, 30*time.Second).Should(Succeed())
}
