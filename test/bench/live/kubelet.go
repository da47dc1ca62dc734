package main

import (
	"context"
	"fmt"
	"log"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/test/bench/rig"
)

const (
	// stepEvery is how long a recovery or a move of a shard takes.
	stepEvery = time.Second
	// restartTakes is how long a pod stays away once it has been deleted.
	restartTakes = 5 * time.Second
)

// kubelet keeps the pods of every StatefulSet running. It also does the work of the StatefulSet controller, whose
// limit on requests would make a fleet take several times as long to form.
type kubelet struct {
	api     client.Client
	watched client.Reader
	queue   workqueue.TypedDelayingInterface[client.ObjectKey]
	// deleted holds the UIDs of the pods that somebody has deleted.
	deleted   sync.Map
	addresses atomic.Uint32

	mutex    sync.Mutex
	clusters map[client.ObjectKey]*cluster
	sets     map[client.ObjectKey]*set
}

// set is the pods of one StatefulSet.
type set struct {
	mutex   sync.Mutex
	cluster *cluster
	slots   []slot
	retired bool
}

// slot is the place of one ordinal.
type slot struct {
	pod *corev1.Pod
	// stop is nil unless the pod's node is serving.
	stop      func()
	notBefore time.Time
}

func startKubelet(ctx context.Context, api client.Client, watched cache.Cache) (*kubelet, error) {
	k := &kubelet{
		api: api, watched: watched, queue: workqueue.NewTypedDelayingQueue[client.ObjectKey](),
		clusters: map[client.ObjectKey]*cluster{}, sets: map[client.ObjectKey]*set{},
	}
	onSet := func(obj any) { k.queue.Add(client.ObjectKeyFromObject(obj.(*appsv1.StatefulSet))) }
	onPod := func(obj any) {
		if pod, ok := obj.(*corev1.Pod); ok && pod.DeletionTimestamp != nil {
			k.deleted.Store(pod.UID, true)
			k.queue.Add(client.ObjectKey{Namespace: pod.Namespace, Name: names.Set(pod.Labels[v1.LabelCluster], pod.Labels[v1.LabelNodeSet])})
		}
	}
	for kind, handle := range map[client.Object]func(any){&appsv1.StatefulSet{}: onSet, &corev1.Pod{}: onPod} {
		informer, err := watched.GetInformer(ctx, kind)
		if err != nil {
			return nil, err
		}
		handler := toolscache.ResourceEventHandlerFuncs{AddFunc: handle, UpdateFunc: func(_, obj any) { handle(obj) }, DeleteFunc: handle}
		if _, err := informer.AddEventHandler(handler); err != nil {
			return nil, err
		}
	}
	for range 4 {
		go k.work(ctx)
	}
	go k.keepTime(ctx)
	return k, nil
}

func (k *kubelet) admit(c *cluster) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.clusters[c.key] = c
}

// retireAll stops every node for good, and leaves the objects. It fails if a stand-in met a request that it could not
// serve, because the operator then did less work than it would have with a real server.
func (k *kubelet) retireAll() (err error) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	for _, s := range k.sets {
		s.mutex.Lock()
		s.retired = true
		for _, place := range s.slots {
			if place.stop != nil {
				place.stop()
			}
		}
		s.mutex.Unlock()
	}
	for _, c := range k.clusters {
		if request := c.Unknown(); request != "" {
			err = fmt.Errorf("the stand-in cannot serve %s", request)
		}
	}
	clear(k.sets)
	clear(k.clusters)
	return err
}

func (k *kubelet) keepTime(ctx context.Context) {
	for sleep(ctx, stepEvery) == nil {
		k.mutex.Lock()
		clusters := slices.Collect(maps.Values(k.clusters))
		k.mutex.Unlock()
		for _, c := range clusters {
			c.Step()
		}
	}
	k.queue.ShutDown()
}

func (k *kubelet) work(ctx context.Context) {
	for {
		key, closed := k.queue.Get()
		if closed {
			return
		}
		if err := k.sync(ctx, key); err != nil && ctx.Err() == nil {
			log.Printf("running the pods of %s, which will be tried again: %v", key, err)
			k.queue.AddAfter(key, time.Second)
		}
		k.queue.Done(key)
	}
}

// setOf returns nil for a cluster that has been retired.
func (k *kubelet) setOf(sts *appsv1.StatefulSet) *set {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	key := client.ObjectKeyFromObject(sts)
	if c := k.clusters[client.ObjectKey{Namespace: sts.Namespace, Name: sts.Labels[v1.LabelCluster]}]; c != nil && k.sets[key] == nil {
		k.sets[key] = &set{cluster: c}
	}
	return k.sets[key]
}

func (k *kubelet) sync(ctx context.Context, key client.ObjectKey) error {
	sts := &appsv1.StatefulSet{}
	if err := k.watched.Get(ctx, key, sts); err != nil {
		return client.IgnoreNotFound(err)
	}
	s := k.setOf(sts)
	if s == nil {
		return nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.retired {
		return nil
	}
	replicas := int(*sts.Spec.Replicas)
	s.slots = append(s.slots, make([]slot, max(replicas-len(s.slots), 0))...)
	err := rig.InParallel(ctx, len(s.slots), func(_ context.Context, ordinal int) error {
		// The group's context is not used, because a request that it cancelled might have taken effect.
		place := &s.slots[ordinal]
		if place.pod != nil {
			if _, deleted := k.deleted.Load(place.pod.UID); deleted || ordinal >= replicas {
				if err := k.stopPod(ctx, s.cluster, place); err != nil {
					return err
				}
			}
		}
		if ordinal >= replicas || place.stop != nil {
			return nil
		}
		if left := time.Until(place.notBefore); left > 0 {
			k.queue.AddAfter(key, left)
			return nil
		}
		return k.startPod(ctx, s.cluster, sts, ordinal, place)
	})
	if err != nil {
		return err
	}
	return k.report(ctx, sts, s)
}

func (k *kubelet) report(ctx context.Context, sts *appsv1.StatefulSet, s *set) error {
	var running int32
	for _, place := range s.slots {
		if place.stop != nil {
			running++
		}
	}
	if sts.Status.ObservedGeneration == sts.Generation && sts.Status.Replicas == running {
		return nil
	}
	patch := fmt.Appendf(nil, `{"status":{"observedGeneration":%d,"replicas":%d,"readyReplicas":%[2]d,"availableReplicas":%[2]d}}`, sts.Generation, running)
	return k.api.Status().Patch(ctx, sts.DeepCopy(), client.RawPatch(types.MergePatchType, patch))
}
