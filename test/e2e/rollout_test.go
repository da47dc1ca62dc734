//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

func TestRollout(t *testing.T) {
	t.Parallel()
	c := harness.NewCluster(t, "rollout")
	c.Run("a canary soaks, and begins again after a failure", queued(2, 701), soaks)
	c.Run("an approval is for one change", queued(2, 702), awaitsApproval)
	c.Run("a change waits for its window", queued(2, 703), awaitsWindow)
}

// queued is a master, and data nodes with a queue size by which to tell their template.
func queued(count int32, size int) v1.ElasticsearchSpec {
	return withMaster(harness.Set("data", count, harness.Config{"node.roles": dataOnly["node.roles"], queueSize: size}))
}

// awaitSchedule waits for a wait that the user has asked for, which is no stall.
func awaitSchedule(s *harness.Scenario, reason string) v1.RolloutStatus {
	s.T.Helper()
	es := s.Await("a wait for "+reason+" without a stall", func(es *v1.Elasticsearch) bool {
		return slices.ContainsFunc(es.Status.Waits, func(w v1.Wait) bool { return w.Reason == reason }) && !slices.ContainsFunc(es.Status.Waits, v1.Wait.Stalls)
	})
	s.Expect(es.Status.Phase).To(Equal(v1.PhaseApplyingChanges))
	return es.Status.Rollout
}

// expectNoMoveBefore holds the pods still until a time. The status gives whole seconds.
func expectNoMoveBefore(s *harness.Scenario, at *metav1.Time) {
	s.T.Helper()
	s.Expect(at).NotTo(BeNil())
	s.Expect(time.Until(at.Time)).To(BeNumerically(">", 5*time.Second), "time left in which to watch")
	s.Consistently(s.Moves, time.Until(at.Time)-time.Second).Should(Equal(s.Moves()))
}

func soaks(s *harness.Scenario) {
	spec := queued(2, 702)
	spec.UpdateStrategy.Canary = &v1.Canary{Soak: "40s"}
	s.Expect(previews(s, spec)).To(HaveEach(MatchRegexp(`(?i)canary|soak`)))
	s.Edit(spec)
	first := awaitSchedule(s, v1.ReasonSoaking).SoakEnds
	s.Expect(steer(s, "status")).To(ContainSubstring("Soak ends:"))
	canary := s.Moves().Restart
	s.Expect(canary).To(HaveLen(1))

	s.AwaitGreen()
	pod := podNamed(s, canary[0])
	s.KillJVM(pod)
	s.Expect(s.AwaitStall(v1.ReasonTrialFailed).Message).To(And(ContainSubstring(pod.Name), ContainSubstring("exited with code 137")))
	s.Await("the canary to be back, and its first soak to be over", func(es *v1.Elasticsearch) bool {
		return es.Status.AvailableNodes == 3 && es.Status.Health == v1.HealthGreen && time.Since(first.Time) > 5*time.Second
	})
	s.AwaitStall(v1.ReasonTrialFailed)

	s.Expect(steer(s, "approve")).To(ContainSubstring("for another try"))
	expectNoMoveBefore(s, awaitSchedule(s, v1.ReasonSoaking).SoakEnds)
	s.Expect(s.Moves().Restart).To(Equal(canary))
	s.Settle(harness.Moves{Restart: s.Nodes("data", 0, 1)})
}

func awaitsApproval(s *harness.Scenario) {
	_, err := steer(s, "approve")
	s.Expect(err).To(MatchError(ContainSubstring("awaits approval")))
	var approved []string
	// The second change finds the annotation of the first.
	for _, size := range []int{777, 703} {
		spec := queued(2, size)
		spec.UpdateStrategy.Canary = &v1.Canary{Approval: v1.ApprovalManual}
		s.Expect(previews(s, spec)).To(HaveEach(MatchRegexp(`(?i)approv`)))
		s.Edit(spec)
		value := awaitSchedule(s, v1.ReasonAwaitingApproval).Approve
		s.Expect(value).NotTo(Or(BeEmpty(), BeElementOf(approved)))
		s.AwaitGreen()
		s.Consistently(s.Moves, 10*time.Second).Should(HaveField("Restart", HaveLen(1)))
		s.Expect(nodesWithQueueSize(s, fmt.Sprint(size))).To(Equal(s.Moves().Restart))
		s.Expect(steer(s, "status")).To(ContainSubstring("kubectl es approve"))

		s.Expect(steer(s, "approve")).To(ContainSubstring(value))
		s.Settle(harness.Moves{Restart: s.Nodes("data", 0, 1)})
		approved = append(approved, value)
	}
}

func awaitsWindow(s *harness.Scenario) {
	const zone = "Asia/Kolkata"
	location, err := time.LoadLocation(zone)
	s.Expect(err).NotTo(HaveOccurred())
	openingAt := func(at time.Time, count int32) v1.ElasticsearchSpec {
		spec := queued(count, 704)
		spec.UpdateStrategy.Windows = &[]v1.Window{{Start: at.In(location).Format("4 15 * * *"), Duration: "1h", TimeZone: zone}}
		return spec
	}
	later := time.Now().Add(12 * time.Hour).Truncate(time.Minute)
	s.Expect(previews(s, openingAt(later, 2))).To(HaveEach(MatchRegexp(`(?i)window`)))
	s.Apply(openingAt(later, 2))
	s.Expect(awaitSchedule(s, v1.ReasonAwaitingWindow).NextWindow).To(HaveField("Time", BeTemporally("==", later)))
	s.Expect(steer(s, "status")).To(ContainSubstring("Next window:"))
	s.Consistently(s.Moves, 10*time.Second).Should(BeZero())

	old := s.Nodes("data", 0, 1)
	evicted := podNamed(s, old[0])
	s.Eventually(func() error {
		return s.Kube.Clientset.PolicyV1().Evictions(s.Namespace).Evict(s.T.Context(), &policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: evicted.Name}})
	}).Should(Succeed())
	expectBackUnchanged(s, evicted)

	s.Apply(openingAt(later, 3))
	s.Await("the new node", func(es *v1.Elasticsearch) bool {
		return es.Status.AvailableNodes == 4 && es.Status.Health == v1.HealthGreen
	})
	awaitSchedule(s, v1.ReasonAwaitingWindow)
	s.Expect(s.Moves()).To(Equal(harness.Moves{Restart: old[:1], Join: s.Nodes("data", 2)}))
	outdated := nodesWithQueueSize(s, "703")
	s.Expect(outdated).To(ContainElements(old))
	s.Proceed()

	soon := time.Now().Add(80 * time.Second).Truncate(time.Minute)
	s.Edit(openingAt(soon, 3))
	expectNoMoveBefore(s, awaitSchedule(s, v1.ReasonAwaitingWindow).NextWindow)
	s.Eventually(s.Moves, 10*time.Second).ShouldNot(BeZero(), "the operator wakes when the window opens")
	s.Settle(harness.Moves{Restart: outdated})
	s.Expect(nodesWithQueueSize(s, "704")).To(HaveLen(3))
	s.Expect(s.Get().Status.Rollout).To(BeZero())
}
