package admission

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/shardwright/shardwright/test/envtest"
	"github.com/shardwright/shardwright/test/manual"
)

var yamlBlock = regexp.MustCompile("(?s)( *)```yaml\n(.*?)```")

// surroundings completes a fragment of the manual, by how it starts. § is the fragment, as JSON.
var surroundings = map[string]string{
	"apiVersion:":                "§",
	"spec:":                      "§",
	"  - name:":                  "{spec: {nodeSets: [{name: master, count: 3}, §]}}",
	"podTemplate:":               "{spec: {nodeSets: [{name: hot, count: 3, <<: §}]}}",
	"initContainers:":            "{spec: {nodeSets: [{name: hot, count: 3, podTemplate: {spec: §}}]}}",
	"topologySpreadConstraints:": "{spec: {nodeSets: [{name: hot, count: 3, podTemplate: {spec: §}}]}}",
	// These are for kustomize and for Argo CD.
	"resources:": "",
	"data:":      "",
}

func TestTheManualsSamplesAreAdmitted(t *testing.T) {
	installECKKinds(t)
	u, g := newUser(t), NewWithT(t)
	pages, err := manual.Pages(envtest.Path("."))
	g.Expect(pages, err).NotTo(BeEmpty())
	for _, page := range pages {
		text, err := os.ReadFile(envtest.Path(page))
		g.Expect(err).NotTo(HaveOccurred())
		for _, sample := range samplesIn(string(text)) {
			t.Run(filepath.Base(page), func(t *testing.T) {
				g := NewWithT(t)
				start := sample[:strings.Index(sample, ":")+1]
				g.Expect(surroundings).To(HaveKey(start))
				fragment, err := yaml.YAMLToJSONStrict([]byte(sample))
				g.Expect(err).NotTo(HaveOccurred())
				switch around := surroundings[start]; {
				case start == "apiVersion:":
					g.Expect(u.try(t, sample)).To(Succeed(), sample)
				case around != "":
					g.Expect(u.try(t, complete(g, fill(around, strings.Trim(string(fragment), "[]"))))).To(Succeed(), sample)
				}
			})
		}
	}
}

// samplesIn returns each document of each block of YAML on a page, without the indentation that a list gives it.
func samplesIn(page string) (samples []string) {
	for _, match := range yamlBlock.FindAllStringSubmatch(page, -1) {
		block := strings.ReplaceAll("\n"+match[2], "\n"+match[1], "\n")[1:]
		samples = append(samples, strings.Split(block, "\n---\n")...)
	}
	return samples
}

// complete adds what every manifest needs and a fragment leaves out.
func complete(g *WithT, fragment string) string {
	var given struct{ Spec map[string]any }
	g.Expect(yaml.Unmarshal([]byte(fragment), &given)).To(Succeed())
	spec := map[string]any{"version": "8.19.21", "nodeSets": []any{map[string]any{"name": "all", "count": 3}}}
	maps.Copy(spec, given.Spec)
	text, err := yaml.Marshal(map[string]any{"spec": spec})
	g.Expect(err).NotTo(HaveOccurred())
	return "apiVersion: shardwright.io/v1\nkind: Elasticsearch\nmetadata: {name: logs}\n" + string(text)
}
