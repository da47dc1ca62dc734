//go:build e2e

package harness

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/gomega"
)

// auditLogVariable is set by the sandbox for the commands that it runs.
const auditLogVariable = "SANDBOX_AUDIT_LOG"

// NeedSandbox skips the scenario, saying why, on any other cluster.
func (s *Scenario) NeedSandbox(what string) {
	s.T.Helper()
	if os.Getenv(auditLogVariable) == "" {
		s.T.Skipf("NOT TESTED: this needs %s, which only the sandbox has", what)
	}
}

// OperatorWrites lists the writes that the audit log has from the operator since a time, other than
// to its lease and to the namespaces of other chains.
func (s *Scenario) OperatorWrites(since time.Time) []string {
	s.T.Helper()
	file, err := os.Open(os.Getenv(auditLogVariable))
	s.Expect(err).NotTo(HaveOccurred())
	defer func() { _ = file.Close() }()

	user := s.operatorUser()
	var writes []string
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, 1<<20)
	for lines.Scan() {
		var event struct {
			Verb, RequestURI         string
			User                     struct{ Username string }
			ObjectRef                struct{ Resource, Namespace string }
			RequestReceivedTimestamp time.Time
		}
		// The last line may be half written.
		if !bytes.Contains(lines.Bytes(), []byte(user)) || json.Unmarshal(lines.Bytes(), &event) != nil {
			continue
		}
		namespace := event.ObjectRef.Namespace
		elsewhere := namespace != s.Namespace && strings.HasPrefix(namespace, "e2e-") || event.ObjectRef.Resource == "leases"
		read := slices.Contains([]string{"get", "list", "watch"}, event.Verb)
		if event.User.Username == user && !read && !elsewhere && event.RequestReceivedTimestamp.After(since) {
			writes = append(writes, event.Verb+" "+event.RequestURI)
		}
	}
	s.Expect(lines.Err()).NotTo(HaveOccurred())
	return writes
}
