package user

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/attached"
)

// +kubebuilder:rbac:groups=shardwright.io,resources=elasticsearchusers,verbs=get;list;watch
// +kubebuilder:rbac:groups=shardwright.io,resources=elasticsearchusers/status,verbs=update
// +kubebuilder:rbac:groups=shardwright.io,resources=elasticsearches,verbs=get;list;watch
// +kubebuilder:rbac:groups=shardwright.io,resources=elasticsearches/status,verbs=update
// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=pods,verbs=list;watch

// Setup adds both controllers to a manager.
func Setup(mgr manager.Manager, env attached.Env) error {
	err := builder.ControllerManagedBy(mgr).
		Named("clientwarnings").
		WithOptions(attached.Options()).
		Watches(&v1.Elasticsearch{}, &handler.EnqueueRequestForObject{}, builder.WithPredicates(attached.ClusterChanged)).
		Watches(&corev1.Secret{}, handler.EnqueueRequestsFromMapFunc(clusterOfSecret)).
		Complete(&warner{env})
	if err != nil {
		return err
	}
	return builder.ControllerManagedBy(mgr).
		Named("elasticsearchuser").
		WithOptions(attached.Options()).
		Watches(&v1.ElasticsearchUser{}, attached.ToCluster).
		Watches(&v1.Elasticsearch{}, &handler.EnqueueRequestForObject{}, builder.WithPredicates(attached.ClusterChanged)).
		Watches(&corev1.Secret{}, handler.EnqueueRequestsFromMapFunc(clusterOfSecret)).
		Complete(&reconciler{env})
}

// clusterOfSecret covers the users' Secrets, and those of the cluster that hold its CA and its file realm.
func clusterOfSecret(_ context.Context, secret client.Object) []reconcile.Request {
	cluster := secret.GetLabels()[v1.LabelCluster]
	if cluster == "" {
		return nil
	}
	return []reconcile.Request{{NamespacedName: client.ObjectKey{Namespace: secret.GetNamespace(), Name: cluster}}}
}
