//go:build e2e

package e2e

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

func TestRevertedUpgrade(t *testing.T) {
	t.Parallel()
	c := harness.NewCluster(t, "revert")
	master := harness.Set("mixed", 1, harness.Config{"http.content_type.required": true})

	c.Run("the only master exits at a setting that 8 has removed", harness.Spec(harness.Version7, master), func(s *harness.Scenario) {
		s.ExpectOutage()
		s.Edit(harness.Spec(harness.Version8, master))
		broken := awaitOneCrashingNode(s)
		s.Proceed()

		s.Apply(harness.Spec(harness.Version7, master))
		s.Settle(harness.Moves{Restart: []string{broken}})
		s.CheckDocuments()
	})

	mixed, data := harness.Set("mixed", 1, nil), harness.Set("data", 1, dataOnly)
	c.Run("a node upgrades its disk but cannot join", harness.Spec(harness.Version7, mixed, data), func(s *harness.Scenario) {
		good, node := s.Get().Spec, s.Nodes("data", 0)
		withoutDNS := harness.WithPod(data, func(pod *corev1.PodSpec) {
			pod.DNSPolicy, pod.DNSConfig = corev1.DNSNone, &corev1.PodDNSConfig{Nameservers: []string{"127.0.0.1"}}
		})
		s.Edit(harness.Spec(harness.Version8, mixed, withoutDNS))
		s.Eventually(func() string { return serverLog(s, node[0]) }, 4*time.Minute, 2*time.Second).
			Should(And(ContainSubstring("version["+harness.Version8), ContainSubstring("master not discovered")))
		s.Eventually(func() error {
			_, err := s.DryRun(good)
			return err
		}, 4*time.Minute, 5*time.Second).Should(Succeed(), "the revert is admitted")
		s.Expect(s.Moves()).To(Equal(harness.Moves{Restart: node}))
		s.Proceed()

		s.AllowStall(v1.ReasonContainerFailing)
		s.Apply(good)
		wait := s.AwaitStall(v1.ReasonDiskUpgraded)
		s.Expect(wait.Message).To(ContainSubstring(node[0]))
		s.Expect(wait.Remedy).To(ContainSubstring("spec.version to " + harness.Version8))
		s.Expect(s.Moves()).To(Equal(harness.Moves{Restart: node}))
		s.Proceed()

		s.ExpectOutage() // the upgrade ends with the restart of the only master
		s.Apply(harness.Spec(harness.Version8, mixed, data))
		s.Settle(harness.Moves{Restart: append(node, s.Nodes("mixed", 0)...)})
	})
}

// serverLog is empty while a node has no running container.
func serverLog(s *harness.Scenario, node string) string {
	log, _ := s.Kube.Clientset.CoreV1().Pods(s.Namespace).GetLogs(node, &corev1.PodLogOptions{Container: names.Container}).DoRaw(s.T.Context())
	return string(log)
}
