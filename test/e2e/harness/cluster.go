//go:build e2e

package harness

import (
	"context"
	"os"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
)

// keepVariable, if set, keeps the namespace of a chain that failed or ran only in part, for a later run to resume.
const keepVariable = "E2E_KEEP"

// machine is shared by the scenarios of parallel chains, except for those that disturb or measure all of it.
var machine sync.RWMutex

// Cluster is one Elasticsearch in a namespace of its own. Starting JVMs is what the suite spends its
// time on, so a cluster serves a whole chain of scenarios.
type Cluster struct {
	Name, Namespace string
	Kube            *Kube
	REST            *REST

	t    *testing.T
	pods *podLog
	// kills counts, by pod, the restarts of containers that the suite has caused.
	kills map[types.UID]int32
	// unsettled is true after a scenario that did not end at Ready; partial, after one that did not run.
	unsettled, partial bool
}

// NewCluster prepares the namespace of a chain, or takes up the one that an earlier run kept.
// The first scenario creates the Elasticsearch.
func NewCluster(t *testing.T, name string) *Cluster {
	t.Helper()
	g := NewWithT(t)
	c := &Cluster{Name: name, Namespace: "e2e-" + name, Kube: Connect(t), t: t, kills: map[types.UID]int32{}}
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name:   c.Namespace,
		Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
	}}
	if os.Getenv(keepVariable) == "" {
		c.deleteNamespace(g)
	}
	g.Expect(client.IgnoreAlreadyExists(c.Kube.Create(t.Context(), namespace))).To(Succeed())
	t.Cleanup(func() {
		if os.Getenv(keepVariable) != "" && (t.Failed() || c.partial) {
			t.Logf("keeping namespace %s", c.Namespace)
			return
		}
		c.deleteNamespace(g)
	})

	var err error
	c.pods, err = watchPods(t.Context(), c.Kube, c.Namespace)
	g.Expect(err).NotTo(HaveOccurred())
	c.REST = newREST(c)
	t.Cleanup(c.REST.Disconnect)
	return c
}

func (c *Cluster) deleteNamespace(g Gomega) {
	// With pods still there, Kubernetes would wait half of their grace period before it looked at the namespace again.
	g.Eventually(func(g Gomega) {
		g.Expect(c.Kube.DeleteAllOf(context.Background(), &v1.Elasticsearch{}, client.InNamespace(c.Namespace))).To(Succeed())
		var pods corev1.PodList
		g.Expect(c.Kube.List(context.Background(), &pods, client.InNamespace(c.Namespace), client.HasLabels{v1.LabelNodeSet})).To(Succeed())
		g.Expect(len(pods.Items)).To(BeZero(), "pods left in %s", c.Namespace)
	}, 5*time.Minute, pollInterval).Should(Succeed())

	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: c.Namespace}}
	g.Eventually(func() error { return c.Kube.Delete(context.Background(), namespace) }, 5*time.Minute, pollInterval).
		Should(MatchError(apierrors.IsNotFound, "IsNotFound"), "namespace %s does not go away", c.Namespace)
}

// Run runs a scenario as a subtest. It first brings the cluster to the spec from, so that any scenario
// can run without those before it. The index Docs is written throughout and checked at the end.
func (c *Cluster) Run(name string, from v1.ElasticsearchSpec, body func(*Scenario)) {
	c.run(name, machine.RLocker(), from, body)
}

// RunAlone is Run while no other chain is in a scenario: for those that kill the operator, cordon a node or take times.
func (c *Cluster) RunAlone(name string, from v1.ElasticsearchSpec, body func(*Scenario)) {
	c.run(name, &machine, from, body)
}

func (c *Cluster) run(name string, turn sync.Locker, from v1.ElasticsearchSpec, body func(*Scenario)) {
	ran := false
	c.t.Run(name, func(t *testing.T) {
		if c.unsettled {
			t.Skip("an earlier scenario failed and left the cluster unsettled")
		}
		ran = true
		turn.Lock()
		t.Cleanup(turn.Unlock)
		c.unsettled = true
		s := begin(t, c, from)
		defer func() { c.unsettled = c.unsettled && !t.Skipped() }()
		body(s)
		s.end()
		c.unsettled = false
	})
	c.partial = c.partial || !ran
}

// Key names an object in the cluster's namespace.
func (c *Cluster) Key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: c.Namespace, Name: name}
}

// Nodes names some of a set's nodes.
func (c *Cluster) Nodes(set string, ordinals ...int32) []string {
	var nodes []string
	for _, ordinal := range ordinals {
		nodes = append(nodes, names.Node(c.Name, set, ordinal))
	}
	return nodes
}

// Pods are the pods that exist, by name.
func (c *Cluster) Pods() []*corev1.Pod { return c.pods.live() }
