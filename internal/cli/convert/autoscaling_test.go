package convert

import (
	"testing"

	. "github.com/onsi/gomega"
)

func autoscaler(cluster, policies string) string {
	return eck("autoscaling", "ElasticsearchAutoscaler", "name: a", "elasticsearchRef: {name: "+cluster+"}, policies: ["+policies+"]")
}

// scaled converts an autoscaler with its cluster. It returns the autoscaler's result, and the sets without their config.
func scaled(g *WithT, policies, sets string) (Result, []byte) {
	got := convertTogether(g, autoscaler("shop", policies), eck("elasticsearch", "Elasticsearch", "name: shop", "version: 8.19.21, nodeSets: ["+sets+"]"))
	for _, set := range objects(child(got[1].Object.Object, "spec"), "nodeSets") {
		delete(set, "config")
	}
	return got[0], yamlAt(g, got[1].Object, "spec", "nodeSets")
}

const (
	dataRole   = "config: {node.roles: [data]}"
	dataPolicy = "{name: p, roles: [data], resources: {nodeCount: {min: 3, max: 7}}}"
)

func TestAPolicysBoundsBecomeScaling(t *testing.T) {
	for name, c := range map[string]struct{ sets, want string }{
		"one set": {
			"{name: a, count: 4, " + dataRole + "}, {name: b, count: 1, config: {node.roles: [data, ingest]}}",
			"[{name: a, scaling: {min: 3, max: 7}}, {name: b, count: 1}]",
		},
		"shared between sets": {
			"{name: a, " + dataRole + "}, {name: b, " + dataRole + "}",
			"[{name: a, scaling: {min: 2, max: 4}}, {name: b, scaling: {min: 1, max: 3}}]",
		},
		"a set over its share": {"{name: a, count: 9, " + dataRole + "}", "[{name: a, scaling: {min: 3, max: 9}}]"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			got, sets := scaled(g, dataPolicy, c.sets)
			g.Expect(sets).To(MatchYAML(c.want))
			g.Expect(got.Absorbed).To(BeTrue())
			g.Expect(got.Notes).To(noted(Warning, "", "HorizontalPodAutoscaler"))
		})
	}
}

func TestAPolicysStorageBecomesAutoGrow(t *testing.T) {
	claim := func(name, size string) string {
		return ", volumeClaimTemplates: [{metadata: {name: " + name + "}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: " + size + "}}}}]"
	}
	const data, grows = "elasticsearch-data", ", autoGrow: {maxSize: 1Ti}"
	const emptyDir = ", podTemplate: {spec: {volumes: [{name: elasticsearch-data, emptyDir: {}}]}}"
	for name, c := range map[string]struct{ role, storage, set, want, dropped string }{
		"a claim within the range":  {"data", "{min: 10Gi, max: 1Ti}", claim(data, "20Gi"), claim(data, "20Gi") + grows, ""},
		"a claim below the minimum": {"data", "{min: 10Gi, max: 1Ti}", claim(data, "5Gi"), claim(data, "10Gi") + grows, ""},
		"the default claim":         {"data", "{min: 10Gi, max: 1Ti}", "", claim(data, "10Gi") + grows, ""},
		"a claim at the maximum":    {"data", "{min: 10Gi, max: 1Ti}", claim(data, "1Ti"), claim(data, "1Ti"), "no room to grow"},
		"no claim":                  {"data", "{min: 10Gi, max: 1Ti}", emptyDir, emptyDir, "has no claim named"},
		"no data":                   {"ingest", "{min: 10Gi, max: 1Ti}", "", "", "holds no data"},
		"only a cache":              {"data_frozen", "{min: 10Gi, max: 1Ti}", "", "", "holds no data"},
		"no maximum":                {"data", "{min: 10Gi, max: lots}", "", "", "not a size"},
		"no range":                  {"data", "1Ti", "", "", "not a range"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			got, sets := scaled(g, "{roles: ["+c.role+"], resources: {nodeCount: {min: 1, max: 2}, storage: "+c.storage+"}}",
				"{name: a, config: {node.roles: ["+c.role+"]}"+c.set+"}")
			g.Expect(sets).To(MatchYAML("[{name: a, scaling: {min: 1, max: 2}" + c.want + "}]"))
			if c.dropped == "" {
				g.Expect(got.Notes).To(noted(Rewritten, "spec.policies[0].resources.storage", "autoGrow up to 1Ti"))
			} else {
				g.Expect(got.Notes).To(noted(Dropped, "spec.policies[0].resources.storage", c.dropped))
			}
		})
	}
}

func TestMastersKeepACount(t *testing.T) {
	g := NewWithT(t)
	got, sets := scaled(g, "{roles: [master, data], resources: {nodeCount: {min: 3, max: 7}}}", "{name: a, config: {node.roles: [data, master]}}")
	g.Expect(sets).To(MatchYAML("[{name: a, count: 3}]"))
	g.Expect(got.Notes).To(noted(Dropped, "spec.policies[0].resources.nodeCount", "masters cannot have scaling"))
}

func TestWhatAutoscalingCannotCarryIsListed(t *testing.T) {
	g := NewWithT(t)
	got, sets := scaled(g, `
  {roles: [data], deciders: {proactive_storage: {forecast_window: 5m}}, resources: {
    nodeCount: {min: 1, max: 2}, cpu: {min: 1, max: 2}, memory: {min: 2Gi, max: 4Gi}, storage: {min: 1Gi, max: 2Gi}}},
  {roles: [ml], resources: {nodeCount: {min: 1, max: 2}}},
  {roles: [ingest], resources: {nodeCount: {min: 1}}}`,
		"{name: a, "+dataRole+"}, {name: b, count: 2, config: {node.roles: [ingest]}}")
	g.Expect(sets).To(MatchYAML("[{name: a, scaling: {min: 1, max: 2}, autoGrow: {maxSize: 2Gi}}, {name: b, count: 2}]"))
	g.Expect(got.Notes).To(And(
		noted(Dropped, "spec.policies[0].resources.cpu", "podTemplate"),
		noted(Dropped, "spec.policies[0].resources.memory", "podTemplate"),
		noted(Dropped, "spec.policies[0].deciders", "not used"),
		noted(Dropped, "spec.policies[1]", "no set has exactly its roles"),
		noted(Dropped, "spec.policies[2]", "nodeCount.max")))
}

func TestAnAutoscalerWithoutItsClusterPassesThrough(t *testing.T) {
	g := NewWithT(t)
	got := convertTogether(g, autoscaler("other", dataPolicy), eckCluster("name: shop"))[0]
	g.Expect(got).To(And(HaveField("Object", BeNil()), HaveField("Absorbed", false), HaveField("Notes", noted(Warning, "", "not in the input"))))
}
