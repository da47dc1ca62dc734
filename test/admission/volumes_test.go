package admission

import (
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
)

func TestAutoGrowAndReplaceLostNodes(t *testing.T) {
	const autoGrow = "spec.nodeSets[0].autoGrow"
	testRules(t, []rule{
		{"a threshold of nothing", set("autoGrow: {atPercent: §, maxSize: 2Ti}"), "0", "1", autoGrow + ".atPercent"},
		{"a threshold that is never passed", set("autoGrow: {atPercent: §, maxSize: 2Ti}"), "100", "75", autoGrow + ".atPercent"},
		{"a size without its unit", set("autoGrow: {maxSize: §}"), "500", "500Gi", autoGrow + ".maxSize"},
		{"no size", set("autoGrow: {§}"), "atPercent: 70", "maxSize: 1Gi", autoGrow + ".maxSize"},
		{"no shards", sets("{name: a, count: 3, autoGrow: {maxSize: 2Ti}, config: {node.roles: [§]}}, {name: b, count: 3}"), "master", "data_warm", autoGrow},
		{"only a cache", sets("{name: a, count: 3, autoGrow: {maxSize: 2Ti}, config: {node.roles: [§]}}, {name: b, count: 3}"), "data_frozen", "data_cold", autoGrow},
		{"no claim", set("autoGrow: {maxSize: 2Ti}, podTemplate: {spec: {volumes: [{name: §, emptyDir: {}}]}}"), "elasticsearch-data", "scratch", autoGrow},
		{"a time without its unit", cluster(`replaceLostNodes: {after: "§"}`), "10", "10m", "spec.replaceLostNodes.after"},
	})
}

func TestAChangeThatReplacesVolumesIsAdmittedWithAWarning(t *testing.T) {
	const template = "spec.nodeSets[0].volumeClaimTemplates[0]"
	const old = "resources: {requests: {storage: 10Gi}}"
	for name, tc := range map[string]struct {
		manifest string
		warned   OmegaMatcher
	}{
		"a smaller size":   {claim("resources: {requests: {storage: 9Gi}}"), ConsistOf(HavePrefix(template + ".spec.resources.requests.storage: a claim cannot shrink from 10Gi"))},
		"the default size": {set(""), ConsistOf(ContainSubstring("drained and given new volumes"))},
		"another class":    {claim(old + ", storageClassName: fast"), ConsistOf(HavePrefix(template + ".spec.storageClassName: "))},
		"labels":           {set("volumeClaimTemplates: [{metadata: {name: elasticsearch-data, labels: {a: b}}, spec: {" + old + "}}]"), BeEmpty()},
	} {
		t.Run(name, func(t *testing.T) {
			g, u := NewWithT(t), newUser(t)
			u.run(t, claim(old), func(*v1.ElasticsearchStatus) {})
			g.Expect(u.replace(t, tc.manifest)).To(Succeed())
			g.Expect(u.warnings).To(tc.warned)
		})
	}
}
