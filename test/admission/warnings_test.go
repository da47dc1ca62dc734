package admission

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestWarnings(t *testing.T) {
	const template = "spec.nodeSets[0].podTemplate"
	u := newUser(t)
	for _, w := range []struct{ name, manifest, warned, quiet, start string }{
		{"two masters", sets("{name: a, count: 1}, {name: b, count: §}"), "1", "2", "spec.nodeSets: with two masters"},
		{"no data", config("node.roles: [master§]"), "", ", data", "spec.nodeSets: no set has data"},
		{"emptyDir", pod("volumes: [{name: elasticsearch-data, §}]"), "emptyDir: {}", "hostPath: {path: /data}", template + ".spec.volumes"},
		{"emptyDir without state", sets("{name: a, count: 1, config: {node.roles: [§]}, podTemplate: {spec: {volumes: [{name: elasticsearch-data}]}}}, {name: b, count: 3}"),
			"master", "ingest", template + ".spec.volumes"},
		{"large heap", server("env: [{name: ES_JAVA_OPTS, value: -Xmx§}]"), "2g", "1g", template + ".spec.containers[0].env[0].value"},
		{"unknown volume", server("volumeMounts: [{name: §, mountPath: /a}]"), "elastic-internal-scripts", "elasticsearch-logs", template + ".spec.containers[0].volumeMounts[0]"},
		{"missing label", set(`attributes: [{name: team, valueFrom: {fieldRef: {fieldPath: "metadata.labels['team']"}}}], podTemplate: {metadata: {labels: {§: a}}}`),
			"teem", "team", template + ".metadata.labels[team]"},
		{"image of another version", cluster(`image: "example.test:5000/es:§"`), "8.19.20", "8.19.21-plugins", "spec.image"},
		{"no restarts", cluster("updateStrategy: {changeBudget: {maxUnavailable: §}}"), "0", "-1", "spec.updateStrategy.changeBudget.maxUnavailable"},
		{"ECK's selector", cluster("http: {service: {spec: {selector: {§: logs}}}}"), "elasticsearch.k8s.elastic.co/cluster-name", "shardwright.io/cluster", "spec.http.service.spec.selector"},
	} {
		t.Run(w.name, func(t *testing.T) {
			g := NewWithT(t)
			g.Expect(u.try(t, fill(w.manifest, w.warned))).To(Succeed())
			g.Expect(u.warnings).To(ConsistOf(HavePrefix(w.start)))
			g.Expect(u.try(t, fill(w.manifest, w.quiet))).To(Succeed())
			g.Expect(u.warnings).To(BeEmpty())
		})
	}
}
