// Package nodeset carries out the cluster controller's decisions: it turns a NodeSet's grant into a
// ConfigMap, a Service and a StatefulSet. It decides nothing, never calls Elasticsearch and never
// deletes a pod.
//
// A grant counts only while it equals the entry in its parent's ledger, so an edited or left-over
// NodeSet moves nothing. The cache only tells whether a StatefulSet needs a write: the write itself
// is decided again on uncached reads, and names the version that was read. So a StatefulSet never
// goes back to an earlier decision, and a removed set does not return.
//
// What a NodeSet owns, its Elasticsearch owns too. Deleting a NodeSet therefore touches no pod, and
// the one that replaces it takes everything over.
package nodeset

import (
	"context"
	"errors"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/kube/owned"
	"github.com/shardwright/shardwright/internal/render"
)

// Changing an object's owners takes the right to delete it, and blocking an owner's deletion the
// right to its finalizers, where the OwnerReferencesPermissionEnforcement plugin is on.
//
// +kubebuilder:rbac:groups=shardwright.io,resources=elasticsearches;nodesets,verbs=get;list;watch
// +kubebuilder:rbac:groups=shardwright.io,resources=nodesets/status;nodesets/finalizers,verbs=update
// +kubebuilder:rbac:groups=apps,resources=statefulsets,verbs=get;list;watch;create;update;delete
// +kubebuilder:rbac:groups="",resources=configmaps;services,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=pods,verbs=list;watch;patch
// +kubebuilder:rbac:groups="",resources=nodes,verbs=list;watch
// +kubebuilder:rbac:groups="",resources=events,verbs=list

// Options configures the controller.
type Options struct {
	// OpenShift leaves the pods' user and group to the platform, where it assigns them.
	OpenShift bool
	// NodeLabels are glob patterns of the node labels that may reach pods. Nil allows all.
	NodeLabels []string
	// Workers is the number of sets that are reconciled at once.
	Workers int
}

const (
	// settleDelay gathers a burst of events into one pass, and lets the cache catch up with our own writes.
	settleDelay = time.Second
	// pollInterval is for obstacles whose end sends no event.
	pollInterval = 15 * time.Second
)

type reconciler struct {
	owned.Writer
	options Options
	memos   memos
}

// pass is the state of one reconciliation. es, sts and pods may be the cache's own: never change them.
type pass struct {
	*reconciler
	set  *v1.NodeSet
	es   *v1.Elasticsearch
	sts  *appsv1.StatefulSet
	pods []corev1.Pod
	memo *memo

	waits []v1.Wait
	again time.Duration
}

func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	p := &pass{reconciler: r, set: &v1.NodeSet{}}
	if err := r.Client.Get(ctx, request.NamespacedName, p.set); err != nil || p.set.DeletionTimestamp != nil {
		r.memos.forget(request.NamespacedName)
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	switch err := p.run(ctx); {
	case errors.Is(err, errGrantNotInLedger), errors.Is(err, owned.ErrOwnerGone):
		return ctrl.Result{}, nil
	case apierrors.IsConflict(err), apierrors.IsAlreadyExists(err):
		return ctrl.Result{RequeueAfter: settleDelay}, nil
	case err != nil:
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: p.again}, nil
}

func (p *pass) run(ctx context.Context) error {
	if err := p.observe(ctx, p.Client); err != nil {
		return err
	}
	if err := p.listPods(ctx); err != nil {
		return err
	}
	action, err := p.carryOut(ctx)
	if wait, ok := obstacle(err); ok {
		p.waits = append(p.waits, wait)
		p.retryIn(pollInterval)
	} else if err != nil {
		return err
	} else if action == Create {
		// The pods are about to appear, and a status from before them would be one more write.
		p.retryIn(settleDelay)
		return nil
	}
	return p.report(ctx, err == nil && action != Wait && action != Recreate)
}

// carryOut writes the config before the StatefulSet whose pods need it.
func (p *pass) carryOut(ctx context.Context) (action Action, err error) {
	if p.memo, err = p.memos.of(p.set, p.platform()); err != nil {
		return Wait, &refusal{err}
	}
	if action, err = p.decide(); err != nil {
		return Wait, err
	}
	if action != Keep && action != Wait {
		if err := p.observe(ctx, p.Live); err != nil {
			return Wait, err
		}
		ctx = owned.OwnerConfirmed(ctx, p.es)
		if action, err = p.decide(); err != nil {
			return Wait, err
		}
	}
	if action == Wait {
		p.waits = append(p.waits, p.statefulSetWait())
		return Wait, nil
	}

	if err := p.writeConfig(ctx); err != nil {
		return action, err
	}
	service := render.SetService(p.set)
	p.adopt(service)
	if err := p.Apply(ctx, p.es, service); err != nil {
		return action, err
	}
	if err := p.writeStatefulSet(ctx, action); err != nil {
		if _, refused := errors.AsType[*refusal](err); refused {
			p.memo.statefulSetRefused = true
		}
		return action, err
	}
	if err := p.explainMissingPods(ctx); err != nil {
		return action, err
	}
	return action, p.checkTemplateOnTrial(ctx)
}

func (p *pass) platform() render.Platform {
	return render.Platform{OpenShift: p.options.OpenShift, Namespace: p.set.Namespace}
}

func (p *pass) retryIn(delay time.Duration) {
	if p.again == 0 || delay < p.again {
		p.again = delay
	}
}

// refusal is a template that cannot become a StatefulSet.
type refusal struct{ error }

// obstacle turns an error that a retry will not cure into the reason for a wait.
func obstacle(err error) (v1.Wait, bool) {
	if _, ok := errors.AsType[*refusal](err); ok {
		return v1.Wait{
			Reason:  v1.ReasonPodRefused,
			Message: err.Error(),
			Remedy:  "Correct the node set's podTemplate or volumeClaimTemplates, or the policy that refuses its StatefulSet",
		}, true
	}
	return owned.Obstacle(err)
}
