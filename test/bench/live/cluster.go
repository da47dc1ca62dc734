package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/test/bench/rig"
	"github.com/shardwright/shardwright/test/standin"
)

const masters = 3

// shape is a cluster of three masters. Without data nodes, the masters have every role.
type shape struct {
	dataNodes       int
	zoned, emptyDir bool
}

// cluster is an Elasticsearch object, and the stand-in that its pods serve.
type cluster struct {
	*standin.Cluster
	shape
	key client.ObjectKey
}

func (s shape) manifest(key client.ObjectKey) *v1.Elasticsearch {
	raw := func(text string) *runtime.RawExtension { return &runtime.RawExtension{Raw: []byte(text)} }
	spec := v1.ElasticsearchSpec{Version: standin.Version, NodeSets: []v1.NodeSetSpecification{{Name: "master", Count: new(int32(masters))}}}
	if s.dataNodes > 0 {
		spec.NodeSets[0].Config = raw(`{"node.roles":["master"]}`)
		data := v1.NodeSetSpecification{Name: "data", Count: new(int32(s.dataNodes)), Config: raw(`{"node.roles":["data"]}`)}
		if s.emptyDir {
			data.PodTemplate = raw(`{"spec":{"volumes":[{"name":"` + v1.DataVolume + `","emptyDir":{}}]}}`)
		}
		spec.NodeSets = append(spec.NodeSets, data)
	}
	if s.zoned {
		source := &v1.AttributeSource{NodeLabel: &v1.NodeLabelSelector{Key: corev1.LabelTopologyZone}}
		spec.AllocationAwareness = &v1.AllocationAwareness{Attributes: []v1.AwarenessAttribute{{Attribute: v1.Attribute{Name: standin.ZoneAttribute, ValueFrom: source}}}}
		spec.UpdateStrategy.RestartBy = standin.ZoneAttribute
	}
	return &v1.Elasticsearch{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}, Spec: spec}
}

// form creates clusters without indices, and waits until all are ready.
func (w *world) form(ctx context.Context, shapes []shape, namespaceOf func(i int) string) ([]*cluster, error) {
	var clusters []*cluster
	for i, s := range shapes {
		key := client.ObjectKey{Namespace: namespaceOf(i), Name: fmt.Sprintf("c%d", i)}
		if i == 0 || key.Namespace != namespaceOf(i-1) {
			if err := w.createNamespace(ctx, key.Namespace); err != nil {
				return nil, err
			}
		}
		clusters = append(clusters, &cluster{standin.New(key.Name), s, key})
		w.kubelet.admit(clusters[i])
	}
	err := rig.InParallel(ctx, len(clusters), func(ctx context.Context, i int) error {
		return w.api.Create(ctx, clusters[i].manifest(clusters[i].key))
	})
	if err != nil {
		return nil, err
	}
	return clusters, w.awaitReady(ctx, clusters...)
}

func (w *world) awaitReady(ctx context.Context, clusters ...*cluster) error {
	left := slices.Clone(clusters)
	return await(ctx, func() string {
		for len(left) > 0 && w.ready(ctx, left[0]) {
			left = left[1:]
		}
		if len(left) == 0 {
			return ""
		}
		return fmt.Sprintf("up to %d clusters to be ready, such as %s", len(left), w.describe(ctx, left[0]))
	})
}

// object is the cluster as the watch last showed it. It is empty until then.
func (w *world) object(ctx context.Context, c *cluster) *v1.Elasticsearch {
	es := &v1.Elasticsearch{}
	_ = w.watched.Get(ctx, c.key, es) // Every caller polls.
	return es
}

func (w *world) ready(ctx context.Context, c *cluster) bool {
	es := w.object(ctx, c)
	return es.Status.Phase == v1.PhaseReady && es.Status.ObservedGeneration == es.Generation && int(es.Status.AvailableNodes) == masters+c.dataNodes
}

func (w *world) describe(ctx context.Context, c *cluster) string {
	status := w.object(ctx, c).Status
	text := fmt.Sprintf("%s, which is %s with %d nodes", c.key, status.Phase, status.AvailableNodes)
	if len(status.Waits) > 0 {
		text += ": " + status.Waits[0].Message
	}
	return text
}

func (w *world) patch(ctx context.Context, c *cluster, kind types.PatchType, format string, values ...any) error {
	return w.api.Patch(ctx, c.manifest(c.key), client.RawPatch(kind, fmt.Appendf(nil, format, values...)))
}

// beginDrain removes the last data node from the spec, and waits until the operator has excluded it.
func (w *world) beginDrain(ctx context.Context, c *cluster) error {
	if err := w.patch(ctx, c, types.JSONPatchType, `[{"op":"replace","path":"/spec/nodeSets/1/count","value":%d}]`, c.dataNodes-1); err != nil {
		return err
	}
	return await(ctx, func() string { return unless(c.draining(), "a drain of "+w.describe(ctx, c)) })
}

func (c *cluster) lastDataNode() string { return names.Node(c.key.Name, "data", int32(c.dataNodes-1)) }

func (c *cluster) draining() bool {
	return strings.Contains(c.Setting(standin.SettingExclude), c.lastDataNode())
}
