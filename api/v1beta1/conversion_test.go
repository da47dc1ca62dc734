package v1beta1_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/shardwright/shardwright/api/v1beta1"
)

func parse(g Gomega, text string) *unstructured.Unstructured {
	es := &unstructured.Unstructured{}
	raw, err := yaml.YAMLToJSON([]byte(text))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(json.Unmarshal(raw, &es.Object)).To(Succeed())
	return es
}

func TestFlatAwareness(t *testing.T) {
	g := NewWithT(t)
	draft := parse(g, `
apiVersion: shardwright.io/v1beta1
spec:
  allocationAwareness: {attributes: [zone, rack]}
  nodeSets: [{name: all, attributes: [{name: zone, valueFrom: {nodeLabel: example.com/zone}}, {name: rack, value: r1}]}]`)
	es := draft.DeepCopy()
	v1beta1.ToV1(es)
	g.Expect(es).To(Equal(parse(g, `
apiVersion: shardwright.io/v1
spec:
  allocationAwareness: {attributes: [{name: zone}, {name: rack}]}
  nodeSets: [{name: all, attributes: [{name: zone, valueFrom: {nodeLabel: {key: example.com/zone}}}, {name: rack, value: r1}]}]`)))
	v1beta1.FromV1(es)
	g.Expect(es).To(Equal(draft), "an object that v1beta1 can express needs no stash")
}

func TestEditsWinOverTheStash(t *testing.T) {
	const (
		zone   = `{name: zone, forcedValues: [a, b]}`
		rack   = `{name: rack, value: r1}`
		hot    = `{name: hot, scaling: {min: 1, max: 2}}`
		warm   = `{name: warm, scaling: {min: 3, max: 4}}`
		before = `{paused: true, updateStrategy: {restartBy: zone}, allocationAwareness: {attributes: [` + zone + `, ` + rack + `]}, nodeSets: [` + hot + `, ` + warm + `]}`
	)
	for name, c := range map[string]struct{ written, want string }{
		"reordered": {
			`{allocationAwareness: {attributes: [rack, zone]}, nodeSets: [{name: warm}, {name: hot}]}`,
			`{paused: true, updateStrategy: {restartBy: zone}, allocationAwareness: {attributes: [` + rack + `, ` + zone + `]}, nodeSets: [` + warm + `, ` + hot + `]}`,
		},
		"removed": {
			`{allocationAwareness: {attributes: [rack]}, nodeSets: [{name: warm}]}`,
			`{paused: true, allocationAwareness: {attributes: [` + rack + `]}, nodeSets: [` + warm + `]}`,
		},
		"renamed": {
			`{allocationAwareness: {attributes: [zone, row]}, nodeSets: [{name: cold}, {name: warm}]}`,
			`{paused: true, updateStrategy: {restartBy: zone}, allocationAwareness: {attributes: [` + zone + `, {name: row}]}, nodeSets: [{name: cold}, ` + warm + `]}`,
		},
		"given a count and a budget": {
			`{updateStrategy: {changeBudget: {maxSurge: 1}}, allocationAwareness: {attributes: [zone]}, nodeSets: [{name: hot, count: 0}, {name: warm}]}`,
			`{paused: true, updateStrategy: {restartBy: zone, changeBudget: {maxSurge: 1}}, allocationAwareness: {attributes: [` + zone + `]}, nodeSets: [{name: hot, count: 0}, ` + warm + `]}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			es := parse(g, "spec: "+before)
			v1beta1.FromV1(es)
			es.Object["spec"] = parse(g, c.written).Object
			v1beta1.ToV1(es)
			g.Expect(es.Object["spec"]).To(Equal(parse(g, c.want).Object))
			g.Expect(es.GetAnnotations()).To(BeEmpty())
		})
	}
}

func TestCanaryAndWindowsOutlastAWriteThroughV1beta1(t *testing.T) {
	const (
		rollout = `canary: {soak: 10m, approval: Manual}, windows: [{start: "0 2 * * SAT", duration: 4h, timeZone: Europe/Paris}]`
		before  = `spec: {updateStrategy: {restartBy: zone, ` + rollout + `}, allocationAwareness: {attributes: [{name: zone}]}}`
	)
	for written, want := range map[string]string{
		`{version: 8.19.21}`:                              `{version: 8.19.21, updateStrategy: {` + rollout + `}}`,
		`{updateStrategy: {changeBudget: {maxSurge: 1}}}`: `{updateStrategy: {changeBudget: {maxSurge: 1}, ` + rollout + `}}`,
	} {
		g := NewWithT(t)
		es := parse(g, before)
		v1beta1.FromV1(es)
		g.Expect(es.Object["spec"]).To(HaveKeyWithValue("updateStrategy", BeEmpty()))
		es.Object["spec"] = parse(g, written).Object
		v1beta1.ToV1(es)
		g.Expect(es.Object["spec"]).To(Equal(parse(g, want).Object))
	}
}

func TestSpellingIsKept(t *testing.T) {
	g := NewWithT(t)
	stable := parse(g, `
apiVersion: shardwright.io/v1
metadata: {name: logs}
spec:
  paused: false
  config: {big: 9007199254740993, ratio: 0.5}
  http: {service: {spec: {ports: [{port: 9200}]}}, tls: {}}
  nodeSets:
  - {name: a, volumeClaimTemplates: [{spec: {resources: {requests: {storage: 1024Mi}}}}]}
  - {name: b, volumeClaimTemplates: [{spec: {resources: {requests: {storage: 1e1.5Gi}}}}]}`)
	es := stable.DeepCopy()
	v1beta1.FromV1(es)
	v1beta1.ToV1(es)
	g.Expect(es).To(Equal(stable))
}

func TestStashTooLargeForAnAnnotation(t *testing.T) {
	g := NewWithT(t)
	stable := parse(g, fmt.Sprintf("{apiVersion: shardwright.io/v1, spec: {config: {a: %s}}}", strings.Repeat("x", 300<<10)))
	es := stable.DeepCopy()
	v1beta1.FromV1(es)
	g.Expect(validation.ValidateAnnotationsSize(es.GetAnnotations())).To(Succeed())
	v1beta1.ToV1(es)
	g.Expect(es).To(Equal(stable))
}

func TestUnreadableStashIsLeftForAdmission(t *testing.T) {
	for _, stash := range []string{"", "{", "[]", `{"paused":"yes"}`} {
		g := NewWithT(t)
		es := parse(g, "spec: {version: 8.19.21}")
		es.SetAnnotations(map[string]string{v1beta1.AnnotationV1Fields: stash})
		v1beta1.ToV1(es)
		g.Expect(es.Object["spec"]).To(HaveLen(1))
		g.Expect(es.GetAnnotations()).To(HaveKeyWithValue(v1beta1.AnnotationV1Fields, stash))
	}
}

func TestStashOnAV1ObjectHasNoEffect(t *testing.T) {
	g := NewWithT(t)
	es := parse(g, "spec: {version: 8.19.21}")
	es.SetAnnotations(map[string]string{v1beta1.AnnotationV1Fields: `{"paused":true}`})
	v1beta1.FromV1(es)
	v1beta1.ToV1(es)
	g.Expect(es.Object["spec"]).NotTo(HaveKey("paused"))
}
