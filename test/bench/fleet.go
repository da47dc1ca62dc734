package main

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/shardwright/shardwright/test/bench/rig"
)

const (
	fleetNamespace = "fleet"
	nodesPerSet    = 3
)

// Each set is named after its nodes' one role.
var setNames = []string{"master", "data"}

type fleet struct {
	apiVersion string
	esVersion  string
	clusters   int
}

func clusterName(i int) string { return fmt.Sprintf("c%d", i) }

func (f fleet) create(ctx context.Context, client dynamic.Interface) error {
	version, err := schema.ParseGroupVersion(f.apiVersion)
	if err != nil {
		return err
	}
	clusters := client.Resource(version.WithResource("elasticsearches")).Namespace(fleetNamespace)
	return rig.InParallel(ctx, f.clusters, func(ctx context.Context, i int) error {
		_, err := clusters.Create(ctx, f.manifest(i), metav1.CreateOptions{})
		return err
	})
}

// manifest leaves TLS unsaid, because it is on by default.
func (f fleet) manifest(i int) *unstructured.Unstructured {
	var sets []any
	for _, name := range setNames {
		sets = append(sets, map[string]any{"name": name, "count": int64(nodesPerSet), "config": map[string]any{"node.roles": []any{name}}})
	}
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": f.apiVersion,
		"kind":       "Elasticsearch",
		"metadata":   map[string]any{"name": clusterName(i)},
		"spec":       map[string]any{"version": f.esVersion, "nodeSets": sets},
	}}
}
