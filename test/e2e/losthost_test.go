//go:build e2e

package e2e

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

// lostAfter is how long a host has to be gone before the operator replaces its nodes.
const lostAfter = 20 * time.Second

// TestLostHost is not parallel, because a lost host takes the pods of every cluster with it.
func TestLostHost(t *testing.T) {
	needClasses(t, "local")
	c := harness.NewCluster(t, "losthost")
	spec := harness.Spec(harness.Version8, harness.WithClaim(harness.Set("mixed", 3, nil), "local", "1Gi"))
	spec.ReplaceLostNodes = &v1.ReplaceLostNodes{After: lostAfter.String()}
	c.Run("a lost host is replaced by itself", spec, replacesALostHost)
	c.Run("a cordon is not enough", spec, awaitsAPersonAfterACordon)
}

func replacesALostHost(s *harness.Scenario) {
	s.NeedSandbox("a host that can be lost")
	pod := s.PodAloneOnItsHost()
	old, before := memberID(s, pod.Name), time.Now()
	s.LoseHost(pod.Spec.NodeName)
	expectOfferToReplace(s, s.AwaitWait(v1.ReasonVolumeLost, func() {}), pod.Name)

	awaitReplacement(s, pod.Name)
	// The ledger keeps whole seconds.
	s.Expect(s.Replacements()[0].At).To(BeTemporally(">=", before.Add(lostAfter-time.Second)))
	s.AwaitReady()
	// Kubernetes deletes the pod of a lost host after about a minute. If that comes first, the operator replaces its Pending successor.
	want := harness.Moves{Replace: []string{pod.Name}}
	if len(s.Moves().Restart) > 0 {
		want.Restart = want.Replace
	}
	s.Settle(want)
	expectNewNode(s, pod.Name, old)
	s.Expect(podNamed(s, pod.Name).Spec.NodeName).NotTo(Equal(pod.Spec.NodeName))
	s.Eventually(func() []string { return voters(s) }).Should(ConsistOf(s.Nodes("mixed", 0, 1, 2)))
}

func awaitsAPersonAfterACordon(s *harness.Scenario) {
	pod := s.Pods()[0]
	old := memberID(s, pod.Name)
	s.Cordon(pod.Spec.NodeName)
	s.AllowStall(v1.ReasonUnschedulable)
	s.Expect(s.Kube.Delete(s.T.Context(), pod)).To(Succeed())
	s.AwaitWait(v1.ReasonUnschedulable, func() {})
	s.Consistently(s.Moves, lostAfter+10*time.Second).Should(Equal(harness.Moves{Restart: []string{pod.Name}}))
	s.Expect(s.Get().Status.Orchestration.LostVolumes).To(BeEmpty())
	expectOfferToReplace(s, s.AwaitWait(v1.ReasonUnschedulable, func() {}), pod.Name)
	s.Proceed()

	s.Expect(plugin(s, nil, "replace", pod.Name)).To(ContainSubstring(pod.Name + " will be replaced"))
	awaitReplacement(s, pod.Name)
	s.Settle(harness.Moves{Replace: []string{pod.Name}})
	expectNewNode(s, pod.Name, old)
	s.Expect(podNamed(s, pod.Name).Spec.NodeName).NotTo(Equal(pod.Spec.NodeName))
}

// expectOfferToReplace holds that a wait names the node's claim and the command, and says that no shard would be lost.
func expectOfferToReplace(s *harness.Scenario, wait v1.Wait, node string) {
	s.T.Helper()
	s.Expect(wait.Message).To(ContainSubstring(names.DataClaim(node)))
	s.Expect(wait.String()).To(And(MatchRegexp(`kubectl es replace .*`+node), ContainSubstring("would lose no shard")))
}
