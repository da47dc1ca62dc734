package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// podView is what Kubernetes knows of a node.
type podView struct {
	Name     string `json:"name"`
	Host     string `json:"host,omitempty"`
	Ready    bool   `json:"ready"`
	Restarts int32  `json:"restarts"`
	State    string `json:"state"`
}

func viewOfPod(pod *corev1.Pod) podView {
	view := podView{Name: pod.Name, Host: pod.Spec.NodeName, Ready: isReady(pod), State: stateOfPod(pod)}
	for _, c := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		view.Restarts += c.RestartCount
	}
	return view
}

// stateOfPod names the first thing that keeps a pod from being ready. It quotes no container's output, which may hold secrets.
func stateOfPod(pod *corev1.Pod) string {
	if pod.DeletionTimestamp != nil {
		return "terminating"
	}
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodScheduled && c.Status == corev1.ConditionFalse {
			why, _, _ := strings.Cut(c.Message, " preemption:")
			return "not scheduled: " + cmp.Or(why, c.Reason)
		}
	}
	for _, c := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		waiting, ended := c.State.Waiting, cmp.Or(c.State.Terminated, c.LastTerminationState.Terminated)
		switch {
		case c.State.Running == nil && ended != nil && ended.ExitCode != 0:
			return fmt.Sprintf("container %s exited with code %d (%s)", c.Name, ended.ExitCode, ended.Reason)
		case waiting != nil && waiting.Reason != "PodInitializing":
			return fmt.Sprintf("container %s is waiting (%s)", c.Name, waiting.Reason)
		}
	}
	switch {
	case isReady(pod):
		return "ready"
	case pod.Status.Phase == corev1.PodRunning:
		return "running, not ready"
	}
	return strings.ToLower(cmp.Or(pod.Status.Reason, string(pod.Status.Phase)))
}

func renderPods(p *page, pods []podView) {
	if len(pods) == 0 {
		return
	}
	rows := [][]string{{"POD", "HOST", "RESTARTS", "STATE"}}
	for _, pod := range pods {
		rows = append(rows, []string{pod.Name, orDash(pod.Host), fmt.Sprint(pod.Restarts), pod.State})
	}
	p.line("")
	p.table(rows)
}
