//go:build e2e

package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

func TestHealth(t *testing.T) {
	t.Parallel()
	c := harness.NewCluster(t, "health")
	spec := threeNodes(harness.Version8)

	c.RunAlone("masters that share a host are reported and then kept apart", spec, spreadsMasters)
	spec.OneMasterPerHost = true
	c.Run("yellow is explained and stays ready", spec, explainsYellow)
	c.Run("red is explained", spec, explainsRed)
	c.Run("a cluster without a master says so", spec, reportsNoMaster)
}

// awaitCondition waits for a condition to have a reason and some words, and returns its message.
func awaitCondition(s *harness.Scenario, kind, reason, words string) (message string) {
	s.T.Helper()
	s.Await(kind+" to be "+reason+" with "+words, func(es *v1.Elasticsearch) bool {
		c := meta.FindStatusCondition(es.Status.Conditions, kind)
		if c == nil {
			return false
		}
		message = c.Message
		return c.Reason == reason && strings.Contains(message, words)
	})
	s.Logf("%s: %s: %s", kind, reason, message)
	return message
}

// warningsOf lists the messages of the warning events of one reason in the scenario's namespace.
func warningsOf(s *harness.Scenario, reason string) (messages []string) {
	s.T.Helper()
	var events corev1.EventList
	s.Expect(s.Kube.List(s.T.Context(), &events, client.InNamespace(s.Namespace), client.MatchingFields{"reason": reason, "type": corev1.EventTypeWarning})).To(Succeed())
	for _, event := range events.Items {
		messages = append(messages, event.Message)
	}
	return messages
}

func expectWarning(s *harness.Scenario, reason, words string) {
	s.T.Helper()
	s.Eventually(func() []string { return warningsOf(s, reason) }).Should(ContainElement(ContainSubstring(words)))
}

func expectSteadyStatus(s *harness.Scenario, d time.Duration) {
	s.T.Helper()
	before := s.Get()
	s.Consistently(s.Get, d).Should(HaveField("ResourceVersion", before.ResourceVersion), "the status was %+v", before.Status.Conditions)
}

func hostsOf(s *harness.Scenario) (hosts []string) {
	for _, pod := range s.Pods() {
		hosts = append(hosts, pod.Spec.NodeName)
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

func spreadsMasters(s *harness.Scenario) {
	awaitCondition(s, v1.ConditionMastersSpread, v1.ReasonMastersSpread, "no host")
	mover := s.Pods()[2]
	uncordon := s.Cordon(mover.Spec.NodeName)
	s.Expect(s.Kube.Delete(s.T.Context(), mover)).To(Succeed())
	awaitCondition(s, v1.ConditionMastersSpread, v1.ReasonMastersConcentrated, "kubectl es replace "+mover.Name)
	expectWarning(s, v1.ReasonMastersConcentrated, "2 of 3")
	s.Settle(harness.Moves{Restart: []string{mover.Name}})
	s.Expect(hostsOf(s)).To(HaveLen(2))
	uncordon()
	s.AwaitGreen()

	required := s.Get().Spec
	required.OneMasterPerHost = true
	awaitCondition(s, v1.ConditionShardsAssigned, v1.ReasonReady, "")
	earlier := warningsOf(s, v1.ReasonHealthYellow)
	s.Change(required, harness.Moves{Restart: s.Nodes("mixed", 0, 1, 2)})
	s.Expect(hostsOf(s)).To(HaveLen(3))
	awaitCondition(s, v1.ConditionMastersSpread, v1.ReasonMastersSpread, "no host")
	s.Expect(warningsOf(s, v1.ReasonHealthYellow)).To(ConsistOf(earlier), "the yellow of a roll is routine")

	// A preference would let the master share a host again.
	mover = s.Pods()[2]
	uncordon = s.Cordon(mover.Spec.NodeName)
	s.Expect(s.Kube.Delete(s.T.Context(), mover)).To(Succeed())
	s.Expect(s.AwaitWait(v1.ReasonUnschedulable, func() {}).Message).To(ContainSubstring("anti-affinity"))
	uncordon()
	s.Settle(harness.Moves{Restart: []string{mover.Name}})
}

func explainsYellow(s *harness.Scenario) {
	const index = harness.Docs + "-crowded"
	s.Call(http.MethodPut, "/"+index, `{"settings": {"number_of_shards": 2, "number_of_replicas": 3}}`, nil)
	message := awaitCondition(s, v1.ConditionShardsAssigned, v1.ReasonHealthYellow, "2 shard copies are unassigned. A replica")
	s.Expect(message).To(And(ContainSubstring("of index "+index), ContainSubstring("already allocated"), ContainSubstring("lower the index's number_of_replicas")))
	awaitCondition(s, v1.ConditionReady, v1.ReasonReady, index)
	expectWarning(s, v1.ReasonHealthYellow, index)
	expectSteadyStatus(s, 80*time.Second) // Long enough for the explanation to be asked for again.

	s.Call(http.MethodPut, "/"+index+"/_settings", `{"number_of_replicas": 2}`, nil)
	awaitCondition(s, v1.ConditionShardsAssigned, v1.ReasonReady, "")
}

func explainsRed(s *harness.Scenario) {
	const index = harness.Docs + "-homeless"
	s.AllowStall(v1.ReasonHealthRed)
	s.Call(http.MethodPut, "/"+index+"?wait_for_active_shards=0",
		`{"settings": {"number_of_shards": 1, "number_of_replicas": 0, "routing.allocation.require._name": "nobody"}}`, nil)
	s.AwaitNotReady()
	stall := s.AwaitStall(v1.ReasonHealthRed)
	s.Expect(stall.Message).To(And(ContainSubstring("1 primary shard is not active"), ContainSubstring("shard 0 of index "+index), ContainSubstring("nobody")))
	s.Expect(stall.Remedy).To(ContainSubstring("allocation filter"))
	s.Expect(awaitCondition(s, v1.ConditionShardsAssigned, v1.ReasonHealthRed, index)).To(Equal(stall.String()))
	expectWarning(s, v1.ReasonHealthRed, index)
	expectSteadyStatus(s, 15*time.Second)

	s.Call(http.MethodPut, "/"+index+"/_settings", `{"routing.allocation.require._name": null}`, nil)
	s.AwaitReady()
}

func reportsNoMaster(s *harness.Scenario) {
	s.ExpectOutage()
	pods := s.Pods()
	s.KillJVM(pods[0])
	s.KillJVM(pods[1])
	es := s.Await("a node that answers without a master", func(es *v1.Elasticsearch) bool {
		return slices.ContainsFunc(es.Status.Waits, func(w v1.Wait) bool {
			return w.Reason == v1.ReasonNoMaster && strings.Contains(w.Message, pods[2].Name+" answers") && strings.Contains(w.Message, "connection refused")
		})
	})
	s.Logf("the pods are %+v", es.Status.Pods)
	s.Expect(es.Status.Pods).To(HaveLen(3))
	s.Expect(es.Status.Pods).To(ContainElements(
		HaveField("LastExit", ContainSubstring("code 137")),
		v1.PodStatus{Name: pods[2].Name, Master: true, State: v1.PodRunning, Host: pods[2].Spec.NodeName}))
	s.Expect(s.AwaitReady().Status.Pods).To(BeEmpty())
}
