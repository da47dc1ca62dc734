//go:build e2e

package harness

import (
	"net/http"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
)

// Settle waits for Ready and checks that it is the truth: exactly the wanted pods have moved since the
// cluster last settled, the plan named exactly those, and nothing temporary is left.
func (s *Scenario) Settle(want Moves) {
	s.T.Helper()
	es := s.AwaitReady()
	s.Eventually(s.podLogIsCurrent).Should(Succeed())

	got := s.Moves()
	if !got.equal(want) {
		s.Violation("the pods did [%s], and should have done [%s]", got, want)
	}
	if s.forecast != nil && !got.foreseenBy(*s.forecast) {
		s.Violation("the pods did [%s], but the plan said [%s]", got, *s.forecast)
	} else if s.forecast != nil {
		s.Logf("as planned: [%s]", got)
	}
	s.checkMembers(es)
	s.checkNothingLeft(es)
	for _, node := range got.Leave {
		s.Eventually(s.Claims).ShouldNot(HaveKey(names.DataClaim(node)), "the claim of a node that left")
	}
	s.Proceed()
	s.stalls = nil
	s.outage.Store(false)
}

// Moves is what the pods have done since the cluster last settled.
func (s *Scenario) Moves() Moves {
	return observedMoves(s.pods.all(), s.mark).withReplacements(s.Replacements())
}

// Proceed starts counting moves afresh, for a scenario that edits a cluster that has not settled.
func (s *Scenario) Proceed() { s.mark, s.forecast = time.Now(), nil }

func (s *Scenario) podLogIsCurrent(g Gomega) {
	var list corev1.PodList
	g.Expect(s.Kube.List(s.T.Context(), &list, client.InNamespace(s.Namespace), client.HasLabels{v1.LabelNodeSet})).To(Succeed())
	pods := s.Pods()
	g.Expect(pods).To(HaveLen(len(list.Items)))
	for _, pod := range list.Items {
		g.Expect(pods).To(ContainElement(HaveField("ResourceVersion", pod.ResourceVersion)))
	}
}

func (s *Scenario) checkMembers(es *v1.Elasticsearch) {
	s.T.Helper()
	state := s.State()
	if s.uuid == "" {
		s.uuid = state.UUID
	}
	if state.UUID != s.uuid || es.Status.ClusterUUID != s.uuid {
		s.Violation("the cluster UUID was %s, is %s, and is reported as %s", s.uuid, state.UUID, es.Status.ClusterUUID)
	}
	pods := s.Pods()
	if len(state.Nodes) != len(pods) || int(es.Status.AvailableNodes) != len(pods) {
		s.Violation("Ready with %d pods, %d members and availableNodes %d", len(pods), len(state.Nodes), es.Status.AvailableNodes)
	}
	for _, pod := range pods {
		if !state.Has(pod) || pod.DeletionTimestamp != nil {
			s.Violation("Ready, but %s is terminating or no member", pod.Name)
		}
		for _, container := range pod.Status.ContainerStatuses {
			if container.RestartCount > s.kills[pod.UID] {
				s.Violation("container %s of %s has crashed", container.Name, pod.Name)
			}
		}
	}

	var nodes []struct{ Name, Version string }
	s.Call(http.MethodGet, "/_cat/nodes?format=json&h=name,version", "", &nodes)
	for _, node := range nodes {
		if node.Version != es.Spec.Version || es.Status.Version != es.Spec.Version {
			s.Violation("Ready for %s, but %s runs %s and the status says %s", es.Spec.Version, node.Name, node.Version, es.Status.Version)
		}
	}
}
