package nodeset

import (
	"context"
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/kube/owned"
	"github.com/shardwright/shardwright/internal/names"
)

// indexSet finds pods by the name of their NodeSet, without a walk over all of a namespace's.
const indexSet = "nodeSet"

type queue = workqueue.TypedRateLimitingInterface[ctrl.Request]

// Setup adds the controller to a manager.
func Setup(mgr ctrl.Manager, opts Options) error {
	r := &reconciler{Writer: owned.Writer{Client: mgr.GetClient(), Live: mgr.GetAPIReader()}, options: opts}
	err := mgr.GetFieldIndexer().IndexField(context.Background(), &corev1.Pod{}, indexSet, func(pod client.Object) []string {
		return []string{setOf(pod).Name}
	})
	if err != nil {
		return fmt.Errorf("indexing pods: %w", err)
	}
	children := handler.Funcs{
		CreateFunc: func(_ context.Context, e event.CreateEvent, q queue) { soon(q, e.Object) },
		UpdateFunc: onChildUpdate,
		DeleteFunc: func(_ context.Context, e event.DeleteEvent, q queue) { soon(q, e.Object) },
	}
	return ctrl.NewControllerManagedBy(mgr).
		Named("nodeset").
		WithOptions(controller.Options{MaxConcurrentReconciles: max(opts.Workers, 1)}).
		For(&v1.NodeSet{}).
		Watches(&v1.Elasticsearch{}, handler.Funcs{CreateFunc: onClusterCreate, UpdateFunc: onClusterUpdate}).
		Watches(&appsv1.StatefulSet{}, children).
		Watches(&corev1.ConfigMap{}, children).
		Watches(&corev1.Service{}, children).
		Watches(&corev1.Pod{}, children).
		Watches(nodeMetadata(), handler.EnqueueRequestsFromMapFunc(r.setsWithNodeLabels), builder.WithPredicates(predicate.LabelChangedPredicate{})).
		Complete(r)
}

func request(namespace, cluster, set string) ctrl.Request {
	return ctrl.Request{NamespacedName: client.ObjectKey{Namespace: namespace, Name: names.Set(cluster, set)}}
}

// setOf goes by labels, because what has lost its owner needs a pass most of all.
func setOf(obj client.Object) ctrl.Request {
	return request(obj.GetNamespace(), obj.GetLabels()[v1.LabelCluster], obj.GetLabels()[v1.LabelNodeSet])
}

func soon(q queue, obj client.Object) {
	if obj.GetLabels()[v1.LabelNodeSet] != "" {
		q.AddAfter(setOf(obj), settleDelay)
	}
}

func onChildUpdate(_ context.Context, e event.UpdateEvent, q queue) {
	switch now := e.ObjectNew.(type) {
	case *corev1.Pod:
		if now.Spec.NodeName != e.ObjectOld.(*corev1.Pod).Spec.NodeName {
			q.Add(setOf(now)) // The node's labels can still get there before the init container starts.
		}
	case *appsv1.StatefulSet:
		old := e.ObjectOld.(*appsv1.StatefulSet)
		if old.Annotations[annotationGeneration] == now.Annotations[annotationGeneration] && old.Generation != now.Generation {
			q.Add(setOf(now)) // A hand edit may be taking pods away.
		}
	}
	soon(q, e.ObjectOld)
	soon(q, e.ObjectNew)
}

// onClusterCreate covers a NodeSet that reached the cache before its parent.
func onClusterCreate(_ context.Context, e event.CreateEvent, q queue) {
	enqueueSets(q, e.Object.(*v1.Elasticsearch), func(*v1.SetGrant) bool { return true })
}

// onClusterUpdate passes over the many status writes that mean nothing to a set.
func onClusterUpdate(_ context.Context, e event.UpdateEvent, q queue) {
	old, now := e.ObjectOld.(*v1.Elasticsearch), e.ObjectNew.(*v1.Elasticsearch)
	all := old.UID != now.UID || old.Status.ClusterUUID != now.Status.ClusterUUID || !maps.Equal(old.Annotations, now.Annotations)
	enqueueSets(q, now, func(entry *v1.SetGrant) bool {
		return all || !equality.Semantic.DeepEqual(entry, old.Status.Orchestration.Set(entry.Name))
	})
}

func enqueueSets(q queue, es *v1.Elasticsearch, concerned func(*v1.SetGrant) bool) {
	if ledger := es.Status.Orchestration; ledger != nil {
		for i := range ledger.Sets {
			if concerned(&ledger.Sets[i]) {
				q.Add(request(es.Namespace, es.Name, ledger.Sets[i].Name))
			}
		}
	}
}

func (r *reconciler) setsWithNodeLabels(ctx context.Context, _ client.Object) (requests []ctrl.Request) {
	var list v1.NodeSetList
	if err := r.Client.List(ctx, &list, client.UnsafeDisableDeepCopy); err != nil {
		log.FromContext(ctx).Error(err, "Could not list NodeSets after a Node changed")
	}
	for i := range list.Items {
		set := &list.Items[i]
		// Outdated pods may need labels that the grant no longer names.
		if set.Status.UpdatedReplicas < set.Status.Replicas ||
			slices.ContainsFunc(slices.Concat(set.Spec.Grant.Template.Attributes, set.Spec.Grant.OnLastGood().Template.Attributes), func(a v1.Attribute) bool { return a.NodeLabelKey() != "" }) {
			requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(set)})
		}
	}
	return requests
}
