package simulation

import (
	"maps"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/observed"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/render"
)

// This file shows pods and claims as Kubernetes does, and has the controller's own code read them.

const gracePeriod = 3 * time.Minute

// podReading is what the controller makes of one version of a pod.
type podReading struct {
	model.Pod
	// of and claim are the versions that were read. An update copies the reading, which then is of the old version.
	of    *pod
	claim *claim
	// until is when the pod's problem reads differently, or zero for never.
	until time.Time
}

type claimReading struct {
	model.Claim
	of *claim
}

// read is the pod as the controller sees it. Its claim may be nil.
func (p *pod) read(c *claim, now time.Time) *podReading {
	if c != nil && c.Bound {
		c = nil
	}
	if r := p.reading; r != nil && r.of == p && r.claim == c && (r.until.IsZero() || now.Before(r.until)) {
		return r
	}
	var unbound []*corev1.PersistentVolumeClaim
	if c != nil {
		unbound = append(unbound, c.manifest())
	}
	manifest := p.manifest()
	r := &podReading{Pod: observed.Pod(manifest), of: p, claim: c}
	var recheckAfter time.Duration
	if r.Problem, recheckAfter = observed.PodProblem(manifest, unbound, now); recheckAfter > 0 {
		r.until = now.Add(recheckAfter)
	}
	p.reading = r
	return r
}

// read is the claim as the controller sees it.
func (c *claim) read() model.Claim {
	if c.reading == nil || c.reading.of != c {
		read, ok := observed.Claim(c.manifest(), clusterName, c.set)
		if !ok {
			panic("the controller does not recognize the claim " + c.Name)
		}
		c.reading = &claimReading{read, c}
	}
	return c.reading.Claim
}

var (
	claimedVolume   = []corev1.Volume{{Name: v1.DataVolume, VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{}}}}
	ephemeralVolume = []corev1.Volume{{Name: v1.DataVolume, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}}
)

func (p *pod) manifest() *corev1.Pod {
	m := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Name: p.Name, Namespace: metav1.NamespaceDefault, UID: p.UID, Labels: map[string]string{v1.LabelRevision: p.Revision},
			CreationTimestamp: metav1.NewTime(p.createdAt),
			Annotations:       map[string]string{v1.AnnotationVersion: p.template.Version, v1.AnnotationRoles: strings.Join(p.Roles, ",")},
		},
		Spec:   corev1.PodSpec{NodeName: p.Host, Volumes: claimedVolume},
		Status: corev1.PodStatus{Phase: corev1.PodPending},
	}
	if p.restartRequested {
		m.Annotations[v1.AnnotationRestart] = "now"
	}
	if p.Ephemeral {
		m.Spec.Volumes = ephemeralVolume
	}
	if p.Terminating {
		m.DeletionTimestamp = &metav1.Time{Time: p.deletedAt.Add(gracePeriod)}
	}
	switch {
	case p.Host != "":
		p.describeContainers(&m.Status)
	case p.Problem == cannotBind:
		m.Status.Conditions = p.refusedByScheduler("pod has unbound immediate PersistentVolumeClaims")
	case p.Problem == cannotSchedule:
		m.Status.Conditions = p.refusedByScheduler("3 Insufficient memory")
	}
	return m
}

func (p *pod) refusedByScheduler(why string) []corev1.PodCondition {
	return []corev1.PodCondition{{
		Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable, LastTransitionTime: metav1.NewTime(p.createdAt),
		Message: "0/3 nodes are available: " + why + ". preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.",
	}}
}

