package cli

import (
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/test/envtest"
	"github.com/shardwright/shardwright/webhooks"
)

// env has the webhooks and no controller, so the tests write the status themselves.
var env *envtest.Environment

func TestMain(m *testing.M) {
	env = envtest.New(envtest.Options{Webhooks: true, Setup: func(mgr ctrl.Manager) error {
		return webhooks.SetupValidation(mgr, webhooks.Options{})
	}})
	os.Exit(env.Run(m))
}

type result struct {
	Out, Log string
	Err      error
}

// run runs the plugin. The kubeconfig is always given, so that no test can reach a developer's own cluster.
func run(t *testing.T, stdin string, args ...string) result {
	t.Helper()
	var out, log strings.Builder
	cmd := New("test")
	cmd.SetArgs(append([]string{args[0], "--kubeconfig", env.Kubeconfig}, args[1:]...))
	cmd.SetIn(strings.NewReader(stdin))
	cmd.SetOut(&out)
	cmd.SetErr(&log)
	err := cmd.ExecuteContext(t.Context())
	return result{out.String(), log.String(), err}
}

func printed(want any) OmegaMatcher { return And(HaveField("Err", Succeed()), HaveField("Out", want)) }

func failed(message string) OmegaMatcher {
	return HaveField("Err", MatchError(ContainSubstring(message)))
}

const logs = `apiVersion: shardwright.io/v1
kind: Elasticsearch
metadata: {name: logs}
spec:
  version: 8.19.21
  nodeSets:
  - {name: master, count: 3, config: {node.roles: [master]}}
  - {name: hot, count: 3, config: {node.roles: [data]}}
`

// create applies logs in a namespace of its own.
func create(t *testing.T) *v1.Elasticsearch {
	t.Helper()
	g := NewWithT(t)
	namespace, es := env.Namespace(t), &v1.Elasticsearch{}
	g.Expect(env.Kubectl(logs, "apply", "-n", namespace, "-f", "-")).To(ContainSubstring("created"))
	g.Expect(env.Client.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: "logs"}, es)).To(Succeed())
	return es
}

func reread[T client.Object](t *testing.T, object T) T {
	t.Helper()
	NewWithT(t).Expect(env.Client.Get(t.Context(), client.ObjectKeyFromObject(object), object)).To(Succeed())
	return object
}
