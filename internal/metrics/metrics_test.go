package metrics

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	v1 "github.com/shardwright/shardwright/api/v1"
)

var epoch = time.Unix(1_000_000, 0)

func stalledCluster() *v1.Elasticsearch {
	return &v1.Elasticsearch{
		ObjectMeta: metav1.ObjectMeta{Namespace: "a", Name: "logs"},
		Status: v1.ElasticsearchStatus{
			Phase: v1.PhaseStalled, Health: v1.HealthYellow, Version: "8.19.21", AvailableNodes: 5,
			Progress: &v1.Progress{SettledNodes: 4, TotalNodes: 6, ShardsLeft: 7, BytesLeft: 4096},
			Conditions: []metav1.Condition{
				{Type: v1.ConditionStalled, Status: metav1.ConditionTrue, Reason: v1.ReasonDrainBlocked, LastTransitionTime: metav1.NewTime(epoch)},
				{Type: v1.ConditionReconciling, Status: metav1.ConditionFalse, LastTransitionTime: metav1.NewTime(epoch)},
			},
			Snapshots: &v1.SnapshotsStatus{
				Schedules: []v1.ScheduleStatus{
					{Name: "nightly", LastSuccess: &v1.SnapshotSuccess{Time: metav1.NewTime(epoch)}, NextSuccessDue: new(metav1.NewTime(epoch.Add(time.Hour)))},
					{Name: "new", NextSuccessDue: new(metav1.NewTime(epoch))},
				},
				Problems: []v1.Wait{{Reason: v1.ReasonSnapshotFailed}, {Reason: v1.ReasonRepositoryFailed}, {Reason: v1.ReasonSnapshotFailed}},
			},
			Orchestration: &v1.Orchestration{Sets: []v1.SetGrant{{Grant: v1.Grant{Size: 3}}, {Grant: v1.Grant{Size: 3}}}},
		},
	}
}

// scrape returns the series that are not zero, each by its name and the label that is not the cluster's.
func scrape(g *WithT, from prometheus.Gatherer) map[string]float64 {
	families, err := from.Gather()
	g.Expect(err).NotTo(HaveOccurred())
	series := map[string]float64{}
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			name := family.GetName()
			for _, label := range metric.GetLabel() {
				if label.GetName() != "es_namespace" && label.GetName() != "es_name" {
					name += fmt.Sprintf("{%s=%s}", label.GetName(), label.GetValue())
				}
			}
			if value := metric.GetGauge().GetValue(); value != 0 {
				series[name] = value
			}
		}
	}
	return series
}

func TestSeriesFollowTheStatus(t *testing.T) {
	g := NewWithT(t)
	c := newCollector(func() time.Time { return epoch.Add(90 * time.Second) })
	registry := prometheus.NewPedanticRegistry()
	registry.MustRegister(c)

	es := stalledCluster()
	c.report(es, nil, map[string]time.Time{"http": epoch})
	g.Expect(testutil.CollectAndLint(c)).To(BeEmpty())
	g.Expect(scrape(g, registry)).To(Equal(map[string]float64{
		"shardwright_clusters":                                                       1,
		"shardwright_cluster_info{version=8.19.21}":                                  1,
		"shardwright_cluster_health{health=yellow}":                                  1,
		"shardwright_cluster_phase{phase=Stalled}":                                   1,
		"shardwright_cluster_nodes_available":                                        5,
		"shardwright_cluster_nodes_granted":                                          6,
		"shardwright_cluster_nodes_unsettled":                                        2,
		"shardwright_cluster_stalled_seconds{reason=DrainBlocked}":                   90,
		"shardwright_cluster_drain_shards":                                           7,
		"shardwright_cluster_drain_bytes":                                            4096,
		"shardwright_cluster_certificate_expiry_timestamp_seconds{certificate=http}": 1_000_000,

		"shardwright_cluster_snapshot_last_success_timestamp_seconds{schedule=nightly}":     1_000_000,
		"shardwright_cluster_snapshot_next_success_due_timestamp_seconds{schedule=nightly}": 1_003_600,
		"shardwright_cluster_snapshot_next_success_due_timestamp_seconds{schedule=new}":     1_000_000,
		"shardwright_cluster_snapshot_problems{reason=SnapshotFailed}":                      2,
		"shardwright_cluster_snapshot_problems{reason=RepositoryFailed}":                    1,
	}))

	es.Status = v1.ElasticsearchStatus{Phase: v1.PhaseApplyingChanges, Version: "9.1.0", Conditions: []metav1.Condition{
		{Type: v1.ConditionReconciling, Status: metav1.ConditionTrue, LastTransitionTime: metav1.NewTime(epoch.Add(time.Minute))}}}
	c.report(es, nil, nil)
	g.Expect(scrape(g, registry)).To(Equal(map[string]float64{
		"shardwright_clusters":                                                       1,
		"shardwright_cluster_info{version=9.1.0}":                                    1,
		"shardwright_cluster_health{health=unknown}":                                 1,
		"shardwright_cluster_phase{phase=ApplyingChanges}":                           1,
		"shardwright_cluster_reconciling_seconds":                                    30,
		"shardwright_cluster_certificate_expiry_timestamp_seconds{certificate=http}": 1_000_000,
	}))
}

func TestFailingPassesAreTimedUntilOneSucceeds(t *testing.T) {
	g := NewWithT(t)
	now := epoch
	c := newCollector(func() time.Time { return now })
	registry := prometheus.NewPedanticRegistry()
	registry.MustRegister(c)
	for range 3 {
		c.failed(types.NamespacedName{Namespace: "a", Name: "logs"})
		now = now.Add(time.Minute)
	}
	g.Expect(scrape(g, registry)).To(HaveKeyWithValue("shardwright_cluster_failing_seconds", 180.0))
	c.report(stalledCluster(), nil, nil)
	g.Expect(scrape(g, registry)).NotTo(HaveKey("shardwright_cluster_failing_seconds"))
}

func TestAForgottenClusterLeavesTheManagersRegistry(t *testing.T) {
	g := NewWithT(t)
	Report(stalledCluster(), nil, nil)
	g.Expect(scrape(g, ctrlmetrics.Registry)).To(HaveKey("shardwright_cluster_nodes_available"))
	Forget(types.NamespacedName{Namespace: "a", Name: "logs"})
	g.Expect(scrape(g, ctrlmetrics.Registry)).NotTo(HaveKey(HavePrefix("shardwright_")))
}
