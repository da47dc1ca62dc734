package cli

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
)

func reportRollout(t *testing.T, es *v1.Elasticsearch, rollout v1.RolloutStatus, waits ...v1.Wait) {
	t.Helper()
	reread(t, es).Status = v1.ElasticsearchStatus{ObservedGeneration: es.Generation, Rollout: rollout, Waits: waits}
	NewWithT(t).Expect(env.Client.Status().Update(t.Context(), es)).To(Succeed())
}

func TestApprove(t *testing.T) {
	g, es := NewWithT(t), create(t)
	plugin := func(command string) result { return run(t, "", command, "-n", es.Namespace, "logs") }

	reportRollout(t, es, v1.RolloutStatus{Approve: "a1"}, v1.Wait{Reason: v1.ReasonAwaitingApproval, Message: "logs-es-hot-2 runs the change"})
	g.Expect(plugin("status")).To(printed(HaveSuffix("\n\nTo approve:    kubectl es approve -n " + es.Namespace + " logs\n")))
	g.Expect(plugin("approve")).To(printed("change a1 of logs is approved. The status said: logs-es-hot-2 runs the change\n"))
	g.Expect(reread(t, es).Annotations).To(HaveKeyWithValue(v1.AnnotationApprove, "a1"))

	reportRollout(t, es, v1.RolloutStatus{Approve: "b2"}, v1.Wait{Reason: v1.ReasonTrialFailed, Message: "logs-es-hot-2 restarted", Remedy: "Revert"})
	g.Expect(plugin("status")).To(printed(ContainSubstring("To try again:  kubectl es approve")))
	g.Expect(plugin("approve")).To(printed(HavePrefix("change b2 of logs is approved for another try.")))
	g.Expect(reread(t, es).Annotations).To(HaveKeyWithValue(v1.AnnotationApprove, "b2"))
}

func TestThereIsNothingToApprove(t *testing.T) {
	g, es := NewWithT(t), create(t)
	plugin := func(command string) result { return run(t, "", command, "-n", es.Namespace, "logs") }
	later := new(metav1.NewTime(time.Date(2200, time.January, 4, 2, 0, 0, 0, time.UTC)))

	reportRollout(t, es, v1.RolloutStatus{})
	g.Expect(plugin("approve")).To(failed("no change of logs awaits approval"))

	reportRollout(t, es, v1.RolloutStatus{SoakEnds: later})
	g.Expect(plugin("approve")).To(failed("soaks until Sat 2200-01-04 02:00:00 UTC"))
	g.Expect(plugin("status")).To(printed(ContainSubstring("Soak ends:     Sat 2200-01-04 02:00:00 UTC, in ")))

	reportRollout(t, es, v1.RolloutStatus{NextWindow: later})
	g.Expect(plugin("approve")).To(failed("the window that opens on Sat 2200-01-04"))
	g.Expect(plugin("status")).To(printed(ContainSubstring("Next window:   Sat 2200-01-04")))

	reportRollout(t, es, v1.RolloutStatus{Approve: "a1"})
	g.Expect(plugin("pause").Err).To(Succeed())
	g.Expect(plugin("approve")).To(failed("has not seen the latest spec"))
	g.Expect(reread(t, es).Annotations).NotTo(HaveKey(v1.AnnotationApprove))
}
