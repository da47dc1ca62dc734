//go:build promtool

package grafana

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// TestQueriesParse gives the queries to promtool as recording rules, which is the form in which it checks PromQL.
func TestQueriesParse(t *testing.T) {
	g := NewWithT(t)
	var rules []map[string]string
	for i, q := range queries(g) {
		rules = append(rules, map[string]string{"record": fmt.Sprint("query_", i), "expr": strings.ReplaceAll(q.Expr, "$__rate_interval", "5m")})
	}
	text, err := json.Marshal(map[string]any{"groups": []map[string]any{{"name": "dashboard", "rules": rules}}})
	g.Expect(err).NotTo(HaveOccurred())
	file := filepath.Join(t.TempDir(), "rules.yaml")
	g.Expect(os.WriteFile(file, text, 0o600)).To(Succeed())

	locate := exec.CommandContext(t.Context(), "../../hack/tool.sh", "promtool")
	locate.Stderr = os.Stderr
	promtool, err := locate.Output()
	g.Expect(err).NotTo(HaveOccurred())
	output, err := exec.CommandContext(t.Context(), strings.TrimSpace(string(promtool)), "check", "rules", file).CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), "%s", output)
}
