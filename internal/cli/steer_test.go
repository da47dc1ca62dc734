package cli

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
)

func TestPauseAndResume(t *testing.T) {
	g := NewWithT(t)
	es := create(t)
	before := es.Spec.DeepCopy()

	g.Expect(run(t, "", "pause", "-n", es.Namespace, "logs")).To(printed("logs is paused\n"))
	g.Expect(reread(t, es).Spec.Paused).To(BeTrue())
	g.Expect(run(t, "", "restart", "-n", es.Namespace, "logs")).To(printed("logs will restart once the cluster is resumed\n"))
	g.Expect(run(t, "", "resume", "-n", es.Namespace, "logs")).To(printed("logs is not paused\n"))
	g.Expect(reread(t, es).Spec).To(Equal(*before))

	g.Expect(run(t, "", "pause", "-n", es.Namespace)).To(failed("name one cluster"))
	g.Expect(run(t, "", "pause", "-n", es.Namespace, "lgos")).To(failed(`"lgos" not found in namespace ` + es.Namespace))
}

func TestRestart(t *testing.T) {
	g := NewWithT(t)
	es := create(t)
	set := &v1.NodeSet{ObjectMeta: metav1.ObjectMeta{Namespace: es.Namespace, Name: "logs-es-hot"}}
	g.Expect(env.Client.Create(t.Context(), set)).To(Succeed())

	g.Expect(run(t, "", "restart", "-n", es.Namespace, "logs", "--node-set", "warm")).To(failed("choose from master, hot"))
	g.Expect(run(t, "", "restart", "-n", es.Namespace, "logs", "--node-set", "")).To(failed("choose from master, hot"))
	g.Expect(run(t, "", "restart", "-n", es.Namespace, "logs", "--node-set", "hot")).To(printed("set hot of logs will restart\n"))
	g.Expect(reread(t, set).Annotations).To(HaveKey(v1.AnnotationRestart))
	g.Expect(reread(t, es).Annotations).NotTo(HaveKey(v1.AnnotationRestart))

	values := map[string]bool{"": true}
	for range 2 {
		g.Expect(run(t, "", "restart", "-n", es.Namespace, "logs").Err).To(Succeed())
		values[reread(t, es).Annotations[v1.AnnotationRestart]] = true
	}
	g.Expect(values).To(HaveLen(3), "each restart has a new value")
}

func TestRestartSaysWhatItWillWaitFor(t *testing.T) {
	g := NewWithT(t)
	es := create(t)
	es.Spec.UpdateStrategy = v1.UpdateStrategy{
		Canary:  &v1.Canary{Soak: "10m", Approval: v1.ApprovalManual},
		Windows: &[]v1.Window{{Start: fmt.Sprintf("0 %d * * *", time.Now().UTC().Add(12*time.Hour).Hour()), Duration: "1h"}},
	}
	g.Expect(env.Client.Update(t.Context(), es)).To(Succeed())
	g.Expect(run(t, "", "restart", "-n", es.Namespace, "logs")).To(printed(MatchRegexp(
		`^logs will restart\. The next window opens on .* UTC, in 1[12]h\. The first node then soaks for 10m\. .* wait for kubectl es approve\n$`)))
}

func TestCompletion(t *testing.T) {
	g := NewWithT(t)
	es := create(t)
	g.Expect(run(t, "", "__complete", "status", "-n", es.Namespace, "")).To(printed(HavePrefix("logs\n:")))
	g.Expect(run(t, "", "__complete", "restart", "-n", es.Namespace, "logs", "--node-set", "")).To(printed(HavePrefix("master\nhot\n:")))
}
