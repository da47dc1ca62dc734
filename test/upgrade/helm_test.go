package upgrade

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/test/envtest"
)

// startInRelease runs the manager of a Helm release, and sends the API server to it as toLoopback does.
func startInRelease(t *testing.T, r release) (stop func(os.Signal)) {
	g := NewWithT(t)
	in := newInstallation(t, r.namespace)
	setPort := func(path string) string {
		return fmt.Sprintf(`{"op": "add", "path": "%s/clientConfig/service/port", "value": %d}`, path, in.webhookPort)
	}
	kubectl(g, "", "patch", "service", names.WebhookService, "--namespace", r.namespace, "--type=json",
		"--patch", `[{"op": "replace", "path": "/spec", "value": {"type": "ExternalName", "externalName": "localhost"}}]`)
	kubectl(g, "", "patch", "validatingwebhookconfiguration", names.WebhookConfiguration, "--type=json",
		"--patch", "["+setPort("/webhooks/0")+","+setPort("/webhooks/1")+"]")
	kubectl(g, "", "patch", "crd", names.ElasticsearchCRD, "--type=json", "--patch", "["+setPort("/spec/conversion/webhook")+"]")
	kubectl(g, "", "wait", "crd", "--all", "--for=condition=Established")
	stop = in.start()
	g.Eventually(expectWebhooks).Should(Succeed())
	return stop
}

func TestHelmRelease(t *testing.T) {
	g := NewWithT(t)
	chart, first, managed := generateChart(t), newRelease(g, env.Namespace(t)), env.Namespace(t)
	cluster := func() string {
		return kubectl(g, "", "get", "--namespace", managed, "elasticsearch/quickstart", "--output=jsonpath={.metadata.uid} {.metadata.deletionTimestamp}")
	}
	g.Expect(first.run("install", chart, "--set=namespaces={"+managed+"}")).To(Succeed())
	t.Cleanup(func() { removeOperator(g) })
	stop := startInRelease(t, first)
	expectStatefulSet(g, managed)
	stop(os.Interrupt) // So that nothing could repair what Helm might damage.
	created, bundles := cluster(), trusted(g)

	t.Log("The release's record has room to grow.")
	record := &corev1.Secret{}
	g.Expect(env.Client.Get(t.Context(), client.ObjectKey{Namespace: first.namespace, Name: "sh.helm.release.v1.shardwright.v1"}, record)).To(Succeed())
	t.Logf("It has %d bytes.", len(record.Data["release"]))
	g.Expect(len(record.Data["release"])).To(BeNumerically("<", corev1.MaxSecretSize/2))

	t.Log("A second operator is refused, even if it may take the first one's objects.")
	second := newRelease(g, env.Namespace(t))
	g.Expect(second.run("install", append(takeOver, chart)...)).To(MatchError(ContainSubstring("already installed in the namespace " + first.namespace)))

	t.Log("An upgrade changes the CRDs, and keeps the authority that the operator wrote into them.")
	// The test has changed the Service behind Helm's back.
	kubectl(g, "", "delete", "service", names.WebhookService, "--namespace", first.namespace)
	g.Expect(first.run("upgrade", nextChart(t, chart))).To(Succeed())
	expectNextCRDs(g)
	g.Expect(trusted(g)).To(Equal(bundles))

	t.Log("An uninstall leaves the cluster, which can still be read and labelled, and nothing that has rights.")
	g.Expect(first.run("uninstall")).To(Succeed())
	g.Expect(cluster()).To(Equal(created))
	kubectl(g, "", "label", "--namespace", managed, "elasticsearch/quickstart", "operator=none")
	g.Expect(kubectl(g, "", "get", "--all-namespaces", "--output=name", "deployments,validatingwebhookconfigurations,clusterrolebindings,rolebindings",
		"--selector=app.kubernetes.io/managed-by=Helm")).To(BeEmpty())

	t.Log("The same release can be installed again, and has the same authority.")
	g.Expect(first.run("install", chart)).To(Succeed())
	startInRelease(t, first)(os.Interrupt)
	g.Expect(trusted(g)).To(Equal(bundles))

	t.Log("After an uninstall the operator can move to another namespace, where conversion follows it.")
	g.Expect(first.run("uninstall")).To(Succeed())
	g.Expect(second.run("install", append(takeOver, chart)...)).To(Succeed())
	startInRelease(t, second)
	g.Expect(cluster()).To(Equal(created))
	g.Expect(trusted(g)).NotTo(Equal(bundles))
}

func TestHelmTakesOver(t *testing.T) {
	chart := generateChart(t)
	next, released := nextChart(t, chart), filepath.Join(output(NewWithT(t), "hack/released.sh"), "config/default")
	for name, apply := range map[string][]string{
		"the last release, applied on the client side": {"--kustomize", released},
		"the last release, applied on the server side": {"--kustomize", released, "--server-side"},
		"this checkout, applied on the server side":    {"--kustomize", envtest.Path("config/default"), "--server-side"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			r := newRelease(g, names.OperatorNamespace)
			kubectl(g, "", append([]string{"apply"}, apply...)...)
			t.Cleanup(func() {
				g.Expect(r.run("uninstall", "--ignore-not-found")).To(Succeed())
				removeOperator(g)
			})
			identities := func() string {
				return kubectl(g, "", "get", "--namespace", r.namespace, "--output=jsonpath={.items[*].metadata.uid}",
					"crd/"+names.ElasticsearchCRD, "deployment/"+operatorName, "service/"+names.WebhookService, "secret/"+names.WebhookSecret)
			}
			before := identities()

			g.Expect(r.run("install", chart)).To(MatchError(ContainSubstring("cannot be imported")))
			g.Expect(r.run("install", append(takeOver, chart)...)).To(Succeed())
			g.Expect(identities()).To(Equal(before))
			expectInstalled(g, r, chart)

			// This needs no flag, although kubectl still counts as an owner of the fields that change.
			g.Expect(r.run("upgrade", next, "--set=replicas=2", "--set=extraArgs={--workers=2}")).To(Succeed())
			expectNextCRDs(g)

			crds := kubectl(g, "", "get", "crd", "--output=name")
			g.Expect(r.run("uninstall")).To(Succeed())
			g.Expect(kubectl(g, "", "get", "crd", "--output=name")).To(Equal(crds))

			// The CRDs that an uninstall has left are taken over in the same way, by another version of the chart too.
			g.Expect(r.run("install", append(takeOver, chart)...)).To(Succeed())
			expectInstalled(g, r, chart)
		})
	}
}

// expectInstalled fails if applying the chart's objects would change anything but a record of who applied them.
func expectInstalled(g Gomega, r release, chart string) {
	manifests := output(g, r.helm, "template", chart, "--namespace", r.namespace)
	objects := func(args ...string) []any {
		var list struct{ Items []any }
		g.Expect(json.Unmarshal([]byte(kubectl(g, manifests, append(args, "--filename=-", "--output=json")...)), &list)).To(Succeed())
		g.Expect(list.Items).NotTo(BeEmpty())
		return list.Items
	}
	// kubectl leaves managedFields out of what it prints.
	g.Expect(objects("apply", "--dry-run=server", "--server-side", "--force-conflicts", "--field-manager=test")).To(BeComparableTo(objects("get")))
}
