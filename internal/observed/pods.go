// Package observed reads pods, claims and members into the planner's types. It has no client, so the cluster controller
// and the simulation read them with the same code.
package observed

import (
	"cmp"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esconfig"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

// Pod reads all of a pod but its problem, which also depends on its claims and on the time. See PodProblem.
func Pod(pod *corev1.Pod) model.Pod {
	out := model.Pod{
		Name: pod.Name, UID: pod.UID, Host: pod.Spec.NodeName, Revision: pod.Labels[v1.LabelRevision],
		Version: esversion.Of(pod.Annotations[v1.AnnotationVersion]), Roles: rolesOf(pod),
		Terminating: pod.DeletionTimestamp != nil, Created: pod.CreationTimestamp.Time, OutOfServiceSince: pod.CreationTimestamp.Time,
		RestartRequested: pod.Annotations[v1.AnnotationRestart] != "",
		Ephemeral:        desired.DataIsEphemeral(pod.Spec.Volumes),
	}
	out.LastExit = lastExit(pod)
	for _, c := range pod.Status.ContainerStatuses {
		out.Restarts += c.RestartCount
		if c.Name == names.Container {
			if out.Running = c.State.Running != nil; out.Running {
				out.NotReadySince = c.State.Running.StartedAt.Time
			}
			out.Started = out.Running || ran(c.State.Terminated) || ran(c.LastTerminationState.Terminated)
			out.Relaunched = c.RestartCount > 1 && !c.Ready
		}
	}
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodReady {
			out.Ready, out.NotReadyCause = c.Status == corev1.ConditionTrue, c.Message
			if c.LastTransitionTime.After(out.OutOfServiceSince) {
				out.OutOfServiceSince = c.LastTransitionTime.Time
			}
			// The time that a pod spent waiting for its host or its image does not count against its probe.
			if c.LastTransitionTime.After(out.NotReadySince) {
				out.NotReadySince = c.LastTransitionTime.Time
			}
		}
	}
	return out
}

func lastExit(pod *corev1.Pod) (exit string) {
	var latest time.Time
	for _, c := range pod.Status.ContainerStatuses {
		if ended := cmp.Or(c.State.Terminated, c.LastTerminationState.Terminated); ended != nil && !ended.FinishedAt.Time.Before(latest) {
			exit, latest = fmt.Sprintf("container %s exited with code %d (%s)", c.Name, ended.ExitCode, ended.Reason), ended.FinishedAt.Time
		}
	}
	return exit
}

// ran tells a container that has ended from one that never began, which a kubelet also reports as
// terminated: with no start time when its pod is deleted, and with 1970 when the runtime failed.
func ran(ended *corev1.ContainerStateTerminated) bool {
	return ended != nil && ended.StartedAt.Unix() > 0 && ended.Reason != "StartError" && ended.Reason != "ContainerCannotRun"
}

func rolesOf(obj metav1.Object) v1.Roles {
	return esconfig.Text(obj.GetAnnotations()[v1.AnnotationRoles]).Items()
}
