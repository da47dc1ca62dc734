package validation

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

func (c *check) claims(s *set) {
	taken := map[string]bool{}
	for i := range s.VolumeClaimTemplates {
		claim, path := &s.VolumeClaimTemplates[i], s.claimsPath().Index(i)
		if claim.Name == "" {
			c.require(path.Child("metadata", "name"), "name the claim; the one for data is named %s", v1.DataVolume)
			continue
		}
		c.volumeName(claim.Name, taken, path.Child("metadata", "name"))
		c.metadata(v1.Metadata{Labels: claim.Labels, Annotations: claim.Annotations}, path.Child("metadata"))
		c.claimSpec(claim, path.Child("spec"))
		switch {
		case s.pod == nil:
		case s.volume(claim.Name) != nil:
			c.refuse(path.Child("metadata", "name"), "podTemplate has a volume of this name too: remove one")
		case !slices.Contains(replaceableVolumes, claim.Name) && !s.mounts(claim.Name):
			c.refuse(path.Child("metadata", "name"), "no container mounts this claim: mount it in podTemplate or, if it is for the node's data, name it %s", v1.DataVolume)
		}
	}
	if s.pod == nil {
		return
	}
	own := s.volume(v1.DataVolume)
	if (s.roles.Master() || s.roles.Data()) && desired.DataIsEphemeral(s.pod.Spec.Volumes) {
		c.warn(s.path.Child("podTemplate", "spec", "volumes"), "%s is not persistent storage, so a node loses its data or master state with its pod; only a claim or a hostPath counts as persistent", v1.DataVolume)
	}
	c.autoGrow(s, desired.Claims(s.NodeSetSpecification, own != nil))
	if granted := c.es.Status.Orchestration.Set(s.Name); granted != nil && !granted.Unprovisioned {
		c.claimChanges(s, granted.Claims, desired.Claims(s.NodeSetSpecification, own != nil))
	}
}

func (c *check) claimSpec(claim *corev1.PersistentVolumeClaim, path *field.Path) {
	if size, sized := claim.Spec.Resources.Requests[corev1.ResourceStorage]; sized && size.CmpInt64(1<<20) < 0 {
		c.refuse(path.Child("resources", "requests", "storage"), "is under 1Mi: write a size with its unit, such as 100Gi")
	}
	for i, mode := range claim.Spec.AccessModes {
		switch mode {
		case corev1.ReadWriteOnce, corev1.ReadWriteOncePod, corev1.ReadWriteMany, corev1.ReadOnlyMany:
		default:
			c.refuse(path.Child("accessModes").Index(i), "must be ReadWriteOnce, ReadWriteOncePod, ReadWriteMany or ReadOnlyMany")
		}
	}
	if mode := claim.Spec.VolumeMode; claim.Name == v1.DataVolume && mode != nil && *mode != corev1.PersistentVolumeFilesystem {
		c.refuse(path.Child("volumeMode"), "Elasticsearch needs a file system: remove it")
	}
}

const moveToNewSet = "restore it, or rename the set to move its data to new volumes"

// claimChanges compares the wanted claims with those that were applied.
func (c *check) claimChanges(s *set, applied, wanted []v1.ClaimTemplate) {
	for _, old := range applied {
		if indexOfClaim(wanted, old.Name) < 0 {
			c.refuse(s.claimsPath(), "the claim %s cannot be removed from an existing set: %s", old.Name, moveToNewSet)
		}
	}
	for _, claim := range wanted {
		// The default claim is nowhere in the list.
		path := s.claimsPath()
		if i := slices.IndexFunc(s.VolumeClaimTemplates, func(given corev1.PersistentVolumeClaim) bool { return given.Name == claim.Name }); i >= 0 {
			path = path.Index(i)
		}
		if i := indexOfClaim(applied, claim.Name); i >= 0 {
			c.claimChange(s, applied[i], claim, path)
		} else {
			c.refuse(path, "the claim %s cannot be added to an existing set: rename the set to move its data to new volumes", claim.Name)
		}
	}
}

func (c *check) claimChange(s *set, old, claim v1.ClaimTemplate, path *field.Path) {
	const replaces = "so each node of set %s whose claim differs will be drained and given new volumes, one at a time, and its old claims deleted"
	replace := c.warn
	if desired.ClaimHasSource(old) {
		replace = func(path *field.Path, _ string, _ ...any) {
			c.refuse(path, "would replace claims that have a data source or a volumeName, which would not be empty: %s", moveToNewSet)
		}
	}
	if oldSize := old.Spec.Resources.Requests.Storage(); claim.Spec.Resources.Requests.Storage().Cmp(*oldSize) < 0 {
		replace(path.Child("spec", "resources", "requests", "storage"), "a claim cannot shrink from %s, "+replaces, oldSize, s.Name)
	}
	if !equality.Semantic.DeepEqual(old.Spec.StorageClassName, claim.Spec.StorageClassName) {
		replace(path.Child("spec", "storageClassName"), "a claim cannot change its class, "+replaces, s.Name)
	} else if old.Spec.VolumeAttributesClassName != nil && claim.Spec.VolumeAttributesClassName == nil {
		c.refuse(path.Child("spec", "volumeAttributesClassName"), "Kubernetes cannot take this from a claim: restore it, or name another class")
	}
	if !desired.ClaimCanBecome(old, claim) {
		c.refuse(path.Child("spec"), "only the storage request, storageClassName and volumeAttributesClassName of a claim can change in an existing set: %s", moveToNewSet)
	}
}

func indexOfClaim(claims []v1.ClaimTemplate, name string) int {
	return slices.IndexFunc(claims, func(claim v1.ClaimTemplate) bool { return claim.Name == name })
}

func (s *set) claimsPath() *field.Path { return s.path.Child("volumeClaimTemplates") }

func (s *set) volume(name string) *corev1.Volume {
	for i := range s.pod.Spec.Volumes {
		if s.pod.Spec.Volumes[i].Name == name {
			return &s.pod.Spec.Volumes[i]
		}
	}
	return nil
}

func (s *set) mounts(volume string) bool {
	return slices.ContainsFunc(slices.Concat(s.pod.Spec.InitContainers, s.pod.Spec.Containers), func(container corev1.Container) bool {
		return slices.ContainsFunc(container.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == volume }) ||
			slices.ContainsFunc(container.VolumeDevices, func(d corev1.VolumeDevice) bool { return d.Name == volume })
	})
}
