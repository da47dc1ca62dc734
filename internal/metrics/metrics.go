// Package metrics exports each cluster's status on the manager's metrics endpoint.
package metrics

import (
	"maps"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
)

var fleet = newCollector(time.Now)

func init() { ctrlmetrics.Registry.MustRegister(fleet) }

// Report records a cluster's status, its elected master's answer if there is one, and when its certificates expire.
// A nil expiry keeps the last one: certificates go on ageing while the operator cannot read them.
func Report(es *v1.Elasticsearch, cluster *esstate.Cluster, expiry map[string]time.Time) {
	fleet.report(es, cluster, expiry)
}

// Failed records that a pass over a cluster ended in an error, so that its other series may be out of date.
func Failed(key types.NamespacedName) { fleet.failed(key) }

// Forget drops the series of a cluster that is gone.
func Forget(key types.NamespacedName) { fleet.forget(key) }

// ForgetAll drops the series of every cluster, for an operator that is no longer the leader.
func ForgetAll() {
	fleet.mu.Lock()
	defer fleet.mu.Unlock()
	clear(fleet.clusters)
}

// sample is the little that is kept of a cluster. Series are made from it at each scrape, so none
// outlives its label values, and durations advance between passes.
type sample struct {
	phase                   v1.Phase
	health                  v1.Health
	version                 string
	members, granted        int32
	progress                v1.Progress
	stalledReason           string
	stalledSince, busySince time.Time
	failingSince            time.Time
	expiry                  map[string]time.Time
	backups                 backups
	incidents               incidents
}

type collector struct {
	now func() time.Time

	mu       sync.Mutex
	clusters map[types.NamespacedName]sample
}

var _ prometheus.Collector = (*collector)(nil)

func newCollector(now func() time.Time) *collector {
	return &collector{now: now, clusters: map[types.NamespacedName]sample{}}
}

func (c *collector) report(es *v1.Elasticsearch, cluster *esstate.Cluster, expiry map[string]time.Time) {
	status := &es.Status
	s := sample{phase: status.Phase, health: status.Health, version: status.Version, members: status.AvailableNodes, expiry: maps.Clone(expiry)}
	s.backups, s.incidents = readBackups(status.Snapshots), readIncidents(es, cluster)
	if s.health == "" {
		s.health = v1.HealthUnknown
	}
	if status.Progress != nil {
		s.progress = *status.Progress
	}
	if status.Orchestration != nil {
		for _, set := range status.Orchestration.Sets {
			s.granted += set.Size
		}
	}
	if stalled := meta.FindStatusCondition(status.Conditions, v1.ConditionStalled); stalled != nil && stalled.Status == metav1.ConditionTrue {
		s.stalledReason, s.stalledSince = stalled.Reason, stalled.LastTransitionTime.Time
	}
	if busy := meta.FindStatusCondition(status.Conditions, v1.ConditionReconciling); busy != nil && busy.Status == metav1.ConditionTrue {
		s.busySince = busy.LastTransitionTime.Time
	}

	key := types.NamespacedName{Namespace: es.Namespace, Name: es.Name}
	c.mu.Lock()
	defer c.mu.Unlock()
	if expiry == nil {
		s.expiry = c.clusters[key].expiry
	}
	c.clusters[key] = s
}

func (c *collector) failed(key types.NamespacedName) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s := c.clusters[key]; s.failingSince.IsZero() {
		s.failingSince = c.now()
		c.clusters[key] = s
	}
}

func (c *collector) forget(key types.NamespacedName) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.clusters, key)
}
