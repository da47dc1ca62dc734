//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"net/http"

	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

// keepsARevivedPrimary fails a shard's only active copy after the leave of an empty node was committed.
// Elasticsearch then starts the primary on that node's old files, in spite of the exclusion.
func keepsARevivedPrimary(s *harness.Scenario) {
	const index = harness.Docs + "-revived"
	staying, leaving := s.Nodes("data", 0)[0], s.Nodes("data", 2)[0]
	put := func(path, format string, args ...any) {
		s.Call(http.MethodPut, "/"+index+path, fmt.Sprintf(format, args...), nil)
	}
	lose := func(node string) {
		s.Expect(s.Kube.Delete(s.T.Context(), &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: node}})).To(Succeed())
	}
	put("", `{"settings": {"number_of_shards": 1, "number_of_replicas": 1, "routing.allocation.include._name": %q}}`, staying)
	put("/_settings", `{"routing.allocation.include._name": "%s,%s"}`, staying, leaving)
	s.AwaitGreen()
	put("/_settings", `{"routing.allocation.enable": "primaries"}`)
	// A replica that a restart leaves unassigned stays in sync, and on disk, until the next write.
	lose(leaving)
	s.AwaitNotReady()
	s.Settle(harness.Moves{Restart: []string{leaving}})

	thaw := freezeStatefulSets(s)
	s.Edit(dataNodes(2))
	s.AwaitStall(v1.ReasonPodRefused)
	s.Expect(s.Get().Status.Orchestration.Changes).To(ConsistOf(And(HaveField("Stage", v1.StageCommitted), HaveField("EmptyClaims", HaveLen(1)))))

	s.ExpectOutage()
	lose(staying)
	s.Eventually(s.Shards).WithArguments(index).Should(ContainElement(And(HaveField("Node", leaving), HaveField("State", "STARTED"))))
	put("/_doc/last", `{"text": "only on the node that is leaving"}`)

	thaw()
	s.Await("the end of the leave", func(es *v1.Elasticsearch) bool { return len(es.Status.Orchestration.Changes) == 0 })
	s.Expect(s.Claims()).To(HaveKeyWithValue(names.DataClaim(leaving), HaveField("Annotations", HaveKey(v1.AnnotationRetired))))

	s.Apply(dataNodes(3))
	s.AwaitReady()
	put("/_settings", `{"routing.allocation.enable": null}`)
	var last struct{ Found bool }
	s.Call(http.MethodGet, "/"+index+"/_doc/last", "", &last)
	s.Expect(last.Found).To(BeTrue())
	s.Proceed()
}

// freezeStatefulSets has Kubernetes refuse every change to the scenario's StatefulSets.
func freezeStatefulSets(s *harness.Scenario) (thaw func()) {
	named := metav1.ObjectMeta{Name: s.Namespace}
	policy := &admissionv1.ValidatingAdmissionPolicy{ObjectMeta: named, Spec: admissionv1.ValidatingAdmissionPolicySpec{
		MatchConstraints: &admissionv1.MatchResources{
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: s.Namespace}},
			ResourceRules: []admissionv1.NamedRuleWithOperations{{RuleWithOperations: admissionv1.RuleWithOperations{
				Operations: []admissionv1.OperationType{admissionv1.Update},
				Rule:       admissionv1.Rule{APIGroups: []string{"apps"}, APIVersions: []string{"v1"}, Resources: []string{"statefulsets"}},
			}}},
		},
		Validations: []admissionv1.Validation{{Expression: "false", Message: "frozen"}},
	}}
	binding := &admissionv1.ValidatingAdmissionPolicyBinding{ObjectMeta: named, Spec: admissionv1.ValidatingAdmissionPolicyBindingSpec{
		PolicyName: policy.Name, ValidationActions: []admissionv1.ValidationAction{admissionv1.Deny},
	}}
	thaw = func() {
		for _, obj := range []client.Object{binding, policy} {
			// Not the test's context, which has ended by the time that cleanups run.
			s.Expect(client.IgnoreNotFound(s.Kube.Delete(context.Background(), obj))).To(Succeed())
		}
	}
	s.T.Cleanup(thaw)
	s.Expect(s.Kube.Create(s.T.Context(), policy)).To(Succeed())
	s.Expect(s.Kube.Create(s.T.Context(), binding)).To(Succeed())
	s.Eventually(func(g Gomega) error {
		var set appsv1.StatefulSet
		g.Expect(s.Kube.Get(s.T.Context(), s.Key(names.Set(s.Name, "data")), &set)).To(Succeed())
		return s.Kube.Update(s.T.Context(), &set, client.DryRunAll)
	}).Should(MatchError(ContainSubstring("frozen")))
	return thaw
}
