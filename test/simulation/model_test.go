package simulation

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

// These tests are of the model itself: each shows a thing that Kubernetes or Elasticsearch really does.

func TestEveryPartOfASpecSurvivesAScriptAndReachesThePlanner(t *testing.T) {
	g := NewWithT(t)
	const text = "7.17.28 m=1[master] (flaw=removed-in-8) d=2[data] (scaled) (config=1) (flaw=isolated) (size=3Gi) e=1[data] (ephemeral) " +
		"aware restartBy maxUnavailable=2 soak=10m0s manual window retain no-pdbs paused adopt-volumes ignore-deprecations=8.19.20 " +
		"new-cluster=unknown accept-data-loss=a,b skip-snapshot=8.19.20 approve=abc"
	s := parseSpec(strings.Fields(text))
	g.Expect(s.String()).To(Equal(text))
	want := s.resolve().desired
	g.Expect(want.Canary).To(Equal(desired.Canary{Soak: 10 * time.Minute, Manual: true}))
	g.Expect(want.Windows).To(HaveLen(1))
	g.Expect(want.Overrides).To(Equal(s.overrides))
	for i, set := range want.Sets {
		g.Expect(flawOf(&set.Template)).To(Equal(s.sets[i].flaw))
		g.Expect(set.Template.Roles).To(Equal(s.sets[i].roles))
	}
	w := newWorld(1)
	w.apply(s)
	g.Expect(w.invalidity(w.kube.object())).To(BeEmpty())
}

func TestControllerRefusesAStoredSpecThatItsStatusRulesOut(t *testing.T) {
	play(t, cluster(v8, masters("m", 1), data("d", 2)), func(s *scenario) {
		good := *s.kube.object().spec
		next := good.clone()
		next.version = v7
		s.Expect(s.edit(func(spec *spec) { *spec = next })).To(BeFalse())
		s.kube.objects.update(s.kube.object(), func(o *object) { o.spec, o.resolved = &next, next.resolve() })
		s.stalls(v1.ReasonInvalid, "spec.version")
		s.Expect(s.restarted()).To(BeEmpty())
		s.change(func(spec *spec) { *spec = good })
	})
}

func TestCrashedProcessRestartsInItsPod(t *testing.T) {
	play(t, cluster(v8, mixed("a", 3)), func(s *scenario) {
		uid := s.pod("a-1").UID
		s.crash(s.pod("a-1"))
		s.settle()
		s.Expect(s.pod("a-1").read(nil, s.now).Pod).To(And(HaveField("UID", uid), HaveField("Restarts", int32(1)), HaveField("Ready", true)))
	})
}

// newPod starts a cluster of one node as far as the creation of its pod.
func newPod(version string, f flaw) (*world, func() *pod) {
	w := newWorld(1)
	w.kube.zones = 1
	w.apply(cluster(version, setSpec{name: "a", roles: mixedRoles, count: 1, flaw: f}))
	w.runUntil(func() bool { return len(w.kube.pods.live()) > 0 }, maxRounds)
	return w, func() *pod { return w.kube.pod(node("a-0")) }
}

func TestNodeThatCannotStartIsFirstSeenRunning(t *testing.T) {
	g := NewWithT(t)
	w, pod := newPod(v8, badConfig)
	g.Expect(pod().read(nil, w.now).Pod).To(And(HaveField("Running", true), HaveField("Problem", BeNil())))
	w.runUntil(func() bool { return pod().Restarts == 2 && !pod().Running }, maxRounds)
	g.Expect(pod().read(nil, w.now).Pod).To(And(HaveField("Running", false), HaveField("Started", true),
		HaveField("Problem.Message", ContainSubstring("unknown setting [indices.memory.index_bufer_size]"))))
}

func TestFlawsAndTheDisk(t *testing.T) {
	for _, tc := range []struct {
		version       string
		flaw          flaw
		stamps, joins bool
	}{{v7, removedIn8, true, true}, {v8, removedIn8, false, false}, {v6, removedIn7, true, true}, {v7, removedIn7, false, false}, {v8, isolated, true, false}} {
		g := NewWithT(t)
		w, pod := newPod(tc.version, tc.flaw)
		g.Expect(w.runUntil(func() bool { return pod().member() }, 20)).To(Equal(tc.joins), "%v", tc)
		g.Expect(!pod().disk.version.IsZero()).To(Equal(tc.stamps), "%v", tc)
	}
}

func TestNewMastersOfTwoProtocolsElectTheOlder(t *testing.T) {
	g := NewWithT(t)
	w := newWorld(1)
	discovery := &v1.Discovery{InitialMasters: []string{"new", "newer", "old"}, MinimumMasters: 2}
	for name, version := range map[string]string{"old": v6, "new": v7, "newer": v7} {
		w.es.boot(w.es.start(&pod{Name: name, Version: esversion.Of(version), Roles: masterRoles, disk: w.newDisk(), template: &v1.NodeTemplate{}}, discovery))
	}
	w.es.tick()
	g.Expect(w.es.master).NotTo(BeNil())
	g.Expect(w.es.master.name).To(Equal("old"))
	g.Expect(w.es.members).To(HaveLen(3))
	g.Expect(w.es.committed).To(BeEmpty())
}
