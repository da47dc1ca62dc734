package render

import (
	"path"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
)

const (
	home = "/usr/share/elasticsearch"
	// nodeFilesDir is under config, the only place from which Elasticsearch may read certificates.
	nodeFilesDir = "node-files"
	// staging is where prepare.sh sees the volumes, so that they do not hide the image's own files.
	staging = "/mnt/shardwright"
	// contentDir is the directory that prepare.sh makes in the config and plugins volumes.
	contentDir = "content"
)

const (
	volumeConfig    = "shardwright-config"
	volumePlugins   = "shardwright-plugins"
	volumeSetConfig = "shardwright-set-config"
	volumeNodeFiles = "shardwright-node-files"
	volumeKeystore  = "shardwright-keystore"
	volumeLogs      = "elasticsearch-logs"
	volumeTmp       = "tmp-volume"
)

// scratchVolumes hold nothing that a pod needs from its predecessor.
var scratchVolumes = []string{volumeConfig, volumePlugins, volumeLogs, volumeTmp}

// volumes lacks the data volume, which is a claim or the user's own.
func (n node) volumes() []corev1.Volume {
	var volumes []corev1.Volume
	add := func(name string, source corev1.VolumeSource) {
		volumes = append(volumes, corev1.Volume{Name: name, VolumeSource: source})
	}
	for _, name := range scratchVolumes {
		add(name, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
	}
	add(volumeSetConfig, corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{
		LocalObjectReference: corev1.LocalObjectReference{Name: names.SetConfig(n.cluster, n.set)},
	}})
	if n.Distribution.Secured() {
		add(volumeNodeFiles, corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: names.NodeSecret(n.cluster)}})
	}
	if n.SecureSettings != "" {
		add(volumeKeystore, corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: names.KeystoreOf(n.cluster, n.SecureSettings)}})
	}
	for i, claim := range n.SnapshotClaims {
		add(snapshotVolume(i), corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim}})
	}
	return volumes
}

// snapshotVolume is numbered, because a claim's name may be too long for a volume's.
func snapshotVolume(i int) string { return "shardwright-snapshots-" + strconv.Itoa(i) }

func (n node) serverMounts() []corev1.VolumeMount {
	mounts := []corev1.VolumeMount{
		{Name: v1.DataVolume, MountPath: home + "/data"},
		{Name: volumeConfig, MountPath: home + "/config"},
		{Name: volumePlugins, MountPath: home + "/plugins"},
		{Name: volumeLogs, MountPath: home + "/logs"},
		{Name: volumeTmp, MountPath: "/tmp"},
	}
	if n.Distribution.Secured() {
		// Without subPath, so that certificates and users are renewed in a running pod.
		mounts = append(mounts, corev1.VolumeMount{Name: volumeNodeFiles, MountPath: home + "/config/" + nodeFilesDir, ReadOnly: true})
	}
	for i, claim := range n.SnapshotClaims {
		mounts = append(mounts, corev1.VolumeMount{Name: snapshotVolume(i), MountPath: names.SnapshotDir(claim)})
	}
	return mounts
}

func (n node) prepareMounts() []corev1.VolumeMount {
	mounts := []corev1.VolumeMount{
		{Name: volumeConfig, MountPath: staging + "/config"},
		{Name: volumePlugins, MountPath: staging + "/plugins"},
		{Name: volumeSetConfig, MountPath: staging + "/set", ReadOnly: true},
		{Name: volumeTmp, MountPath: "/tmp"},
	}
	if n.SecureSettings != "" {
		mounts = append(mounts, corev1.VolumeMount{Name: volumeKeystore, MountPath: staging + "/keystore", ReadOnly: true})
	}
	return mounts
}

// mountContent points a container's mounts of the config and plugins volumes, ours or the user's, at
// the directory that holds their files.
func mountContent(c *corev1.Container) {
	for i := range c.VolumeMounts {
		switch mount := &c.VolumeMounts[i]; {
		case mount.Name != volumeConfig && mount.Name != volumePlugins:
		case mount.SubPathExpr != "":
			mount.SubPathExpr = contentDir + "/" + mount.SubPathExpr
		default:
			mount.SubPath = strings.TrimSuffix(contentDir+"/"+mount.SubPath, "/")
		}
	}
}

func mountPath(m corev1.VolumeMount) string { return path.Clean(m.MountPath) }
