package elasticsearch

import (
	"context"
	"fmt"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esclient"
	"github.com/shardwright/shardwright/internal/kube/owned"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/render"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

// objects is what the last observation was made from. Writes name the versions in it. It may be the cache's
// own memory, so nothing in it is ever changed.
type objects struct {
	nodeSets     map[string]*v1.NodeSet         // by set
	statefulSets map[string]*appsv1.StatefulSet // by set
	pods         map[string]*corev1.Pod
	claims       map[string]*corev1.PersistentVolumeClaim
	discovery    *corev1.ConfigMap
	pdbs         map[string]*policyv1.PodDisruptionBudget

	client     *esclient.Client
	anyRunning bool
	// esWaitTime is the time spent waiting for Elasticsearch.
	esWaitTime time.Duration
	// recheckAfter is how long until some pod's problem has lasted long enough to be reported differently. Zero means never.
	recheckAfter time.Duration
}

// Observe reads each kind before the kinds that it creates, so that "the StatefulSet has shrunk and
// the pod is not there" cannot be an accident of timing.
func (p *pass) Observe(ctx context.Context, fresh bool) (*model.Observation, error) {
	if fresh {
		remote{p}.awaitMemory(ctx)
	}
	from := p.reader(fresh)
	p.seen = objects{}
	o := &model.Observation{Now: time.Now(), Ledger: p.es.Status.Orchestration, ClusterUUID: p.es.Status.ClusterUUID}
	for _, observe := range []func(context.Context, reader, *model.Observation) error{
		p.observeNodeSets, p.observeDiscovery, p.observePDBs, p.observeStatefulSets, p.observePods, p.observeClaims,
		p.observeUpgradeSnapshot, p.findPodProblems, p.findTies, p.findDefaultClass, p.confirmUnchanged,
	} {
		if err := observe(ctx, from, o); err != nil {
			return nil, err
		}
	}
	p.seen.client = p.newClient()
	return o, nil
}

// observeNodeSets also resolves the spec, which needs the replica counts that autoscalers have set on NodeSets.
func (p *pass) observeNodeSets(ctx context.Context, from reader, o *model.Observation) (err error) {
	var list v1.NodeSetList
	if err := from.list(ctx, &list); err != nil {
		return err
	}
	inputs := desired.Inputs{SecureSettings: p.access.SecureSettings, UnusableClaims: p.unusableClaims}
	o.NodeSets, p.seen.nodeSets = map[string]model.NodeSet{}, map[string]*v1.NodeSet{}
	for i := range list.Items {
		item := &list.Items[i]
		set, ok := p.setOf(item)
		if !ok {
			continue
		}
		inputs.Add(set, item)
		_, scaled := inputs.Replicas[set]
		p.seen.nodeSets[set] = item
		o.NodeSets[set] = model.NodeSet{
			UID: item.UID, Grant: item.Spec.Grant, Replicas: item.Spec.Replicas, Scaled: scaled,
			Stale: !metav1.IsControlledBy(item, p.es) || item.Spec.Cluster != p.es.Name || item.Spec.Set != set ||
				item.Annotations[v1.AnnotationClusterUUID] != p.es.Status.ClusterUUID && p.es.Status.ClusterUUID != "",
			Terminating: item.DeletionTimestamp != nil, Holds: holdsOf(item), HoldsAreCurrent: item.Status.ObservedGeneration == item.Generation,
		}
	}
	if p.invalid || p.specFrozen {
		o.Desired = desired.Granted(p.es)
		return nil
	}
	o.Desired, err = desired.Resolve(p.es, inputs)
	return err
}

func holdsOf(set *v1.NodeSet) (holds []model.Hold) {
	for _, w := range set.Status.Waits {
		holds = append(holds, model.HoldFromStatus(w))
	}
	return holds
}

// setOf names the set of a NodeSet or StatefulSet, if that is this cluster's.
func (p *pass) setOf(obj client.Object) (string, bool) {
	set := obj.GetLabels()[v1.LabelNodeSet]
	return set, obj.GetName() == names.Set(p.es.Name, set) && owned.Check(p.es, obj) == nil
}

func (p *pass) observeStatefulSets(ctx context.Context, from reader, o *model.Observation) error {
	var list appsv1.StatefulSetList
	if err := from.list(ctx, &list); err != nil {
		return err
	}
	o.StatefulSets, p.seen.statefulSets = map[string]model.StatefulSet{}, map[string]*appsv1.StatefulSet{}
	for i := range list.Items {
		item := &list.Items[i]
		set, ok := p.setOf(item)
		if !ok {
			continue
		}
		sequence, _ := strconv.ParseInt(item.Annotations[v1.AnnotationSequence], 10, 64) // Without one, it is older than every grant.
		p.seen.statefulSets[set] = item
		o.StatefulSets[set] = model.StatefulSet{
			Sequence: sequence, Replicas: *item.Spec.Replicas, Revision: item.Spec.Template.Labels[v1.LabelRevision],
			Observed: item.Status.ObservedGeneration >= item.Generation && item.DeletionTimestamp == nil,
		}
	}
	return nil
}

func (p *pass) observeDiscovery(ctx context.Context, from reader, o *model.Observation) error {
	configMap := &corev1.ConfigMap{}
	found, err := from.get(ctx, names.Discovery(p.es.Name), configMap)
	if found {
		p.seen.discovery = configMap
		if owned.Check(p.es, configMap) == nil {
			o.Discovery = new(render.ReadDiscovery(configMap))
		}
	}
	return err
}

// confirmUnchanged makes the ledger at least as new as everything that was read before it.
func (p *pass) confirmUnchanged(ctx context.Context, from reader, _ *model.Observation) error {
	if !from.fresh {
		return nil
	}
	live := &metav1.PartialObjectMetadata{}
	live.SetGroupVersionKind(v1.GroupVersion.WithKind("Elasticsearch"))
	err := p.Live.Get(ctx, client.ObjectKeyFromObject(p.es), live)
	switch {
	case apierrors.IsNotFound(err):
		return owned.ErrOwnerGone
	case err != nil:
		return fmt.Errorf("reading the Elasticsearch again: %w", err)
	case live.ResourceVersion != p.es.ResourceVersion:
		return owned.Stale(p.es)
	}
	return nil
}
