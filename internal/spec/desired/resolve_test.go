package desired

import (
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	v1 "github.com/shardwright/shardwright/api/v1"
)

func object(t *testing.T, spec string) *v1.Elasticsearch {
	t.Helper()
	es := &v1.Elasticsearch{}
	es.Name = "logs"
	// The spec's own UnmarshalJSON would pass over a misspelt field.
	type fields v1.ElasticsearchSpec
	NewWithT(t).Expect(yaml.UnmarshalStrict([]byte("{"+spec+"}"), (*fields)(&es.Spec))).To(Succeed())
	return es
}

func withSet(fields string) string {
	return "version: 8.19.21, nodeSets: [{name: all, count: 3, " + fields + "}]"
}

func resolve(t *testing.T, es *v1.Elasticsearch, in Inputs) *Cluster {
	t.Helper()
	c, err := Resolve(es, in)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return c
}

func grant(es *v1.Elasticsearch, c *Cluster) {
	es.Status.Orchestration = &v1.Orchestration{}
	for _, s := range c.Sets {
		es.Status.Orchestration.Sets = append(es.Status.Orchestration.Sets,
			v1.SetGrant{Name: s.Name, Grant: v1.Grant{Size: s.Size, Revision: s.Revision, Template: s.Template, Claims: s.Claims}})
	}
}

func TestScaledSize(t *testing.T) {
	g := NewWithT(t)
	es := object(t, "version: 8.19.21, nodeSets: [{name: hot, scaling: {min: 2, max: 5}}]")
	size := func(replicas map[string]int32) int32 { return resolve(t, es, Inputs{Replicas: replicas}).Sets[0].Size }
	g.Expect(size(nil)).To(BeEquivalentTo(2), "a new set starts at its minimum")

	grant(es, &Cluster{Sets: []Set{{Name: "hot", Size: 4}}})
	g.Expect(size(nil)).To(BeEquivalentTo(4), "switching to scaling keeps the size")
	g.Expect(size(map[string]int32{"hot": 0})).To(BeEquivalentTo(2))
	g.Expect(size(map[string]int32{"hot": 3})).To(BeEquivalentTo(3))
	g.Expect(size(map[string]int32{"hot": 9})).To(BeEquivalentTo(5))
}

func TestRemovingARestartAnnotationRestartsNothing(t *testing.T) {
	g, es := NewWithT(t), object(t, withSet(""))
	before := resolve(t, es, Inputs{})
	es.Annotations = map[string]string{v1.AnnotationRestart: "1"}
	restarted := resolve(t, es, Inputs{Restarts: map[string]string{"all": "a"}})
	g.Expect(restarted.Sets[0].Revision).NotTo(Equal(before.Sets[0].Revision))

	grant(es, restarted)
	es.Annotations = nil
	g.Expect(resolve(t, es, Inputs{}).Sets).To(Equal(restarted.Sets))
	g.Expect(resolve(t, es, Inputs{Restarts: map[string]string{"all": "b"}}).Sets[0].Revision).NotTo(Equal(restarted.Sets[0].Revision))
}

func TestAwarenessAndAttributes(t *testing.T) {
	g := NewWithT(t)
	c := resolve(t, object(t, `version: 8.19.21,
		allocationAwareness: {attributes: [{name: zone, valueFrom: {nodeLabel: {key: z}}, forcedValues: [a, b]}, {name: row}]},
		nodeSets: [
			{name: a, count: 1, config: {cluster.routing.allocation.awareness.attributes: "rack,k8s_node_name"},
				attributes: [{name: row, value: r}, {name: disk, valueFrom: {nodeLabel: {key: d}}}]},
			{name: b, count: 1, config: {cluster.routing.allocation.awareness.attributes: [hall, rack]},
				attributes: [{name: zone, value: a}]}]`), Inputs{})
	g.Expect(c.Awareness).To(Equal([]Awareness{{"zone", []string{"a", "b"}}, {Name: "row"}, {Name: "hall"}, {Name: "rack"}}))

	a, b := c.Sets[0].Template, c.Sets[1].Template
	g.Expect(a.Config).To(BeEmpty())
	g.Expect(a.Attributes).To(HaveExactElements(HaveField("Name", "disk"), HaveField("Name", "row"), HaveField("Name", "zone")))
	g.Expect(a.SpreadOver).To(Equal([]string{"z"}))
	g.Expect(b.Attributes).To(Equal([]v1.Attribute{{Name: "zone", Value: new("a")}}))
	g.Expect(b.SpreadOver).To(BeEmpty())
}

func TestClaims(t *testing.T) {
	const defaults = `spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}`
	for fields, want := range map[string]string{
		``: `[{name: elasticsearch-data, ` + defaults + `}]`,
		`podTemplate: {spec: {volumes: [{name: elasticsearch-data, emptyDir: {}}]}}`:                                                            `null`,
		`volumeClaimTemplates: [{metadata: {name: logs, labels: {a: b}}}]`:                                                                      `[{name: elasticsearch-data, ` + defaults + `}, {name: logs, labels: {a: b}, ` + defaults + `}]`,
		`volumeClaimTemplates: [{metadata: {name: elasticsearch-data}, spec: {volumeMode: Filesystem, resources: {requests: {storage: 5Gi}}}}]`: `[{name: elasticsearch-data, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}}}]`,
	} {
		es := object(t, withSet(fields))
		NewWithT(t).Expect(yaml.Marshal(resolve(t, es, Inputs{}).Sets[0].Claims)).To(MatchYAML(want), fields)
		NewWithT(t).Expect(es).To(Equal(object(t, withSet(fields))), "the object may be the cache's")
	}
}

func TestOverrides(t *testing.T) {
	es := object(t, withSet(""))
	es.Annotations = map[string]string{
		v1.AnnotationAdoptVolumes: "true", v1.AnnotationNewCluster: "uuid\n",
		v1.AnnotationAcceptDataLoss: "a, b,", v1.AnnotationIgnoreDeprecations: "9.1.0", v1.AnnotationSkipSnapshot: "9.2.0",
		v1.AnnotationApprove: " abc ",
	}
	NewWithT(t).Expect(resolve(t, es, Inputs{}).Overrides).To(Equal(Overrides{true, "uuid", []string{"a", "b"}, "9.1.0", "9.2.0", "abc"}))
}

func TestGrantedIgnoresTheSpecsSets(t *testing.T) {
	g, es := NewWithT(t), object(t, withSet("config: {a: b}"))
	g.Expect(Granted(es).Sets).To(BeEmpty())

	running := resolve(t, es, Inputs{})
	grant(es, running)
	es.Spec = object(t, "version: nonsense, nodeSets: []").Spec
	running.Unusable = true
	g.Expect(Granted(es)).To(Equal(running))
}
