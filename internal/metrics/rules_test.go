//go:build promtool

package metrics

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"sigs.k8s.io/yaml"
)

func TestAlertRules(t *testing.T) {
	g := NewWithT(t)
	manifest, err := os.ReadFile("../../config/prometheus/rules.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	var rule struct{ Spec json.RawMessage }
	g.Expect(yaml.Unmarshal(manifest, &rule)).To(Succeed())
	dir := t.TempDir()
	g.Expect(os.CopyFS(dir, os.DirFS("testdata"))).To(Succeed())
	g.Expect(os.WriteFile(filepath.Join(dir, "rules.yaml"), rule.Spec, 0o600)).To(Succeed())

	locate := exec.CommandContext(t.Context(), "../../hack/tool.sh", "promtool")
	locate.Stderr = os.Stderr
	promtool, err := locate.Output()
	g.Expect(err).NotTo(HaveOccurred())
	for _, args := range [][]string{{"check", "rules", "rules.yaml"}, {"test", "rules", "alerts.yaml"}} {
		cmd := exec.CommandContext(t.Context(), strings.TrimSpace(string(promtool)), args...)
		cmd.Dir = dir
		output, err := cmd.CombinedOutput()
		g.Expect(err).NotTo(HaveOccurred(), "%s", output)
	}

	// promtool's input is made up, so it would not notice a rule on a series that is never exported.
	c := newCollector(time.Now)
	es, cluster := troubledCluster()
	c.report(es, cluster, map[string]time.Time{"http": epoch})
	for _, name := range regexp.MustCompile(`shardwright_\w+`).FindAllString(string(manifest), -1) {
		g.Expect(testutil.CollectAndCount(c, name)).To(BeNumerically(">", 0), name)
	}
}
