package elasticsearch

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/kube/owned"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/orchestrate"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/render"
)

// Record saves a decision. It names the resource version that the pass began with.
func (p *pass) Record(ctx context.Context, ledger *v1.Orchestration, clusterUUID string) error {
	p.es.Status.Orchestration, p.es.Status.ClusterUUID = ledger.DeepCopy(), clusterUUID
	return p.saveStatus(ctx)
}

// Apply carries out a step on Kubernetes.
func (p *pass) Apply(ctx context.Context, step model.Step) error {
	ctx = owned.OwnerConfirmed(ctx, p.es) // steps come only from a fresh observation
	switch step := step.(type) {
	case model.WriteDiscovery:
		return write(ctx, p, p.seen.discovery, render.Discovery(p.es, step.Discovery))
	case model.WriteNodeSet:
		return p.writeNodeSet(ctx, step)
	case model.RemoveSet:
		return p.removeSet(ctx, step.Set)
	case model.WritePDBs:
		return p.writePDBs(ctx, step.PDBs)
	case model.DeletePod:
		log.FromContext(ctx).Info("Deleting a pod to restart it", "pod", step.Name)
		return client.IgnoreNotFound(p.Client.Delete(ctx, &corev1.Pod{ObjectMeta: p.meta(step.Name)}, client.Preconditions{UID: &step.UID}))
	case model.StampClaim:
		return p.stampClaim(ctx, step)
	case model.GrowClaim:
		return p.growClaim(ctx, step)
	case model.EditClaim:
		return p.editClaim(ctx, step)
	case model.DeleteClaim:
		log.FromContext(ctx).Info("Deleting a claim", "claim", step.Name)
		return p.deleteObserved(ctx, p.seen.claims[step.Name])
	}
	return fmt.Errorf("%T is not a step on Kubernetes", step)
}

func (p *pass) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: p.es.Namespace, Name: name}
}

// write replaces the version of an object that was observed, or creates one that was not there.
func write[T any, P interface {
	*T
	client.Object
}](ctx context.Context, p *pass, observed, obj P) error {
	if observed != nil {
		return p.Update(ctx, p.es, observed, obj)
	}
	err := p.Create(ctx, p.es, obj)
	if !apierrors.IsAlreadyExists(err) {
		return err
	}
	existing := P(new(T))
	if err := p.Live.Get(ctx, client.ObjectKeyFromObject(obj), existing); err != nil {
		return errors.Join(client.IgnoreNotFound(err), owned.Stale(obj))
	}
	if owned.By(p.es, existing) && existing.GetLabels()[v1.LabelCluster] == p.es.Name && existing.GetLabels()[v1.LabelNodeSet] == obj.GetLabels()[v1.LabelNodeSet] {
		return owned.Stale(obj) // it appeared after the observation, so it may carry out a later decision
	}
	return p.Update(ctx, p.es, existing, obj)
}

// deleteObserved deletes an object unless it has changed since it was read.
func (p *pass) deleteObserved(ctx context.Context, obj client.Object) error {
	unchanged := client.Preconditions{UID: new(obj.GetUID()), ResourceVersion: new(obj.GetResourceVersion())}
	if err := p.Client.Delete(ctx, obj, unchanged, client.PropagationPolicy(metav1.DeletePropagationBackground)); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("deleting %s: %w", obj.GetName(), err)
	}
	return nil
}

func (p *pass) writeNodeSet(ctx context.Context, step model.WriteNodeSet) error {
	name := step.Grant.Name
	set := &v1.NodeSet{
		ObjectMeta: p.meta(names.Set(p.es.Name, name)),
		Spec:       v1.NodeSetSpec{Cluster: p.es.Name, Set: name, Replicas: step.Replicas, Grant: *step.Grant.Grant.DeepCopy()},
	}
	set.Labels = render.SetLabels(p.es.Name, name)
	set.Annotations = map[string]string{v1.AnnotationScaled: fmt.Sprint(step.Scaled)}
	observed := p.seen.nodeSets[name]
	if err := write(ctx, p, observed, set); err != nil {
		return err
	}
	// With the spec as it was, only the scale subresource or a hand edit can have moved the replicas.
	if observed != nil && !step.Scaled && observed.Spec.Replicas != step.Replicas && p.es.Generation == p.es.Status.ObservedGeneration {
		notice := model.Notice{Warning: true, Reason: "ScaleReverted", Message: fmt.Sprintf(
			"the scaling of %s to %d was reverted, because node set %q has a count: change that, or replace it with scaling", set.Name, observed.Spec.Replicas, name)}
		p.announce(ctx, p.es, notice)
		p.announce(ctx, set, notice)
	}
	return nil
}

// removeSet deletes last what the planner looks for, so that a crash leaves nothing behind.
func (p *pass) removeSet(ctx context.Context, set string) error {
	if err := errors.Join(
		p.Delete(ctx, p.es, &corev1.ConfigMap{ObjectMeta: p.meta(names.SetConfig(p.es.Name, set))}),
		p.Delete(ctx, p.es, &corev1.Service{ObjectMeta: p.meta(names.Set(p.es.Name, set))}),
	); err != nil {
		return err
	}
	if sts := p.seen.statefulSets[set]; sts != nil {
		if err := p.deleteObserved(ctx, sts); err != nil {
			return err
		}
	}
	if nodeSet := p.seen.nodeSets[set]; nodeSet != nil {
		return p.deleteObserved(ctx, nodeSet)
	}
	return nil
}

func (p *pass) noteFailures(ctx context.Context, outcome *orchestrate.Outcome) {
	for _, f := range outcome.Failures {
		grow, growing := f.Step.(model.GrowClaim)
		switch _, flushing := f.Step.(model.Flush); {
		case flushing:
			log.FromContext(ctx).Info("Could not flush before a restart, which only makes recovery slower", "cause", f.Err.Error())
		case growing && owned.Refused(f.Err):
			p.waits = append(p.waits, p.notExpandable(grow, f.Err, outcome.Plan.MayGoSoon))
		default:
			p.noteError(ctx, f.Err)
		}
	}
}

// noteError turns a failed write into a wait, so that the rest of the pass goes on and status says why.
func (p *pass) noteError(ctx context.Context, err error) {
	if err == nil || errors.Is(err, owned.ErrOwnerGone) {
		return
	}
	if apierrors.IsConflict(err) {
		p.conflicted = true
		return
	}
	wait, known := owned.Obstacle(err)
	if !known {
		log.FromContext(ctx).Error(err, "A write failed")
		wait = v1.Wait{Reason: v1.ReasonWriteFailed, Message: err.Error()}
	}
	if errors.Is(err, esstate.ErrRefused) {
		wait.Remedy = "Lift what makes Elasticsearch refuse it, such as cluster.blocks.read_only or an archived setting"
	}
	p.waits = append(p.waits, wait)
}
