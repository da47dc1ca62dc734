package elasticsearch

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// maxPodStates keeps the status of a very large cluster small.
const maxPodStates = 100

// describePods says what Kubernetes knows of each node, while a cluster that has formed has no master to say more.
func describePods(status *v1.ElasticsearchStatus, o *model.Observation) {
	status.Pods = nil
	if o.ES != nil || status.ClusterUUID == "" {
		return
	}
	for _, n := range model.Read(o).Nodes() {
		pod := v1.PodStatus{Name: n.Name, Master: n.Roles().Master(), State: podState(n.Pod)}
		if n.Pod != nil {
			pod.Host, pod.Restarts, pod.LastExit = n.Pod.Host, n.Pod.Restarts, n.Pod.LastExit
		}
		status.Pods = append(status.Pods, pod)
	}
	slices.SortStableFunc(status.Pods, func(a, b v1.PodStatus) int { return model.FalseFirst(!a.Master, !b.Master) })
	status.Pods = status.Pods[:min(len(status.Pods), maxPodStates)]
}

func podState(pod *model.Pod) string {
	switch {
	case pod == nil:
		return v1.PodMissing
	case pod.Terminating:
		return v1.PodTerminating
	case pod.Problem != nil:
		return pod.Problem.Reason
	case pod.Running:
		return v1.PodRunning
	case pod.Host == "":
		return v1.PodPending
	}
	return v1.PodStarting
}
