//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

const keysSecret = "keys"

// goodKeys has a secure setting that every version knows, and that has no effect.
var goodKeys = map[string]string{"bootstrap.password": "not-in-use"}

func TestTrial(t *testing.T) {
	t.Parallel()
	c := harness.NewCluster(t, "trial")
	createKeys(t, c)
	spec := withKeys(threeNodes(harness.Version7))
	c.RunAlone("a mistyped setting stays on one node", spec, containsAMistypedSetting)
	c.Run("a mistyped secure setting stays on one node", spec, containsAMistypedSecureSetting)
}

func createKeys(t *testing.T, c *harness.Cluster) {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace, Name: keysSecret}, StringData: goodKeys}
	NewWithT(t).Expect(client.IgnoreAlreadyExists(c.Kube.Create(t.Context(), secret))).To(Succeed())
}

func withKeys(spec v1.ElasticsearchSpec) v1.ElasticsearchSpec {
	spec.SecureSettings = []v1.SecretSource{{SecretName: keysSecret}}
	return spec
}

func containsAMistypedSetting(s *harness.Scenario) {
	good := s.Get().Spec
	bad := *good.DeepCopy()
	bad.NodeSets[0].Config = harness.Config{"indices.memory.index_bufer_size": "20%"}.Raw()
	s.Edit(bad)
	broken := awaitOneCrashingNode(s)

	s.T.Cleanup(func() { scaleOperator(s, 1) })
	scaleOperator(s, 0)
	s.ExpectOutage()
	lost := podOtherThan(s, broken)
	s.Expect(s.Kube.Delete(s.T.Context(), lost)).To(Succeed())
	expectBackUnchanged(s, lost)
	s.Expect(s.State().Nodes).To(HaveLen(2))
	scaleOperator(s, 1)
	s.Expect(s.Moves().Restart).To(ConsistOf(broken, lost.Name))
	s.Proceed()

	paused := *good.DeepCopy()
	paused.Paused = true
	s.AllowStall(v1.ReasonPaused)
	s.Apply(paused)
	s.Await("the pause to name the repair that it holds", func(es *v1.Elasticsearch) bool {
		return slices.ContainsFunc(es.Status.Waits, func(w v1.Wait) bool {
			return w.Reason == v1.ReasonPaused && strings.Contains(w.Message, "from repairing "+broken) && strings.Contains(w.String(), "kubectl es resume")
		})
	})
	s.Expect(previews(s, paused)).To(HaveEach(MatchRegexp(`(?i)restart.*` + broken)))
	s.Consistently(s.Moves, 5*time.Second).Should(BeZero())

	s.Expect(steer(s, "resume")).To(ContainSubstring("is not paused"))
	s.Settle(harness.Moves{Restart: []string{broken}})
}

func containsAMistypedSecureSetting(s *harness.Scenario) {
	const value = "a-secret-value"
	good := s.Get().Status.SecureSettings
	s.Expect(steer(s, "pause")).To(ContainSubstring("is paused"))
	s.Await("the pause", func(es *v1.Elasticsearch) bool { return es.Status.Phase == v1.PhasePaused })
	putClientSecret(s, keysSecret, map[string]string{"bootstrap.pasword": value})
	s.Await("the new data", func(es *v1.Elasticsearch) bool { return es.Status.SecureSettings != good })

	lost := s.Pods()[0]
	s.Expect(s.Kube.Delete(s.T.Context(), lost)).To(Succeed())
	expectBackUnchanged(s, lost)
	s.AwaitGreen()
	s.Proceed()

	s.Expect(steer(s, "resume")).To(ContainSubstring("is not paused"))
	broken := awaitOneCrashingNode(s)
	s.Eventually(func() (string, error) { return eventsOf(s, s.Get(), v1.ReasonApplying) }).Should(ContainSubstring("spec.secureSettings"))
	s.Expect(harness.Kubectl(s.T, "get", "--namespace", s.Namespace, "events,elasticsearch.shardwright.io", "--output", "json")).NotTo(ContainSubstring(value))
	s.Expect(readSecret(s, names.Keystore(s.Name)).Data).To(HaveKey("bootstrap.password"), "what the pods of earlier releases mount")
	s.Proceed()

	putClientSecret(s, keysSecret, goodKeys)
	s.Settle(harness.Moves{Restart: []string{broken}})
	s.Eventually(func() ([]string, error) { return keystores(s) }).
		Should(ConsistOf(names.Keystore(s.Name), names.KeystoreOf(s.Name, good)))
}

// awaitOneCrashingNode waits for a roll to stop at its first node, and names that.
func awaitOneCrashingNode(s *harness.Scenario) string {
	s.T.Helper()
	wait := s.AwaitStall(v1.ReasonContainerFailing)
	s.Consistently(s.Moves, 5*time.Second).Should(And(HaveField("Restart", HaveLen(1)), HaveField("Leave", BeEmpty())))
	broken := s.Moves().Restart[0]
	s.Expect(wait.Message).To(ContainSubstring(broken))
	return broken
}

func podNamed(s *harness.Scenario, name string) *corev1.Pod {
	s.T.Helper()
	pod := &corev1.Pod{}
	s.Eventually(func() error { return s.Kube.Get(s.T.Context(), s.Key(name), pod) }).Should(Succeed())
	return pod
}

func podOtherThan(s *harness.Scenario, name string) *corev1.Pod {
	pods := s.Pods()
	return pods[slices.IndexFunc(pods, func(pod *corev1.Pod) bool { return pod.Name != name })]
}

// expectBackUnchanged waits until a pod that was deleted has a successor, which must have its revision and join the cluster.
func expectBackUnchanged(s *harness.Scenario, lost *corev1.Pod) {
	s.T.Helper()
	s.Eventually(func() *corev1.Pod { return podNamed(s, lost.Name) }).ShouldNot(HaveField("UID", lost.UID))
	back := podNamed(s, lost.Name)
	s.Expect(back.Labels).To(HaveKeyWithValue(v1.LabelRevision, lost.Labels[v1.LabelRevision]))
	s.Eventually(func() bool { return s.State().Has(back) }, 4*time.Minute).Should(BeTrue(), "%s has joined", back.Name)
}

func keystores(s *harness.Scenario) (found []string, err error) {
	var secrets corev1.SecretList
	err = s.Kube.List(s.T.Context(), &secrets, client.InNamespace(s.Namespace))
	for _, secret := range secrets.Items {
		if strings.HasPrefix(secret.Name, names.Keystore(s.Name)) {
			found = append(found, secret.Name)
		}
	}
	return found, err
}
