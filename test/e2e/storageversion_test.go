//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/test/e2e/harness"
	"github.com/shardwright/shardwright/test/envtest"
)

const (
	oldFleetSize = 500
	// Their version is refused today, so they start no pods.
	oldFleetMember = `
apiVersion: shardwright.io/v1beta1
kind: Elasticsearch
metadata: {name: old-%d, namespace: %s, labels: {fleet: old}}
spec:
  version: 5.6.16
  allocationAwareness: {attributes: [zone]}
  nodeSets:
  - {name: all, count: 3, attributes: [{name: zone, valueFrom: {nodeLabel: topology.kubernetes.io/zone}}, {name: rack, value: r%[1]d}]}`
)

// TestStorageMigration is not parallel, because it stops the operator and edits the CRD. The end of each
// scenario checks that the running cluster lost no pod and no document.
func TestStorageMigration(t *testing.T) {
	cluster := harness.NewCluster(t, "storage")
	spec := harness.Spec(harness.Version7, harness.Set("mixed", 3, nil))
	cluster.RunAlone("from a cold start", spec, func(s *harness.Scenario) { upgradeFromV1beta1(s, false) })
	cluster.RunAlone("killed halfway", spec, func(s *harness.Scenario) { upgradeFromV1beta1(s, true) })
}

func upgradeFromV1beta1(s *harness.Scenario, kill bool) {
	versions := crdField(s, "{.spec.versions}")
	restoreCRD := func() { patchCRD(s, `[{"op": "replace", "path": "/spec/versions", "value": %s}]`, versions) }
	s.T.Cleanup(func() {
		restoreCRD()
		scaleOperator(s, 1)
		s.Eventually(func() error {
			return s.Kube.DeleteAllOf(context.Background(), &v1.Elasticsearch{}, client.InNamespace(s.Namespace), client.MatchingLabels{"fleet": "old"})
		}).Should(Succeed())
	})

	patchCRD(s, `[{"op": "replace", "path": "/spec/versions/0/storage", "value": false}, {"op": "replace", "path": "/spec/versions/1/storage", "value": true}]`)
	time.Sleep(5 * time.Second) // Nothing reports when the API server has noticed.
	s.Update(func(es *v1.Elasticsearch) { es.Labels = map[string]string{"rewritten": fmt.Sprint(time.Now().Unix())} })
	scaleOperator(s, 0)
	written := createOldFleet(s)
	expectInEtcd(s, HaveKeyWithValue("shardwright.io/v1beta1", oldFleetSize+1))

	harness.Kubectl(s.T, "patch", "secret", names.WebhookSecret, "--namespace", harness.OperatorNamespace, "--type=merge", "--patch", `{"data": null}`)
	patchCRD(s, `[{"op": "remove", "path": "/spec/conversion/webhook/clientConfig/caBundle"}]`)
	restoreCRD()
	started := time.Now()
	scaleOperator(s, 1)
	s.Logf("the operator is ready after a cold start of %s", time.Since(started).Round(time.Second))
	if kill {
		killMidMigration(s)
	}

	s.Eventually(func() string { return crdField(s, "{.status.storedVersions}") }, 10*time.Minute).Should(Equal(`["v1"]`))
	s.Logf("migrated after %s", time.Since(started).Round(time.Second))
	expectInEtcd(s, And(HaveLen(1), HaveKeyWithValue("shardwright.io/v1", BeNumerically(">", oldFleetSize))))
	s.Expect(readOldFleet(s, "v1beta1")).To(HaveEach(Satisfy(func(es unstructured.Unstructured) bool {
		return es.GetGeneration() == 1 && equality.Semantic.DeepEqual(es.Object["spec"], written[es.GetName()])
	})))

	patchCRD(s, `[{"op": "remove", "path": "/spec/versions/1"}]`)
	readAsV1 := func() ([]unstructured.Unstructured, error) { return readOldFleet(s, "v1") }
	s.Consistently(readAsV1, 5*time.Second, time.Second).Should(HaveLen(oldFleetSize))
}

