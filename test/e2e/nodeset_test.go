//go:build e2e

package e2e

import (
	"strconv"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

// The scenarios in this file act on the NodeSet of three data nodes in TestResize.

func dataSet(s *harness.Scenario) (*v1.NodeSet, error) {
	set := &v1.NodeSet{}
	return set, s.Kube.Get(s.T.Context(), s.Key(names.Set(s.Name, "data")), set)
}

func kubectlOnDataSet(s *harness.Scenario, verb string, flags ...string) {
	harness.Kubectl(s.T, append([]string{verb, "--namespace", s.Namespace, "nodeset.shardwright.io/" + names.Set(s.Name, "data")}, flags...)...)
}

// expectUntouched gives a wrong decision time to reach the pods, then checks that none did.
func expectUntouched(s *harness.Scenario) {
	s.Consistently(s.Moves, 5*time.Second).Should(BeZero())
	s.Settle(harness.Moves{})
}

func survivesNodeSetDeletion(s *harness.Scenario) {
	for _, cascade := range []string{"background", "foreground", "orphan"} {
		old, err := dataSet(s)
		s.Expect(err).NotTo(HaveOccurred())
		kubectlOnDataSet(s, "delete", "--cascade="+cascade, "--timeout=2m")
		s.Eventually(func(g Gomega) {
			set, err := dataSet(s)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(set.UID).NotTo(Equal(old.UID))
			g.Expect(set.Spec.Grant).To(Equal(old.Spec.Grant))
			g.Expect(set.Status.ReadyReplicas).To(BeEquivalentTo(3))

			var statefulSet appsv1.StatefulSet
			g.Expect(s.Kube.Get(s.T.Context(), s.Key(set.Name), &statefulSet)).To(Succeed())
			g.Expect(statefulSet.OwnerReferences).To(ContainElement(HaveField("UID", set.UID)))
		}).Should(Succeed(), "after a deletion with --cascade=%s", cascade)
		expectUntouched(s)
	}
}

func ignoresEditedGrant(s *harness.Scenario) {
	for _, grant := range []string{`{"size": 1}`, `{"size": 0, "sequence": 1000000}`, `{"template": {"image": "localhost/edited"}}`} {
		set, err := dataSet(s)
		s.Expect(err).NotTo(HaveOccurred())
		s.Expect(s.Kube.Patch(s.T.Context(), set.DeepCopy(), client.RawPatch(types.MergePatchType, []byte(`{"spec": {"grant": `+grant+`}}`)))).To(Succeed())
		s.Eventually(func() (*v1.NodeSet, error) { return dataSet(s) }).Should(And(
			HaveField("Spec.Grant.Size", set.Spec.Grant.Size),
			HaveField("Spec.Grant.Template", set.Spec.Grant.Template),
		), "after the edit %s", grant)
		expectUntouched(s)
	}
}

func revertsScale(s *harness.Scenario) {
	kubectlOnDataSet(s, "scale", "--replicas=1")
	s.Eventually(func() (*v1.NodeSet, error) { return dataSet(s) }).Should(HaveField("Spec.Replicas", BeEquivalentTo(3)))
	s.Eventually(func() string { return harness.Kubectl(s.T, "events", "--namespace", s.Namespace, "--types=Warning") }).
		Should(MatchRegexp("(?i)scal.*count"))
	expectUntouched(s)
}

func followsScale(s *harness.Scenario) {
	scaled := harness.Set("data", 0, dataOnly)
	scaled.Count, scaled.Scaling = nil, &v1.Scaling{Min: 2, Max: 5}
	s.Change(withMaster(scaled), harness.Moves{})
	scale := func(replicas int, want harness.Moves) {
		kubectlOnDataSet(s, "scale", "--replicas="+strconv.Itoa(replicas))
		s.AwaitNotReady()
		s.Settle(want)
	}
	scale(5, harness.Moves{Join: s.Nodes("data", 3, 4)})
	createBare(s)
	scale(4, harness.Moves{Leave: s.Nodes("data", 4)})

	// A pause keeps the wish pending, so that the plan of resuming has to name its consequence.
	s.Update(func(es *v1.Elasticsearch) { es.Spec.Paused = true })
	s.Await("the pause", func(es *v1.Elasticsearch) bool { return es.Status.Phase == v1.PhasePaused })
	kubectlOnDataSet(s, "scale", "--replicas=3")
	s.Change(withMaster(scaled), harness.Moves{Leave: s.Nodes("data", 3)})
}
