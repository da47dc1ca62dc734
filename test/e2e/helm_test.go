//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

// make e2e provides both.
const helmProgram, chart = "../../bin/helm", "../../bin/chart"

// TestHelm is not parallel, because it replaces the operator that all tests share.
func TestHelm(t *testing.T) {
	if os.Getenv("E2E_KUBECONFIG") != "" {
		t.Skip("NOT TESTED: this replaces the operator with an image that is loaded only into the sandbox and kind")
	}
	released, current := os.Getenv("E2E_RELEASED_INSTALLER"), os.Getenv("E2E_CURRENT_INSTALLER")
	if released == "" || current == "" {
		t.Fatal("E2E_RELEASED_INSTALLER and E2E_CURRENT_INSTALLER must name the installers of both operators: run this test with make e2e")
	}
	c := harness.NewCluster(t, "helm")
	t.Cleanup(func() { leaveHelm(t, current) })
	releasedImage := harness.InstallOperator(t, released)

	// Each scenario ends with a check that no pod has restarted unless the scenario said so.
	c.RunAlone("Helm takes over the last release and upgrades it", dataNodes(2), func(s *harness.Scenario) {
		installChart(s, 1)
		s.Expect(operatorPods(s)).NotTo(ContainElement(HaveField("Spec.Containers", ContainElement(HaveField("Image", releasedImage)))))
		expectOperatorAtWork(s)

		helm(s.T, "upgrade", chart, "--wait", "--set=extraArgs={--workers=4}")
		s.Expect(awaitLeader(s, 1).Spec.Containers[0].Args).To(ContainElement("--workers=4"))
		expectOperatorAtWork(s)
	})

	c.RunAlone("the cluster outlasts an uninstall, and a new install picks it up", dataNodes(2), func(s *harness.Scenario) {
		installChart(s, 1)
		uid, claims := s.Get().UID, claimUIDs(s)
		helm(s.T, "uninstall", "--wait")
		s.Eventually(func() ([]corev1.Pod, error) { return operatorPods(s) }).Should(BeEmpty())
		s.Consistently(s.Moves, 10*time.Second).Should(BeZero())
		s.CheckDocuments()

		helm(s.T, "install", chart, "--wait", "--take-ownership", "--server-side=false")
		awaitLeader(s, 1)
		expectOperatorAtWork(s)
		s.Expect(s.Get().UID).To(Equal(uid))
		s.Expect(claimUIDs(s)).To(Equal(claims))
	})

	c.RunAlone("a roll goes on when the leader of two replicas is killed", dataNodes(2), func(s *harness.Scenario) {
		leader := installChart(s, 2)
		s.Edit(withMaster(harness.Set("data", 2, harness.Config{"node.roles": dataOnly["node.roles"], queueSize: 777})))
		s.Eventually(s.Moves).ShouldNot(BeZero())
		// The kubelet still sends SIGTERM first, so the leader may hand back its lease before it dies.
		s.Expect(s.Kube.Delete(s.T.Context(), leader, client.GracePeriodSeconds(0))).To(Succeed())
		s.Logf("killed the leader %s", leader.Name)
		s.Expect(len(s.Moves().Restart)).To(BeNumerically("<", 2), "the roll was to be under way when the leader died")

		s.Logf("%s leads", awaitLeader(s, 2).Name)
		s.Settle(harness.Moves{Restart: s.Nodes("data", 0, 1)})
	})
}

func helm(t *testing.T, command string, args ...string) {
	t.Helper()
	args = append([]string{command, "shardwright", "--namespace", harness.OperatorNamespace}, args...)
	if output, err := exec.Command(helmProgram, args...).CombinedOutput(); err != nil {
		t.Fatalf("helm %v: %v\n%s", args, err, output)
	}
}

// installChart takes over whichever operator is installed, so that a scenario can run without those before it.
// It returns the leader.
func installChart(s *harness.Scenario, replicas int) *corev1.Pod {
	s.T.Helper()
	helm(s.T, "upgrade", chart, "--install", "--take-ownership", "--server-side=false", "--wait", "--set=replicas="+strconv.Itoa(replicas))
	return awaitLeader(s, replicas)
}

// leaveHelm puts back the installation that the other tests expect, with no trace of Helm on the CRDs.
func leaveHelm(t *testing.T, installer string) {
	helm(t, "uninstall", "--wait", "--ignore-not-found")
	harness.InstallOperator(t, installer)
	const ours = "--selector=app.kubernetes.io/name=shardwright"
	harness.Kubectl(t, "annotate", "crd", ours, "helm.sh/resource-policy-", "meta.helm.sh/release-name-", "meta.helm.sh/release-namespace-")
	harness.Kubectl(t, "label", "crd", ours, "app.kubernetes.io/managed-by-")
}

func operatorPods(s *harness.Scenario) ([]corev1.Pod, error) {
	var pods corev1.PodList
	err := s.Kube.List(s.T.Context(), &pods, client.InNamespace(harness.OperatorNamespace))
	return pods.Items, err
}

// awaitLeader waits until the operator has exactly so many pods and one of them holds the lease, and returns that one.
func awaitLeader(s *harness.Scenario, replicas int) (leader *corev1.Pod) {
	s.T.Helper()
	s.Eventually(func(g Gomega) {
		pods, err := operatorPods(s)
		g.Expect(len(pods), err).To(Equal(replicas), "the number of operator pods")
		var lease coordinationv1.Lease
		g.Expect(s.Kube.Get(s.T.Context(), client.ObjectKey{Namespace: harness.OperatorNamespace, Name: names.LeaderLease}, &lease)).To(Succeed())
		holder, _, _ := strings.Cut(ptr.Deref(lease.Spec.HolderIdentity, ""), "_")
		at := slices.IndexFunc(pods, func(pod corev1.Pod) bool { return pod.Name == holder })
		g.Expect(at).NotTo(Equal(-1), "the lease is held by %q, which is not a pod of the operator", holder)
		leader = &pods[at]
	}).Should(Succeed())
	return leader
}

// expectOperatorAtWork edits the cluster and reads it as v1beta1, which takes both webhooks and the controllers. No pod may move.
func expectOperatorAtWork(s *harness.Scenario) {
	s.T.Helper()
	for _, paused := range []bool{true, false} {
		s.Update(func(es *v1.Elasticsearch) { es.Spec.Paused = paused })
		s.Await("the operator to see the edit", func(es *v1.Elasticsearch) bool { return (es.Status.Phase == v1.PhasePaused) == paused })
	}
	harness.Kubectl(s.T, "get", "--namespace", s.Namespace, "elasticsearches.v1beta1.shardwright.io", s.Name)
	s.Settle(harness.Moves{})
}
