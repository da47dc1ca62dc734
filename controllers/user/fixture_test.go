package user

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/types"
	clienttesting "k8s.io/client-go/testing"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/yaml"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/attached"
	"github.com/shardwright/shardwright/internal/es/connect"
	"github.com/shardwright/shardwright/internal/es/esclient"
	"github.com/shardwright/shardwright/internal/kube/kubecache"
	"github.com/shardwright/shardwright/internal/kube/owned"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/security/credentials"
)

// fixture is the cluster logs, with two nodes and the real Manager of its Secrets.
type fixture struct {
	*WithT
	ctx     context.Context
	client  client.Client
	es      *v1.Elasticsearch
	manager *credentials.Manager
	env     attached.Env
	nodes   [2]*node
	made    int
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	f := &fixture{WithT: NewWithT(t), ctx: t.Context(), es: &v1.Elasticsearch{ObjectMeta: named("logs")}}
	f.es.UID, f.es.Status.ClusterUUID = "uid", "U1"
	var endpoints []esclient.Endpoint
	for i := range f.nodes {
		f.nodes[i] = &node{}
		server, name := httptest.NewServer(f.nodes[i]), fmt.Sprint("n-", i)
		t.Cleanup(server.Close)
		endpoints = append(endpoints, esclient.Endpoint{Node: name, URL: server.URL, Master: i == 0})
		f.es.Status.Nodes = append(f.es.Status.Nodes, v1.NodeStatus{Name: name})
	}
	scheme := runtime.NewScheme()
	f.Expect(errors.Join(corev1.AddToScheme(scheme), v1.AddToScheme(scheme))).To(Succeed())
	// The default tracker keeps managed fields, which is slow for hundreds of users.
	tracker := clienttesting.NewObjectTracker(scheme, serializer.NewCodecFactory(scheme).UniversalDecoder())
	f.client = fake.NewClientBuilder().WithScheme(scheme).WithIndex(&corev1.Secret{}, kubecache.IndexCluster, kubecache.ClusterOf).
		WithObjectTracker(tracker).WithObjects(f.es).WithStatusSubresource(&v1.ElasticsearchUser{}, f.es).Build()
	f.env = attached.Env{
		Writer: owned.Writer{Client: f.client, Live: f.client}, Events: &events.FakeRecorder{},
		Dial: func(_ []*corev1.Pod, login connect.Credentials) (*esclient.Client, func()) {
			transport := &http.Transport{}
			return esclient.New(endpoints, transport, login.Username, login.Password), transport.CloseIdleConnections
		},
	}
	f.manager = credentials.NewManager(f.env.Writer, f, credentials.Options{})
	f.publish(f.nodes[:]...)
	return f
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "ns", Name: name} }

func (f *fixture) Refer(types.NamespacedName, []string) {}

func (f *fixture) Get(_ context.Context, key types.NamespacedName) (*corev1.Secret, error) {
	return f.secret(key.Name), nil
}

// publish does the work of the cluster controller, and of the kubelets of some nodes.
func (f *fixture) publish(to ...*node) {
	_, err := f.manager.Reconcile(f.ctx, f.es, credentials.Extras{}, time.Now())
	f.Expect(err).NotTo(HaveOccurred())
	for _, n := range to {
		n.mount(f.secret(names.NodeSecret("logs")).Data)
	}
}

// reconcile uses a new reconciler each time, as after a restart of the operator.
func (f *fixture) reconcile() reconcile.Result {
	result, err := (&reconciler{f.env}).Reconcile(f.ctx, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(f.es)})
	f.Expect(err).NotTo(HaveOccurred())
	return result
}

func (f *fixture) settle() {
	f.reconcile()
	f.publish(f.nodes[:]...)
	f.reconcile()
}

// apply creates a user, or replaces its spec.
func (f *fixture) apply(name, spec string) {
	user := f.user(name)
	user.Spec = v1.ElasticsearchUserSpec{ClusterRef: v1.ClusterRef{Name: "logs"}}
	f.Expect(yaml.UnmarshalStrict([]byte(spec), &user.Spec)).To(Succeed())
	if user.UID != "" {
		f.Expect(f.client.Update(f.ctx, user)).To(Succeed())
		return
	}
	f.made++
	user.UID, user.CreationTimestamp = types.UID(fmt.Sprint("user-", f.made)), metav1.Unix(int64(f.made), 0)
	f.Expect(f.client.Create(f.ctx, user)).To(Succeed())
}

func (f *fixture) user(name string) *v1.ElasticsearchUser {
	user := &v1.ElasticsearchUser{ObjectMeta: named(name)}
	f.Expect(client.IgnoreNotFound(f.client.Get(f.ctx, client.ObjectKeyFromObject(user), user))).To(Succeed())
	return user
}

// state is the reason of a user's condition Ready.
func (f *fixture) state(name string) string {
	return meta.FindStatusCondition(f.user(name).Status.Conditions, v1.ConditionReady).Reason
}

func (f *fixture) secret(name string) *corev1.Secret {
	secret := &corev1.Secret{}
	if err := f.client.Get(f.ctx, client.ObjectKey{Namespace: "ns", Name: name}, secret); err != nil {
		f.Expect(client.IgnoreNotFound(err)).To(Succeed())
		return nil
	}
	return secret
}

func (f *fixture) password(secret string) string { return string(f.secret(secret).Data[keyPassword]) }

func (f *fixture) provide(object metav1.ObjectMeta, data map[string]string) {
	secret := &corev1.Secret{ObjectMeta: object, Data: map[string][]byte{}}
	for key, value := range data {
		secret.Data[key] = []byte(value)
	}
	f.Expect(f.client.Create(f.ctx, secret)).To(Succeed())
}

func (f *fixture) gathered() credentials.Applications {
	return credentials.ReadApplications(f.secret(names.UsersSecret("logs")))
}

// versions has the resourceVersion of every user and Secret.
func (f *fixture) versions() map[string]string {
	versions := map[string]string{}
	for _, list := range []client.ObjectList{&corev1.SecretList{}, &v1.ElasticsearchUserList{}} {
		f.Expect(f.client.List(f.ctx, list)).To(Succeed())
		f.Expect(meta.EachListItem(list, func(item runtime.Object) error {
			object := item.(client.Object)
			versions[fmt.Sprintf("%T %s", object, object.GetName())] = object.GetResourceVersion()
			return nil
		})).To(Succeed())
	}
	return versions
}

// onNodes reads or changes every node between two passes.
func (f *fixture) onNodes(do func(*node)) {
	for _, n := range f.nodes {
		n.Lock()
		do(n)
		n.Unlock()
	}
}

func (f *fixture) requests() (count int) {
	f.onNodes(func(n *node) { count += n.requests })
	return count
}

func stall(reason, text string) OmegaMatcher {
	return HaveField("Status.Waits", ConsistOf(And(HaveField("Reason", reason), HaveField("Message", ContainSubstring(text)), HaveField("Stalls()", true))))
}
