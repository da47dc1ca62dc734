package elasticsearch

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/render"
)

func podFrom(g *WithT, text string) *corev1.Pod {
	pod := &corev1.Pod{}
	g.Expect(yaml.UnmarshalStrict([]byte(text), pod)).To(Succeed())
	pod.Name = "p"
	return pod
}

func TestOnlyAPodThatLacksANodeLabelHasThatProblem(t *testing.T) {
	g := NewWithT(t)
	p := &pass{reconciler: &reconciler{}}
	config := render.SetConfig{
		Revisions:  map[string]render.RevisionConfig{"r": {Sources: []render.Source{{Setting: "node.attr.zone", NodeLabel: "zone"}}}},
		NodeLabels: map[string]map[string]string{"labelled": {"zone": "a"}, "bare": {}},
	}
	pod := func(host, phase string) *corev1.Pod {
		return podFrom(g, "{metadata: {labels: {"+v1.LabelRevision+": r}}, spec: {nodeName: "+host+", containers: []}, status: {phase: "+phase+"}}")
	}
	g.Expect(p.missingValue(pod("bare", "Pending"), config)).To(And(
		HaveField("Reason", v1.ReasonNodeLabelMissing), HaveField("Needs", model.Person),
		HaveField("Message", "pod p on Kubernetes node bare has no value for node.attr.zone: the node's label zone is missing or empty")))
	g.Expect(p.missingValue(pod("labelled", "Pending"), config)).To(BeNil())
	g.Expect(p.missingValue(pod("bare", "Running"), config)).To(BeNil())
	g.Expect(p.missingValue(pod("bare", "Pending"), render.SetConfig{})).To(BeNil(), "its NodeSet reports nothing")
}