// createOldFleet does so behind the back of the validating webhook, and puts that back without its caBundle.
func createOldFleet(s *harness.Scenario) (specs map[string]any) {
	admission := &admissionv1.ValidatingWebhookConfiguration{}
	s.Expect(s.Kube.Get(s.T.Context(), client.ObjectKey{Name: names.WebhookConfiguration}, admission)).To(Succeed())
	s.Expect(s.Kube.Delete(s.T.Context(), admission)).To(Succeed())
	defer func() {
		admission.ResourceVersion, admission.Webhooks[0].ClientConfig.CABundle = "", nil
		s.Expect(s.Kube.Create(context.Background(), admission)).To(Succeed())
	}()

	specs = map[string]any{}
	for i := range oldFleetSize {
		es := &unstructured.Unstructured{}
		s.Expect(yaml.Unmarshal(fmt.Appendf(nil, oldFleetMember, i, s.Namespace), es)).To(Succeed())
		specs[es.GetName()] = es.Object["spec"]
		s.Eventually(func() error { return s.Kube.Create(s.T.Context(), es.DeepCopy()) }).Should(Succeed())
	}
	return specs
}

func readOldFleet(s *harness.Scenario, version string) ([]unstructured.Unstructured, error) {
	list := &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": "shardwright.io/" + version, "kind": "ElasticsearchList"}}
	err := s.Kube.List(s.T.Context(), list, client.InNamespace(s.Namespace), client.MatchingLabels{"fleet": "old"})
	return list.Items, err
}

// killMidMigration waits until the migrator has been at an object early in its second page.
func killMidMigration(s *harness.Scenario) {
	s.Eventually(func() ([]metav1.ManagedFieldsEntry, error) {
		es := &v1.Elasticsearch{}
		err := s.Kube.Get(s.T.Context(), s.Key("old-19"), es)
		return es.ManagedFields, err
	}, 10*time.Minute, 50*time.Millisecond).Should(HaveEach(HaveField("APIVersion", "shardwright.io/v1")))
	s.Expect(s.Kube.DeleteAllOf(s.T.Context(), &corev1.Pod{}, client.InNamespace(harness.OperatorNamespace), client.GracePeriodSeconds(0))).To(Succeed())
	s.Expect(crdField(s, "{.status.storedVersions}")).To(ContainSubstring("v1beta1"), "the operator was to be killed halfway")
}

// expectInEtcd looks at the raw values where it can. Elsewhere, reading without v1beta1 in the CRD is the proof.
func expectInEtcd(s *harness.Scenario, matcher OmegaMatcher) {
	s.T.Helper()
	if os.Getenv("SANDBOX_AUDIT_LOG") == "" {
		s.Logf("etcd can be read only in the sandbox")
		return
	}
	s.Expect(envtest.StoredVersions("http://127.0.0.1:2379")).To(matcher)
}

func scaleOperator(s *harness.Scenario, replicas int) {
	deployment := []string{"--namespace", harness.OperatorNamespace, "deployment/" + harness.OperatorName}
	harness.Kubectl(s.T, slices.Concat([]string{"scale", fmt.Sprint("--replicas=", replicas)}, deployment)...)
	harness.Kubectl(s.T, slices.Concat([]string{"rollout", "status", "--timeout=5m"}, deployment)...)
	s.Eventually(func() ([]corev1.Pod, error) {
		pods := &corev1.PodList{}
		err := s.Kube.List(context.Background(), pods, client.InNamespace(harness.OperatorNamespace))
		return pods.Items, err
	}).Should(HaveLen(replicas))
}

func crdField(s *harness.Scenario, path string) string {
	return harness.Kubectl(s.T, "get", "crd", names.ElasticsearchCRD, "--output=jsonpath="+path)
}

func patchCRD(s *harness.Scenario, format string, args ...any) {
	crd := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}}
	crd.SetName(names.ElasticsearchCRD)
	s.Expect(s.Kube.Patch(context.Background(), crd, client.RawPatch(types.JSONPatchType, fmt.Appendf(nil, format, args...)))).To(Succeed())
}
