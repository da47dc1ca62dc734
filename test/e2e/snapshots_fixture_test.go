//go:build e2e

package e2e

import (
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

const (
	// vault is the repository of the scenarios that back up and restore.
	vault = "vault"
	// invoices is the index that they save, and invoiceCount its size.
	invoices     = harness.Docs + "-invoices"
	invoiceCount = 500
)

func createSharedClaim(t *testing.T, c *harness.Cluster) {
	t.Helper()
	NewWithT(t).Expect(client.IgnoreAlreadyExists(c.Kube.Create(t.Context(), &corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace, Name: backups},
		Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteMany},
			Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}},
		},
	}))).To(Succeed())
}

// withVault is a cluster with a repository in a directory of the shared claim. Only the node of set a is a master.
func withVault(version, location string, queue int) v1.ElasticsearchSpec {
	config := harness.Config{queueSize: queue}
	if version == harness.Version6 {
		config["node.master"] = false
	} else {
		maps.Copy(config, dataOnly)
	}
	spec := harness.Spec(version, harness.Set("a", 1, nil), harness.WithPod(harness.Set("b", 1, config), onAnotherHost))
	spec.Snapshots.Repositories = []v1.Repository{{Name: vault, Type: "fs", ClaimName: backups, Settings: harness.Config{"location": location}.Raw()}}
	return spec
}

// onAnotherHost keeps a pod off the hosts of its cluster's other pods, which the operator's own anti-affinity only prefers.
func onAnotherHost(pod *corev1.PodSpec) {
	pod.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{
		RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{
			TopologyKey:   corev1.LabelHostname,
			LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{harness.PodLabel: harness.PodLabelValue}},
		}},
	}}
}

func fillInvoices(s *harness.Scenario) {
	s.Call(http.MethodPut, "/"+invoices, `{"settings": {"number_of_shards": 2, "number_of_replicas": 1}}`, nil)
	target := "/" + invoices
	if strings.HasPrefix(s.Get().Spec.Version, "6.") {
		target += "/_doc"
	}
	var bulk strings.Builder
	for i := range invoiceCount {
		fmt.Fprintf(&bulk, "{\"index\": {\"_id\": \"%d\"}}\n{\"text\": %q}\n", i, rand.Text())
	}
	s.Call(http.MethodPost, target+"/_bulk", bulk.String(), nil)
	s.Expect(countOf(s, invoices)).To(Equal(invoiceCount))
}

func countOf(s *harness.Scenario, index string) int {
	var answer struct{ Count int }
	s.Call(http.MethodPost, "/"+index+"/_refresh", "", nil)
	s.Call(http.MethodGet, "/"+index+"/_count", "", &answer)
	return answer.Count
}

// storedSnapshots maps the names in the repository to their states.
func storedSnapshots(s *harness.Scenario) map[string]string {
	var answer struct {
		Snapshots []struct{ Snapshot, State string }
	}
	s.Call(http.MethodGet, "/_snapshot/"+vault+"/_all?ignore_unavailable=true", "", &answer)
	states := map[string]string{}
	for _, snapshot := range answer.Snapshots {
		states[snapshot.Snapshot] = snapshot.State
	}
	return states
}

// submit creates an object through restarts of the webhook.
func submit[T v1.Attached](s *harness.Scenario, name string, obj T) T {
	s.T.Helper()
	obj.SetNamespace(s.Namespace)
	obj.SetName(name)
	s.Eventually(func() error { return client.IgnoreAlreadyExists(s.Kube.Create(s.T.Context(), obj)) }).Should(Succeed())
	return obj
}

func submitSnapshot(s *harness.Scenario, name string, indices ...string) *v1.ElasticsearchSnapshot {
	return submit(s, name, &v1.ElasticsearchSnapshot{Spec: v1.ElasticsearchSnapshotSpec{ClusterRef: v1.ClusterRef{Name: s.Name}, Repository: vault, Indices: indices}})
}

func submitRestore(s *harness.Scenario, name string, spec v1.ElasticsearchRestoreSpec) *v1.ElasticsearchRestore {
	spec.ClusterRef.Name, spec.Repository = s.Name, vault
	return submit(s, name, &v1.ElasticsearchRestore{Spec: spec})
}

// awaitRun reads obj until its Ready condition has a reason, and returns the condition's message.
func awaitRun(s *harness.Scenario, obj v1.Attached, reason string) string {
	s.T.Helper()
	var ready metav1.Condition
	s.Eventually(func(g Gomega) {
		g.Expect(s.Kube.Get(s.T.Context(), client.ObjectKeyFromObject(obj), obj)).To(Succeed())
		now := meta.FindStatusCondition(obj.AttachedStatus().Conditions, v1.ConditionReady)
		g.Expect(now).NotTo(BeNil())
		if now.Message != ready.Message {
			s.Logf("%s: %s: %s", obj.GetName(), now.Reason, now.Message)
		}
		ready = *now
		g.Expect(ready.ObservedGeneration).To(Equal(obj.GetGeneration()))
		g.Expect(ready.Reason).To(Equal(reason), ready.Message)
	}, 5*time.Minute).Should(Succeed())
	return ready.Message
}

// awaitBackups waits for the condition SnapshotsHealthy to have a reason, and returns its message.
func awaitBackups(s *harness.Scenario, reason string) string {
	s.T.Helper()
	var healthy *metav1.Condition
	s.Await("SnapshotsHealthy to be "+reason, func(es *v1.Elasticsearch) bool {
		healthy = meta.FindStatusCondition(es.Status.Conditions, v1.ConditionSnapshotsHealthy)
		return healthy != nil && healthy.Reason == reason
	})
	s.Logf("SnapshotsHealthy: %s", healthy.Message)
	return healthy.Message
}

// clearRuns deletes a scenario's snapshot and restore objects, so that none runs again on the next scenario's cluster.
func clearRuns(s *harness.Scenario) {
	for _, kind := range []client.Object{&v1.ElasticsearchRestore{}, &v1.ElasticsearchSnapshot{}} {
		s.Expect(s.Kube.DeleteAllOf(s.T.Context(), kind, client.InNamespace(s.Namespace))).To(Succeed())
	}
}
