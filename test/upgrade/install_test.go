package upgrade

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"net/http"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/api/v1beta1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/test/envtest"
)

// expectWebhooks needs both: the manifest must be converted before it can be refused.
func expectWebhooks(g Gomega) {
	output, _ := env.Kubectl(strings.Replace(oldManifest(0), "value: r0", `value: "a,b"`, 1), "create", "--dry-run=server", "--filename=-")
	g.Expect(output).To(And(ContainSubstring("deprecated"), ContainSubstring("attributes[1].value")))
}

func certificate(t *testing.T) map[string][]byte {
	secret := &corev1.Secret{}
	NewWithT(t).Expect(env.Client.Get(t.Context(), client.ObjectKey{Namespace: names.OperatorNamespace, Name: names.WebhookSecret}, secret)).To(Succeed())
	return secret.Data
}

func expectStatefulSet(g Gomega, namespace string) {
	kubectl(g, "", "apply", "--namespace", namespace, "--filename", envtest.Path("config/samples/three-nodes.yaml"))
	g.Eventually(func(g Gomega) { kubectl(g, "", "get", "--namespace", namespace, "statefulset/quickstart-es-default") }).Should(Succeed())
}

func TestDefaultInstallation(t *testing.T) {
	g := NewWithT(t)
	operator := install(t, "config/default")
	stop := operator.start()
	g.Eventually(expectWebhooks).Should(Succeed())

	t.Run("admits every sample", func(t *testing.T) {
		kubectl(NewWithT(t), "", "apply", "--dry-run=server", "--kustomize", envtest.Path("config/samples"))
	})
	t.Run("builds a cluster under its own role", func(t *testing.T) { expectStatefulSet(NewWithT(t), env.Namespace(t)) })
	t.Run("keeps what only v1 has through writes as v1beta1", testWritesAsV1beta1)

	t.Run("serves metrics to their readers only", func(t *testing.T) {
		g := NewWithT(t)
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(certificate(t)["ca.crt"])
		scraper := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: "shardwright-webhook-service.shardwright-system.svc"}}}
		scrape := func(token string) (int, error) {
			code, _, err := get(scraper, "https://"+loopback(operator.metricsPort)+"/metrics", token)
			return code, err
		}
		kubectl(g, "", "create", "serviceaccount", "scraper", "--namespace", names.OperatorNamespace)
		kubectl(g, "", "create", "clusterrolebinding", "scraper", "--clusterrole=shardwright-metrics-reader", "--serviceaccount=shardwright-system:scraper")
		g.Eventually(scrape).WithArguments(operator.token(g, "scraper")).Should(Equal(http.StatusOK))
		g.Expect(scrape(operator.token(g, operatorName))).To(Equal(http.StatusForbidden))
		g.Expect(scrape("no-token")).To(Equal(http.StatusUnauthorized))
		g.Expect(scrape("")).To(Equal(http.StatusUnauthorized))
	})

	t.Run("gets over a deleted Secret and a wiped caBundle", func(t *testing.T) {
		g := NewWithT(t)
		old := certificate(t)
		kubectl(g, "", "delete", "secret", names.WebhookSecret, "--namespace", names.OperatorNamespace)
		g.Eventually(func(g Gomega) {
			g.Expect(trusted(g)).NotTo(ContainSubstring(base64.StdEncoding.EncodeToString(old["ca.crt"])))
		}).Should(Succeed())
		g.Eventually(expectWebhooks).Should(Succeed())
		want := trusted(g)
		kubectl(g, "", "patch", "validatingwebhookconfiguration", names.WebhookConfiguration, "--type=json", "--patch", `[{"op": "remove", "path": "/webhooks/0/clientConfig/caBundle"}]`)
		g.Eventually(trusted).Should(Equal(want))
	})

	t.Run("hands the lease back and is not disturbed by GitOps", func(t *testing.T) {
		g := NewWithT(t)
		stop(os.Interrupt) // So that nothing could repair the damage.
		g.Expect(kubectl(g, "", "get", "lease", names.LeaderLease, "--namespace", names.OperatorNamespace, "--output=jsonpath={.spec.holderIdentity}")).To(BeEmpty())
		issued, bundles := certificate(t), trusted(g)
		for _, how := range [][]string{nil, {"--server-side", "--force-conflicts"}, {"--server-side", "--force-conflicts", "--field-manager=kustomize-controller"}} {
			kubectl(g, "", append([]string{"apply", "--kustomize", operator.dir}, how...)...)
			g.Expect(certificate(t)).To(Equal(issued))
			g.Expect(trusted(g)).To(Equal(bundles))
		}
	})
}

