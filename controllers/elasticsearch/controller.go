// Package elasticsearch is the cluster controller. It gives internal/orchestrate a real Kubernetes and a
// real Elasticsearch to run on, reconciles the objects that need no decision, such as Secrets and Services,
// and writes the status.
package elasticsearch

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/connect"
	"github.com/shardwright/shardwright/internal/es/shardbudget"
	"github.com/shardwright/shardwright/internal/kube/clusterlock"
	"github.com/shardwright/shardwright/internal/kube/owned"
	"github.com/shardwright/shardwright/internal/metrics"
	"github.com/shardwright/shardwright/internal/orchestrate"
	"github.com/shardwright/shardwright/internal/security/credentials"
	"github.com/shardwright/shardwright/internal/spec/validation"
)

// +kubebuilder:rbac:groups=shardwright.io,resources=elasticsearches,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=shardwright.io,resources=elasticsearches/status,verbs=update
// +kubebuilder:rbac:groups=shardwright.io,resources=nodesets,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=apps,resources=statefulsets,verbs=get;list;watch;delete
// +kubebuilder:rbac:groups=policy,resources=poddisruptionbudgets,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=configmaps;services,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=pods,verbs=get;list;watch;patch;delete
// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=get;list;watch;patch;delete
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// Options configures the controller.
type Options struct {
	Validation  validation.Options
	Credentials credentials.Options
	// Workers is the number of clusters that are worked on at once. Waiting for Elasticsearch takes none.
	Workers int
	// Timeout is the time limit of a request to Elasticsearch. Zero stands for the default.
	Timeout time.Duration
	// Locks is shared with the controllers that begin snapshots and restores.
	Locks *clusterlock.Locks
}

type reconciler struct {
	owned.Writer
	options     Options
	credentials *credentials.Manager
	events      events.EventRecorder
	workers     workers
	sessions    sessions
	connections connect.Pool
	shards      shardbudget.Budget
	// wake asks for a pass over a cluster.
	wake func(client.ObjectKey)
}

// pass is the state of one reconciliation. It is the orchestrate.World of one cluster.
type pass struct {
	*reconciler
	es      *v1.Elasticsearch
	session *session
	// share is the memory for the routing table, and copies the number of shard copies that were last counted.
	share  *shardbudget.Share
	copies int

	invalid, credentialsInvalid bool
	// specFrozen is whether the planner is given what is already granted in place of the spec. That is so while
	// something that pods need, such as a Secret, is missing.
	specFrozen bool
	// conflicted is whether a write met a conflict, so that the pass should run again soon.
	conflicted bool
	// wasReady is whether the status said, before this pass, that the cluster matches its spec.
	wasReady bool
	// readUnwatched is whether it has read an object of which Kubernetes sends no events.
	readUnwatched bool
	access        credentials.Result
	// unusableClaims names the repositories' claims that pods go without.
	unusableClaims []string
	seen           objects
	waits          []v1.Wait
}

func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	unlock, err := r.options.Locks.Lock(ctx, request.NamespacedName)
	if err != nil {
		return ctrl.Result{}, err
	}
	defer unlock()
	r.sessions.endWatch(request.NamespacedName)
	r.workers.acquire()
	defer r.workers.release()

	es := &v1.Elasticsearch{}
	if err := r.Client.Get(ctx, request.NamespacedName, es); err != nil {
		if apierrors.IsNotFound(err) {
			r.forget(request.NamespacedName)
		}
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	p := &pass{reconciler: r, es: es, session: r.sessions.of(es), share: r.shards.Share(), wasReady: credentials.ClusterReady(es)}
	defer p.share.Release()
	if p.session.superseded(es) {
		return ctrl.Result{RequeueAfter: orchestrate.CacheLag}, nil
	}
	again, err := p.run(ctx)
	switch {
	case errors.Is(err, owned.ErrOwnerGone):
		return ctrl.Result{}, nil
	case apierrors.IsConflict(err):
		return ctrl.Result{RequeueAfter: orchestrate.CacheLag}, nil
	case err != nil:
		metrics.Failed(request.NamespacedName)
	}
	p.reportUnsavedStatus(ctx, err)
	return ctrl.Result{RequeueAfter: again}, err
}

func (p *pass) run(ctx context.Context) (again time.Duration, err error) {
	if p.es.DeletionTimestamp != nil {
		// Its series stay while this fails, so that a deletion that is stuck raises an alert.
		if err = p.finalize(ctx); err == nil {
			p.forget(client.ObjectKeyFromObject(p.es))
		}
		return 0, err
	}
	ctx = owned.ConfirmOnce(ctx, p.es)
	p.validate()
	if err := p.reconcileFinalizer(ctx); err != nil {
		return 0, err
	}
	if err := p.prepare(ctx); err != nil {
		return 0, err
	}
	if err := p.awaitGlobalState(ctx); err != nil {
		return 0, err
	}
	if err := p.checkRepositoryClaims(ctx); err != nil {
		return 0, err
	}
	outcome, err := orchestrate.Pass(ctx, p)
	if err != nil {
		return 0, err
	}
	p.noteFailures(ctx, &outcome)
	p.reconcileSupportingObjects(ctx)
	if err := p.report(ctx, &outcome); err != nil {
		return 0, err
	}
	metrics.Report(p.es, outcome.Observation.ES, p.access.Expiry)
	return p.scheduleNext(ctx, &outcome), nil
}

// validate runs admission's rules again, for objects that got in without it or have since become invalid.
func (p *pass) validate() {
	errs, _ := validation.ValidateStored(p.es, p.options.Validation)
	p.invalid = len(errs) > 0
	for _, err := range errs {
		p.credentialsInvalid = p.credentialsInvalid || credentialFields.MatchString(err.Field)
		p.waits = append(p.waits, v1.Wait{Reason: v1.ReasonInvalid, Message: err.Error(), Remedy: "Nothing is changed until the spec is corrected"})
	}
}

func (r *reconciler) forget(key client.ObjectKey) {
	r.credentials.Forget(key)
	r.sessions.forget(key)
	r.connections.Forget(key)
	metrics.Forget(key)
}
