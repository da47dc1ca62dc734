package prerequisites

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
	"k8s.io/utils/ptr"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/observed"
	"github.com/shardwright/shardwright/internal/plan/preview"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

// +kubebuilder:rbac:groups=storage.k8s.io,resources=storageclasses,verbs=list

// storage is what Kubernetes has, beside the cluster that asks for it.
type storage struct {
	es      *v1.Elasticsearch
	classes []storagev1.StorageClass
	claims  map[string]*corev1.PersistentVolumeClaim
}

func checkStorage(ctx context.Context, api dynamic.Interface, es *v1.Elasticsearch, forecast *preview.Forecast) (warnings []string, err error) {
	want, err := desired.Resolve(es, desired.Inputs{})
	if err != nil {
		return nil, err
	}
	classes, err := list[storagev1.StorageClassList](ctx, api.Resource(storagev1.SchemeGroupVersion.WithResource("storageclasses")), nil)
	if err != nil {
		return nil, err
	}
	claims, err := list[corev1.PersistentVolumeClaimList](ctx,
		api.Resource(corev1.SchemeGroupVersion.WithResource("persistentvolumeclaims")).Namespace(es.Namespace), labels.Set{v1.LabelCluster: es.Name})
	if err != nil {
		return nil, err
	}
	s := storage{es: es, classes: classes.Items, claims: map[string]*corev1.PersistentVolumeClaim{}}
	for i := range claims.Items {
		s.claims[claims.Items[i].Name] = &claims.Items[i]
	}
	for i := range want.Sets {
		for _, template := range want.Sets[i].Claims {
			if problem := s.missingClass(&want.Sets[i], template); problem != "" {
				warnings = append(warnings, fmt.Sprintf(Missing+"spec.nodeSets[%d].volumeClaimTemplates: %s", i, problem))
			}
		}
	}
	s.correctGrowth(want, forecast)
	return warnings, nil
}

func list[T any](ctx context.Context, resource dynamic.ResourceInterface, with labels.Set) (*T, error) {
	objects, err := resource.List(ctx, metav1.ListOptions{LabelSelector: with.String()})
	if err != nil {
		return nil, err
	}
	typed := new(T)
	return typed, runtime.DefaultUnstructuredConverter.FromUnstructured(objects.UnstructuredContent(), typed)
}

// missingClass says why nothing would provision a volume that the set still needs.
func (s storage) missingClass(set *desired.Set, template v1.ClaimTemplate) string {
	needsVolume := false
	for ordinal := range set.Size {
		claim := s.claims[names.Claim(template.Name, names.Node(s.es.Name, set.Name, ordinal))]
		needsVolume = needsVolume || claim == nil || claim.Spec.VolumeName == "" || s.changesClass(set, template)
	}
	const consequence = "so new pods will stay Pending unless matching volumes were made by hand"
	switch class := template.Spec.StorageClassName; {
	case !needsVolume:
	case class == nil && observed.DefaultClass(s.classes) == "":
		return fmt.Sprintf("the claim %s names no storage class and Kubernetes has no default one, %s", template.Name, consequence)
	case class != nil && *class != "" && s.class(*class) == nil:
		return fmt.Sprintf("the storage class %.253s of the claim %s does not exist, %s", *class, template.Name, consequence)
	}
	return ""
}

func (s storage) changesClass(set *desired.Set, template v1.ClaimTemplate) bool {
	granted := s.es.Status.Orchestration.Set(set.Name)
	return granted != nil && slices.ContainsFunc(granted.Claims, func(t v1.ClaimTemplate) bool {
		return t.Name == template.Name && !ptr.Equal(t.Spec.StorageClassName, template.Spec.StorageClassName)
	})
}

func (s storage) class(name string) *storagev1.StorageClass {
	if i := slices.IndexFunc(s.classes, func(class storagev1.StorageClass) bool { return class.Name == name }); i >= 0 {
		return &s.classes[i]
	}
	return nil
}

// correctGrowth turns the growth of a volume that Kubernetes would refuse into a stall.
func (s storage) correctGrowth(want *desired.Cluster, forecast *preview.Forecast) {
	steps := forecast.Steps[:0]
	for _, step := range forecast.Steps {
		if step.Action == preview.ActionGrowVolume {
			step.Nodes = slices.DeleteFunc(slices.Clone(step.Nodes), func(node string) bool {
				stall, refused := s.refusedGrowth(want, node)
				if refused && !slices.Contains(forecast.Stalls, stall) {
					forecast.Stalls = append(forecast.Stalls, stall)
				}
				return refused
			})
			if len(step.Nodes) == 0 {
				continue
			}
		}
		steps = append(steps, step)
	}
	forecast.Steps = steps
}

// refusedGrowth judges by the class of the claim itself, since the default class may have changed since it was made.
func (s storage) refusedGrowth(want *desired.Cluster, node string) (stall v1.Wait, refused bool) {
	name, _, _ := names.ParseNode(s.es.Name, node)
	set := want.Set(name)
	if set == nil {
		return v1.Wait{}, false
	}
	for _, template := range set.Claims {
		claim, size := s.claims[names.Claim(template.Name, node)], template.Spec.Resources.Requests.Storage()
		if claim == nil || claim.Spec.Resources.Requests.Storage().Cmp(*size) >= 0 {
			continue
		}
		className := ptr.Deref(claim.Spec.StorageClassName, "")
		if class := s.class(className); class == nil || !ptr.Deref(class.AllowVolumeExpansion, false) {
			return v1.Wait{
				Reason: v1.ReasonVolumeNotExpandable,
				Message: fmt.Sprintf("the claims %s of set %s cannot grow to %s, because their storage class (%s) does not allow expansion",
					template.Name, set.Name, size, cmp.Or(className, "none")),
				Remedy: "Set allowVolumeExpansion on the class, or name another storage class along with the size, to move the data to larger volumes",
			}, true
		}
	}
	return v1.Wait{}, false
}
