//go:build e2e

package e2e

import (
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

// stopsAtAPodThatIsNotReady gives three nodes a readiness probe that can never pass.
func stopsAtAPodThatIsNotReady(s *harness.Scenario) {
	good := s.Get().Spec
	bad := *good.DeepCopy()
	bad.NodeSets[0] = harness.WithPod(bad.NodeSets[0], func(pod *corev1.PodSpec) {
		pod.Containers[0].ReadinessProbe = &corev1.Probe{ProbeHandler: corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(9999)}}}
	})
	s.Edit(bad)
	wait := s.AwaitWait(v1.ReasonPodNotReady, func() { s.Expect(len(s.Moves().Restart)).To(BeNumerically("<=", 1), "pods restarted") })
	s.AwaitGreen()
	s.Consistently(s.Moves, 15*time.Second).Should(HaveField("Restart", HaveLen(1)))
	unready := s.Moves().Restart
	s.Expect(wait.Message).To(ContainSubstring(unready[0]))
	s.Expect(s.Get().Status.Phase).NotTo(Equal(v1.PhaseReady))
	s.Expect(readyEndpoints(s)).To(Equal(2))

	// A second pod that is lost comes back with the good probe. While the first is unready, no other may be evicted.
	second := podOtherThan(s, unready[0])
	s.Expect(s.Kube.Delete(s.T.Context(), second)).To(Succeed())
	expectBackUnchanged(s, second)
	s.Eventually(func() int { return readyEndpoints(s) }).Should(Equal(2))
	s.AwaitGreen()
	for _, name := range slices.DeleteFunc(s.Nodes("mixed", 0, 1, 2), func(name string) bool { return name == unready[0] }) {
		s.Expect(s.Kube.Clientset.PolicyV1().Evictions(s.Namespace).Evict(s.T.Context(), &policyv1.Eviction{
			ObjectMeta:    metav1.ObjectMeta{Namespace: s.Namespace, Name: name},
			DeleteOptions: &metav1.DeleteOptions{DryRun: []string{metav1.DryRunAll}},
		})).To(MatchError(apierrors.IsTooManyRequests, "IsTooManyRequests"), "the eviction of %s", name)
	}

	s.Proceed()
	s.Change(good, harness.Moves{Restart: unready})
	s.Eventually(func() int { return readyEndpoints(s) }).Should(Equal(3))
}

func readyEndpoints(s *harness.Scenario) (ready int) {
	var list discoveryv1.EndpointSliceList
	service := client.MatchingLabels{discoveryv1.LabelServiceName: names.HTTPService(s.Name)}
	s.Expect(s.Kube.List(s.T.Context(), &list, client.InNamespace(s.Namespace), service)).To(Succeed())
	for _, slice := range list.Items {
		for _, endpoint := range slice.Endpoints {
			if *endpoint.Conditions.Ready {
				ready++
			}
		}
	}
	return ready
}

func TestRejoin(t *testing.T) {
	t.Parallel()
	c := harness.NewCluster(t, "rejoin")
	spec := withMaster(harness.Set("data", 2, dataOnly))

	c.Run("outdated nodes get time to find a master that was lost", spec, func(s *harness.Scenario) {
		// A budget of nothing holds the roll with both data nodes outdated.
		held := withMaster(harness.Set("data", 2, harness.Config{"node.roles": dataOnly["node.roles"], queueSize: 777}))
		held.UpdateStrategy.ChangeBudget.MaxUnavailable = new(int32(0))
		s.Apply(held)
		s.AwaitStall(v1.ReasonChangeBudget)

		// Nodes need a moment to find a new master. Stopping their JVMs makes that moment long enough to be seen.
		master, data := s.Nodes("master", 0), s.Nodes("data", 0, 1)
		s.ExpectOutage()
		for _, node := range data {
			s.SignalJVM(node, "STOP")
		}
		s.Expect(s.Kube.Delete(s.T.Context(), &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: master[0]}})).To(Succeed())
		s.Await("the master to be back alone", func(es *v1.Elasticsearch) bool {
			return es.Status.ElectedMaster != "" && es.Status.AvailableNodes == 1
		})
		s.Consistently(s.Moves, 10*time.Second).Should(Equal(harness.Moves{Restart: master}))
		for _, node := range data {
			s.SignalJVM(node, "CONT")
		}

		s.Apply(spec)
		s.Settle(harness.Moves{Restart: master})
	})
}
