package observed

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// Claim reads a claim, and reports whether its name is that of a claim of some node in the set.
func Claim(claim *corev1.PersistentVolumeClaim, cluster, set string) (model.Claim, bool) {
	at := strings.LastIndex(claim.Name, "-"+names.Set(cluster, set)+"-")
	if at < 0 {
		return model.Claim{}, false
	}
	node := claim.Name[at+1:]
	if of, _, ok := names.ParseNode(cluster, node); !ok || of != set {
		return model.Claim{}, false
	}
	return model.Claim{
		Name: claim.Name, UID: claim.UID, Node: node, Template: claim.Name[:at],
		Labelled: claim.Labels[v1.LabelCluster] == cluster && claim.Labels[v1.LabelNodeSet] == set,
		// A claim that names its volume, as a restored one does, has data before its status says so.
		Bound:         claim.Spec.VolumeName != "" || claim.Status.Phase == corev1.ClaimBound || claim.Status.Phase == corev1.ClaimLost,
		HasDataSource: hasDataSource(claim),
		ResizeFailure: resizeFailure(claim),
		Terminating:   claim.DeletionTimestamp != nil,
		Request:       claim.Spec.Resources.Requests.Storage().Value(),
		Capacity:      claim.Status.Capacity.Storage().Value(),
		Stamp:         Stamp(claim),

		GrowsOnRestart: slices.ContainsFunc(claim.Status.Conditions, func(c corev1.PersistentVolumeClaimCondition) bool {
			return c.Type == corev1.PersistentVolumeClaimFileSystemResizePending && c.Status == corev1.ConditionTrue
		}),
		Class:                ptr.Deref(claim.Spec.StorageClassName, ""),
		AttributesClass:      ptr.Deref(claim.Spec.VolumeAttributesClassName, ""),
		Metadata:             v1.Metadata{Labels: claim.Labels, Annotations: claim.Annotations},
		ReplacementRequested: strings.EqualFold(strings.TrimSpace(claim.Annotations[v1.AnnotationReplace]), "true"),
		Tie:                  model.Tie{Lost: claim.Status.Phase == corev1.ClaimLost},
	}, true
}

func hasDataSource(claim *corev1.PersistentVolumeClaim) bool {
	return claim.Spec.DataSource != nil || claim.Spec.DataSourceRef != nil
}

// resizeFailure is why a storage driver has given up on a claim's present request, or empty.
func resizeFailure(claim *corev1.PersistentVolumeClaim) string {
	state := claim.Status.AllocatedResourceStatuses[corev1.ResourceStorage]
	gaveUp := state == corev1.PersistentVolumeClaimControllerResizeInfeasible || state == corev1.PersistentVolumeClaimNodeResizeInfeasible
	// The state outlasts a lowered request until the driver tries again.
	if !gaveUp || !claim.Status.AllocatedResources.Storage().Equal(*claim.Spec.Resources.Requests.Storage()) {
		return ""
	}
	for _, c := range claim.Status.Conditions {
		if c.Type == corev1.PersistentVolumeClaimControllerResizeError || c.Type == corev1.PersistentVolumeClaimNodeResizeError {
			return cmp.Or(c.Message, string(state))
		}
	}
	return string(state)
}

// Stamp reads what a claim says about itself.
func Stamp(claim *corev1.PersistentVolumeClaim) model.Stamp {
	return model.Stamp{
		ClusterUUID: claim.Annotations[v1.AnnotationClusterUUID],
		Roles:       rolesOf(claim),
		Version:     esversion.Of(claim.Annotations[v1.AnnotationVersion]),
		Retired:     claim.Annotations[v1.AnnotationRetired] == "true",
	}
}

// WriteStamp is the inverse of Stamp. A stamp without a UUID changes nothing, and one without a version keeps the claim's.
func WriteStamp(claim *corev1.PersistentVolumeClaim, stamp model.Stamp) {
	if stamp.ClusterUUID == "" {
		return
	}
	metav1.SetMetaDataAnnotation(&claim.ObjectMeta, v1.AnnotationClusterUUID, stamp.ClusterUUID)
	claim.Annotations[v1.AnnotationRoles] = strings.Join(stamp.Roles, ",")
	if !stamp.Version.IsZero() {
		claim.Annotations[v1.AnnotationVersion] = stamp.Version.String()
	}
	delete(claim.Annotations, v1.AnnotationRetired)
	if stamp.Retired {
		claim.Annotations[v1.AnnotationRetired] = "true"
	}
}

// EditClaim carries a step out on a claim.
func EditClaim(claim *corev1.PersistentVolumeClaim, step model.EditClaim) {
	edited := step.Edited(v1.Metadata{Labels: claim.Labels, Annotations: claim.Annotations})
	claim.Labels, claim.Annotations = edited.Labels, edited.Annotations
	if step.AttributesClass != "" {
		claim.Spec.VolumeAttributesClassName = &step.AttributesClass
	}
}
