//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

const unreachableClusters = 20

// silentPod accepts connections and never answers, so that each call costs the operator its whole timeout.
const silentPod = `{"spec": {"terminationGracePeriodSeconds": 1, "containers": [{
	"name": "elasticsearch",
	"command": ["perl", "-MIO::Socket::INET", "-e",
		"my $s = IO::Socket::INET->new(LocalPort => 9200, Listen => 128) or die; my @open; while (1) { push @open, scalar $s->accept; shift @open if @open > 500 }"],
	"resources": {"requests": {"cpu": "5m", "memory": "64Mi"}}
}]}}`

// compareBesideUnreachable times a change that needs no JVM to start, before, while and after other
// clusters hang. The times are only reported.
func compareBesideUnreachable(s *harness.Scenario) {
	before := medianChange(s)

	namespace := harness.NewCluster(s.T, "silent").Namespace
	set := harness.Set("silent", 1, nil)
	set.PodTemplate = &runtime.RawExtension{Raw: []byte(silentPod)}
	for i := range unreachableClusters {
		es := &v1.Elasticsearch{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprint("silent-", i)},
			Spec:       harness.Spec(harness.Version7, set),
		}
		s.Expect(s.Kube.Create(s.T.Context(), es)).To(Succeed())
	}
	readyPods := func() []v1.NodeSet {
		var sets v1.NodeSetList
		s.Expect(s.Kube.List(s.T.Context(), &sets, client.InNamespace(namespace))).To(Succeed())
		return slices.DeleteFunc(sets.Items, func(set v1.NodeSet) bool { return set.Status.ReadyReplicas == 0 })
	}
	s.Eventually(func() int { return len(readyPods()) }, 8*time.Minute, 2*time.Second).Should(Equal(unreachableClusters))
	beside := medianChange(s)
	s.Expect(readyPods()).To(HaveLen(unreachableClusters))

	s.Expect(s.Kube.DeleteAllOf(s.T.Context(), &v1.Elasticsearch{}, client.InNamespace(namespace))).To(Succeed())
	harness.Kubectl(s.T, "wait", "pods", "--all", "--namespace", namespace, "--for=delete", "--timeout=5m")
	after := medianChange(s)
	s.Logf("RESULT a change takes %s beside %d unreachable clusters, %s before and %s after: a ratio of %.2f",
		beside, unreachableClusters, before, after, 2*beside.Seconds()/(before+after).Seconds())
}

// medianChange is the median time from an edit of forcedValues until the cluster is Ready with it.
func medianChange(s *harness.Scenario) time.Duration {
	const setting, spare = "cluster.routing.allocation.awareness.force.zone.values", "spare"
	var times []time.Duration
	for i := range 30 {
		time.Sleep(500 * time.Millisecond)
		start := time.Now()
		generation := s.Update(func(es *v1.Elasticsearch) {
			zone := &es.Spec.AllocationAwareness.Attributes[0]
			zone.ForcedValues = append(zone.ForcedValues[:3], spare)[:4-i%2]
		}).Generation
		s.Eventually(func() bool {
			status := s.Get().Status
			return status.ObservedGeneration == generation && meta.IsStatusConditionTrue(status.Conditions, v1.ConditionReady)
		}).WithPolling(10 * time.Millisecond).Should(BeTrue())
		times = append(times, time.Since(start))
		s.Expect(strings.Contains(s.Settings()[setting], spare)).To(Equal(i%2 == 0), "%s at Ready", setting)
	}
	slices.Sort(times)
	return times[len(times)/2].Round(time.Millisecond)
}
