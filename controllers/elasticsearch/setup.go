package elasticsearch

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/attached"
	"github.com/shardwright/shardwright/internal/es/shardbudget"
	"github.com/shardwright/shardwright/internal/kube/clusterlock"
	"github.com/shardwright/shardwright/internal/kube/kubecache"
	"github.com/shardwright/shardwright/internal/kube/owned"
	"github.com/shardwright/shardwright/internal/kube/secretwatch"
	"github.com/shardwright/shardwright/internal/orchestrate"
	"github.com/shardwright/shardwright/internal/security/credentials"
)

// waitingPasses is how many passes may be waiting for Elasticsearch, or for a worker, at once.
const waitingPasses = 256

type queue = workqueue.TypedRateLimitingInterface[ctrl.Request]

// Setup adds the controller to a manager.
func Setup(mgr ctrl.Manager, opts Options) error {
	referenced, err := secretwatch.New(mgr.GetConfig())
	if err != nil {
		return err
	}
	if err := mgr.Add(referenced); err != nil {
		return err
	}
	for _, kind := range []client.Object{&v1.NodeSet{}, &appsv1.StatefulSet{}, &corev1.Pod{}, &corev1.PersistentVolumeClaim{}, &corev1.Secret{}} {
		if err := mgr.GetFieldIndexer().IndexField(context.Background(), kind, kubecache.IndexCluster, kubecache.ClusterOf); err != nil {
			return fmt.Errorf("indexing %T: %w", kind, err)
		}
	}

	opts.Locks = cmp.Or(opts.Locks, &clusterlock.Locks{})
	writer := owned.Writer{Client: mgr.GetClient(), Live: mgr.GetAPIReader()}
	r := &reconciler{
		Writer:      writer,
		options:     opts,
		credentials: credentials.NewManager(writer, referenced, opts.Credentials),
		events:      mgr.GetEventRecorder("shardwright"),
		workers:     make(workers, max(opts.Workers, 1)),
		shards:      shardbudget.New(),
	}
	b := ctrl.NewControllerManagedBy(mgr).
		Named("elasticsearch").
		WithOptions(controller.Options{
			MaxConcurrentReconciles: waitingPasses,
			// The default backs off for a quarter of an hour, which would leave a restart half-way.
			RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](orchestrate.CacheLag, orchestrate.SettledPoll),
		}).
		For(&v1.Elasticsearch{}, builder.WithPredicates(predicate.Funcs{UpdateFunc: changedByOthers})).
		WatchesRawSource(referenced.Source()).
		WatchesRawSource(source.Func(func(_ context.Context, q queue) error {
			r.wake = func(key client.ObjectKey) { q.Add(ctrl.Request{NamespacedName: key}) }
			return nil
		}))
	children := handler.Funcs{
		CreateFunc: func(_ context.Context, e event.CreateEvent, q queue) { enqueue(q, e.Object, debounce) },
		UpdateFunc: func(_ context.Context, e event.UpdateEvent, q queue) { onChildUpdate(q, e.ObjectOld, e.ObjectNew) },
		DeleteFunc: func(_ context.Context, e event.DeleteEvent, q queue) { enqueue(q, e.Object, 0) },
	}
	for _, kind := range []client.Object{
		&v1.NodeSet{}, &appsv1.StatefulSet{}, &corev1.Pod{}, &corev1.PersistentVolumeClaim{},
		&corev1.ConfigMap{}, &corev1.Secret{}, &corev1.Service{}, &policyv1.PodDisruptionBudget{},
	} {
		b = b.Watches(kind, children)
	}
	// Configs and restores need users of their own, and an upgrade may be waiting for a snapshot.
	return b.Watches(&v1.ElasticsearchConfig{}, attached.ToCluster, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Watches(&v1.ElasticsearchRestore{}, attached.ToCluster).
		Watches(&v1.ElasticsearchSnapshot{}, attached.ToCluster, builder.WithPredicates(attached.RunChanged)).
		Complete(r)
}

// changedByOthers passes over the controller's own status writes.
func changedByOthers(e event.UpdateEvent) bool {
	old, now := e.ObjectOld.(*v1.Elasticsearch), e.ObjectNew.(*v1.Elasticsearch)
	return old.UID != now.UID || old.Generation != now.Generation || now.DeletionTimestamp != nil ||
		!maps.Equal(old.Annotations, now.Annotations) || (old.Status.Orchestration != nil && now.Status.Orchestration == nil) ||
		!equality.Semantic.DeepEqual(old.Status.Snapshots, now.Status.Snapshots)
}

func onChildUpdate(q queue, old, now client.Object) {
	delay := debounce
	// An eviction has to close the PDBs at once.
	if old.GetDeletionTimestamp() == nil && now.GetDeletionTimestamp() != nil {
		delay = 0
	}
	enqueue(q, old, delay)
	enqueue(q, now, delay)
}

// enqueue goes by label, because pods and claims have no reference to the Elasticsearch.
func enqueue(q queue, obj client.Object, delay time.Duration) {
	if cluster := obj.GetLabels()[v1.LabelCluster]; cluster != "" {
		q.AddAfter(ctrl.Request{NamespacedName: client.ObjectKey{Namespace: obj.GetNamespace(), Name: cluster}}, delay)
	}
}
