package nodeset

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/kube/owned"
)

// passOver runs one pass of a newly started controller whose cache holds just these objects, and
// returns the verbs of the requests that it sent. Its writes are counted and dropped.
func (f *fixture) passOver(objects ...client.Object) (verbs []string) {
	cache := fake.NewClientBuilder().WithScheme(env.Client.Scheme()).WithObjects(objects...).WithStatusSubresource(&v1.NodeSet{}).
		WithIndex(&corev1.Pod{}, indexSet, func(pod client.Object) []string { return []string{setOf(pod).Name} }).Build()
	sent := func(verb string) error { verbs = append(verbs, verb); return nil }
	r := &reconciler{options: options, Writer: owned.Writer{
		Client: interceptor.NewClient(cache, interceptor.Funcs{
			Create: func(context.Context, client.WithWatch, client.Object, ...client.CreateOption) error {
				return sent("create")
			},
			Update: func(context.Context, client.WithWatch, client.Object, ...client.UpdateOption) error {
				return sent("update")
			},
			Delete: func(context.Context, client.WithWatch, client.Object, ...client.DeleteOption) error {
				return sent("delete")
			},
			Patch: func(context.Context, client.WithWatch, client.Object, client.Patch, ...client.PatchOption) error {
				return sent("patch")
			},
			SubResourceUpdate: func(context.Context, client.Client, string, client.Object, ...client.SubResourceUpdateOption) error {
				return sent("status")
			},
		}),
		Live: interceptor.NewClient(env.Client, interceptor.Funcs{
			Get: func(ctx context.Context, c client.WithWatch, key client.ObjectKey, obj client.Object, opts ...client.GetOption) error {
				verbs = append(verbs, "get")
				return c.Get(ctx, key, obj, opts...)
			},
		}),
	}}
	_, err := r.Reconcile(f.ctx, ctrl.Request{NamespacedName: client.ObjectKey{Namespace: f.es.Namespace, Name: setName}})
	f.Expect(err).NotTo(HaveOccurred())
	return verbs
}

func TestSettledSetSendsNoRequest(t *testing.T) {
	f := newFixture(t)
	f.grant(`count: 1`)
	pod := f.pod(0, "")
	f.Eventually(f.set).Should(HaveField("Status.Replicas", int32(1)))
	f.Expect(f.passOver(append(f.children(), f.es, f.set(), pod)...)).To(BeEmpty())
}

func TestGrantThatIsNotInTheLedgerMovesNothing(t *testing.T) {
	f := newFixture(t)
	f.grant(`count: 3`)
	for name, change := range map[string]func(*v1.Elasticsearch, *v1.NodeSet){
		"edited grant":   func(_ *v1.Elasticsearch, set *v1.NodeSet) { set.Spec.Grant.Size = 1 },
		"no ledger":      func(es *v1.Elasticsearch, _ *v1.NodeSet) { es.Status.Orchestration = nil },
		"another parent": func(es *v1.Elasticsearch, _ *v1.NodeSet) { es.UID = "another" },
		"no owner":       func(_ *v1.Elasticsearch, set *v1.NodeSet) { set.OwnerReferences = nil },
		"terminating parent": func(es *v1.Elasticsearch, _ *v1.NodeSet) {
			es.DeletionTimestamp, es.Finalizers = new(metav1.Now()), []string{metav1.FinalizerDeleteDependents}
		},
		"terminating set": func(_ *v1.Elasticsearch, set *v1.NodeSet) {
			set.DeletionTimestamp, set.Finalizers = new(metav1.Now()), []string{metav1.FinalizerDeleteDependents}
		},
	} {
		es, set := f.es.DeepCopy(), f.set()
		change(es, set)
		f.Expect(f.passOver(es, set)).To(BeEmpty(), name)
	}
}

func TestStaleCacheDoesNotBringBackARemovedSet(t *testing.T) {
	f := newFixture(t)
	f.grant(`count: 0`)
	stale := f.es.DeepCopy()
	f.es.Status.Orchestration.Sets = nil
	f.Expect(env.Client.Status().Update(f.ctx, f.es)).To(Succeed())
	for _, child := range f.children() {
		f.remove(child)
	}
	f.Expect(f.passOver(stale, f.set())).To(HaveEach("get"))
}

func TestStaleCacheDoesNotUndoALaterDecision(t *testing.T) {
	f := newFixture(t)
	f.grant(`count: 3`)
	staleParent, staleSet := f.es.DeepCopy(), f.set()
	sts := f.sts()
	sts.Spec.Replicas = new(int32(1))
	f.grant(`count: 5`)
	f.Expect(f.passOver(staleParent, staleSet, sts)).To(HaveEach("get"))
}

func TestStatefulSetNeverGoesToALowerSequence(t *testing.T) {
	f := newFixture(t)
	f.grant(`count: 3`)
	f.patch(&appsv1.StatefulSet{ObjectMeta: f.meta(setName)}, `{"metadata":{"annotations":{"shardwright.io/sequence":"9"}},"spec":{"replicas":5}}`)
	f.Eventually(f.waits).Should(ContainElement(HaveField("Message", ContainSubstring("(number 9)"))))
	f.Expect(*f.sts().Spec.Replicas).To(BeEquivalentTo(5))
}
