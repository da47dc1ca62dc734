package elasticsearch

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/observed"
	"github.com/shardwright/shardwright/internal/orchestrate"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/render"
)

func (p *pass) observePods(ctx context.Context, from reader, o *model.Observation) error {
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
		pod := observed.Pod(item)
		// A pod of an earlier StatefulSet is not ours to restart. The garbage collector is on its way.
		if owner, sts := metav1.GetControllerOfNoCopy(item), p.seen.statefulSets[set]; owner != nil && (sts == nil || owner.UID != sts.UID) {
			pod.Terminating = true
		}
		p.seen.anyRunning = p.seen.anyRunning || pod.Running
		p.seen.pods[item.Name] = item
		o.Pods = append(o.Pods, pod)
	}
	slices.SortFunc(o.Pods, func(a, b model.Pod) int { return cmp.Compare(a.Name, b.Name) })
	return nil
}

// findPodProblems comes after the claims are read, because they can be why a pod is not scheduled.
func (p *pass) findPodProblems(ctx context.Context, _ reader, o *model.Observation) error {
	configs, err := p.setConfigsWithMissingValues(ctx)
	if err != nil {
		return err
	}
	claims := map[string][]*corev1.PersistentVolumeClaim{}
	for _, c := range o.Claims {
		if !c.Bound {
			claims[c.Node] = append(claims[c.Node], p.seen.claims[c.Name])
		}
	}
	for i := range o.Pods {
		pod := p.seen.pods[o.Pods[i].Name]
		problem, recheckAfter := observed.PodProblem(pod, claims[pod.Name], o.Now)
		o.Pods[i].Problem = cmp.Or(p.missingValue(pod, configs[pod.Labels[v1.LabelNodeSet]]), problem)
		p.seen.recheckAfter = orchestrate.Sooner(p.seen.recheckAfter, recheckAfter)
	}
	return nil
}

// setConfigsWithMissingValues reads, from the cache, the config of each set whose NodeSet reports that some
// pod lacks the value of an attribute. The result is keyed by set.
func (p *pass) setConfigsWithMissingValues(ctx context.Context) (map[string]render.SetConfig, error) {
	configs := map[string]render.SetConfig{}
	for set, nodeSet := range p.seen.nodeSets {
		if !slices.ContainsFunc(nodeSet.Status.Waits, func(w v1.Wait) bool { return w.Reason == v1.ReasonNodeLabelMissing }) {
			continue
		}
		configMap := &corev1.ConfigMap{}
		if found, err := p.reader(false).get(ctx, names.SetConfig(p.es.Name, set), configMap); err != nil {
			return nil, err
		} else if found {
			configs[set] = render.ReadSetConfig(configMap)
		}
	}
	return configs, nil
}

// missingValue is the problem of a pod that cannot start because it lacks the value of an attribute, or nil.
func (p *pass) missingValue(pod *corev1.Pod, config render.SetConfig) *model.Hold {
	if pod.Status.Phase != corev1.PodPending {
		return nil
	}
	if waits := config.MissingValues(pod, p.options.Validation.Exposes); len(waits) > 0 {
		return new(model.HoldFromStatus(waits[0]))
	}
	return nil
}
