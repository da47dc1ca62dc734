package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"
)

func tool(g Gomega, script string, args ...string) string {
	cmd := exec.Command(script, args...)
	cmd.Stderr = os.Stderr
	path, err := cmd.Output()
	g.Expect(err).NotTo(HaveOccurred())
	return strings.TrimSpace(string(path))
}

// generated is a chart, with what it was made from and the Helm that reads it.
type generated struct {
	source
	dir, helm string
}

func (c generated) template(namespace, values string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(c.helm, "template", "any-name", c.dir, "--namespace", namespace, "--values=-")
	cmd.Stdin, cmd.Stderr = strings.NewReader(values), &stderr
	manifests, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%w: %s", err, &stderr)
	}
	return manifests, err
}

func (c generated) render(g Gomega, namespace, values string) objects {
	manifests, err := c.template(namespace, values)
	g.Expect(err).NotTo(HaveOccurred())
	rendered, err := readObjects(manifests)
	g.Expect(err).NotTo(HaveOccurred())
	return rendered
}

func TestChart(t *testing.T) {
	g := NewWithT(t)
	c := generated{source: source{root: "../..", kustomize: tool(g, "../tool.sh", "kustomize")}, dir: t.TempDir(), helm: tool(g, "../tool.sh", "helm")}
	// The image has the name that it has in config/, so that the two can be compared.
	g.Expect(generate(c.source, "v1.2.3", "controller", c.dir)).To(Succeed())
	t.Run("installs what kustomize installs", c.testSameAsKustomize)
	t.Run("keeps every value as it was written", c.testValues)
	t.Run("turns the alerts and the ServiceMonitor on one by one", c.testMonitoring)
	t.Run("says what is wrong with a value", c.testBadValues)
}

func (c generated) testSameAsKustomize(t *testing.T) {
	const monitoring = "serviceMonitor: {enabled: true}\nalerts: {enabled: true}\n"
	overlays := map[string]string{
		"cert-manager": "certManager: {enabled: true}\n", "namespaces": "namespaces: [default]\n",
		"prometheus": monitoring, "two-replicas": "replicas: 2\n",
	}
	expectSame := func(g Gomega, want objects, values string) {
		delete(want, "Namespace/shardwright-system")
		delete(want, "Secret/shardwright-webhook-server-cert")
		for key, object := range want {
			if strings.HasPrefix(key, "CustomResourceDefinition/") {
				g.Expect(unstructured.SetNestedField(object, "keep", "metadata", "annotations", "helm.sh/resource-policy")).To(Succeed())
			}
		}
		got := c.render(g, "shardwright-system", values)
		for key, object := range want {
			g.Expect(got[key]).To(BeComparableTo(object), "%s, with the values %q", key, values)
		}
		g.Expect(len(got)).To(Equal(len(want)), "the number of objects, with the values %q", values)
	}

	g := NewWithT(t)
	dirs, err := os.ReadDir("../../config/overlays")
	g.Expect(dirs, err).To(HaveLen(len(overlays)), "each overlay needs a value in the chart")
	for overlay, values := range overlays {
		want, err := readObjects([]byte(tool(g, c.kustomize, "build", "../../config/overlays/"+overlay)))
		g.Expect(err).NotTo(HaveOccurred())
		expectSame(g, want, values)
	}
	base, err := c.build()
	g.Expect(err).NotTo(HaveOccurred())
	expectSame(g, base, "")

	// A merge patch replaces a list whole, so this fails if two components ever change the same one.
	all, err := c.build(components...)
	g.Expect(err).NotTo(HaveOccurred())
	together := strings.Join([]string{overlays["cert-manager"], overlays["namespaces"], overlays["two-replicas"], monitoring}, "")
	// The overlay, not the component, adds these two.
	all["RoleBinding/shardwright-manager"] = c.render(g, "shardwright-system", overlays["namespaces"])["RoleBinding/shardwright-manager"]
	containers, _, err := unstructured.NestedFieldNoCopy(all[deploymentKey], "spec", "template", "spec", "containers")
	g.Expect(err).NotTo(HaveOccurred())
	manager := containers.([]any)[0].(map[string]any)
	manager["args"] = append(manager["args"].([]any), "--namespaces=default")
	expectSame(g, all, together)
}

