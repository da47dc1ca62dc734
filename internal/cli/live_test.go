package cli

import (
	"io"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// measuring answers for one data node. Without a master, it cannot count shards.
func measuring(hasMaster bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/_nodes/stats/fs":
			_, _ = io.WriteString(w, `{"nodes":{"x":{"name":"logs-es-hot-0","fs":{"total":{"total_in_bytes":10737418240,"available_in_bytes":1073741824}}}}}`)
		case hasMaster:
			_, _ = io.WriteString(w, `[{"node":"logs-es-hot-0","shards":"12"},{"node":"logs-es-hot-2","shards":"0"},{"node":"UNASSIGNED","shards":"3"}]`)
		default:
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}
}

func TestStatusShowsDisksShardsAndProblems(t *testing.T) {
	g := NewWithT(t)
	es := draining(t)
	for kind, status := range map[string]metav1.ConditionStatus{
		v1.ConditionMastersSpread: "False", v1.ConditionShardsAssigned: "False", v1.ConditionDisksHealthy: "True", v1.ConditionReady: "False",
	} {
		es.Status.Conditions = append(es.Status.Conditions, metav1.Condition{Type: kind, Status: status, Reason: "Why", Message: "of " + kind, LastTransitionTime: metav1.Now()})
	}
	r := serve(t, es, nil, nil).answering(t, measuring(true))
	g.Expect(r.run(t, "", "status")).To(And(HaveField("Log", BeEmpty()), printed(And(
		MatchRegexp(`ZONE +DISK +SHARDS +STATE\nhot +logs-es-hot-0 .* 90% of 10.0 GiB +12 +member\nhot +logs-es-hot-1 +- +- +- +- +absent\n.*hot-2 .* - +0 +member`),
		ContainSubstring("\nProblems:\n  Why: of ShardsAssigned\n  Why: of MastersSpread\n\nWaiting for:"),
		Not(ContainSubstring("RESTARTS")),
	))))
	g.Expect(r.run(t, "", "status", "-o", "json")).To(printed(And(ContainSubstring(`"usedBytes": 9663676416`), ContainSubstring(`"shards": 0`))))

	before := r.requests.Load()
	g.Expect(r.run(t, "", "status", "--live=false")).To(printed(Not(ContainSubstring("DISK"))))
	g.Expect(r.requests.Load()).To(Equal(before))
}

func TestStatusShowsThePodsWhenElasticsearchDoesNotAnswer(t *testing.T) {
	g := patient(t)
	r := serve(t, draining(t), nil, nil).answering(t, measuring(false))
	crashing, homeless := podOf(t, r.Elasticsearch, "logs-es-hot-1"), podOf(t, r.Elasticsearch, "logs-es-hot-2")
	crashing.Status.ContainerStatuses = []corev1.ContainerStatus{{
		Name: "elasticsearch", RestartCount: 4, State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff"}},
		LastTerminationState: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 137, Reason: "OOMKilled"}},
	}}
	homeless.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Message: "0/3 nodes are available. preemption: none"}}
	g.Expect(env.Client.Status().Update(t.Context(), crashing)).To(Succeed())
	g.Expect(env.Client.Status().Update(t.Context(), homeless)).To(Succeed())

	g.Expect(r.run(t, "", "status")).To(And(
		HaveField("Log", "Disk use and shards could not be read: "+masterPod+" answered HTTP 503 Service Unavailable\n"),
		printed(And(ContainSubstring("90% of 10.0 GiB"), ContainSubstring(`
POD                HOST   RESTARTS   STATE
logs-es-hot-1      -      4          container elasticsearch exited with code 137 (OOMKilled)
logs-es-hot-2      -      0          not scheduled: 0/3 nodes are available.
logs-es-master-1   -      0          running, not ready
`)))))

	out, _ := inBackground(t, "status", "logs", "--watch", "-n", r.Namespace, "--server", r.api)
	g.Eventually(out).Should(gbytes.Say("could not be read"))
	r.answering(t, measuring(true))
	g.Eventually(out, 3*livePoll).Should(gbytes.Say("GiB +12"), "a watch asks again although the cluster's object has not changed")
}

func TestStatusWithoutTheRightToAsk(t *testing.T) {
	g := NewWithT(t)
	es := serve(t, draining(t), nil, nil).answering(t, measuring(true)).Elasticsearch
	allow(t, es, "viewer", "elasticsearches.shardwright.io,pods")
	got := run(t, "", "status", "logs", "-n", es.Namespace, "--as", "viewer")
	g.Expect(got).To(printed(And(ContainSubstring("Waiting for:"), Not(ContainSubstring("RESTARTS")))))
	g.Expect(strings.Split(got.Log, "\n")).To(ConsistOf(ContainSubstring(`cannot get resource "secrets"`), ""))

	allow(t, es, "reader", "elasticsearches.shardwright.io,pods,secrets")
	g.Expect(run(t, "", "status", "logs", "-n", es.Namespace, "--as", "reader")).
		To(And(printed(Not(ContainSubstring("RESTARTS"))), HaveField("Log", ContainSubstring(`"pods/portforward"`))))
}

// allow lets a user of Kubernetes read some resources in a cluster's namespace.
func allow(t *testing.T, es *v1.Elasticsearch, user, resources string) {
	t.Helper()
	g := patient(t)
	g.Expect(env.Kubectl("", "create", "role", user, "-n", es.Namespace, "--verb", "get,list", "--resource", resources)).To(ContainSubstring("created"))
	g.Expect(env.Kubectl("", "create", "rolebinding", user, "-n", es.Namespace, "--role", user, "--user", user)).To(ContainSubstring("created"))
	g.Eventually(func() error { return run(t, "", "status", "-n", es.Namespace, "--as", user).Err }).Should(Succeed())
}
