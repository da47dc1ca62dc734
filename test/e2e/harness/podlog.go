//go:build e2e

package harness

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/tools/cache"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// Life is one pod, as last seen, and when the suite saw it reach each point. A point not reached is zero.
type Life struct {
	Pod *corev1.Pod
	// Running is when the Elasticsearch container started; Stopping, when the pod was asked to stop.
	Created, Running, Stopping, Gone time.Time
}

// podLog records the life of every Elasticsearch pod in a namespace, from a watch, so that none is missed.
type podLog struct {
	mu    sync.Mutex
	lives []Life
}

func watchPods(ctx context.Context, kube *Kube, namespace string) (*podLog, error) {
	log := &podLog{}
	informer := coreinformers.NewFilteredPodInformer(kube.Clientset, namespace, 0, nil,
		func(options *metav1.ListOptions) { options.LabelSelector = v1.LabelNodeSet })
	handler, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(obj any) { log.record(obj, false) },
		UpdateFunc: func(_, obj any) { log.record(obj, false) },
		DeleteFunc: func(obj any) { log.record(obj, true) },
	})
	if err != nil {
		return nil, err
	}
	go informer.RunWithContext(ctx)
	if !cache.WaitForCacheSync(ctx.Done(), handler.HasSynced) {
		return nil, errors.New("the pod watch did not start")
	}
	return log, nil
}

func (l *podLog) record(obj any, gone bool) {
	if missed, ok := obj.(cache.DeletedFinalStateUnknown); ok {
		obj = missed.Obj
	}
	pod, ok := obj.(*corev1.Pod)
	if !ok {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	at := slices.IndexFunc(l.lives, func(life Life) bool { return life.Pod.UID == pod.UID })
	if at < 0 {
		at, l.lives = len(l.lives), append(l.lives, Life{Created: now})
	}
	life := &l.lives[at]
	life.Pod = pod
	running := slices.ContainsFunc(pod.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool { return c.State.Running != nil })
	if running && life.Running.IsZero() {
		life.Running = now
	}
	if (gone || pod.DeletionTimestamp != nil) && life.Stopping.IsZero() {
		life.Stopping = now
	}
	if gone {
		life.Gone = now
	}
}

// all returns the lives in order of creation.
func (l *podLog) all() []Life {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.lives)
}

func (l *podLog) live() []*corev1.Pod {
	var pods []*corev1.Pod
	for _, life := range l.all() {
		if life.Gone.IsZero() {
			pods = append(pods, life.Pod)
		}
	}
	slices.SortFunc(pods, func(a, b *corev1.Pod) int { return cmp.Compare(a.Name, b.Name) })
	return pods
}

func isMaster(pod *corev1.Pod) bool { return pod.Labels[v1.LabelRolePrefix+"master"] == "true" }

// serving is whether a Service would send requests to the pod.
func serving(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}
