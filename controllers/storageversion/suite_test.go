package storageversion

import (
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/api/v1beta1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/test/envtest"
)

// Conversion is served. Validation is not, because the objects here are not meant to be valid.
var env = envtest.New(envtest.Options{Webhooks: true, Setup: func(mgr ctrl.Manager) error {
	return mgr.GetClient().DeleteAllOf(context.Background(), &admissionv1.ValidatingWebhookConfiguration{})
}})

const stable, draft = "shardwright.io/v1", "shardwright.io/v1beta1"

func TestMain(m *testing.M) {
	SetDefaultEventuallyTimeout(time.Minute)
	os.Exit(env.Run(m))
}

func getCRD(t *testing.T) *apiextensionsv1.CustomResourceDefinition {
	crd := &apiextensionsv1.CustomResourceDefinition{}
	NewWithT(t).Expect(env.Client.Get(t.Context(), client.ObjectKey{Name: names.ElasticsearchCRD}, crd)).To(Succeed())
	return crd
}

func patchCRD(t *testing.T, format string, args ...any) {
	NewWithT(t).Expect(env.Client.Patch(t.Context(), getCRD(t), client.RawPatch(types.JSONPatchType, fmt.Appendf(nil, format, args...)))).To(Succeed())
}

// storeAs changes the storage version, and waits until a write shows that the API server has noticed.
func storeAs(t *testing.T, version string) {
	patchCRD(t, `[{"op": "replace", "path": "/spec/versions/0/storage", "value": %t}, {"op": "replace", "path": "/spec/versions/1/storage", "value": %t}]`,
		version == stable, version == draft)
	NewWithT(t).Eventually(func(g Gomega) {
		before, err := env.StoredVersions()
		g.Expect(err).NotTo(HaveOccurred())
		probe := &v1.Elasticsearch{ObjectMeta: metav1.ObjectMeta{Namespace: "default", GenerateName: "probe-"}}
		probe.Spec.NodeSets = []v1.NodeSetSpecification{}
		g.Expect(env.Client.Create(t.Context(), probe)).To(Succeed())
		after, err := env.StoredVersions()
		g.Expect(env.Client.Delete(t.Context(), probe)).To(Succeed())
		g.Expect(after, err).To(HaveKeyWithValue(version, before[version]+1))
	}).Should(Succeed())
}

// oldObjects stores objects es-0, es-1 and so on as v1beta1 in a new namespace, then makes v1 the storage version.
func oldObjects(t *testing.T, count int) (namespace string) {
	g := NewWithT(t)
	namespace = env.Namespace(t)
	storeAs(t, draft)
	for i := range count {
		g.Expect(env.Client.Create(t.Context(), &v1beta1.Elasticsearch{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprint("es-", i)},
			Spec:       v1beta1.ElasticsearchSpec{Version: "8.19.21", NodeSets: []v1beta1.NodeSetSpecification{{Name: "all"}}},
		})).To(Succeed())
	}
	t.Cleanup(func() {
		g.Expect(env.Client.DeleteAllOf(context.Background(), &v1.Elasticsearch{}, client.InNamespace(namespace))).To(Succeed())
	})
	storeAs(t, stable)
	return namespace
}

// settled returns the Reconcile of a new migrator, for which the CRD has settled.
func settled(t *testing.T, faults interceptor.Funcs, namespaces ...string) func() error {
	crd := getCRD(t)
	m := &migrator{
		client: interceptor.NewClient(env.Client, faults), events: &events.FakeRecorder{}, namespaces: namespaces,
		seen: revision{string(crd.UID), crd.Generation},
	}
	return func() error {
		_, err := m.Reconcile(t.Context(), ctrl.Request{NamespacedName: client.ObjectKeyFromObject(crd)})
		return err
	}
}

// pass runs a new migrator once.
func pass(t *testing.T, faults interceptor.Funcs, namespaces ...string) error {
	return settled(t, faults, namespaces...)()
}

// beforePatch calls fault before each patch of an object or of its status. An error from it fails the request.
func beforePatch(fault func(es client.Object, status bool) error) interceptor.Funcs {
	return interceptor.Funcs{
		Patch: func(ctx context.Context, c client.WithWatch, es client.Object, patch client.Patch, _ ...client.PatchOption) error {
			if err := fault(es, false); err != nil {
				return err
			}
			return c.Patch(ctx, es, patch)
		},
		SubResourcePatch: func(ctx context.Context, c client.Client, _ string, es client.Object, patch client.Patch, _ ...client.SubResourcePatchOption) error {
			if err := fault(es, true); err != nil {
				return err
			}
			return c.Status().Patch(ctx, es, patch)
		},
	}
}
