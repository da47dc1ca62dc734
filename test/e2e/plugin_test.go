//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"strings"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/cli"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

// plugin runs kubectl es in the scenario's namespace, and returns what it prints.
func plugin(s *harness.Scenario, input []byte, args ...string) (string, error) {
	var out strings.Builder
	cmd := cli.New("e2e")
	cmd.SetArgs(append(args, "--namespace", s.Namespace))
	cmd.SetIn(bytes.NewReader(input))
	cmd.SetOut(&out)
	cmd.SetErr(&out)
	err := cmd.ExecuteContext(s.T.Context())
	s.Logf("kubectl es %s:\n%s", strings.Join(args, " "), out.String())
	return out.String(), err
}

// steer runs a command of the plugin on the scenario's cluster.
func steer(s *harness.Scenario, command string) (string, error) {
	return plugin(s, nil, command, s.Name)
}

// previews is what the dry run and kubectl es plan say about a spec.
func previews(s *harness.Scenario, spec v1.ElasticsearchSpec) []string {
	s.T.Helper()
	warnings, err := s.DryRun(spec)
	s.Expect(err).NotTo(HaveOccurred())
	manifest, err := json.Marshal(map[string]any{
		"apiVersion": v1.GroupVersion.String(), "kind": "Elasticsearch", "metadata": map[string]string{"name": s.Name}, "spec": spec,
	})
	s.Expect(err).NotTo(HaveOccurred())
	plan, err := plugin(s, manifest, "plan", "--filename", "-")
	s.Expect(err).NotTo(HaveOccurred())
	return []string{strings.Join(warnings, "\n"), plan}
}
