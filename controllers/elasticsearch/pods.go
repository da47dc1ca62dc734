package elasticsearch

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/esconfig"
	"github.com/shardwright/shardwright/internal/esversion"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/plan"
)

// How long trouble lasts before it is reported, and before it is said to need a person.
const (
	// A pod is often unschedulable for a moment, while its claims are made.
	schedulingTime = 5 * time.Second
	// A cluster autoscaler may still help after this, but somebody should know.
	schedulingPatience = 30 * time.Second
	// Pulling an image and attaching a volume.
	startingPatience = 5 * time.Minute
	// Past the end of a pod's grace period.
	stoppingPatience = time.Minute
)

func (p *pass) observePods(ctx context.Context, from reader, s *plan.Snapshot) error {
	var list corev1.PodList
	if err := from.list(ctx, &list); err != nil {
		return err
	}
	p.seen.pods = make(map[string]*corev1.Pod, len(list.Items))
	for i := range list.Items {
		item := &list.Items[i]
		set, _, ok := names.ParseNode(p.es.Name, item.Name)
		if !ok || item.Labels[v1.LabelNodeSet] != set {
			continue
		}
		pod := readPod(item)
		// A pod of an earlier StatefulSet is not ours to restart. The garbage collector is on its way.
		if owner, sts := metav1.GetControllerOfNoCopy(item), p.seen.statefulSets[set]; owner != nil && (sts == nil || owner.UID != sts.UID) {
			pod.Terminating = true
		}
		var ripensIn time.Duration
		pod.Problem, ripensIn = troubleOf(item, s.Now)
		pod.Problem = cmp.Or(heldForLabels(item, s.NodeSets[set].Waits), pod.Problem)
		p.seen.ripensIn = sooner(p.seen.ripensIn, ripensIn)
		p.seen.anyRunning = p.seen.anyRunning || pod.Running
		p.seen.pods[item.Name] = item
		s.Pods = append(s.Pods, pod)
	}
	slices.SortFunc(s.Pods, func(a, b plan.Pod) int { return cmp.Compare(a.Name, b.Name) })
	return nil
}

func readPod(pod *corev1.Pod) plan.Pod {
	out := plan.Pod{
		Name: pod.Name, UID: pod.UID, Host: pod.Spec.NodeName, Revision: pod.Labels[v1.LabelRevision],
		Version: esversion.Of(pod.Annotations[v1.AnnotationVersion]), Roles: rolesOf(pod),
		Terminating: pod.DeletionTimestamp != nil,
		Ephemeral: slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool {
			return v.Name == v1.DataVolume && v.PersistentVolumeClaim == nil && v.HostPath == nil
		}),
	}
	for _, c := range pod.Status.ContainerStatuses {
		if c.Name == names.Container {
			out.Running = c.State.Running != nil
			out.Started = out.Running || ran(c.State.Terminated) || ran(c.LastTerminationState.Terminated)
		}
	}
	return out
}

// ran tells a container that has ended from one that never began, which a kubelet also reports as
// terminated: with no start time when its pod is deleted, and with 1970 when the runtime failed.
func ran(ended *corev1.ContainerStateTerminated) bool {
	return ended != nil && ended.StartedAt.Unix() > 0 && ended.Reason != "StartError" && ended.Reason != "ContainerCannotRun"
}

func rolesOf(obj metav1.Object) v1.Roles {
	return esconfig.Text(obj.GetAnnotations()[v1.AnnotationRoles]).Items()
}

func heldForLabels(pod *corev1.Pod, waits []v1.Wait) *v1.Wait {
	for i, w := range waits {
		if w.Reason == v1.ReasonNodeLabelMissing && pod.Status.Phase == corev1.PodPending &&
			slices.Contains(strings.FieldsFunc(w.Message, func(r rune) bool { return r == ' ' || r == ',' || r == ':' }), pod.Name) {
			return &waits[i]
		}
	}
	return nil
}

