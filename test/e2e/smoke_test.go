//go:build e2e

package e2e

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/shardwright/shardwright/test/e2e/harness"
)

func TestSmoke(t *testing.T) { testForms(t, "smoke", harness.Version7) }

func TestFormsOSS(t *testing.T) { testForms(t, "oss", harness.Version6OSS) }

func TestForms8(t *testing.T) { testForms(t, "eight", harness.Version8) }

func testForms(t *testing.T, name, version string) {
	t.Parallel()
	harness.NewCluster(t, name).Run("three nodes serve a search", harness.Spec(version, harness.Set("mixed", 3, nil)), servesSearch)
}

func servesSearch(s *harness.Scenario) {
	s.Expect(s.State().Nodes).To(HaveLen(3))
	s.CheckDocuments()

	secured := s.Get().Spec.Distribution.Secured()
	for _, pod := range s.Pods() {
		connection, err := s.REST.Connect(s.T.Context(), pod)
		s.Expect(err).NotTo(HaveOccurred())
		s.Expect(connection.Do(s.T.Context(), http.MethodGet, "/"+harness.Docs+"/_search", "", nil)).To(Succeed())
		if secured {
			s.Expect(connection.URL).To(HavePrefix("https://"))
			anonymous := harness.Connection{URL: connection.URL, Transport: connection.Transport}
			s.Expect(anonymous.Do(s.T.Context(), http.MethodGet, "/"+harness.Docs+"/_search", "", nil)).
				To(HaveField("Code", http.StatusUnauthorized))
		}
	}
}
