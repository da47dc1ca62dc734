//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

func TestLifecycle(t *testing.T) {
	t.Parallel()
	c := harness.NewCluster(t, "life")
	spec := threeNodes(harness.Version7)
	all := c.Nodes("mixed", 0, 1, 2)

	c.Run("a settled cluster causes no write", spec, causesNoWrite)
	c.Run("the CA rotates", spec, rotatesCA)
	c.Run("the server behaves as the simulation assumes", spec, keepsContract)

	c.Run("every pod is deleted at once", spec, func(s *harness.Scenario) {
		s.ExpectOutage()
		s.Expect(s.Kube.DeleteAllOf(s.T.Context(), &corev1.Pod{}, client.InNamespace(s.Namespace))).To(Succeed())
		s.AwaitNotReady()
		s.Settle(harness.Moves{Restart: all})
	})

	c.Run("the Elasticsearch is deleted and applied again", spec, func(s *harness.Scenario) {
		s.Delete()
		s.Expect(s.Claims()).To(HaveLen(3))
		s.Apply(spec)
		s.Settle(harness.Moves{Join: all})
	})

	c.RunAlone("the operator is killed after each write of a creation", spec, func(s *harness.Scenario) {
		s.NeedSandbox("an API server that can call the test")
		undisturbed := inventory(s)
		s.Wipe()
		s.PrepareKills()
		stop := s.KillOperatorAfterEachWrite()
		s.Apply(spec)
		s.AwaitReady()
		kills := stop()
		s.Logf("the operator was killed %d times", kills)
		s.Expect(kills).To(BeNumerically(">=", 10))

		s.Settle(harness.Moves{Join: all})
		s.Expect(inventory(s)).To(Equal(undisturbed))
		s.CreateIndex(harness.Docs, 3, 1)
		servesSearch(s)
	})
}

// inventory describes what the operator made, without what differs between any two clusters.
func inventory(s *harness.Scenario) []string {
	out := harness.Kubectl(s.T, "get", "--namespace", s.Namespace, "--selector", v1.LabelCluster, "--output=name",
		"nodesets.shardwright.io,statefulsets,pods,pvc,services,configmaps,secrets,pdb")
	items := strings.Fields(out)

	var secrets corev1.SecretList
	s.Expect(s.Kube.List(s.T.Context(), &secrets, client.InNamespace(s.Namespace))).To(Succeed())
	for _, secret := range secrets.Items {
		items = append(items, fmt.Sprint(secret.Name, " holds ", slices.Sorted(maps.Keys(secret.Data))))
	}
	var sets appsv1.StatefulSetList
	s.Expect(s.Kube.List(s.T.Context(), &sets, client.InNamespace(s.Namespace))).To(Succeed())
	for _, set := range sets.Items {
		// The revision is Kubernetes' digest of the whole pod template.
		items = append(items, fmt.Sprint(set.Name, " runs ", *set.Spec.Replicas, " of ", set.Status.UpdateRevision))
	}
	for name, claim := range s.Claims() {
		stamped := claim.Annotations[v1.AnnotationClusterUUID] == s.Get().Status.ClusterUUID
		items = append(items, fmt.Sprint(name, " is stamped: ", stamped, " ", claim.Annotations[v1.AnnotationVersion]))
	}
	slices.Sort(items)
	return items
}

func causesNoWrite(s *harness.Scenario) {
	s.NeedSandbox("the API server's audit log")
	s.Expect(s.OperatorWrites(time.Time{})).NotTo(BeEmpty(), "the audit log does not show the operator at all")
	// The index that the scenario has just made changes the health, and so the status, for a moment.
	time.Sleep(15 * time.Second)

	start, version, before := time.Now(), s.State().Version, restCalls(s)
	time.Sleep(2 * time.Minute)
	s.Expect(s.OperatorWrites(start)).To(BeEmpty())
	s.Expect(s.State().Version).To(Equal(version), "the cluster state's version")

	// A write that changes nothing leaves the cluster state alone, but is counted.
	after := restCalls(s)
	maps.DeleteFunc(after, func(action string, calls int) bool { return calls == before[action] })
	s.Logf("the calls of two minutes, the suite's own among them: %v", slices.Sorted(maps.Keys(after)))
	s.Expect(after).NotTo(BeEmpty())
	s.Expect(after).NotTo(HaveKey(MatchRegexp("update|put|post|delete|clear|flush|voting|reroute|reload")))
}

// restCalls counts the requests that all nodes have served, by action.
func restCalls(s *harness.Scenario) map[string]int {
	var usage struct {
		Nodes map[string]struct {
			Actions map[string]int `json:"rest_actions"`
		}
	}
	s.Call(http.MethodGet, "/_nodes/usage", "", &usage)
	calls := map[string]int{}
	for _, node := range usage.Nodes {
		for action, count := range node.Actions {
			calls[action] += count
		}
	}
	return calls
}