// troubleOf says why a pod cannot be scheduled, pulled, started or stopped. It passes on no log, which may hold secrets.
// ripensIn is when the answer changes although the pod does not, or zero for never.
func troubleOf(pod *corev1.Pod, now time.Time) (trouble *v1.Wait, ripensIn time.Duration) {
	if end := pod.DeletionTimestamp; end != nil {
		if left := stoppingPatience - now.Sub(end.Time); left > 0 {
			return nil, left
		}
		return &v1.Wait{
			Reason: v1.ReasonContainerFailing, Message: fmt.Sprintf("pod %s is still terminating after its grace period", pod.Name),
			Remedy: fmt.Sprintf("Bring the Kubernetes node %s back or, if it is off for good, delete the Node", pod.Spec.NodeName),
		}, 0
	}
	var scheduled time.Time
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodScheduled && c.Status == corev1.ConditionFalse {
			return unschedulable(pod, &c, now.Sub(c.LastTransitionTime.Time))
		} else if c.Type == corev1.PodScheduled {
			scheduled = c.LastTransitionTime.Time
		}
	}
	for _, c := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if trouble := containerTrouble(pod, &c); trouble != nil {
			return trouble, 0
		}
	}
	if pod.Status.Phase != corev1.PodPending || scheduled.IsZero() {
		return nil, 0
	}
	if left := startingPatience - now.Sub(scheduled); left > 0 {
		return nil, left
	}
	return &v1.Wait{
		Reason: v1.ReasonContainerFailing, Message: fmt.Sprintf("pod %s has not started within %s", pod.Name, startingPatience),
		Remedy: fmt.Sprintf("See what it waits for with: kubectl -n %s describe pod %s", pod.Namespace, pod.Name),
	}, 0
}

func unschedulable(pod *corev1.Pod, condition *corev1.PodCondition, lasted time.Duration) (trouble *v1.Wait, ripensIn time.Duration) {
	if lasted < schedulingTime {
		return nil, schedulingTime - lasted
	}
	why, _, _ := strings.Cut(condition.Message, " preemption:")
	trouble = &v1.Wait{Reason: v1.ReasonUnschedulable, Message: fmt.Sprintf("pod %s cannot be scheduled: %s", pod.Name, strings.TrimRight(why, ". "))}
	if lasted < schedulingPatience {
		return trouble, schedulingPatience - lasted
	}
	trouble.Remedy = "Add capacity, or correct the node set's resources, scheduling constraints or storage class"
	return trouble, 0
}

// knownCause matches the commonest last words of a node, in the forms that name a setting and never its value.
var knownCause = regexp.MustCompile(`unknown (secure )?setting \[[-\w.]+\]|bootstrap checks failed`)

func containerTrouble(pod *corev1.Pod, c *corev1.ContainerStatus) *v1.Wait {
	if waiting := c.State.Waiting; waiting != nil {
		switch waiting.Reason {
		case "ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull":
			return &v1.Wait{
				Reason: v1.ReasonImagePullFailed, Message: fmt.Sprintf("pod %s cannot pull the image %s", pod.Name, c.Image),
				Remedy: "Correct spec.version, the image or the pull secret",
			}
		case "CreateContainerConfigError":
			return &v1.Wait{
				Reason: v1.ReasonContainerFailing, Message: fmt.Sprintf("container %s of pod %s cannot be created: %s", c.Name, pod.Name, waiting.Message),
				Remedy: "Correct the podTemplate, or create what it refers to",
			}
		}
	}
	ended := cmp.Or(c.State.Terminated, c.LastTerminationState.Terminated)
	if c.Ready || ended == nil || ended.ExitCode == 0 {
		return nil
	}
	trouble := &v1.Wait{
		Reason:  v1.ReasonContainerFailing,
		Message: fmt.Sprintf("container %s of pod %s exited with code %d (%s)", c.Name, pod.Name, ended.ExitCode, ended.Reason),
	}
	if cause := knownCause.FindString(ended.Message); cause != "" {
		trouble.Message += ": " + cause
	}
	if c.RestartCount > 1 {
		trouble.Remedy = fmt.Sprintf("Correct what this shows: kubectl -n %s logs %s -c %s --previous", pod.Namespace, pod.Name, c.Name)
	}
	return trouble
}