func (c generated) testValues(t *testing.T) {
	g := NewWithT(t)
	text, err := os.ReadFile("testdata/everything.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	// These values have the names that they have in a pod.
	var values struct {
		corev1.PodSpec
		PodAnnotations map[string]string
	}
	g.Expect(yaml.Unmarshal(text, &values)).To(Succeed())

	manifests, err := c.template("no", string(text))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(strings.Count(string(manifests), "shardwright-system")).To(Equal(1), "only the user's annotation may name the default namespace")
	deployment := &appsv1.Deployment{}
	var granted []string
	for document := range strings.SplitSeq(strings.TrimPrefix(string(manifests), "---\n"), "\n---\n") {
		object := &unstructured.Unstructured{}
		g.Expect(yaml.Unmarshal([]byte(document), object)).To(Succeed())
		switch object.GetKind() + "/" + object.GetName() {
		case deploymentKey:
			g.Expect(runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(object.Object, deployment, true)).To(Succeed())
		case "RoleBinding/shardwright-manager":
			granted = append(granted, object.GetNamespace())
		case "ServiceMonitor/shardwright":
			g.Expect(object.GetLabels()).To(HaveKeyWithValue("release", "y"))
		case "PrometheusRule/shardwright":
			g.Expect(object.GetLabels()).To(HaveKeyWithValue("release", "n"))
		}
	}
	g.Expect(granted).To(ConsistOf("123", "on"))
	g.Expect(deployment.Namespace).To(Equal("no"))
	g.Expect(deployment.Spec.Replicas).To(HaveValue(BeEquivalentTo(3)))

	pod := deployment.Spec.Template
	g.Expect(pod.Annotations).To(Equal(values.PodAnnotations))
	g.Expect(pod.Labels).To(And(HaveKeyWithValue("team", "0x10"), HaveKey("control-plane")))
	g.Expect(pod.Spec.NodeSelector).To(Equal(map[string]string{"dedicated": "true", corev1.LabelOSStable: "linux"}))
	g.Expect(pod.Spec.ImagePullSecrets).To(Equal(values.ImagePullSecrets))
	g.Expect(pod.Spec.Tolerations).To(Equal(values.Tolerations))
	g.Expect(pod.Spec.TopologySpreadConstraints).To(Equal(values.TopologySpreadConstraints))
	g.Expect(pod.Spec.PriorityClassName).To(Equal("null"))
	g.Expect(pod.Spec.Affinity.NodeAffinity).To(Equal(values.Affinity.NodeAffinity))
	g.Expect(pod.Spec.Affinity.PodAntiAffinity).NotTo(BeNil(), "the replicas still prefer different hosts")

	manager := pod.Spec.Containers[0]
	g.Expect(manager.Image).To(HavePrefix("registry.example.com:5000/search/shardwright:1.10@sha256:0123"))
	g.Expect(manager.ImagePullPolicy).To(Equal(corev1.PullAlways))
	g.Expect(manager.Args).To(ContainElements("--leader-elect", "--webhook-cert-dir=/certificate", "--namespaces=123,on", "--node-labels=*", "--refuse-external-ips"))
	g.Expect(manager.Resources.Requests.Cpu().String()).To(Equal("500m"))
	g.Expect(manager.Resources.Requests).To(HaveKey(corev1.ResourceMemory))
	g.Expect(manager.Resources.Limits.Memory().Value()).To(BeEquivalentTo(2 << 30))
}

func (c generated) testMonitoring(t *testing.T) {
	g := NewWithT(t)
	for option, key := range map[string]string{"alerts": "PrometheusRule/shardwright", "serviceMonitor": "ServiceMonitor/shardwright"} {
		var found []string
		for key := range c.render(g, "search", option+": {enabled: true}") {
			if strings.HasSuffix(key, "/shardwright") {
				found = append(found, key)
			}
		}
		g.Expect(found).To(ConsistOf(key))
	}
}

func (c generated) testBadValues(t *testing.T) {
	for values, want := range map[string]string{
		"replicaCount: 2":                       "'replicaCount' not allowed",
		"replicas: two":                         "'/replicas': got string, want integer",
		"image: {tag: 1.10}":                    "'/image/tag': got number, want string",
		"image: {repository: example.com/a:v1}": "Put the tag in image.tag",
		"resources: {limits: {memory: 1GB}}":    "'/resources/limits/memory'",
		"nodeSelector: {dedicated: true}":       "'/nodeSelector/dedicated': got boolean, want string",
		"namespaces: a,b":                       "'/namespaces': got string, want array",
		"namespaces: ['a,b']":                   "'/namespaces/0'",
		"certManager: {enabled: 'false'}":       "'/certManager/enabled': got string, want boolean",
		"podLabels: {control-plane: mine}":      "podLabels cannot set control-plane",
		"extraArgs: [--workers, '16']":          `extraArgs has "16", which is not a flag`,
		"extraArgs: [--workers 16]":             "such as --workers=16",
		"extraArgs: [--namespaces=a]":           "Use the value namespaces",
		"extraArgs: [--leader-elect=false]":     "extraArgs cannot set --leader-elect",
	} {
		_, err := c.template("search", values)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(want)), values)
	}
}

func TestParseImage(t *testing.T) {
	g := NewWithT(t)
	digest := "sha256:" + strings.Repeat("a", 64)
	for reference, want := range map[string]image{
		"shardwright":                  {Repository: "shardwright"},
		"localhost:5000/operator":      {Repository: "localhost:5000/operator"},
		"localhost:5000/operator:1.10": {Repository: "localhost:5000/operator", Tag: "1.10"},
		"operator@" + digest:           {Repository: "operator", Digest: digest},
		"operator:v1@" + digest:        {Repository: "operator", Tag: "v1", Digest: digest},
	} {
		g.Expect(parseImage(reference)).To(Equal(want))
	}
	for _, reference := range []string{"", "two words", "operator@sha256:short"} {
		g.Expect(parseImage(reference)).Error().To(MatchError(ContainSubstring("is not an image")))
	}
}

func TestOnlyAChartIsReplaced(t *testing.T) {
	g := NewWithT(t)
	dir := t.TempDir()
	g.Expect(files{"Chart.yaml": nil, "old": nil}.write(dir)).To(Succeed())
	g.Expect(files{"precious": nil}.write(dir)).To(Succeed())
	g.Expect(filepath.Join(dir, "old")).NotTo(BeAnExistingFile())
	g.Expect(files{}.write(dir)).To(MatchError(ContainSubstring("not a chart")))
	g.Expect(filepath.Join(dir, "precious")).To(BeAnExistingFile())
}
