package credentials_test

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/crypto/bcrypt"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/kube/kubecache"
	"github.com/shardwright/shardwright/internal/kube/owned"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/security/credentials"
)

const (
	operatorSecret = "logs-es-operator"
	nodeSecret     = "logs-es-node-files"
	publicSecret   = "logs-es-http-certs-public"
	elasticSecret  = "logs-es-elastic-user"
	keystoreSecret = "logs-es-keystore"
)

var errCrash = errors.New("crash")

type data = map[string]string

// fixture is one cluster on a fake API server, behind a label-scoped cache that can be frozen.
type fixture struct {
	*WithT
	ctx     context.Context
	scheme  *runtime.Scheme
	server  client.WithWatch
	manager *credentials.Manager
	es      *v1.Elasticsearch
	extras  credentials.Extras
	now     time.Time

	// frozen, if set, is what the cache still shows.
	frozen   client.Reader
	requests []string
	watched  []string
	// crashAfter counts down the writes. The last one lands, but reports failure.
	crashAfter int
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{WithT: NewWithT(t), ctx: t.Context(), scheme: runtime.NewScheme(), now: time.Now().Truncate(time.Second)}
	f.Expect(errors.Join(corev1.AddToScheme(f.scheme), v1.AddToScheme(f.scheme))).To(Succeed())
	f.es = &v1.Elasticsearch{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "logs", UID: "uid"}}
	f.server = fake.NewClientBuilder().WithScheme(f.scheme).WithIndex(&corev1.Secret{}, kubecache.IndexCluster, kubecache.ClusterOf).
		WithObjects(f.es).Build()
	f.restart()
	return f
}

// restart replaces the operator's process.
func (f *fixture) restart() {
	wrote := func(verb string, obj client.Object, err error) error {
		f.requests = append(f.requests, verb+" "+obj.GetName())
		if err != nil {
			return err
		}
		if f.crashAfter--; f.crashAfter == 0 {
			return errCrash
		}
		return nil
	}
	cached := interceptor.NewClient(f.server, interceptor.Funcs{
		Get: func(ctx context.Context, c client.WithWatch, key client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
			var reader client.Reader = c
			if f.frozen != nil {
				reader = f.frozen
			}
			if found := (&corev1.Secret{}); reader.Get(ctx, key, found) == nil && found.Labels[v1.LabelCluster] == "" {
				key.Name = "not-cached"
			}
			return reader.Get(ctx, key, obj)
		},
		Create: func(ctx context.Context, c client.WithWatch, obj client.Object, _ ...client.CreateOption) error {
			return wrote("create", obj, c.Create(ctx, obj))
		},
		Patch: func(ctx context.Context, c client.WithWatch, obj client.Object, patch client.Patch, _ ...client.PatchOption) error {
			return wrote("patch", obj, c.Patch(ctx, obj, patch))
		},
		Delete: func(ctx context.Context, c client.WithWatch, obj client.Object, opts ...client.DeleteOption) error {
			return wrote("delete", obj, c.Delete(ctx, obj, opts...))
		},
	})
	live := interceptor.NewClient(f.server, interceptor.Funcs{
		Get: func(ctx context.Context, c client.WithWatch, key client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
			f.requests = append(f.requests, "get "+key.Name)
			return c.Get(ctx, key, obj)
		},
	})
	f.manager = credentials.NewManager(owned.Writer{Client: cached, Live: live}, f, credentials.Options{})
}

func (f *fixture) Refer(_ types.NamespacedName, secrets []string) { f.watched = secrets }

func (f *fixture) Get(_ context.Context, key types.NamespacedName) (*corev1.Secret, error) {
	f.Expect(f.watched).To(ContainElement(key.Name))
	return f.secret(key.Name), nil
}

func (f *fixture) snapshot() client.Reader {
	var list corev1.SecretList
	f.Expect(f.server.List(f.ctx, &list)).To(Succeed())
	return fake.NewClientBuilder().WithScheme(f.scheme).WithIndex(&corev1.Secret{}, kubecache.IndexCluster, kubecache.ClusterOf).
		WithLists(&list).Build()
}

func (f *fixture) reconcile() credentials.Result {
	f.requests = nil
	result, err := f.manager.Reconcile(f.ctx, f.es, f.extras, f.now)
	f.Expect(err).NotTo(HaveOccurred())
	return result
}

// expectSettled checks that neither this process nor the next has anything to write.
func (f *fixture) expectSettled() {
	f.reconcile()
	f.Expect(f.requests).To(BeEmpty())
	f.restart()
	f.reconcile()
	f.Expect(f.requests).NotTo(ContainElement(Not(HavePrefix("get"))))
}

func (f *fixture) edit(change func(*v1.ElasticsearchSpec)) {
	change(&f.es.Spec)
	f.es.Generation++
}

func (f *fixture) rotate(value string) { f.es.Annotations = data{v1.AnnotationRotateCA: value} }

func (f *fixture) secret(name string) *corev1.Secret {
	secret := &corev1.Secret{}
	if err := f.server.Get(f.ctx, client.ObjectKey{Namespace: "ns", Name: name}, secret); err != nil {
		f.Expect(client.IgnoreNotFound(err)).To(Succeed())
		return nil
	}
	return secret
}

func (f *fixture) content(name string) data {
	out := data{}
	for key, value := range f.secret(name).Data {
		out[key] = string(value)
	}
	return out
}

// put is a user creating a Secret, or replacing its data.
func (f *fixture) put(name string, content data) {
	secret := f.secret(name)
	if secret == nil {
		secret = &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: name}}
		f.Expect(f.server.Create(f.ctx, secret)).To(Succeed())
	}
	secret.Data = map[string][]byte{}
	for key, value := range content {
		secret.Data[key] = []byte(value)
	}
	f.Expect(f.server.Update(f.ctx, secret)).To(Succeed())
}

func (f *fixture) remove(name string) { f.Expect(f.server.Delete(f.ctx, f.secret(name))).To(Succeed()) }

// expectLogin checks a password against the users file, and returns the cost of its hash.
func (f *fixture) expectLogin(user, password string) int {
	_, rest, _ := strings.Cut("\n"+f.content(nodeSecret)[names.FileUsers], "\n"+user+":")
	hash, _, _ := strings.Cut(rest, "\n")
	f.Expect(bcrypt.CompareHashAndPassword([]byte(hash), []byte(password))).To(Succeed(), user)
	cost, _ := bcrypt.Cost([]byte(hash))
	return cost
}

// dial connects, by IP, to a node that has mounted these files.
func (f *fixture) dial(config *tls.Config, files data) error {
	cert, err := tls.X509KeyPair([]byte(files[names.FileHTTPCert]), []byte(files[names.FileHTTPKey]))
	f.Expect(err).NotTo(HaveOccurred())
	node := httptest.NewUnstartedServer(http.NotFoundHandler())
	node.TLS, node.Config.ErrorLog = &tls.Config{Certificates: []tls.Certificate{cert}}, log.New(io.Discard, "", 0)
	node.StartTLS()
	defer node.Close()
	conn, err := tls.Dial("tcp", node.Listener.Addr().String(), config)
	if err != nil {
		return err
	}
	return conn.Close()
}

func unusable(cause string) OmegaMatcher {
	return ConsistOf(SatisfyAll(
		HaveField("Reason", v1.ReasonSecretUnusable), HaveField("Message", ContainSubstring(cause)), HaveField("Remedy", Not(BeEmpty())),
		HaveField("String()", Not(ContainSubstring("hunter2"))),
	))
}
