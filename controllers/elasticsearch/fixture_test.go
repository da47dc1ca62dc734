package elasticsearch

import (
	"context"
	"errors"
	"os"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/yaml"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/controllers/nodeset"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/render"
	"github.com/shardwright/shardwright/test/envtest"
)

var env *envtest.Environment

// Both controllers run, without webhooks. No pod ever does, so Elasticsearch is always silent.
func TestMain(m *testing.M) {
	env = envtest.New(envtest.Options{Setup: func(mgr manager.Manager) error {
		return errors.Join(Setup(mgr, Options{Workers: 4}), nodeset.Setup(mgr, nodeset.Options{Workers: 4}))
	}})
	os.Exit(env.Run(m))
}

const (
	threeNodes = "{version: 8.19.21, nodeSets: [{name: all, count: 3}]}"
	tiered     = "{version: 8.19.21, nodeSets: [{name: m, count: 3, config: {node.roles: [master]}}, {name: d, count: 2, config: {node.roles: [data]}}]}"
)

// fixture is a namespace for one cluster, named logs.
type fixture struct {
	*WithT
	ctx       context.Context
	namespace string
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	f := &fixture{WithT: NewWithT(t), ctx: t.Context(), namespace: env.Namespace(t)}
	f.SetDefaultEventuallyTimeout(2 * time.Minute)
	f.SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	return f
}

func (f *fixture) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: f.namespace, Name: name}
}

// get leaves obj as it is if there is no such object.
func get[T client.Object](f *fixture, obj T) T {
	f.Expect(client.IgnoreNotFound(env.Client.Get(f.ctx, client.ObjectKeyFromObject(obj), obj))).To(Succeed())
	return obj
}

func (f *fixture) es() *v1.Elasticsearch {
	return get(f, &v1.Elasticsearch{ObjectMeta: f.meta("logs")})
}

func (f *fixture) nodeSet(set string) *v1.NodeSet {
	return get(f, &v1.NodeSet{ObjectMeta: f.meta(names.Set("logs", set))})
}

// edit changes the Elasticsearch, or creates it, and waits until the status describes the result.
func (f *fixture) edit(change func(*v1.Elasticsearch)) {
	f.Eventually(func() error {
		es := f.es()
		change(es)
		if es.UID == "" {
			return env.Client.Create(f.ctx, es)
		}
		return env.Client.Update(f.ctx, es)
	}).Should(Succeed())
	f.Eventually(f.es).Should(HaveField("Status.ObservedGeneration", f.es().Generation))
}

func (f *fixture) apply(spec string) {
	f.edit(func(es *v1.Elasticsearch) {
		es.Spec = v1.ElasticsearchSpec{}
		f.Expect(yaml.UnmarshalStrict([]byte(spec), &es.Spec)).To(Succeed())
	})
}

func (f *fixture) annotate(key, value string) {
	f.edit(func(es *v1.Elasticsearch) { metav1.SetMetaDataAnnotation(&es.ObjectMeta, key, value) })
}

// sizes is the replicas of every StatefulSet, by set.
func (f *fixture) sizes() map[string]int32 {
	var list appsv1.StatefulSetList
	f.Expect(env.Client.List(f.ctx, &list, client.InNamespace(f.namespace))).To(Succeed())
	sizes := map[string]int32{}
	for _, sts := range list.Items {
		sizes[sts.Labels[v1.LabelNodeSet]] = *sts.Spec.Replicas
	}
	return sizes
}

func (f *fixture) bootstrapList() []string {
	return render.ReadDiscovery(get(f, &corev1.ConfigMap{ObjectMeta: f.meta(names.Discovery("logs"))})).InitialMasters
}

// claim makes a bound data claim. With a UUID it is labelled and stamped as the operator would have left it.
func (f *fixture) claim(set string, ordinal int32, uuid, roles string) *corev1.PersistentVolumeClaim {
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: f.meta(names.DataClaim(names.Node("logs", set, ordinal))), Spec: corev1.PersistentVolumeClaimSpec{
		AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}, VolumeName: "volume",
		Resources: corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}},
	}}
	if uuid != "" {
		claim.Labels = render.SetLabels("logs", set)
		claim.Annotations = map[string]string{v1.AnnotationClusterUUID: uuid, v1.AnnotationRoles: roles, v1.AnnotationVersion: "8.19.21"}
	}
	f.Expect(env.Client.Create(f.ctx, claim)).To(Succeed())
	return claim
}

func beStalled(reason, text string) types.GomegaMatcher {
	return WithTransform(func(es *v1.Elasticsearch) *metav1.Condition {
		return meta.FindStatusCondition(es.Status.Conditions, v1.ConditionStalled)
	}, And(Not(BeNil()), HaveField("Status", metav1.ConditionTrue), HaveField("Reason", reason), HaveField("Message", ContainSubstring(text))))
}
