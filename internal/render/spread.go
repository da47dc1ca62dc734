package render

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// spread keeps a pod away from its peers: all masters of the cluster for a master, and its own set
// for any other. These are preferences. A requirement would leave a replaced pod Pending while a zone
// is down, or when its volume ties it to a zone that has more than its share. Only spec.oneMasterPerHost makes one.
func (n node) spread(spec *corev1.PodSpec) {
	peers := SetLabels(n.cluster, n.set)
	if n.Roles.Master() {
		peers = masterLabels(n.cluster)
	}

	// An empty affinity turns ours off, as with ECK. One that only picks nodes does not.
	if own := spec.Affinity; own == nil || own.PodAntiAffinity == nil && *own != (corev1.Affinity{}) {
		spec.Affinity = cmp.Or(own, &corev1.Affinity{})
		spec.Affinity.PodAntiAffinity = &corev1.PodAntiAffinity{
			// The light term only breaks ties, so that other sets do not outvote the spread of this one.
			PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{
				avoidHostsOf(peers, 100), avoidHostsOf(clusterLabels(n.cluster), 10),
			},
		}
	}

	if n.OneMasterPerHost {
		spec.Affinity.PodAntiAffinity = cmp.Or(spec.Affinity.PodAntiAffinity, &corev1.PodAntiAffinity{})
		required := &spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
		*required = append(*required, hostsOf(peers))
	}

	if spec.TopologySpreadConstraints != nil {
		return
	}
	for _, key := range n.SpreadOver {
		spec.TopologySpreadConstraints = append(spec.TopologySpreadConstraints, corev1.TopologySpreadConstraint{
			TopologyKey:       key,
			MaxSkew:           1,
			WhenUnsatisfiable: corev1.ScheduleAnyway,
			LabelSelector:     &metav1.LabelSelector{MatchLabels: peers},
		})
	}
}

func avoidHostsOf(labels map[string]string, weight int32) corev1.WeightedPodAffinityTerm {
	return corev1.WeightedPodAffinityTerm{Weight: weight, PodAffinityTerm: hostsOf(labels)}
}

func hostsOf(labels map[string]string) corev1.PodAffinityTerm {
	return corev1.PodAffinityTerm{TopologyKey: corev1.LabelHostname, LabelSelector: &metav1.LabelSelector{MatchLabels: labels}}
}
