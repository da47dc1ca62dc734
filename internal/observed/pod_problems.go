package observed

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan/model"
)

// These say how long a pod's problem lasts before it is reported, or before it is said to need a person.
const (
	// A new pod is often unschedulable for a moment while its claims are made, so that is not reported at once.
	claimGracePeriod = 5 * time.Second
	// If no storage driver is working on a pod's claims, no new host will help, so it soon needs a person.
	claimStallTimeout = 30 * time.Second
	// A cluster autoscaler can take minutes to add a host for an unschedulable pod.
	schedulingStallTimeout = 10 * time.Minute
	// A scheduled pod needs time to pull its image and attach its volumes.
	startingStallTimeout = 5 * time.Minute
	// A deleted pod gets this long after the end of its grace period.
	stoppingStallTimeout = time.Minute
	// A container that ran for this long before it exited is not in a crash loop. The kubelet judges the same way.
	soundRunTime = 10 * time.Minute
)

// PodProblem says why a pod cannot be scheduled, pulled, started or stopped. It passes on no log, which may hold secrets.
// recheckAfter is how long until the answer changes even if the pod does not. Zero means never.
// unbound holds those of its claims that have no volume yet.
func PodProblem(pod *corev1.Pod, unbound []*corev1.PersistentVolumeClaim, now time.Time) (problem *model.Hold, recheckAfter time.Duration) {
	if end := pod.DeletionTimestamp; end != nil {
		if left := stoppingStallTimeout - now.Sub(end.Time); left > 0 {
			return nil, left
		}
		return &model.Hold{
			Reason: v1.ReasonContainerFailing, Message: fmt.Sprintf("pod %s is still terminating after its grace period", pod.Name),
			Needs: model.Person, Remedy: fmt.Sprintf("Bring the Kubernetes node %s back or, if it is off for good, delete the Node", pod.Spec.NodeName),
		}, 0
	}
	var scheduled time.Time
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodScheduled && c.Status == corev1.ConditionFalse {
			return unschedulable(pod, unbound, &c, now.Sub(c.LastTransitionTime.Time))
		} else if c.Type == corev1.PodScheduled {
			scheduled = c.LastTransitionTime.Time
		}
	}
	for _, c := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if problem := creationProblem(pod, &c); problem != nil {
			return problem, 0
		}
		if problem, recheckAfter := crashLoop(pod, &c, now); problem != nil {
			return problem, recheckAfter
		}
	}
	if pod.Status.Phase != corev1.PodPending || scheduled.IsZero() {
		return nil, 0
	}
	if left := startingStallTimeout - now.Sub(scheduled); left > 0 {
		return nil, left
	}
	return &model.Hold{
		Reason: v1.ReasonContainerFailing, Message: fmt.Sprintf("pod %s has not started within %s", pod.Name, startingStallTimeout),
		Needs: model.Person, Remedy: fmt.Sprintf("See what it waits for with: kubectl -n %s describe pod %s", pod.Namespace, pod.Name),
	}, 0
}

// aboutClaims matches the scheduler's ways of refusing a pod for its claims, before it has looked at any host.
// Its condition has only a message to say so.
var aboutClaims = regexp.MustCompile(`unbound immediate PersistentVolumeClaims|persistentvolumeclaim "`)

// annotationProvisioner is on a claim from the moment that Kubernetes has asked a storage driver for its volume.
const annotationProvisioner = "volume.kubernetes.io/storage-provisioner"

func unschedulable(pod *corev1.Pod, unbound []*corev1.PersistentVolumeClaim, condition *corev1.PodCondition, lasted time.Duration) (problem *model.Hold, recheckAfter time.Duration) {
	why, _, _ := strings.Cut(condition.Message, " preemption:")
	stallTimeout, remedy := schedulingStallTimeout, "Add capacity, or correct the node set's resources, scheduling constraints or storage class"
	if aboutClaims.MatchString(why) {
		if lasted < claimGracePeriod {
			return nil, claimGracePeriod - lasted
		}
		remedy = "Describe the pod's claims to see why they have no volume, and correct the node set's storage class"
		if !slices.ContainsFunc(unbound, func(c *corev1.PersistentVolumeClaim) bool { return c.Annotations[annotationProvisioner] != "" }) {
			stallTimeout = claimStallTimeout
		}
		if slices.ContainsFunc(unbound, hasDataSource) {
			remedy = "Describe the pod's claims to see why they have no volume. A claim with a data source is never replaced, so to change it, " +
				"give the node set a new name or, if the cluster has not formed, delete the Elasticsearch and its claims and apply it again"
		}
	}
	problem = &model.Hold{Reason: v1.ReasonUnschedulable, Message: fmt.Sprintf("pod %s cannot be scheduled: %s", pod.Name, strings.TrimRight(why, "., "))}
	if lasted < stallTimeout {
		return problem, stallTimeout - lasted
	}
	problem.Needs, problem.Remedy = model.Person, remedy
	return problem, 0
}

func creationProblem(pod *corev1.Pod, c *corev1.ContainerStatus) *model.Hold {
	if waiting := c.State.Waiting; waiting != nil {
		switch waiting.Reason {
		case "ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull":
			return &model.Hold{
				Reason: v1.ReasonImagePullFailed, Message: fmt.Sprintf("pod %s cannot pull the image %s", pod.Name, c.Image),
				Needs: model.Person, Remedy: "Correct spec.version, the image or the pull secret",
			}
		case "CreateContainerConfigError":
			return &model.Hold{
				Reason: v1.ReasonContainerFailing, Message: fmt.Sprintf("container %s of pod %s cannot be created: %s", c.Name, pod.Name, waiting.Message),
				Needs: model.Person, Remedy: "Correct the podTemplate, or create what it refers to",
			}
		}
	}
	return nil
}

// knownCause matches the commonest last words of a node, in the forms that name a setting and never its value.
var knownCause = regexp.MustCompile(`unknown (secure )?setting \[[-\w.]+\]|bootstrap checks failed`)

// crashLoop is the problem of a container that keeps exiting. The planner does not expect a pod with a problem
// to come back, so one exit is none: the kubelet starts the container again at once. Nor is an earlier exit the
// reason why a container that has now run for minutes is not ready.
func crashLoop(pod *corev1.Pod, c *corev1.ContainerStatus, now time.Time) (problem *model.Hold, recheckAfter time.Duration) {
	ended, exits := cmp.Or(c.State.Terminated, c.LastTerminationState.Terminated), c.RestartCount+1
	if running := c.State.Running; running != nil {
		exits = c.RestartCount
		if recheckAfter = startingStallTimeout - now.Sub(running.StartedAt.Time); recheckAfter <= 0 {
			return nil, 0
		}
	}
	if c.Ready || ended == nil || ended.ExitCode == 0 || exits < 2 || (ran(ended) && ended.FinishedAt.Sub(ended.StartedAt.Time) >= soundRunTime) {
		return nil, 0
	}
	problem = &model.Hold{
		Reason:  v1.ReasonContainerFailing,
		Message: fmt.Sprintf("container %s of pod %s exited with code %d (%s)", c.Name, pod.Name, ended.ExitCode, ended.Reason),
	}
	if cause := knownCause.FindString(ended.Message); cause != "" {
		problem.Message += ": " + cause
	}
	if c.RestartCount > 1 {
		problem.Needs, problem.Remedy = model.Person, fmt.Sprintf("Correct what this shows: kubectl -n %s logs %s -c %s --previous", pod.Namespace, pod.Name, c.Name)
	}
	return problem, recheckAfter
}