// describeContainers is the kubelet's part of the status. A pod that is terminating stays ready until its container ends.
func (p *pod) describeContainers(status *corev1.PodStatus) {
	ready := corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.NewTime(p.probedAt)}
	if !p.probed {
		ready.Status, ready.Message = corev1.ConditionFalse, "containers with unready status: ["+names.Container+"]"
	}
	status.Conditions = []corev1.PodCondition{ready, {Type: corev1.PodScheduled, Status: corev1.ConditionTrue, LastTransitionTime: metav1.NewTime(p.scheduledAt)}}

	server := corev1.ContainerStatus{Name: names.Container, Ready: p.probed, RestartCount: p.Restarts, LastTerminationState: ending(p.previous)}
	switch {
	case p.Running:
		server.State.Running = &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(p.process.startedAt)}
	case p.Started && p.backOff > 0 && !p.Terminating:
		server.State, server.LastTerminationState = waiting("CrashLoopBackOff"), ending(p.process)
	case p.Started:
		server.State = ending(p.process)
	case p.Terminating:
		server.State.Terminated = &corev1.ContainerStateTerminated{ExitCode: exitKilled, Reason: "ContainerStatusUnknown"}
	default:
		server.State = waiting("PodInitializing")
	}
	status.ContainerStatuses = []corev1.ContainerStatus{server}
	if p.Started {
		status.Phase = corev1.PodRunning
	}
	if p.Problem == cannotPull {
		status.InitContainerStatuses = []corev1.ContainerStatus{{Name: render.PrepareContainer, Image: p.template.Image, State: waiting("ImagePullBackOff")}}
	}
}

func waiting(reason string) corev1.ContainerState {
	return corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason}}
}

// ending is the state of a container that has ended. Its message is the end of its log.
func ending(p *process) corev1.ContainerState {
	if p == nil {
		return corev1.ContainerState{}
	}
	return corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{
		ExitCode: p.exitCode, Reason: "Error", Message: p.refusal, StartedAt: metav1.NewTime(p.startedAt), FinishedAt: metav1.NewTime(p.endedAt),
	}}
}

func (c *claim) manifest() *corev1.PersistentVolumeClaim {
	m := &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: c.Name, UID: c.UID}}
	m.Spec.Resources.Requests, m.Status.Phase = storage(c.Request), corev1.ClaimPending
	m.Spec.StorageClassName, m.Annotations = &c.class, maps.Clone(c.metadata.Annotations)
	observed.WriteStamp(m, c.Stamp)
	if c.replacementRequested {
		metav1.SetMetaDataAnnotation(&m.ObjectMeta, v1.AnnotationReplace, "true")
	}
	if c.Labelled {
		m.Labels = render.SetLabels(clusterName, c.set)
	}
	if c.Terminating {
		m.DeletionTimestamp = &metav1.Time{}
	}
	if c.HasDataSource {
		m.Spec.DataSource = &corev1.TypedLocalObjectReference{Kind: "VolumeSnapshot", Name: c.Name}
	}
	if c.Bound {
		m.Spec.VolumeName, m.Status.Phase, m.Status.Capacity = c.disk.id, corev1.ClaimBound, storage(c.Capacity)
	}
	if c.ResizeFailure != "" {
		m.Status.AllocatedResources = m.Spec.Resources.Requests
		m.Status.AllocatedResourceStatuses = map[corev1.ResourceName]corev1.ClaimResourceStatus{corev1.ResourceStorage: corev1.PersistentVolumeClaimControllerResizeInfeasible}
		m.Status.Conditions = []corev1.PersistentVolumeClaimCondition{{
			Type: corev1.PersistentVolumeClaimControllerResizeError, Status: corev1.ConditionTrue, Message: c.ResizeFailure,
		}}
	}
	return m
}

func storage(bytes int64) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceStorage: *resource.NewQuantity(bytes, resource.BinarySI)}
}

// stampedWith is what the claim's annotations say once the controller has written a stamp over them.
func (c *claim) stampedWith(stamp model.Stamp) model.Stamp {
	var m corev1.PersistentVolumeClaim
	observed.WriteStamp(&m, c.Stamp)
	observed.WriteStamp(&m, stamp)
	return observed.Stamp(&m)
}
