package preview_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/plan/preview"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

func specOf(g *WithT, text string) (spec v1.ElasticsearchSpec) {
	// The spec's own decoder would let a misspelt field pass.
	type fields v1.ElasticsearchSpec
	g.Expect(yaml.UnmarshalStrict([]byte(text), (*fields)(&spec))).To(Succeed())
	return spec
}

// running is a cluster that has reached a spec, with its first set's first node elected.
func running(g *WithT, spec string) *v1.Elasticsearch {
	es := &v1.Elasticsearch{Spec: specOf(g, spec)}
	es.Name = "c"
	if len(es.Spec.SecureSettings) > 0 {
		es.Status.SecureSettings = "digest"
	}
	want, err := desired.Resolve(es, desired.Inputs{SecureSettings: es.Status.SecureSettings})
	g.Expect(err).NotTo(HaveOccurred())
	ledger := &v1.Orchestration{Sequence: 1, HighestVersion: es.Spec.Version, Zen1: want.Version.Zen1()}
	for _, set := range want.Sets {
		ledger.Sets = append(ledger.Sets, v1.SetGrant{Name: set.Name, Grant: v1.Grant{
			Sequence: 1, Size: set.Size, Revision: set.Revision, Template: set.Template, Claims: set.Claims,
		}})
		for i := range set.Size {
			es.Status.Nodes = append(es.Status.Nodes, v1.NodeStatus{
				Name: names.Node("c", set.Name, i), Version: es.Spec.Version, Revision: set.Revision,
				Attributes: map[string]string{"zone": string('a' + i%2)},
			})
		}
	}
	es.Status.Orchestration, es.Status.ClusterUUID, es.Status.ElectedMaster = ledger, "uuid", es.Status.Nodes[0].Name
	return es
}

const (
	masters = "{name: m, count: 3, config: {node.roles: [master]}}"
	tiered  = "{version: 8.19.21, nodeSets: [" + masters + ", {name: d, count: 3, config: {node.roles: [data]}}]}"
)

func TestPreviewNamesTheConsequences(t *testing.T) {
	for name, tc := range map[string]struct {
		from, to string
		want     []string
	}{
		"the same spec written otherwise": {
			tiered, `{version: 8.19.21, nodeSets: [{name: d, count: 3, config: {node: {roles: "data"}}}, ` + masters + "]}", nil,
		},
		"config and a downscale": {
			tiered, "{version: 8.19.21, nodeSets: [" + masters + ", {name: d, count: 2, config: {node.roles: [data], a.b: 1}}]}",
			[]string{"will be drained: c-es-d-2", "will leave: c-es-d-2", "will restart because of config.a.b: c-es-d-1, c-es-d-0"},
		},
		"an upgrade, with the elected master last": {
			tiered, "{version: 9.1.0, nodeSets: [" + masters + ", {name: d, count: 3, config: {node.roles: [data]}}]}",
			[]string{"will restart because of spec.version: c-es-d-2, c-es-d-1, c-es-d-0, c-es-m-2, c-es-m-1, c-es-m-0"},
		},
		"a rename on zen1": {
			"{version: 6.8.23, nodeSets: [{name: a, count: 2}]}", "{version: 6.8.23, nodeSets: [{name: b, count: 2}]}",
			[]string{"masters will join: c-es-b-0, c-es-b-1", "will be drained: c-es-a-0, c-es-a-1", "masters will leave, one at a time: c-es-a-1, c-es-a-0"},
		},
		"mixed nodes to dedicated masters": {
			"{version: 8.19.21, nodeSets: [{name: d, count: 3}]}", tiered,
			[]string{"masters will join: c-es-m-0, c-es-m-1, c-es-m-2", "will restart because of config.node.roles: c-es-d-2, c-es-d-1, c-es-d-0"},
		},
		"a container's memory, and a larger claim": {
			"{version: 8.19.21, nodeSets: [{name: a, count: 1}]}",
			`{version: 8.19.21, nodeSets: [{name: a, count: 1, volumeClaimTemplates: [{metadata: {name: elasticsearch-data}, spec: {resources: {requests: {storage: 2Gi}}}}],
 podTemplate: {spec: {containers: [{name: elasticsearch, resources: {limits: {memory: 4Gi}}}]}}}]}`,
			[]string{"volumes will grow, without a restart: c-es-a-0", "will restart because of podTemplate.spec.containers[elasticsearch].resources.limits.memory: c-es-a-0"},
		},
		"another storage class": {
			"{version: 8.19.21, nodeSets: [{name: a, count: 3}]}",
			"{version: 8.19.21, nodeSets: [{name: a, count: 3, volumeClaimTemplates: [{metadata: {name: elasticsearch-data}, spec: {storageClassName: fast}}]}]}",
			[]string{"will be drained: c-es-a-1, c-es-a-2, c-es-a-0", "will be replaced with new, empty volumes, one at a time: c-es-a-1, c-es-a-2, c-es-a-0"},
		},
		"a smaller claim for the only master": {
			"{version: 8.19.21, nodeSets: [{name: a, count: 1, volumeClaimTemplates: [{metadata: {name: elasticsearch-data}, spec: {resources: {requests: {storage: 2Gi}}}}]}]}",
			"{version: 8.19.21, nodeSets: [{name: a, count: 1}]}",
			[]string{
				"will be drained: c-es-a-0, c-es-a-1", "masters will join: c-es-a-1",
				"will be replaced with new, empty volumes, one at a time: c-es-a-0", "masters will leave, one at a time: c-es-a-1",
			},
		},
		"a label on the claims": {
			"{version: 8.19.21, nodeSets: [{name: a, count: 1}]}",
			"{version: 8.19.21, nodeSets: [{name: a, count: 1, volumeClaimTemplates: [{metadata: {name: elasticsearch-data, labels: {team: search}}}]}]}",
			[]string{"claims will be edited in place: c-es-a-0"},
		},
		"paused": {
			tiered, "{version: 8.19.21, paused: true, nodeSets: [" + masters + "]}",
			[]string{
				"will be drained: c-es-d-0, c-es-d-1, c-es-d-2", "will leave: c-es-d-2, c-es-d-1, c-es-d-0",
				"the cluster is paused, so none of this begins until spec.paused is false",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			es := running(g, tc.from)
			es.Spec = specOf(g, tc.to)
			forecast, err := preview.Run(es, nil, false)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(forecast.Summary()).To(Equal(tc.want))
		})
	}
}

