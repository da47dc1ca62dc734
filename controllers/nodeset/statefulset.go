package nodeset

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/kube/owned"
	"github.com/shardwright/shardwright/internal/render"
)

// What a StatefulSet was written from. Its spec cannot be compared with a rendered one, because the
// API server and admission webhooks add to it.
const (
	annotationTemplate = "shardwright.io/template-digest"
	annotationClaims   = "shardwright.io/claims-digest"
	// annotationGeneration is the generation that our last write produced. Any other is a hand edit.
	annotationGeneration = "shardwright.io/generation"
)

const kindNodeSet = "NodeSet"

func (p *pass) decide() (Action, error) {
	grant, sts := p.set.Spec.Grant, p.sts
	if sts == nil {
		return Decide(grant, p.ledger(), nil), nil
	}
	if err := owned.Check(p.es, sts); err != nil {
		return Wait, err
	}
	sequence, _ := strconv.ParseInt(sts.Annotations[v1.AnnotationSequence], 10, 64) // One that was mangled is written again.
	adopted := sts.ObjectMeta.DeepCopy()
	p.adopt(adopted)
	return Decide(grant, p.ledger(), &Observed{
		Sequence:     sequence,
		Replicas:     *sts.Spec.Replicas,
		Revision:     sts.Annotations[v1.AnnotationRevision],
		ClaimsDiffer: sts.Annotations[annotationClaims] != digest(grant.Claims),
		Stale:        p.specIsStale() || !equality.Semantic.DeepEqual(adopted, &sts.ObjectMeta),
		Terminating:  sts.DeletionTimestamp != nil,
	}), nil
}

func (p *pass) specIsStale() bool {
	return *p.sts.Spec.Replicas != p.set.Spec.Grant.Size ||
		p.sts.Annotations[annotationTemplate] != p.memo.template ||
		p.sts.Annotations[annotationGeneration] != strconv.FormatInt(p.sts.Generation, 10)
}

// adopt makes the NodeSet obj's controller, in place of any earlier one, and the Elasticsearch an owner.
func (p *pass) adopt(obj metav1.Object) {
	if !metav1.IsControlledBy(obj, p.set) {
		refs := slices.DeleteFunc(obj.GetOwnerReferences(), func(ref metav1.OwnerReference) bool {
			return ref.Kind == kindNodeSet || ref.UID == p.es.UID
		})
		obj.SetOwnerReferences(append(refs, *metav1.NewControllerRef(p.set, v1.GroupVersion.WithKind(kindNodeSet))))
	}
	owned.Mark(p.es, obj)
	obj.GetLabels()[v1.LabelNodeSet] = p.set.Spec.Set
}

// writeStatefulSet expects p.sts to be an uncached read, unless there is nothing to write.
func (p *pass) writeStatefulSet(ctx context.Context, action Action) error {
	if action == Keep {
		return nil
	}
	want, err := render.StatefulSet(forPods(p.set), p.platform())
	if err != nil {
		return &refusal{err}
	}
	want.Annotations[annotationTemplate] = p.memo.template
	want.Annotations[annotationClaims] = digest(p.set.Spec.Grant.Claims)
	want.Annotations[annotationGeneration] = "1"
	p.adopt(want)

	switch action {
	case Create:
		err = p.Client.Create(ctx, want)
	case Update:
		err = p.update(ctx, want)
	case Recreate:
		err = p.orphan(ctx, want)
	}
	switch {
	case apierrors.IsInvalid(err):
		return &refusal{err}
	case apierrors.IsNotFound(err):
		return owned.Stale(want)
	case err != nil:
		return fmt.Errorf("writing StatefulSet %s: %w", want.Name, err)
	}
	grant := &p.set.Spec.Grant
	log.FromContext(ctx).V(1).Info("Wrote the StatefulSet", "sequence", grant.Sequence, "size", grant.Size, "revision", grant.Revision)
	return nil
}

func (p *pass) update(ctx context.Context, want *appsv1.StatefulSet) error {
	sts, generation := p.sts.DeepCopy(), p.sts.Generation
	if p.specIsStale() {
		want.Spec.VolumeClaimTemplates = sts.Spec.VolumeClaimTemplates
		want.Spec.RevisionHistoryLimit = sts.Spec.RevisionHistoryLimit
		sts.Spec = want.Spec
		generation++
	}
	p.adopt(sts)
	for key, value := range want.Annotations {
		metav1.SetMetaDataAnnotation(&sts.ObjectMeta, key, value)
	}
	record := func(generation int64) error {
		sts.Annotations[annotationGeneration] = strconv.FormatInt(generation, 10)
		return p.Client.Update(ctx, sts)
	}
	if err := record(generation); err != nil || sts.Generation == generation {
		return err
	}
	// The spec turned out to be what it was, as after a hand edit that was undone.
	return record(sts.Generation)
}

// orphan deletes the StatefulSet and leaves its pods running, for the next one to adopt.
func (p *pass) orphan(ctx context.Context, next *appsv1.StatefulSet) error {
	// Validation comes before the check of the name. Without a valid successor, nothing would replace a lost pod.
	if err := p.Client.Create(ctx, next, client.DryRunAll); client.IgnoreAlreadyExists(err) != nil {
		return err
	}
	p.waits = append(p.waits, p.recreating())
	return p.Client.Delete(ctx, p.sts,
		client.PropagationPolicy(metav1.DeletePropagationOrphan),
		client.Preconditions{UID: &p.sts.UID, ResourceVersion: &p.sts.ResourceVersion})
}

func (p *pass) recreating() v1.Wait {
	return v1.Wait{Reason: v1.ReasonApplying, Message: fmt.Sprintf("StatefulSet %s is being deleted, and will be created again", p.set.Name)}
}

// statefulSetWait says why a grant that is the ledger's cannot be written yet.
func (p *pass) statefulSetWait() v1.Wait {
	if p.sts.DeletionTimestamp != nil {
		return p.recreating()
	}
	return v1.Wait{Reason: v1.ReasonApplying, Message: fmt.Sprintf("StatefulSet %s is left as it is, because it has a newer update from the operator (number %s) than this NodeSet has (number %d)",
		p.set.Name, p.sts.Annotations[v1.AnnotationSequence], p.set.Spec.Grant.Sequence)}
}
