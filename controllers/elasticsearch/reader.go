package elasticsearch

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/kube/kubecache"
	"github.com/shardwright/shardwright/internal/names"
)

// reader reads one cluster's objects, from the cache or past it.
type reader struct {
	*pass
	fresh bool
}

func (p *pass) reader(fresh bool) reader { return reader{p, fresh} }

func (r reader) list(ctx context.Context, list client.ObjectList) (err error) {
	in := client.InNamespace(r.es.Namespace)
	if r.fresh && !r.neverStarted() {
		err = r.Live.List(ctx, list, in, client.MatchingLabels{v1.LabelCluster: r.es.Name})
	} else if err = r.Client.List(ctx, list, in, client.MatchingFields{kubecache.IndexCluster: r.es.Name}, client.UnsafeDisableDeepCopy); err == nil && r.fresh {
		err = r.refreshByName(ctx, list)
	}
	if err != nil {
		return fmt.Errorf("reading %T: %w", list, err)
	}
	return nil
}

// neverStarted reports whether no node is known to have run, so that there is none to stop. Such a
// cluster is read by name: a list by label can cost the API server a walk over the whole namespace,
// which makes creating a fleet quadratic.
func (r reader) neverStarted() bool {
	ledger := r.es.Status.Orchestration
	return r.es.Status.ClusterUUID == "" && r.es.DeletionTimestamp == nil && (ledger == nil || (ledger.HighestVersion == "" && !ledger.StartingOver))
}

// refreshByName replaces a cached list with what the API server has under its names, and under those
// that the spec and the ledger imply.
func (r reader) refreshByName(ctx context.Context, list client.ObjectList) error {
	blank, wanted := r.expected(list)
	if err := meta.EachListItem(list, func(item runtime.Object) error {
		wanted = append(wanted, item.(client.Object).GetName())
		return nil
	}); err != nil {
		return err
	}
	slices.Sort(wanted)
	var items []runtime.Object
	for _, name := range slices.Compact(wanted) {
		obj := blank.DeepCopyObject().(client.Object)
		if found, err := r.get(ctx, name, obj); err != nil {
			return err
		} else if found && obj.GetLabels()[v1.LabelCluster] == r.es.Name {
			items = append(items, obj)
		}
	}
	return meta.SetList(list, items)
}

func (r reader) expected(list client.ObjectList) (blank client.Object, objects []string) {
	var sets, pods []string
	for _, set := range r.es.Spec.NodeSets {
		sets = append(sets, names.Set(r.es.Name, set.Name))
	}
	if ledger := r.es.Status.Orchestration; ledger != nil {
		for _, g := range ledger.Sets {
			sets = append(sets, names.Set(r.es.Name, g.Name))
			for ordinal := range g.Size {
				pods = append(pods, names.Node(r.es.Name, g.Name, ordinal))
			}
		}
	}
	switch list.(type) {
	case *v1.NodeSetList:
		return &v1.NodeSet{}, sets
	case *appsv1.StatefulSetList:
		return &appsv1.StatefulSet{}, sets
	case *corev1.PodList:
		return &corev1.Pod{}, pods
	}
	return &corev1.PersistentVolumeClaim{}, nil // every fresh observation asks for the claims by name
}

func (r reader) get(ctx context.Context, name string, obj client.Object) (found bool, err error) {
	var from client.Reader = r.Client
	if r.fresh {
		from = r.Live
	}
	err = from.Get(ctx, client.ObjectKey{Namespace: r.es.Namespace, Name: name}, obj)
	if client.IgnoreNotFound(err) != nil {
		return false, fmt.Errorf("reading %s: %w", name, err)
	}
	return err == nil, nil
}
