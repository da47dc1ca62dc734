//go:build e2e

package e2e

import (
	"net/http"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

func rotatesCA(s *harness.Scenario) {
	// The shortest that the operator takes, to see the old CAs go as well.
	s.OperatorFlags("--ca-overlap=2m")
	old := loadedCertificates(s)
	s.Expect(old).NotTo(BeEmpty())
	start := time.Now()
	s.Update(func(es *v1.Elasticsearch) {
		metav1.SetMetaDataAnnotation(&es.ObjectMeta, v1.AnnotationRotateCA, start.Format(time.RFC3339))
	})

	s.Eventually(func() []string {
		// Every new connection trusts only what is published at that moment.
		s.REST.Disconnect()
		return loadedCertificates(s)
	}, 10*time.Minute, 5*time.Second).ShouldNot(ContainElement(BeElementOf(old)), "a node still serves or trusts an old certificate")
	s.Logf("no node has an old certificate or CA any more")

	s.Settle(harness.Moves{})
	for _, pod := range s.Pods() {
		log := harness.Kubectl(s.T, "logs", "--namespace", s.Namespace, pod.Name, "--since-time", start.Format(time.RFC3339))
		s.Expect(log).NotTo(MatchRegexp("node-left|master node changed"), "the log of %s", pod.Name)
	}
	s.Expect(s.Samples()).To(HaveEach(HaveField("State.Nodes", HaveLen(3))))
}

// loadedCertificates are the serial numbers of what the nodes serve and trust, for HTTP and transport.
// Each node must answer at the first attempt.
func loadedCertificates(s *harness.Scenario) []string {
	var serials []string
	for _, pod := range s.Pods() {
		connection, err := s.REST.Connect(s.T.Context(), pod)
		s.Expect(err).NotTo(HaveOccurred())
		var certificates []struct {
			Serial string `json:"serial_number"`
		}
		s.Expect(connection.Do(s.T.Context(), http.MethodGet, "/_ssl/certificates", "", &certificates)).To(Succeed(), pod.Name)
		for _, certificate := range certificates {
			serials = append(serials, certificate.Serial)
		}
	}
	return serials
}
