//go:build e2e

package e2e

import (
	"net/http"
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

func TestSmoke(t *testing.T) {
	t.Parallel()
	harness.NewCluster(t, "smoke").Run("three nodes serve a search", threeNodes(harness.Version7), servesSearch)
}

func TestOSS(t *testing.T) {
	t.Parallel()
	harness.NewCluster(t, "oss").Run("three nodes serve a search", threeNodes(harness.Version6OSS), servesSearch)
}

func TestVersion8(t *testing.T) {
	t.Parallel()
	c := harness.NewCluster(t, "eight")
	c.Run("three nodes serve a search", threeNodes(harness.Version8), servesSearch)
	c.Run("the server behaves as the simulation assumes", threeNodes(harness.Version8), keepsContract)
}

func threeNodes(version string) v1.ElasticsearchSpec {
	return harness.Spec(version, harness.Set("mixed", 3, nil))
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
