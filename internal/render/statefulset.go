package render

import (
	"maps"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
)

// StatefulSet carries out a set's grant. It never restarts a pod or deletes a claim by itself, and it
// starts pods together, because masters that start in order would never reach a quorum.
func StatefulSet(set *v1.NodeSet, p Platform) (*appsv1.StatefulSet, error) {
	cluster, name, grant := set.Spec.Cluster, set.Spec.Set, set.Spec.Grant
	template, err := PodTemplate(cluster, name, grant, p)
	if err != nil {
		return nil, err
	}
	sts := &appsv1.StatefulSet{
		ObjectMeta: setMeta(set, names.Set(cluster, name)),
		Spec: appsv1.StatefulSetSpec{
			Replicas:            new(grant.Size),
			Selector:            &metav1.LabelSelector{MatchLabels: SetLabels(cluster, name)},
			ServiceName:         names.Set(cluster, name),
			PodManagementPolicy: appsv1.ParallelPodManagement,
			UpdateStrategy:      appsv1.StatefulSetUpdateStrategy{Type: appsv1.OnDeleteStatefulSetStrategyType},
			PersistentVolumeClaimRetentionPolicy: &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{
				WhenDeleted: appsv1.RetainPersistentVolumeClaimRetentionPolicyType,
				WhenScaled:  appsv1.RetainPersistentVolumeClaimRetentionPolicyType,
			},
			Template: template,
		},
	}
	sts.Annotations = map[string]string{
		v1.AnnotationSequence: strconv.FormatInt(grant.Sequence, 10),
		v1.AnnotationRevision: grant.Revision,
	}
	for _, claim := range grant.Claims {
		sts.Spec.VolumeClaimTemplates = append(sts.Spec.VolumeClaimTemplates, corev1.PersistentVolumeClaim{
			ObjectMeta: metav1.ObjectMeta{
				Name:        claim.Name,
				Labels:      merged(claim.Labels, SetLabels(cluster, name)),
				Annotations: maps.Clone(claim.Annotations),
			},
			Spec: *claim.Spec.DeepCopy(),
		})
	}
	return sts, nil
}
