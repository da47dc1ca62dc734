package preview_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/preview"
)

// friday is the day before the clocks of Paris go forward on a Sunday.
var friday = time.Date(2030, time.March, 29, 12, 0, 0, 0, time.UTC)

func TestPreviewShowsWindowsAndCanaries(t *testing.T) {
	const sets = "nodeSets: [" + masters + ", {name: d, count: 2, config: {node.roles: [data]}}]"
	for name, tc := range map[string]struct {
		strategy string
		want     []string
	}{
		"a window that is open": {
			`{windows: [{start: "0 11 * * FRI", duration: 4h}]}`,
			[]string{"will restart because of config.a.b: c-es-d-1, c-es-d-0, c-es-m-2, c-es-m-1, c-es-m-0"},
		},
		"a window after the clocks have changed": {
			`{windows: [{start: "0 4 * * SUN", duration: 4h, timeZone: Europe/Paris}]}`,
			[]string{
				"will wait for a window until 2030-03-31T02:00:00Z: c-es-m-0, c-es-m-1, c-es-m-2, c-es-d-0, c-es-d-1",
				"will restart because of config.a.b: c-es-d-1, c-es-d-0, c-es-m-2, c-es-m-1, c-es-m-0",
			},
		},
		"each set soaks, and one approval covers both": {
			`{canary: {soak: 10m, approval: Manual}}`,
			[]string{
				"will restart because of config.a.b: c-es-d-1, c-es-d-0, c-es-m-2, c-es-m-1, c-es-m-0",
				"will soak as the canary for 10m0s: c-es-d-1, c-es-m-2",
				"will wait for approval, with kubectl es approve c, after the canary: c-es-d-1",
			},
		},
		"a soak that outlasts the window": {
			`{canary: {soak: 2h}, windows: [{start: "0 12 * * *", duration: 1h}]}`,
			[]string{
				"will restart because of config.a.b: c-es-d-1, c-es-d-0, c-es-m-2, c-es-m-1, c-es-m-0",
				"will soak as the canary for 2h0m0s: c-es-d-1, c-es-m-2",
				"will wait for a window until 2030-03-30T12:00:00Z: c-es-m-0, c-es-m-1, c-es-m-2, c-es-d-0",
				"will wait for a window until 2030-03-31T12:00:00Z: c-es-m-0, c-es-m-1",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			es := running(g, "{version: 8.19.21, "+sets+"}")
			es.Spec = specOf(g, "{version: 8.19.21, config: {a.b: 1}, updateStrategy: "+tc.strategy+", "+sets+"}")
			g.Expect(preview.RunAt(friday, es, nil, false)).To(HaveField("Summary()", Equal(tc.want)))
		})
	}
}

// onTrial is a cluster of three nodes whose last one has been given the template of a spec.
func onTrial(g *WithT, good, spec string) (*v1.Elasticsearch, *v1.SetGrant) {
	es, before := running(g, spec), running(g, good)
	set, last := es.Status.Orchestration.Set("a"), before.Status.Orchestration.Set("a")
	set.LastGood = v1.NewLastGood(last.Revision, last.Template, set.Template)
	set.Trial = &v1.Trial{Attempt: 1, Nodes: []v1.TrialNode{{Name: "c-es-a-2"}}}
	copy(es.Status.Nodes, before.Status.Nodes[:2])
	return es, set
}

func TestPreviewGoesOnWithASoakThatHasBegun(t *testing.T) {
	g := NewWithT(t)
	es, set := onTrial(g, "{version: 8.19.21, nodeSets: [{name: a, count: 3}]}",
		"{version: 8.19.21, config: {a.b: 1}, updateStrategy: {canary: {soak: 10m}}, nodeSets: [{name: a, count: 3}]}")
	set.Trial.Canary = &v1.CanaryPod{Node: "c-es-a-2", PodUID: "uid", Since: metav1.NewTime(friday.Add(-7 * time.Minute))}

	g.Expect(preview.RunAt(friday, es, nil, false)).To(HaveField("Summary()", Equal([]string{
		"will soak as the canary for 3m0s: c-es-a-2", "will restart because of config.a.b: c-es-a-1, c-es-a-0",
	})))
}

func TestPreviewShowsTheRepairThatAPauseHolds(t *testing.T) {
	g := NewWithT(t)
	es, _ := onTrial(g, "{version: 8.19.21, nodeSets: [{name: a, count: 3}]}", "{version: 8.19.21, config: {typo: 1}, nodeSets: [{name: a, count: 3}]}")
	es.Spec, es.Status.Nodes = specOf(g, "{version: 8.19.21, paused: true, nodeSets: [{name: a, count: 3}]}"), es.Status.Nodes[:2]

	g.Expect(preview.RunAt(friday, es, nil, false)).To(HaveField("Summary()", Equal([]string{
		"will restart because of config.typo: c-es-a-2", "the cluster is paused, so none of this begins until spec.paused is false",
	})))
}
