package attached

import (
	"cmp"
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

// Options suits a controller whose workers mostly wait for Elasticsearch, so that a slow cluster delays no other.
func Options() controller.Options {
	return controller.Options{
		MaxConcurrentReconciles: 32,
		RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](cacheLag, time.Minute),
	}
}

// List returns copies of the cached objects of one kind that are attached to a cluster, the oldest first.
// The list is empty, and says which kind.
func List[T v1.Attached](ctx context.Context, cache client.Reader, list client.ObjectList, cluster client.ObjectKey) (found []T, err error) {
	if err := cache.List(ctx, list, client.InNamespace(cluster.Namespace), client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	err = meta.EachListItem(list, func(item runtime.Object) error {
		if item.(T).ClusterName() == cluster.Name {
			found = append(found, item.DeepCopyObject().(T))
		}
		return nil
	})
	slices.SortFunc(found, func(a, b T) int {
		return cmp.Or(a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time), cmp.Compare(a.GetName(), b.GetName()))
	})
	return found, err
}

// ToCluster queues the cluster of an attached object, for a controller that works on all of a cluster's objects at once.
var ToCluster = handler.EnqueueRequestsFromMapFunc(func(_ context.Context, obj client.Object) []reconcile.Request {
	return []reconcile.Request{{NamespacedName: ClusterOf(obj.(v1.Attached))}}
})

// FromCluster queues the objects of one kind that are attached to an Elasticsearch.
func FromCluster(cache client.Reader, list client.ObjectList) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, es client.Object) (requests []reconcile.Request) {
		objects, err := List[v1.Attached](ctx, cache, list.DeepCopyObject().(client.ObjectList), client.ObjectKeyFromObject(es))
		if err != nil {
			log.FromContext(ctx).Error(err, "Listing the objects of a cluster failed")
		}
		for _, obj := range objects {
			requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(obj)})
		}
		return requests
	})
}

// ClusterChanged passes the changes of an Elasticsearch that can end a wait for it: its spec, its identity, its scheme and its members.
var ClusterChanged = predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
	old, now := e.ObjectOld.(*v1.Elasticsearch), e.ObjectNew.(*v1.Elasticsearch)
	return old.UID != now.UID || old.Generation != now.Generation || old.Status.ClusterUUID != now.Status.ClusterUUID ||
		desired.ClientsUseTLS(old) != desired.ClientsUseTLS(now) || !equality.Semantic.DeepEqual(old.Status.Nodes, now.Status.Nodes)
}}

// RunChanged passes over the progress of a snapshot or a restore, and keeps the changes of its conditions.
var RunChanged = predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
	old, now := e.ObjectOld.(v1.Attached).AttachedStatus(), e.ObjectNew.(v1.Attached).AttachedStatus()
	return !slices.EqualFunc(old.Conditions, now.Conditions, func(a, b metav1.Condition) bool { return a.Status == b.Status && a.Reason == b.Reason })
}}
