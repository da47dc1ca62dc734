package elasticsearch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/observed"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/render"
)

func (p *pass) observeClaims(ctx context.Context, from reader, o *model.Observation) error {
	var list corev1.PersistentVolumeClaimList
	if err := from.list(ctx, &list); err != nil {
		return err
	}
	p.seen.claims = make(map[string]*corev1.PersistentVolumeClaim, len(list.Items))
	for i := range list.Items {
		p.addClaim(o, &list.Items[i], list.Items[i].Labels[v1.LabelNodeSet])
	}
	if from.fresh {
		for _, set := range o.Desired.Sets {
			if err := p.findUnlabelled(ctx, from, o, set.Name, set.Size, set.Claims); err != nil {
				return err
			}
		}
		if ledger := o.Ledger; ledger != nil {
			for _, g := range ledger.Sets {
				if want := o.Desired.Set(g.Name); want == nil || want.Size < g.Size {
					if err := p.findUnlabelled(ctx, from, o, g.Name, g.Size, g.Claims); err != nil {
						return err
					}
				}
			}
		}
	}
	slices.SortFunc(o.Claims, func(a, b model.Claim) int { return cmp.Compare(a.Name, b.Name) })
	return nil
}

// findUnlabelled asks by name for the claims that a set's pods would mount whoever made them, and goes
// on past its size for as long as it finds some.
func (p *pass) findUnlabelled(ctx context.Context, from reader, o *model.Observation, set string, size int32, templates []v1.ClaimTemplate) error {
	for _, template := range templates {
		more := false
		for ordinal := int32(0); ordinal < size || more; ordinal++ {
			name := names.Claim(template.Name, names.Node(p.es.Name, set, ordinal))
			if known := p.seen.claims[name]; known != nil {
				more = known.Labels[v1.LabelCluster] != p.es.Name
				continue
			}
			claim := &corev1.PersistentVolumeClaim{}
			found, err := from.get(ctx, name, claim)
			if err != nil {
				return err
			}
			if more = found; found {
				p.addClaim(o, claim, set)
				p.readUnwatched = true // The cache holds only the claims that have the label.
			}
		}
	}
	return nil
}

func (p *pass) addClaim(o *model.Observation, claim *corev1.PersistentVolumeClaim, set string) {
	if read, ok := observed.Claim(claim, p.es.Name, set); ok {
		p.seen.claims[claim.Name] = claim
		o.Claims = append(o.Claims, read)
	}
}

func (p *pass) stampClaim(ctx context.Context, step model.StampClaim) error {
	return p.patchClaim(ctx, step.Name, func(claim *corev1.PersistentVolumeClaim) {
		set, _, _ := names.ParseNode(p.es.Name, claim.Name[strings.LastIndex(claim.Name, "-"+names.Set(p.es.Name, ""))+1:])
		for key, value := range render.SetLabels(p.es.Name, set) {
			metav1.SetMetaDataLabel(&claim.ObjectMeta, key, value)
		}
		observed.WriteStamp(claim, step.Stamp)
	})
}

func (p *pass) growClaim(ctx context.Context, step model.GrowClaim) error {
	return p.patchClaim(ctx, step.Name, func(claim *corev1.PersistentVolumeClaim) {
		claim.Spec.Resources.Requests[corev1.ResourceStorage] = *resource.NewQuantity(step.Bytes, resource.BinarySI)
	})
}

func (p *pass) editClaim(ctx context.Context, step model.EditClaim) error {
	err := p.patchClaim(ctx, step.Name, func(claim *corev1.PersistentVolumeClaim) { observed.EditClaim(claim, step) })
	if err == nil && step.AttributesClass != "" && p.seen.claims[step.Name].Spec.VolumeAttributesClassName == nil {
		return fmt.Errorf("claim %s did not keep its volumeAttributesClassName, because this Kubernetes has the feature switched off: "+
			"remove the field from the claim template", step.Name)
	}
	return err
}

func (p *pass) patchClaim(ctx context.Context, name string, change func(*corev1.PersistentVolumeClaim)) error {
	before := p.seen.claims[name]
	claim := before.DeepCopy()
	change(claim)
	if err := p.Client.Patch(ctx, claim, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})); err != nil {
		return fmt.Errorf("updating claim %s: %w", name, err)
	}
	p.seen.claims[name] = claim
	return nil
}

func (p *pass) notExpandable(step model.GrowClaim, err error, mayGoSoon []string) v1.Wait {
	class := "no storage class"
	if name := p.seen.claims[step.Name].Spec.StorageClassName; name != nil && *name != "" {
		class = "storage class " + *name
	}
	wait := v1.Wait{
		Reason:  v1.ReasonVolumeNotExpandable,
		Message: fmt.Sprintf("claim %s, of %s, cannot grow to %s: %v", step.Name, class, resource.NewQuantity(step.Bytes, resource.BinarySI), err),
	}
	if !slices.Contains(mayGoSoon, step.Name) {
		wait.Remedy = "Set allowVolumeExpansion on the class; or revert the size or remove autoGrow; or name another storage class along with the size, to move the data to larger volumes"
	}
	return wait
}

// recallUUID reads the cluster's UUID from its claims when the Elasticsearch has lost its status, as after a
// restore. The pass needs the UUID to recognize the objects that the cluster had before.
func (p *pass) recallUUID(ctx context.Context) error {
	if p.es.Status.Orchestration != nil || p.es.Status.ClusterUUID != "" {
		return nil
	}
	var list corev1.PersistentVolumeClaimList
	if err := p.reader(false).list(ctx, &list); err != nil {
		return err
	}
	for i := range list.Items {
		if stamp := observed.Stamp(&list.Items[i]); stamp.ClusterUUID != "" && !stamp.Retired && list.Items[i].DeletionTimestamp == nil {
			p.es.Status.ClusterUUID = stamp.ClusterUUID
		}
	}
	return nil
}
