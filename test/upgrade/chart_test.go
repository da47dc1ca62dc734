package upgrade

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/shardwright/shardwright/test/envtest"
)

// takeOver holds the flags that docs/tasks/install.md gives for an installation that Helm did not make.
var takeOver = []string{"--take-ownership", "--server-side=false"}

// output runs a program in the root of the checkout.
func output(g Gomega, program string, args ...string) string {
	var stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = envtest.Path("."), &stderr
	text, err := cmd.Output()
	g.ExpectWithOffset(1, err).NotTo(HaveOccurred(), "%s %v: %s", program, args, &stderr)
	return strings.TrimSpace(string(text))
}

// release is the Helm release "shardwright" in one namespace.
type release struct{ helm, namespace string }

func newRelease(g Gomega, namespace string) release {
	return release{helm: output(g, "hack/tool.sh", "helm"), namespace: namespace}
}

func (r release) run(command string, args ...string) error {
	cmd := exec.Command(r.helm, append([]string{command, "shardwright", "--namespace", r.namespace, "--kubeconfig", env.Kubeconfig}, args...)...)
	cmd.Env = append(os.Environ(), "KUBECACHEDIR="+filepath.Join(filepath.Dir(env.Kubeconfig), "helm-cache"))
	if text, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("helm %s: %w: %s", command, err, text)
	}
	return nil
}

func generateChart(t *testing.T) string {
	g, dir := NewWithT(t), t.TempDir()
	output(g, "go", "run", "./hack/chart", "-version=1.0.0", "-image=shardwright:chart", "-kustomize", output(g, "hack/tool.sh", "kustomize"), "-output", dir)
	return dir
}

// nextChart is a later release of a chart, in whose CRDs every kind's spec has one more field.
func nextChart(t *testing.T, chart string) string {
	g, dir := NewWithT(t), t.TempDir()
	g.Expect(os.CopyFS(dir, os.DirFS(chart))).To(Succeed())
	file := filepath.Join(dir, "config", "default.json")
	text, err := os.ReadFile(file)
	g.Expect(err).NotTo(HaveOccurred())
	var objects map[string]json.RawMessage
	g.Expect(json.Unmarshal(text, &objects)).To(Succeed())
	for key, object := range objects {
		if strings.HasPrefix(key, "CustomResourceDefinition/") {
			crd := &apiextensionsv1.CustomResourceDefinition{}
			g.Expect(json.Unmarshal(object, crd)).To(Succeed())
			crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Properties["next"] = apiextensionsv1.JSONSchemaProps{Type: "string"}
			objects[key] = withoutStatus(g, crd)
		}
	}
	text, err = json.Marshal(objects)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(os.WriteFile(file, text, 0o600)).To(Succeed())
	return dir
}

func withoutStatus(g Gomega, crd *apiextensionsv1.CustomResourceDefinition) json.RawMessage {
	text, err := json.Marshal(map[string]any{"apiVersion": crd.APIVersion, "kind": crd.Kind, "metadata": crd.ObjectMeta, "spec": crd.Spec})
	g.Expect(err).NotTo(HaveOccurred())
	return text
}

func expectNextCRDs(g Gomega) {
	types := kubectl(g, "", "get", "crd", "--output=jsonpath={range .items[*]}{.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.next.type},{end}")
	g.ExpectWithOffset(1, types).To(MatchRegexp(`^(string,)+$`))
}
