package desired

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	v1 "github.com/shardwright/shardwright/api/v1"
)

const defaultClaimSize = "1Gi"

// Claims returns a set's claims with their defaults, sorted by name. The data claim is among them
// unless the pod template has its own data volume.
func Claims(set *v1.NodeSetSpecification, ownDataVolume bool) []v1.ClaimTemplate {
	var claims []v1.ClaimTemplate
	hasData := ownDataVolume
	for i := range set.VolumeClaimTemplates {
		given := set.VolumeClaimTemplates[i].DeepCopy()
		hasData = hasData || given.Name == v1.DataVolume
		claims = append(claims, v1.ClaimTemplate{
			Name:     given.Name,
			Metadata: v1.Metadata{Labels: given.Labels, Annotations: given.Annotations},
			Spec:     canonicalClaim(given.Spec),
		})
	}
	if !hasData {
		claims = append(claims, v1.ClaimTemplate{Name: v1.DataVolume, Spec: canonicalClaim(corev1.PersistentVolumeClaimSpec{})})
	}
	slices.SortFunc(claims, func(a, b v1.ClaimTemplate) int { return strings.Compare(a.Name, b.Name) })
	return claims
}

func canonicalClaim(spec corev1.PersistentVolumeClaimSpec) corev1.PersistentVolumeClaimSpec {
	if len(spec.AccessModes) == 0 {
		spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	}
	slices.Sort(spec.AccessModes)
	if spec.VolumeMode != nil && *spec.VolumeMode == corev1.PersistentVolumeFilesystem {
		spec.VolumeMode = nil
	}
	if spec.Resources.Requests == nil {
		spec.Resources.Requests = corev1.ResourceList{}
	}
	if _, sized := spec.Resources.Requests[corev1.ResourceStorage]; !sized {
		spec.Resources.Requests[corev1.ResourceStorage] = resource.MustParse(defaultClaimSize)
	}
	return spec
}

// ClaimCanBecome reports whether two templates of a claim differ only in what can change in a set that has volumes:
// the size, the storage class, the volume attributes class and the metadata.
func ClaimCanBecome(have, want v1.ClaimTemplate) bool {
	changed := have.DeepCopy()
	changed.Spec.Resources.Requests[corev1.ResourceStorage] = *want.Spec.Resources.Requests.Storage()
	changed.Spec.StorageClassName, changed.Spec.VolumeAttributesClassName = want.Spec.StorageClassName, want.Spec.VolumeAttributesClassName
	changed.Metadata = want.Metadata
	return v1.SameClaims([]v1.ClaimTemplate{*changed}, []v1.ClaimTemplate{want})
}

// ClaimHasSource reports whether the claims of a template get a volume that exists, or a copy of one.
func ClaimHasSource(t v1.ClaimTemplate) bool {
	return t.Spec.DataSource != nil || t.Spec.DataSourceRef != nil || t.Spec.VolumeName != ""
}
