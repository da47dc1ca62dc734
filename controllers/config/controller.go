// Package config is the controller of ElasticsearchConfigs.
//
// One reconciliation covers all the configs of a cluster, so that two which list the same name cannot fight, and
// a template in one can use a component of another. The package configsync decides what to write.
package config

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/attached"
	"github.com/shardwright/shardwright/internal/configsync"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/security/credentials"
	"github.com/shardwright/shardwright/internal/spec/validation"
)

// driftPoll is how often a cluster at rest is compared with its configs.
const driftPoll = 2 * time.Minute

type reconciler struct{ attached.Env }

// entry is one ElasticsearchConfig during a pass.
type entry struct {
	object *v1.ElasticsearchConfig
	sync   configsync.Config
	// problem freezes what this config, and no other, has in the cluster.
	problem error
}

func (e *entry) deleted() bool { return e.object.DeletionTimestamp != nil }

// Reconcile takes the name of a cluster.
func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	entries, err := r.list(ctx, request.NamespacedName)
	if err != nil || len(entries) == 0 {
		return reconcile.Result{}, err
	}
	shared := r.sync(ctx, request.NamespacedName, entries)
	if apierrors.IsConflict(shared) {
		return attached.Requeue(0, shared)
	}
	var all []v1.Wait
	var failures []error
	for _, e := range entries {
		if len(e.sync.Repaired) > 0 {
			r.Announce(ctx, e.object, corev1.EventTypeWarning, v1.ReasonDriftRepaired,
				"Put back what was changed or removed outside this object: "+strings.Join(e.sync.Repaired, ", "))
		}
		if len(e.sync.Adopted) > 0 {
			r.Announce(ctx, e.object, corev1.EventTypeNormal, v1.ReasonAdopted, "Overwrote what existed already. If you remove one of these from this object, "+
				"a setting gets its earlier value back, and a template, pipeline or policy stays as it is: "+strings.Join(e.sync.Adopted, ", "))
		}
		if e.deleted() && (shared == nil || errors.Is(shared, attached.ErrNoCluster)) {
			failures = append(failures, r.release(ctx, e))
			continue
		}
		before := e.object.DeepCopy()
		waits := append(attached.WaitsOf(e.problem, shared), e.sync.Waits...)
		if shared == nil && e.problem == nil || errors.Is(shared, attached.ErrNoCluster) {
			e.object.Status.Applied = e.sync.Applied
		}
		all = append(all, waits...)
		failures = append(failures, r.Report(ctx, before, e.object, waits, "Every setting, template, pipeline and policy is as the spec describes it"))
	}
	return attached.Requeue(attached.Poll(all, driftPoll), errors.Join(failures...))
}

// list returns a cluster's configs, the oldest first.
func (r *reconciler) list(ctx context.Context, cluster client.ObjectKey) (entries []*entry, err error) {
	objects, err := attached.List[*v1.ElasticsearchConfig](ctx, r.Client, &v1.ElasticsearchConfigList{}, cluster)
	for _, object := range objects {
		e := &entry{object: object, sync: configsync.Config{Name: object.Name}}
		if !e.deleted() {
			e.problem = attached.Invalid(validation.Attached(object))
		} else if !controllerutil.ContainsFinalizer(object, v1.FinalizerRemoveConfig) {
			continue
		}
		entries = append(entries, e)
	}
	return entries, err
}

// sync returns what holds up all the configs.
func (r *reconciler) sync(ctx context.Context, cluster client.ObjectKey, entries []*entry) error {
	es, err := r.Cluster(ctx, cluster)
	if err != nil {
		return err
	}
	if err := awaitRestores(ctx, r.Client, es); err != nil {
		return err
	}
	session, hangUp, err := r.Connect(ctx, es, credentials.Config)
	if err != nil {
		return err
	}
	defer hangUp()
	var configs []*configsync.Config
	for _, e := range entries {
		// The finalizer comes just before the first write, so a config that never reached its cluster can simply be deleted.
		if e.problem == nil && !e.deleted() {
			e.problem = r.editFinalizers(ctx, e.object, controllerutil.AddFinalizer)
		}
		if apierrors.IsConflict(e.problem) {
			return e.problem
		}
		e.sync.Deleted, e.sync.Frozen = e.deleted(), e.problem != nil
		if !e.sync.Deleted && !e.sync.Frozen {
			e.sync.Spec = e.object.Spec
		}
		configs = append(configs, &e.sync)
	}
	server := configsync.Server{Version: esversion.Of(es.Status.Version), XPack: es.Spec.Distribution.Secured()}
	// The cache may not show a restore that has just begun.
	return configsync.Sync(ctx, session, server, configs, func() error { return awaitRestores(ctx, r.Live, es) })
}

// awaitRestores holds the sync while the global state is being restored. The cluster then has the snapshot's
// notes for a moment, and acting on those could remove what the operator never made.
func awaitRestores(ctx context.Context, from client.Reader, es *v1.Elasticsearch) error {
	restores, err := attached.List[*v1.ElasticsearchRestore](ctx, from, &v1.ElasticsearchRestoreList{}, client.ObjectKeyFromObject(es))
	for _, restore := range restores {
		if restore.Status.KeptSettings != "" && restore.Status.ClusterUUID == es.Status.ClusterUUID {
			return attached.Wait(v1.ReasonRestoring, "waiting for ElasticsearchRestore %s to restore the global state", restore.Name)
		}
	}
	return err
}

// release lets a deleted config go. What Elasticsearch refuses to remove does not hold it: a lifecycle policy is
// in use for as long as its indices live, and the operator never deletes an index.
func (r *reconciler) release(ctx context.Context, e *entry) error {
	if err := r.editFinalizers(ctx, e.object, controllerutil.RemoveFinalizer); err != nil {
		return client.IgnoreNotFound(err)
	}
	for _, wait := range e.sync.Waits {
		r.Announce(ctx, e.object, corev1.EventTypeWarning, wait.Reason, wait.Message+". It stays in the cluster until you remove it")
	}
	return nil
}

func (r *reconciler) editFinalizers(ctx context.Context, object *v1.ElasticsearchConfig, edit func(client.Object, string) bool) error {
	before := object.DeepCopy()
	if !edit(object, v1.FinalizerRemoveConfig) {
		return nil
	}
	if err := r.Client.Patch(ctx, object, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})); err != nil {
		return fmt.Errorf("changing the finalizers of ElasticsearchConfig %s: %w", object.Name, err)
	}
	return nil
}