// trusted is both caBundles.
func trusted(g Gomega) string {
	return kubectl(g, "", "get", "crd/"+names.ElasticsearchCRD, "validatingwebhookconfiguration/"+names.WebhookConfiguration,
		"--output=jsonpath={.items[0].spec.conversion.webhook.clientConfig.caBundle} {.items[1].webhooks[0].clientConfig.caBundle}")
}

func testWritesAsV1beta1(t *testing.T) {
	g := NewWithT(t)
	key := client.ObjectKey{Namespace: env.Namespace(t), Name: "logs"}
	metadata := "kind: Elasticsearch, metadata: {name: logs, namespace: " + key.Namespace + "}"
	kubectl(g, `apiVersion: shardwright.io/v1
kind: Elasticsearch
metadata: {name: logs}
spec:
  version: 8.19.21
  config: {action.auto_create_index: false}
  volumeClaimDeletePolicy: Retain
  allocationAwareness: {attributes: [{name: rack, value: r1}]}
  nodeSets:
  - {name: master, count: 3, config: {node.roles: [master]}}
  - {name: data, scaling: {min: 2, max: 4}, config: {node.roles: [data]}}`, "create", "--namespace", key.Namespace, "--filename=-")
	want, got := &v1.Elasticsearch{}, &v1.Elasticsearch{}
	g.Eventually(func() (*v1.Orchestration, error) {
		err := env.Client.Get(t.Context(), key, want)
		return want.Status.Orchestration, err
	}).ShouldNot(BeNil())
	expectKept := func() {
		g.Expect(env.Client.Get(t.Context(), key, got)).To(Succeed())
		g.Expect(got.Spec).To(Equal(want.Spec))
		g.Expect(got.Annotations).To(BeEmpty())
		g.Expect(got.Status.Orchestration.Sets).To(HaveLen(2))
	}

	g.Eventually(func(g Gomega) {
		old := &v1beta1.Elasticsearch{}
		g.Expect(env.Client.Get(t.Context(), key, old)).To(Succeed())
		old.Spec.UpdateStrategy.ChangeBudget.MaxSurge = new(int32(2))
		g.Expect(env.Client.Update(t.Context(), old)).To(Succeed())
	}).Should(Succeed())
	want.Spec.UpdateStrategy.ChangeBudget.MaxSurge = new(int32(2))
	expectKept()

	for _, image := range []string{"example.com/es:1", "example.com/es:2"} {
		g.Expect(apply(t, "{apiVersion: shardwright.io/v1beta1, "+metadata+", spec: {image: "+image+"}}")).To(Succeed())
		want.Spec.Image = image
		expectKept()
	}
}

func TestNamespacedInstallation(t *testing.T) {
	g := NewWithT(t)
	install(t, "config/overlays/namespaces").start()
	g.Eventually(expectWebhooks).Should(Succeed())
	expectStatefulSet(g, "default")
	output, _ := env.Kubectl("", "auth", "can-i", "get", "secrets", "--namespace=kube-system", "--as=system:serviceaccount:shardwright-system:"+operatorName)
	g.Expect(output).To(HavePrefix("no"))
}

func TestOutsideACluster(t *testing.T) {
	g := NewWithT(t)
	kubectl(g, "", "apply", "--filename", envtest.Path("config/crd/bases"))
	kubectl(g, "", "wait", "crd", "--all", "--for=condition=Established")
	t.Cleanup(func() { kubectl(g, "", "delete", "crd", "--all") })
	t.Setenv("KUBECONFIG", env.Kubeconfig)
	runManager(t, "--webhooks=false")
	runManager(t, "--webhooks=false")
	expectStatefulSet(g, env.Namespace(t))
}
