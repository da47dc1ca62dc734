package desired

import (
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
)

func withPod(fields string) string { return withSet("podTemplate: {spec: {" + fields + "}}") }

func withServer(fields string) string {
	return withPod("containers: [{name: elasticsearch, " + fields + "}]")
}

// The specs of one group share a revision, and no two groups do.
func TestOnlyMeaningChangesTheRevision(t *testing.T) {
	groups := [][]string{
		{
			withSet(""),
			withSet("config: null, podTemplate: null"),
			withSet("config: {a: {}}, attributes: [], podTemplate: {metadata: {creationTimestamp: null, labels: {}}}"),
			withPod(`containers: [], securityContext: {}, nodeSelector: {}, hostNetwork: false, priorityClassName: ""`),
			withSet("volumeClaimTemplates: [{metadata: {name: elasticsearch-data}, spec: {storageClassName: fast}}]"),
			withSet("config: {cluster.routing.allocation.awareness.attributes: k8s_node_name}"),
			"version: 8.19.21, distribution: Default, image: 'docker.elastic.co/elasticsearch/elasticsearch:8.19.21', nodeSets: [{name: other, count: 1}]",
			withSet("") + ", paused: true, oneMasterPerHost: false, auth: {roles: [{secretName: a}]}, http: {tls: {certificate: {secretName: a}}}",
		},
		{withSet("") + ", http: {tls: {selfSignedCertificate: {disabled: true}}}"},
		{withSet("") + ", oneMasterPerHost: true"},
		{withSet("config: {a.b: true}"), withSet(`config: {a: {b: "true"}}`), withSet("") + ", config: {a.b: true}", withSet("config: {a.b: true}") + ", config: {a: {b: 1}}"},
		{withSet("config: {node.roles: [master, data]}"), withSet(`config: {node.roles: "data, master"}`)},
		{
			withSet("attributes: [{name: a, value: x}, {name: b, value: z}]"),
			withSet("attributes: [{name: b, value: z}]") + ", allocationAwareness: {attributes: [{name: a, value: x, forcedValues: [x]}]}",
		},
		{withServer(""), withServer("resources: {limits: {}}, env: [], lifecycle: {}, securityContext: {capabilities: {}}")},
		{withServer("resources: {limits: {memory: 1Gi, cpu: 0.5}}"), withServer("resources: {limits: {cpu: 500m, memory: 1024Mi}}"), withServer(`resources: {limits: {cpu: "0.50", memory: 1073741824}}`)},
		{withServer("resources: {limits: {memory: 1G, cpu: 0.5}}"), withServer("resources: {limits: {memory: 1000M, cpu: 0.5}}")},
		{withServer(`env: [{name: A, value: 1Gi}]`)},
		{withServer(`env: [{name: A, value: 1024Mi}]`)},
		{withServer("securityContext: {capabilities: {drop: []}}")},
		{withServer("securityContext: {readOnlyRootFilesystem: false}")},
		{withPod("securityContext: {runAsUser: 0}")},
		{withPod("affinity: {}"), withPod("affinity: {nodeAffinity: null}")},
		{withPod("topologySpreadConstraints: []")},
		{withPod(`nodeSelector: {a: ""}`)},
		{withPod("volumes: [{name: a, emptyDir: {}}]"), withPod(`volumes: [{name: a, emptyDir: {medium: ""}}]`)},
		{withPod("volumes: [{name: a, emptyDir: {sizeLimit: 1Gi}}]"), withPod("volumes: [{name: a, emptyDir: {sizeLimit: 1024Mi}}]")},
	}
	g, seen := NewWithT(t), map[string]bool{}
	for _, group := range groups {
		first := resolve(t, object(t, group[0]), Inputs{}).Sets[0]
		g.Expect(seen).NotTo(HaveKey(first.Revision), group[0])
		seen[first.Revision] = true
		for _, spec := range group[1:] {
			g.Expect(resolve(t, object(t, spec), Inputs{}).Sets[0].Template).To(Equal(first.Template), spec)
		}
	}
}

// If this fails, the change would restart every managed cluster when the operator is upgraded.
func TestRevisionsArePinned(t *testing.T) {
	full := object(t, `version: 7.17.29, config: {a: {b: [1, "<é>"]}},
		allocationAwareness: {attributes: [{name: zone, valueFrom: {nodeLabel: {key: topology.kubernetes.io/zone}}}]},
		nodeSets: [{name: all, count: 3, config: {node.roles: "master, data"},
			attributes: [{name: use, value: hot}, {name: host, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}],
			podTemplate: {spec: {affinity: {}, containers: [{name: elasticsearch, resources: {limits: {cpu: 0.5, memory: 4096Mi}}}]}}}]`)
	full.Annotations = map[string]string{v1.AnnotationRestart: "1"}
	revision := func(es *v1.Elasticsearch, in Inputs) string { return resolve(t, es, in).Sets[0].Revision }
	NewWithT(t).Expect([]string{
		revision(object(t, withSet("")), Inputs{}),
		revision(object(t, "version: 6.8.23, distribution: OSS, nodeSets: [{name: all, count: 1}]"), Inputs{}),
		revision(full, Inputs{SecureSettings: "digest", Restarts: map[string]string{"all": "2"}}),
	}).To(Equal([]string{"4f63ca1353", "02bac12431", "91f8b6e6c8"}))
}

func TestDefaultsOfOSS(t *testing.T) {
	c := resolve(t, object(t, "version: 6.8.23, distribution: OSS, nodeSets: [{name: all, count: 1}]"), Inputs{})
	NewWithT(t).Expect(c.Sets[0].Template).To(Equal(v1.NodeTemplate{
		Version: "6.8.23", Distribution: v1.DistributionOSS, Roles: v1.Roles{"data", "ingest", "master"},
		Image: "docker.elastic.co/elasticsearch/elasticsearch-oss:6.8.23",
	}))
}
