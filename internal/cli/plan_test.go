package cli

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/kube/owned"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/plan/preview"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

// settled is logs with the status of a cluster at rest.
func settled(t *testing.T) *v1.Elasticsearch {
	t.Helper()
	g := NewWithT(t)
	es := create(t)
	const defaultClass = `{"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "provisioner": "example.com/disks",
		"metadata": {"name": "standard", "annotations": {"storageclass.kubernetes.io/is-default-class": "true"}}}`
	g.Expect(env.Kubectl(defaultClass, "apply", "-f", "-")).Error().NotTo(HaveOccurred())
	want, err := desired.Resolve(es, desired.Inputs{})
	g.Expect(err).NotTo(HaveOccurred())
	ledger := &v1.Orchestration{Sequence: 1, HighestVersion: es.Spec.Version}
	es.Status = v1.ElasticsearchStatus{
		Phase: v1.PhaseReady, Health: v1.HealthGreen, Version: es.Spec.Version, ClusterUUID: "U1",
		ElectedMaster: "logs-es-master-0", Orchestration: ledger,
	}
	for _, set := range want.Sets {
		grant := v1.Grant{Sequence: 1, Size: set.Size, Revision: set.Revision, Template: set.Template, Claims: set.Claims}
		ledger.Sets = append(ledger.Sets, v1.SetGrant{Name: set.Name, Grant: grant})
		for ordinal := range set.Size {
			es.Status.Nodes = append(es.Status.Nodes, v1.NodeStatus{Name: names.Node(es.Name, set.Name, ordinal), Version: es.Spec.Version, Revision: set.Revision})
		}
	}
	g.Expect(env.Client.Status().Update(t.Context(), es)).To(Succeed())
	return es
}

func TestPlan(t *testing.T) {
	g := NewWithT(t)
	es := settled(t)
	planned := func(from, to string, flags ...string) result {
		return run(t, strings.Replace(logs, from, to, 1), append([]string{"plan", "-f", "-", "-n", es.Namespace}, flags...)...)
	}

	g.Expect(planned("", "")).To(printed(HaveSuffix("no node restarts, joins or leaves\n")))
	g.Expect(planned("hot, count: 3", "hot, count: 2")).To(printed(HaveSuffix(":\n  1. Drain logs-es-hot-2\n  2. Leave logs-es-hot-2\n")))
	g.Expect(planned("{name: logs}", "{name: other}")).To(printed(And(ContainSubstring("would be created"), ContainSubstring("other-es-hot-2"))))
	g.Expect(planned("8.19.21", "8.18.0")).To(And(failed("would be refused"), HaveField("Out", ContainSubstring("8.19.21 has already run"))))
	g.Expect(planned("  nodeSets:", "  auth: {roles: [{secretName: roles}]}\n  nodeSets:")).To(printed(ContainSubstring("the Secret roles does not exist")))
	g.Expect(planned("count", "cuont")).To(And(failed("would be refused"), HaveField("Out", ContainSubstring("cuont"))))
	g.Expect(planned("{name: logs}", "{name: logs, namespace: elsewhere}")).To(failed("its namespace is elsewhere"))

	var forecasts []forecast
	g.Expect(json.Unmarshal([]byte(planned("[data]", "[data], indices.memory.index_buffer_size: 20%", "-o", "json").Out), &forecasts)).To(Succeed())
	g.Expect(forecasts[0].Steps).To(And(HaveLen(3), HaveEach(And(
		HaveField("Action", preview.ActionRestart),
		HaveField("Nodes", ConsistOf(HavePrefix("logs-es-hot-"))),
		HaveField("Because", ConsistOf(ContainSubstring("config")))))))

	version := es.ResourceVersion
	g.Expect(reread(t, es).ResourceVersion).To(Equal(version), "a plan writes nothing")
}

func TestPlanKeepsWhatApplyingWouldKeep(t *testing.T) {
	g := NewWithT(t)
	es := settled(t)
	g.Expect(run(t, "", "restart", "logs", "-n", es.Namespace).Err).To(Succeed())
	g.Expect(run(t, "", "pause", "logs", "-n", es.Namespace).Err).To(Succeed())

	g.Expect(run(t, logs, "plan", "-f", "-", "-n", es.Namespace)).To(printed(And(ContainSubstring(v1.ReasonPaused), ContainSubstring("Restart"))))
	g.Expect(run(t, logs+"  paused: false\n", "plan", "-f", "-", "-n", es.Namespace)).To(printed(And(ContainSubstring("6. Restart logs-es-master-0 (master)"), Not(ContainSubstring(v1.ReasonPaused)))))

	for _, how := range []string{"--server-side=true", "--server-side=false"} {
		g.Expect(env.Kubectl(logs+"  paused: true\n", "apply", how, "-f", "-", "-n", es.Namespace)).Error().NotTo(HaveOccurred())
		g.Expect(run(t, logs, "plan", "-f", "-", "-n", es.Namespace)).To(printed(And(ContainSubstring("Restart"), Not(ContainSubstring(v1.ReasonPaused)))), "a manifest without the line resumes")
	}
}

func TestPlanIncludesWhatTheNodeSetsAskFor(t *testing.T) {
	g := NewWithT(t)
	es := settled(t)
	set := &v1.NodeSet{Spec: v1.NodeSetSpec{Cluster: es.Name, Set: "hot", Replicas: 2}}
	set.Namespace, set.Name = es.Namespace, names.Set(es.Name, "hot")
	set.Annotations = map[string]string{v1.AnnotationScaled: "true"}
	owned.Mark(es, set)
	g.Expect(env.Client.Create(t.Context(), set)).To(Succeed())
	planned := func(flags ...string) result {
		scaled := strings.Replace(logs, "hot, count: 3", "hot, scaling: {min: 1, max: 5}", 1)
		return run(t, scaled, append([]string{"plan", "-f", "-", "-n", es.Namespace}, flags...)...)
	}

	g.Expect(planned()).To(printed(HaveSuffix(":\n  1. Drain logs-es-hot-2\n  2. Leave logs-es-hot-2\n")))
	g.Expect(run(t, "", "restart", "logs", "--node-set", "hot", "-n", es.Namespace).Err).To(Succeed())
	g.Expect(planned()).To(printed(And(ContainSubstring("4. Restart logs-es-hot-0"), Not(ContainSubstring("master")))))

	for _, args := range []string{"role reader --verb=get --resource=elasticsearches", "rolebinding reader --role=reader --user=reader"} {
		g.Expect(env.Kubectl("", strings.Fields("create -n "+es.Namespace+" "+args)...)).Error().NotTo(HaveOccurred())
	}
	g.Eventually(planned, time.Minute).WithArguments("--as=reader").Should(printed(ContainSubstring("you may not list NodeSets")))
}

func TestOneSilentClusterLeavesTheOthersTheirPlans(t *testing.T) {
	g := NewWithT(t)
	es := settled(t)
	es.Status.Nodes = nil
	g.Expect(env.Client.Status().Update(t.Context(), es)).To(Succeed())
	both := logs + "---\n" + strings.Replace(logs, "{name: logs}", "{name: other}", 1)
	g.Expect(run(t, both, "plan", "-f", "-", "-n", es.Namespace)).To(And(
		failed("logs has no plan: no elected master answered"), HaveField("Out", ContainSubstring("other would be created"))))
}
