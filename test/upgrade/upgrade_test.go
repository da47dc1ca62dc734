package upgrade

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/test/envtest"
)

const (
	stable, draft = "shardwright.io/v1", "shardwright.io/v1beta1"
	fleetSize     = 500
)

// oldManifest is the i-th object of the fleet. All but the first few have a version that is refused
// today, which also spares the test the certificates and passwords of 500 clusters.
func oldManifest(i int) string {
	version := "5.6.16"
	if i < 3 {
		version = "8.19.21"
	}
	return fmt.Sprintf(`
apiVersion: shardwright.io/v1beta1
kind: Elasticsearch
metadata: {name: es-%d, namespace: default}
spec:
  version: %s
  allocationAwareness: {attributes: [zone, rack]}
  http: {service: {spec: {ports: [{name: https, port: 9200}]}}}
  nodeSets:
  - name: all
    count: 3
    attributes: [{name: zone, valueFrom: {nodeLabel: topology.kubernetes.io/zone}}, {name: rack, value: r%[1]d}]
    volumeClaimTemplates:
    - metadata: {name: elasticsearch-data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}
`, i, version)
}

func TestUpgradeFromV1beta1(t *testing.T) {
	g := NewWithT(t)
	installOldRelease(t)
	before := specs(t, draft)
	g.Expect(env.StoredVersions()).To(Equal(map[string]int{draft: fleetSize}))

	operator := install(t, "config/default")
	stop := operator.start()
	// Status updates rewrite objects too, but only the migrator restates their managers.
	g.Eventually(managerVersions).WithArguments(t, "es-19").WithPolling(50 * time.Millisecond).ShouldNot(ContainElement(draft))
	stop(os.Kill)
	g.Expect(storedVersions(g)).To(Equal(`["v1beta1","v1"]`), "the operator was to be killed halfway")

	operator.start()
	g.Eventually(storedVersions).WithPolling(2 * time.Second).Should(Equal(`["v1"]`))
	g.Expect(env.StoredVersions()).To(Equal(map[string]int{stable: fleetSize}))
	g.Expect(specs(t, draft)).To(Equal(before))
	g.Eventually(func(g Gomega) []v1.Elasticsearch {
		list := &v1.ElasticsearchList{}
		g.Expect(env.Client.List(t.Context(), list)).To(Succeed())
		return list.Items
	}).WithPolling(2*time.Second).Should(HaveEach(HaveField("Status.ObservedGeneration", int64(1))), "every status is updated, and no spec")

	// A client that still uses v1beta1 after the migration puts that version back into managedFields.
	g.Expect(apply(t, strings.Replace(oldManifest(1), "count: 3", "count: 4", 1))).To(Succeed())
	kubectl(g, "", "patch", "crd", names.ElasticsearchCRD, "--type=json", "--patch", `[{"op": "remove", "path": "/spec/versions/1"}]`)
	g.Eventually(func() string {
		output, _ := env.Kubectl("", "get", "--raw", "/apis/"+draft+"/elasticsearches?limit=1")
		return output
	}).Should(ContainSubstring("NotFound"))

	for _, name := range []string{"es-0", "es-1"} {
		g.Eventually(func() error {
			return apply(t, `{apiVersion: shardwright.io/v1, kind: Elasticsearch, metadata: {namespace: default, name: `+name+`}, spec: {
				version: 8.19.21, allocationAwareness: {attributes: [{name: zone}]},
				nodeSets: [{name: all, count: 5, attributes: [{name: zone, valueFrom: {nodeLabel: {key: example.com/zone}}}]}]}}`)
		}).Should(Succeed())
		es := &v1.Elasticsearch{}
		g.Expect(env.Client.Get(t.Context(), client.ObjectKey{Namespace: "default", Name: name}, es)).To(Succeed())
		// What the manager applied as v1beta1 and now leaves out is gone, so it still owned it.
		g.Expect(es.Spec.AllocationAwareness.Attributes).To(ConsistOf(HaveField("Name", "zone")))
		g.Expect(es.Spec.NodeSets[0].Attributes).To(ConsistOf(HaveField("NodeLabelKey()", "example.com/zone")))
		g.Expect(es.Spec.HTTP).To(BeZero())
	}
}

// installOldRelease makes v1beta1 the only version, and creates the fleet.
func installOldRelease(t *testing.T) {
	g := NewWithT(t)
	text, err := os.ReadFile(envtest.Path("config/crd/bases/shardwright.io_elasticsearches.yaml"))
	g.Expect(err).NotTo(HaveOccurred())
	crd := &apiextensionsv1.CustomResourceDefinition{}
	g.Expect(yaml.Unmarshal(text, crd)).To(Succeed())
	crd.Spec.Versions = crd.Spec.Versions[1:]
	crd.Spec.Versions[0].Storage = true
	g.Expect(env.Client.Create(t.Context(), crd)).To(Succeed())
	g.Eventually(func() error { return apply(t, oldManifest(0)) }).Should(Succeed())
	for i := 1; i < fleetSize; i++ {
		g.Expect(apply(t, oldManifest(i))).To(Succeed())
	}
}

// apply is a server-side apply that takes no field from another manager.
func apply(t *testing.T, manifest string) error {
	object := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte(manifest), object); err != nil {
		return err
	}
	return env.Client.Apply(t.Context(), client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("gitops"))
}

// specs is all that users wrote, by UID, as JSON values.
func specs(t *testing.T, version string) map[string][]any {
	list := &unstructured.UnstructuredList{Object: map[string]any{"apiVersion": version, "kind": "ElasticsearchList"}}
	NewWithT(t).Expect(env.Client.List(t.Context(), list)).To(Succeed())
	result := map[string][]any{}
	for _, es := range list.Items {
		result[string(es.GetUID())] = []any{es.Object["spec"], es.GetAnnotations(), es.GetLabels(), es.GetGeneration()}
	}
	return result
}

func storedVersions(g Gomega) string {
	return kubectl(g, "", "get", "crd", names.ElasticsearchCRD, "--output=jsonpath={.status.storedVersions}")
}

func managerVersions(t *testing.T, name string) (versions []string, err error) {
	es := &v1.Elasticsearch{}
	err = env.Client.Get(t.Context(), client.ObjectKey{Namespace: "default", Name: name}, es)
	for _, entry := range es.ManagedFields {
		versions = append(versions, entry.APIVersion)
	}
	return versions, err
}
