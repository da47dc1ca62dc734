package main

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/test/bench/rig"
	"github.com/shardwright/shardwright/test/standin"
)

const zones = 3

// A pod's ordinal decides its host, and so its zone.
func hostOf(ordinal int) string { return fmt.Sprintf("host-%d", ordinal) }

func zoneOf(ordinal int) string { return fmt.Sprintf("zone-%d", ordinal%zones) }

func createHosts(ctx context.Context, api client.Client, count int) error {
	return rig.InParallel(ctx, count, func(ctx context.Context, i int) error {
		return api.Create(ctx, &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: hostOf(i), Labels: map[string]string{corev1.LabelHostname: hostOf(i), corev1.LabelTopologyZone: zoneOf(i)}},
			Status:     corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}},
		})
	})
}

// startPod creates a pod that is ready at once. Its node serves on a loopback address of its own, with the certificate
// that the operator has issued.
func (k *kubelet) startPod(ctx context.Context, c *cluster, sts *appsv1.StatefulSet, ordinal int, place *slot) error {
	secret := &corev1.Secret{}
	if err := k.api.Get(ctx, client.ObjectKey{Namespace: sts.Namespace, Name: names.NodeSecret(c.key.Name)}, secret); err != nil {
		return err
	}
	certificate, err := tls.X509KeyPair(secret.Data[names.FileHTTPCert], secret.Data[names.FileHTTPKey])
	if err != nil {
		return err
	}
	if place.pod == nil {
		if place.pod, err = k.createPod(ctx, sts, ordinal, place.notBefore.IsZero()); err != nil {
			return err
		}
	}
	pod, number := place.pod, k.addresses.Add(1)
	ip := netip.AddrFrom4([4]byte{127, 1 + byte(number>>16), byte(number >> 8), byte(number)}).String()
	listener, err := net.Listen("tcp", net.JoinHostPort(ip, strconv.Itoa(names.HTTPPort)))
	if err != nil {
		return err
	}
	attributes := map[string]string{v1.AttributeHost: pod.Spec.NodeName, v1.AttributePodUID: string(pod.UID)}
	if c.zoned {
		attributes[standin.ZoneAttribute] = zoneOf(ordinal)
	}
	stop := c.Serve(pod.Name, listener, certificate)
	c.Join(standin.Node{Name: pod.Name, Roles: strings.Split(pod.Annotations[v1.AnnotationRoles], ","), Attributes: attributes})
	running := pod.DeepCopy()
	running.Status = runningStatus(pod, ip)
	if err := k.api.Status().Patch(ctx, running, client.MergeFrom(pod)); err != nil {
		stop()
		return err
	}
	place.stop = stop
	return nil
}

func (k *kubelet) createPod(ctx context.Context, sts *appsv1.StatefulSet, ordinal int, first bool) (*corev1.Pod, error) {
	template := sts.Spec.Template.DeepCopy()
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Namespace, pod.Name = sts.Namespace, fmt.Sprintf("%s-%d", sts.Name, ordinal)
	pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(sts, appsv1.SchemeGroupVersion.WithKind("StatefulSet"))}
	pod.Labels[appsv1.StatefulSetPodNameLabel], pod.Labels[appsv1.PodIndexLabel] = pod.Name, strconv.Itoa(ordinal)
	pod.Spec.NodeName, pod.Spec.Hostname, pod.Spec.Subdomain = hostOf(ordinal), pod.Name, sts.Spec.ServiceName
	for _, claim := range sts.Spec.VolumeClaimTemplates {
		source := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: names.Claim(claim.Name, pod.Name)}
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: claim.Name, VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: source}})
		if first {
			if err := k.createClaim(ctx, claim.DeepCopy(), types.NamespacedName{Namespace: pod.Namespace, Name: source.ClaimName}); err != nil {
				return nil, err
			}
		}
	}
	if err := k.api.Create(ctx, pod); err != nil {
		return nil, err
	}
	return pod, nil
}

// createClaim makes a claim that is bound. It takes off the finalizer, because no controller would.
func (k *kubelet) createClaim(ctx context.Context, claim *corev1.PersistentVolumeClaim, key types.NamespacedName) error {
	claim.Namespace, claim.Name, claim.Spec.VolumeName = key.Namespace, key.Name, key.Namespace+"-"+key.Name
	if err := k.api.Create(ctx, claim); client.IgnoreAlreadyExists(err) != nil {
		return err
	}
	patch := fmt.Appendf(nil, `{"metadata":{"finalizers":null},"status":{"phase":"Bound","capacity":{"storage":%q}}}`, claim.Spec.Resources.Requests.Storage())
	return k.api.Status().Patch(ctx, claim, client.RawPatch(types.MergePatchType, patch))
}

func runningStatus(pod *corev1.Pod, ip string) corev1.PodStatus {
	now := metav1.Now()
	status := corev1.PodStatus{Phase: corev1.PodRunning, QOSClass: pod.Status.QOSClass, PodIP: ip, PodIPs: []corev1.PodIP{{IP: ip}}, StartTime: &now}
	for _, kind := range []corev1.PodConditionType{corev1.PodScheduled, corev1.PodReadyToStartContainers, corev1.PodInitialized, corev1.ContainersReady, corev1.PodReady} {
		status.Conditions = append(status.Conditions, corev1.PodCondition{Type: kind, Status: corev1.ConditionTrue, LastTransitionTime: now})
	}
	for _, c := range pod.Spec.InitContainers {
		state := corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Reason: "Completed", StartedAt: now, FinishedAt: now}}
		status.InitContainerStatuses = append(status.InitContainerStatuses, corev1.ContainerStatus{Name: c.Name, Image: c.Image, Ready: true, State: state})
	}
	for _, c := range pod.Spec.Containers {
		state := corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: now}}
		status.ContainerStatuses = append(status.ContainerStatuses, corev1.ContainerStatus{Name: c.Name, Image: c.Image, Ready: true, Started: new(true), State: state})
	}
	return status
}

// stopPod takes the node out of its cluster, and finishes the pod's deletion.
func (k *kubelet) stopPod(ctx context.Context, c *cluster, place *slot) error {
	if place.stop != nil {
		place.stop()
		place.stop = nil
	}
	c.Leave(place.pod.Name)
	if err := k.api.Delete(ctx, place.pod, client.GracePeriodSeconds(0)); client.IgnoreNotFound(err) != nil {
		return err
	}
	*place = slot{notBefore: time.Now().Add(restartTakes)}
	return nil
}
