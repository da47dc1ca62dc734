package observed

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
)

// Host names the one Kubernetes node that can mount a volume, by the value of a label. Without a Label it is the node's name.
type Host struct{ Label, Value string }

// hostLabels are the last parts of the labels by which local storage drivers name a single host. A label for a
// zone or a pool is never among them, because a volume outlasts the hosts there.
var hostLabels = []string{"hostname", "host", "node", "nodename", "nodeid"}

// Place says where a volume can be mounted, or is empty if that is no particular place. host is nil unless it is a single host.
func Place(volume *corev1.PersistentVolume) (place string, host *Host) {
	affinity := volume.Spec.NodeAffinity
	if affinity == nil || affinity.Required == nil || len(affinity.Required.NodeSelectorTerms) == 0 {
		return "", nil
	}
	terms := affinity.Required.NodeSelectorTerms
	var places []string
	for _, term := range terms {
		for _, r := range slices.Concat(term.MatchFields, term.MatchExpressions) {
			if r.Operator != corev1.NodeSelectorOpIn || r.Key == corev1.LabelOSStable || r.Key == corev1.LabelArchStable {
				continue
			}
			single := len(terms) == 1 && len(r.Values) == 1
			switch {
			case single && r.Key == "metadata.name":
				return "the host " + r.Values[0], &Host{Value: r.Values[0]}
			case single && slices.Contains(hostLabels, strings.ToLower(path.Base(r.Key))):
				return "the host " + r.Values[0], &Host{Label: r.Key, Value: r.Values[0]}
			}
			places = append(places, fmt.Sprintf("%s=%s", r.Key, strings.Join(r.Values, ",")))
		}
	}
	if len(places) == 0 {
		return "", nil
	}
	return "the hosts with " + strings.Join(places, " or "), nil
}

// DefaultClass is the class that a claim gets if it names none, or empty. Of several defaults, Kubernetes takes the newest.
func DefaultClass(classes []storagev1.StorageClass) string {
	defaults := slices.DeleteFunc(slices.Clone(classes), func(class storagev1.StorageClass) bool {
		return class.Annotations["storageclass.kubernetes.io/is-default-class"] != "true" &&
			class.Annotations["storageclass.beta.kubernetes.io/is-default-class"] != "true"
	})
	if len(defaults) == 0 {
		return ""
	}
	return slices.MaxFunc(defaults, func(a, b storagev1.StorageClass) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(b.Name, a.Name))
	}).Name
}
