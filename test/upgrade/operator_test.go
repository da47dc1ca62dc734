package upgrade

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/test/envtest"
)

const operatorName = "shardwright-controller-manager"

// toLoopback sends the API server to a local port. It still verifies the Service's name in the certificate.
const toLoopback = `
resources: [%[1]q]
patches:
- target: {kind: Service, name: shardwright-webhook-service}
  patch: '- {op: replace, path: /spec, value: {type: ExternalName, externalName: localhost}}'
- target: {kind: ValidatingWebhookConfiguration}
  patch: |
    - {op: add, path: /webhooks/0/clientConfig/service/port, value: %[2]d}
    - {op: add, path: /webhooks/1/clientConfig/service/port, value: %[2]d}
- target: {name: elasticsearches.shardwright.io}
  patch: '- {op: add, path: /spec/conversion/webhook/clientConfig/service/port, value: %[2]d}'
`

// installation is a directory of config/ or a chart, applied.
type installation struct {
	t                                   *testing.T
	dir, namespace                      string
	webhookPort, metricsPort, probePort int
}

func newInstallation(t *testing.T, namespace string) *installation {
	g := NewWithT(t)
	dir, err := filepath.EvalSymlinks(t.TempDir())
	g.Expect(err).NotTo(HaveOccurred())
	return &installation{t: t, dir: dir, namespace: namespace, webhookPort: freePort(g), metricsPort: freePort(g), probePort: freePort(g)}
}

// install applies a directory of config/, on the client side, until the test ends.
func install(t *testing.T, config string) *installation {
	g := NewWithT(t)
	in := newInstallation(t, names.OperatorNamespace)
	base, err := filepath.Rel(in.dir, envtest.Path(config))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(os.WriteFile(filepath.Join(in.dir, "kustomization.yaml"), fmt.Appendf(nil, toLoopback, base, in.webhookPort), 0o600)).To(Succeed())

	g.Expect(kubectl(g, "", "apply", "--kustomize", in.dir)).NotTo(ContainSubstring("PodSecurity"))
	kubectl(g, "", "wait", "crd", "--all", "--for=condition=Established")
	t.Cleanup(func() { removeOperator(g) })
	return in
}

// removeOperator deletes the CRDs too, so that the next test starts without any.
func removeOperator(g Gomega) {
	// Without an operator there is no conversion, which the deletion of old objects would need.
	kubectl(g, "", "patch", "crd", names.ElasticsearchCRD, "--type=merge", "--patch", `{"spec": {"conversion": null}}`)
	kubectl(g, "", "delete", "--all-namespaces", "--selector=app.kubernetes.io/name=shardwright",
		"crd,validatingwebhookconfigurations,clusterroles,clusterrolebindings,roles,rolebindings,serviceaccounts,services,deployments,secrets")
	kubectl(g, "", "delete", "lease", names.LeaderLease, "--namespace", names.OperatorNamespace, "--ignore-not-found")
}

// start runs the manager as the Deployment would, and returns once it is ready.
func (in *installation) start() (stop func(os.Signal)) {
	g := NewWithT(in.t)
	deployment := &appsv1.Deployment{}
	g.Expect(env.Client.Get(context.Background(), client.ObjectKey{Namespace: in.namespace, Name: operatorName}, deployment)).To(Succeed())
	kubeconfig := filepath.Join(in.dir, "kubeconfig")
	g.Expect(clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"test": {Server: env.Config.Host, CertificateAuthorityData: env.Config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"test": {Token: in.token(g, deployment.Spec.Template.Spec.ServiceAccountName)}},
		Contexts:       map[string]*clientcmdapi.Context{"test": {Cluster: "test", AuthInfo: "test"}},
		CurrentContext: "test",
	}, kubeconfig)).To(Succeed())

	stop = runManager(in.t, append(deployment.Spec.Template.Spec.Containers[0].Args, "--kubeconfig="+kubeconfig, "--operator-namespace="+in.namespace,
		"--webhook-bind-address="+loopback(in.webhookPort), "--metrics-bind-address="+loopback(in.metricsPort),
		"--health-probe-bind-address="+loopback(in.probePort))...)
	g.Eventually(func() (int, error) {
		code, _, err := get(http.DefaultClient, "http://"+loopback(in.probePort)+"/readyz", "")
		return code, err
	}).Should(Equal(http.StatusOK))
	return stop
}

// runManager fails the test if the manager is ever denied a request.
func runManager(t *testing.T, args ...string) (stop func(os.Signal)) {
	var log strings.Builder
	cmd := exec.Command(managerBinary, args...)
	cmd.Stdout, cmd.Stderr = &log, &log
	NewWithT(t).Expect(cmd.Start()).To(Succeed())
	var once sync.Once
	stop = func(signal os.Signal) {
		once.Do(func() {
			_ = cmd.Process.Signal(signal) // If it has exited already, Wait says how.
			if err := cmd.Wait(); err != nil && signal != os.Kill {
				t.Errorf("the manager: %v", err)
			}
		})
	}
	t.Cleanup(func() {
		stop(os.Interrupt)
		for line := range strings.Lines(log.String()) {
			if strings.Contains(line, "forbidden: User") {
				t.Errorf("the operator's role lacks a rule: %s", line)
				break
			}
		}
		if text := log.String(); t.Failed() {
			t.Logf("the end of the manager's log:\n%s", text[max(0, len(text)-4000):])
		}
	})
	return stop
}

func (in *installation) token(g Gomega, account string) string {
	return strings.TrimSpace(kubectl(g, "", "create", "token", account, "--namespace", in.namespace))
}

func get(c *http.Client, url, token string) (code int, body string, err error) {
	request, err := http.NewRequest(http.MethodGet, url, nil)
	if err != nil {
		return 0, "", err
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := c.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	raw, err := io.ReadAll(response.Body)
	return response.StatusCode, string(raw), err
}

func loopback(port int) string { return fmt.Sprint("127.0.0.1:", port) }

func freePort(g Gomega) int {
	listener, err := net.Listen("tcp", loopback(0))
	g.Expect(err).NotTo(HaveOccurred())
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}
