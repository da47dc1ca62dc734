//go:build e2e

package harness

import (
	"context"
	"os"
	"os/exec"
	"slices"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// sandboxCommandVariable is set by the sandbox to the path of its own command.
const sandboxCommandVariable = "SANDBOX_COMMAND"

// LoseHost kills everything on a Kubernetes node, destroys its local volumes and deletes its Node. An empty host takes
// its place when the scenario ends. It needs the sandbox. It is for tests that are not parallel, because the clusters
// of other chains would lose their pods too.
func (s *Scenario) LoseHost(host string) {
	s.T.Helper()
	s.sandbox("lose", host)
	s.T.Cleanup(func() { s.sandbox("restore", host) })
	s.Logf("the host %s is lost", host)
}

func (s *Scenario) sandbox(args ...string) {
	s.T.Helper()
	// Not the test's context, which has ended by the time that cleanups run.
	out, err := exec.CommandContext(context.Background(), os.Getenv(sandboxCommandVariable), args...).CombinedOutput()
	s.Expect(err).NotTo(HaveOccurred(), "sandbox.sh %v: %s", args, out)
}

// PodAloneOnItsHost finds a pod that shares its host with neither another of the cluster's pods nor the operator.
func (s *Scenario) PodAloneOnItsHost() *corev1.Pod {
	s.T.Helper()
	var operators corev1.PodList
	s.persist(func() error { return s.Kube.List(s.T.Context(), &operators, client.InNamespace(OperatorNamespace)) })
	pods, tenants := s.Pods(), map[string]int{}
	for _, pod := range operators.Items {
		tenants[pod.Spec.NodeName]++
	}
	for _, pod := range pods {
		tenants[pod.Spec.NodeName]++
	}
	at := slices.IndexFunc(pods, func(pod *corev1.Pod) bool { return tenants[pod.Spec.NodeName] == 1 })
	s.Expect(at).NotTo(Equal(-1), "no pod has a host to itself: %v", tenants)
	return pods[at]
}