func TestPreviewOfARevertRestartsOnlyThePodThatChanged(t *testing.T) {
	g := NewWithT(t)
	es := running(g, "{version: 8.19.21, image: typo, nodeSets: [{name: a, count: 3}]}")
	good := running(g, "{version: 8.19.21, nodeSets: [{name: a, count: 3}]}")
	es.Spec, es.Status.Nodes = good.Spec, good.Status.Nodes[:2]

	forecast, err := preview.Run(es, nil, false)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(forecast.Summary()).To(Equal([]string{"will restart because of spec.image: c-es-a-2"}))
}

func TestPreviewOfACorrectedStorageClassReplacesTheNodes(t *testing.T) {
	g := NewWithT(t)
	withClass := func(class string) string {
		return "{version: 8.19.21, nodeSets: [" + masters + ", {name: d, count: 1, config: {node.roles: [data]}," +
			" volumeClaimTemplates: [{metadata: {name: elasticsearch-data}, spec: {storageClassName: " + class + "}}]}]}"
	}
	es := running(g, withClass("standrad"))
	es.Status.Orchestration.Set("d").Unprovisioned = true
	es.Spec, es.Status.Nodes = specOf(g, withClass("standard")), es.Status.Nodes[:3]

	forecast, err := preview.Run(es, nil, false)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(forecast.Summary()).To(Equal([]string{"will be replaced with new, empty volumes, one at a time: c-es-d-0"}))
}

func TestPreviewNamesTheDeadNodeThatHoldsAChange(t *testing.T) {
	g := NewWithT(t)
	es := running(g, tiered)
	es.Status.Nodes = es.Status.Nodes[:5]
	g.Expect(preview.Run(es, nil, false)).To(HaveField("Summary()", BeEmpty()))

	es.Spec = specOf(g, strings.Replace(tiered, "[master]", "[master], a.b: 1", 1))
	g.Expect(preview.Run(es, nil, false)).To(HaveField("Summary()", Equal([]string{
		"will restart because of config.a.b: c-es-m-2, c-es-m-1, c-es-m-0", "will wait for nodes that are down: c-es-d-2",
	})))
}

func TestPreviewSeesSecureSettingsThatChangedDuringAPause(t *testing.T) {
	g := NewWithT(t)
	es := running(g, "{version: 8.19.21, secureSettings: [{secretName: keys}], nodeSets: [{name: a, count: 1}]}")
	g.Expect(preview.Run(es, nil, false)).To(HaveField("Summary()", BeEmpty()))
	es.Status.SecureSettings = ""
	g.Expect(preview.Run(es, nil, false)).To(HaveField("Summary()", BeEmpty()), "the status of an earlier release")
	es.Status.SecureSettings = "another"
	g.Expect(preview.Run(es, nil, false)).To(HaveField("Summary()", ConsistOf("will restart because of spec.secureSettings: c-es-a-0")))
}

func TestPreviewRestartsAZoneAtATime(t *testing.T) {
	g := NewWithT(t)
	es := running(g, `{version: 8.19.21, updateStrategy: {restartBy: zone},
 allocationAwareness: {attributes: [{name: zone, valueFrom: {nodeLabel: {key: zone}}}]},
 nodeSets: [`+masters+", {name: d, count: 4, config: {node.roles: [data]}}]}")
	es.Annotations = map[string]string{v1.AnnotationRestart: "1"}

	forecast, err := preview.Run(es, nil, false)
	g.Expect(err).NotTo(HaveOccurred())
	var rounds [][]string
	for _, step := range forecast.Steps {
		rounds = append(rounds, step.Nodes)
	}
	g.Expect(rounds).To(Equal([][]string{{"c-es-d-1", "c-es-d-3"}, {"c-es-d-0", "c-es-d-2"}, {"c-es-m-2"}, {"c-es-m-1"}, {"c-es-m-0"}}))
}

func TestPreviewDoesNotGuessWhileElasticsearchIsSilent(t *testing.T) {
	g := NewWithT(t)
	es := running(g, tiered)
	es.Status.Nodes = nil
	g.Expect(preview.Run(es, nil, false)).Error().To(MatchError(ContainSubstring("no elected master answered")))
}

func TestPreviewOfANewClusterStartsEverything(t *testing.T) {
	g := NewWithT(t)
	es := &v1.Elasticsearch{Spec: specOf(g, tiered)}
	es.Name = "c"
	forecast, err := preview.Run(es, nil, false)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(forecast.Summary()).To(Equal([]string{"masters will join: c-es-m-0, c-es-m-1, c-es-m-2", "will join: c-es-d-0, c-es-d-1, c-es-d-2"}))
}
