package cli

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
)

func draining(t *testing.T) *v1.Elasticsearch {
	t.Helper()
	member := func(name, revision, zone string) v1.NodeStatus {
		return v1.NodeStatus{Name: name, Version: "8.19.21", Revision: revision, Attributes: map[string]string{"zone": zone}}
	}
	es := create(t)
	es.Status = v1.ElasticsearchStatus{
		Phase: v1.PhaseStalled, Health: v1.HealthYellow, Version: "8.19.21", AvailableNodes: 3, ClusterUUID: "U1",
		ObservedGeneration: es.Generation, ElectedMaster: "logs-es-master-0",
		Nodes:     []v1.NodeStatus{member("logs-es-master-0", "m", "a"), member("logs-es-hot-2", "old", "b"), member("logs-es-hot-0", "h", "a")},
		Awareness: []v1.AwarenessStatus{{Attribute: "zone", Value: "a", Nodes: 2, Masters: 1}, {Attribute: "zone", Value: "b", Nodes: 1}},
		Progress:  &v1.Progress{SettledNodes: 2, TotalNodes: 4, ShardsLeft: 7, BytesLeft: 3 << 29},
		Waits: []v1.Wait{
			{Reason: v1.ReasonDrainBlocked, Message: "shard 0 of index \x1b[2Jlogs cannot move", Remedy: "Add a node"},
			{Reason: v1.ReasonNodeStarting, Message: "logs-es-hot-1 is starting"},
		},
		Orchestration: &v1.Orchestration{
			Sets: []v1.SetGrant{{Name: "master", Grant: v1.Grant{Size: 1, Revision: "m"}}, {Name: "hot", Grant: v1.Grant{Size: 3, Revision: "h"}}},
			Changes: []v1.Change{{
				Kind: v1.ChangeLeave, Node: "logs-es-hot-2", Stage: v1.StageDraining, Since: metav1.NewTime(time.Now().Add(-2 * time.Hour))}},
		},
	}
	NewWithT(t).Expect(env.Client.Status().Update(t.Context(), es)).To(Succeed())
	return es
}

func TestStatus(t *testing.T) {
	g := NewWithT(t)
	es := draining(t)

	g.Expect(run(t, "", "status", "-n", es.Namespace, "logs")).To(printed("Cluster:  " + es.Namespace + `/logs
Phase:    Stalled
Health:   yellow, with 3 of 4 nodes
Version:  8.19.21
Master:   logs-es-master-0
UUID:     U1

SET      NODE               VERSION   ZONE   STATE
hot      logs-es-hot-0      8.19.21   a      member
hot      logs-es-hot-1      -         -      absent
hot      logs-es-hot-2      8.19.21   b      member, outdated, leaving (draining) for 2h
master   logs-es-master-0   8.19.21   a      elected master

ATTRIBUTE   VALUE   NODES   MASTERS
zone        a       2       1
zone        b       1       0

[###############...............] 2 of 4 nodes are as the spec wants
Shards left to drain: 7 (1.5 GiB)

Waiting for:
  DrainBlocked: shard 0 of index  [2Jlogs cannot move
    Remedy: Add a node
  NodeStarting: logs-es-hot-1 is starting
`))
	g.Expect(run(t, "", "status", "-A")).To(printed(MatchRegexp(es.Namespace + ` +logs +Stalled +yellow +8.19.21 +3/4 +DrainBlocked`)))

	var view clusterView
	g.Expect(json.Unmarshal([]byte(run(t, "", "status", "-n", es.Namespace, "logs", "-o", "json").Out), &view)).To(Succeed())
	g.Expect(view.Waits).To(Equal(es.Status.Waits))
	g.Expect(view.Sets[0].Nodes[2]).To(HaveField("Change.Stage", v1.StageDraining))
}

func TestRedHealthIsToldOnceWithItsRemedy(t *testing.T) {
	g := NewWithT(t)
	stall := v1.Wait{Reason: v1.ReasonHealthRed, Message: "health is red", Remedy: "Restore the index"}
	view := clusterView{Problems: []metav1.Condition{{Reason: stall.Reason, Message: stall.String()}}, Waits: []v1.Wait{stall}}
	problems, waits := view.toldOnce()
	g.Expect(problems).To(BeEmpty())
	g.Expect(waits).To(Equal(view.Waits))

	view.Waits[0].Remedy = ""
	problems, waits = view.toldOnce()
	g.Expect(problems).To(Equal(view.Problems))
	g.Expect(waits).To(BeEmpty())
}

func TestStatusBeforeTheOperatorHasLooked(t *testing.T) {
	g := NewWithT(t)
	g.Expect(run(t, "", "status", "-n", create(t).Namespace, "logs")).To(printed(ContainSubstring("has not seen the latest spec")))
	g.Expect(run(t, "", "status", "-n", env.Namespace(t), "-o", "json")).To(printed("[]\n"))
}

func TestStatusWithoutTheCRD(t *testing.T) {
	bare := httptest.NewServer(http.NotFoundHandler())
	defer bare.Close()
	NewWithT(t).Expect(run(t, "", "status", "logs", "--server", bare.URL)).To(failed("install the operator"))
}

func TestWatchShowsEachChangeUntilTheClusterIsDeleted(t *testing.T) {
	g := NewWithT(t)
	es := draining(t)
	reader, writer := io.Pipe()
	defer reader.Close()
	cmd := New("test")
	cmd.SetArgs([]string{"status", "logs", "--watch", "-o", "json", "-n", es.Namespace, "--kubeconfig", env.Kubeconfig})
	cmd.SetOut(writer)
	cmd.SetErr(io.Discard)
	go func() { writer.CloseWithError(cmd.ExecuteContext(t.Context())) }()
	decoder := json.NewDecoder(reader)
	next := func() (view clusterView, err error) {
		err = decoder.Decode(&view)
		return view, err
	}

	g.Expect(next()).To(HaveField("Phase", v1.PhaseStalled))
	es.Labels = map[string]string{"not": "shown"}
	g.Expect(env.Client.Update(t.Context(), es)).To(Succeed())
	es.Status.Phase = v1.PhaseReady
	g.Expect(env.Client.Status().Update(t.Context(), es)).To(Succeed())
	g.Expect(next()).To(HaveField("Phase", v1.PhaseReady))
	g.Expect(env.Client.Delete(t.Context(), es)).To(Succeed())
	_, err := next()
	g.Expect(err).To(MatchError("logs was deleted"))
}

func TestColourIsOnlyForTerminals(t *testing.T) {
	g := NewWithT(t)
	g.Expect(newPage(io.Discard).paint(red, "x")).To(Equal(painted("x")))
	g.Expect((&page{coloured: true}).paint(red, "x")).To(Equal(painted("\x1b[31mx\x1b[0m")))
}
