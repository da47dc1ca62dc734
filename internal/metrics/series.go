package metrics

import (
	"maps"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// describe avoids the labels namespace and cluster, which Prometheus installations give to the scraped
// pod and to the Kubernetes cluster.
func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("shardwright_cluster_"+name, help, append([]string{"es_namespace", "es_name"}, labels...), nil)
}

var (
	// reported is there even with no cluster, so that its absence means that the operator is.
	reported = prometheus.NewDesc("shardwright_clusters", "Clusters that this replica reports. Only the leader reports any.", nil, nil)

	info        = describe("info", "Always 1. The version is the lowest that is running.", "version")
	health      = describe("health", "1 for the health that the elected master reports, 0 for the others.", "health")
	phase       = describe("phase", "1 for the current phase, 0 for the others.", "phase")
	members     = describe("nodes_available", "Nodes that are members of the cluster.")
	granted     = describe("nodes_granted", "Nodes that should be running now.")
	unsettled   = describe("nodes_unsettled", "Nodes that have yet to join, restart or leave.")
	stalled     = describe("stalled_seconds", "How long the cluster has needed a person. Absent while it does not.", "reason")
	reconciling = describe("reconciling_seconds", "How long the change under way has taken. 0 without one.")
	failing     = describe("failing_seconds", "How long every attempt to reconcile the cluster has ended in an error. 0 after one that did not.")
	drainShards = describe("drain_shards", "Shard copies left on nodes that are being drained.")
	drainBytes  = describe("drain_bytes", "Size of the shard copies left on nodes that are being drained.")
	expiry      = describe("certificate_expiry_timestamp_seconds", "When a certificate expires, in Unix time.", "certificate")

	healths = []v1.Health{v1.HealthGreen, v1.HealthYellow, v1.HealthRed, v1.HealthUnknown}
	phases  = []v1.Phase{v1.PhaseReady, v1.PhaseApplyingChanges, v1.PhaseMigratingData, v1.PhaseDegraded, v1.PhaseStalled, v1.PhaseInvalid, v1.PhasePaused}
)

// Describe implements prometheus.Collector.
func (c *collector) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{
		reported, info, health, phase, members, granted, unsettled, stalled, reconciling, failing, drainShards, drainBytes, expiry,
		lastSuccess, successDue, problems, diskSize, diskUsed, diskWatermark, unassigned, writeBlocked, concentrated,
	} {
		out <- desc
	}
}

// Collect implements prometheus.Collector. It works on a copy, so that a slow scrape holds up no pass.
func (c *collector) Collect(out chan<- prometheus.Metric) {
	c.mu.Lock()
	clusters := maps.Clone(c.clusters)
	c.mu.Unlock()

	out <- prometheus.MustNewConstMetric(reported, prometheus.GaugeValue, float64(len(clusters)))
	now := c.now()
	for key, s := range clusters {
		s.emit(now, func(desc *prometheus.Desc, value float64, labels ...string) {
			out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, append([]string{key.Namespace, key.Name}, labels...)...)
		})
	}
}

// emitter sends one series of a cluster.
type emitter func(desc *prometheus.Desc, value float64, labels ...string)

func (s sample) emit(now time.Time, gauge emitter) {
	gauge(info, 1, s.version)
	for _, h := range healths {
		gauge(health, oneIf(h == s.health), string(h))
	}
	for _, p := range phases {
		gauge(phase, oneIf(p == s.phase), string(p))
	}
	gauge(members, float64(s.members))
	gauge(granted, float64(s.granted))
	gauge(unsettled, float64(s.progress.TotalNodes-s.progress.SettledNodes))
	if s.stalledReason != "" {
		gauge(stalled, secondsSince(s.stalledSince, now), s.stalledReason)
	}
	gauge(reconciling, secondsSince(s.busySince, now))
	gauge(failing, secondsSince(s.failingSince, now))
	gauge(drainShards, float64(s.progress.ShardsLeft))
	gauge(drainBytes, float64(s.progress.BytesLeft))
	for certificate, at := range s.expiry {
		gauge(expiry, float64(at.Unix()), certificate)
	}
	s.backups.emit(gauge)
	s.incidents.emit(gauge)
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func secondsSince(start, now time.Time) float64 {
	if start.IsZero() {
		return 0
	}
	return max(0, now.Sub(start).Seconds())
}
