package preview

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/plan"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/settings"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

// idealWorld is a cluster without shards in which every step takes effect at once.
type idealWorld struct {
	model.Observation
	es *v1.Elasticsearch
	// attributes holds what the members last reported.
	attributes map[string]map[string]string
	// down holds the pods that were not members. They join when nothing else is left to do.
	down  map[types.UID]bool
	made  int
	steps []ForecastStep
	// revived names the nodes that joined by themselves, and stepsBefore counts the steps that did not wait for them.
	revived     []string
	stepsBefore int
}

func newIdealWorld(now time.Time, es *v1.Elasticsearch, want *desired.Cluster) *idealWorld {
	w := &idealWorld{es: es, attributes: map[string]map[string]string{}, down: map[types.UID]bool{}}
	want.OwnPDBs, want.Paused = false, false
	w.Observation = model.Observation{
		Now: now, Desired: want, Ledger: es.Status.Orchestration.DeepCopy(), ClusterUUID: es.Status.ClusterUUID,
		NodeSets: map[string]model.NodeSet{}, StatefulSets: map[string]model.StatefulSet{}, UpgradeSnapshot: &model.UpgradeSnapshot{Succeeded: true},
		ES: &esstate.Cluster{
			UUID: cmp.Or(es.Status.ClusterUUID, "new"), Master: es.Status.ElectedMaster, Health: v1.HealthGreen,
			Persistent: map[string]string{}, Routing: &esstate.Routing{}, Deprecations: &esstate.Deprecations{},
		},
	}
	if w.Ledger == nil {
		return w
	}
	w.follow()
	w.steps = nil
	for i := range w.Claims {
		set, _, _ := names.ParseNode(es.Name, w.Claims[i].Node)
		w.Claims[i].Bound = !w.Ledger.Set(set).Unprovisioned
	}
	members := map[string]v1.NodeStatus{}
	for _, m := range es.Status.Nodes {
		members[m.Name] = m
	}
	for i := range w.Pods {
		pod := &w.Pods[i]
		if m, ok := members[pod.Name]; ok {
			pod.Revision, pod.Version, w.attributes[pod.Name] = m.Revision, esversion.Of(m.Version), m.Attributes
		} else {
			w.down[pod.UID], pod.Started, pod.Running, pod.Ready = true, false, false, false
			pod.OutOfServiceSince = now
			pod.Problem = &model.Hold{Reason: v1.ReasonImagePullFailed}
		}
	}
	w.recallTrials()
	w.recallOutdatedClaims()
	w.elect()
	return w
}

// reviveNodes lets the nodes that were down start and join, and reports whether there were any.
func (w *idealWorld) reviveNodes() bool {
	if len(w.down) == 0 {
		return false
	}
	for i := range w.Pods {
		pod := &w.Pods[i]
		if w.down[pod.UID] {
			w.revived, w.stepsBefore = append(w.revived, pod.Name), len(w.steps)
		}
		pod.Started, pod.Running, pod.Ready, pod.Problem = true, true, true, nil
	}
	for i := range w.Claims {
		w.Claims[i].Bound = true
	}
	clear(w.down)
	w.elect()
	return true
}

// carryOut applies a plan.
func (w *idealWorld) carryOut(next *plan.Plan) error {
	if !next.Acts() {
		return nil
	}
	w.Ledger, w.ClusterUUID = next.Ledger, next.ClusterUUID
	var restarted, drained, grown, edited []string
	for _, step := range next.Steps {
		switch step := step.(type) {
		case model.DeletePod:
			restarted = append(restarted, step.Name)
		case model.GrowClaim:
			c := w.claim(step.Name)
			c.Request, c.Capacity, grown = step.Bytes, step.Bytes, settings.Union(grown, []string{c.Node})
		case model.StampClaim:
			w.claim(step.Name).Stamp = step.Stamp
		case model.EditClaim:
			c := w.claim(step.Name)
			c.Metadata, c.AttributesClass, edited = step.Edited(c.Metadata), cmp.Or(step.AttributesClass, c.AttributesClass), settings.Union(edited, []string{c.Node})
		case model.DeleteClaim:
			w.Claims = slices.DeleteFunc(w.Claims, func(c model.Claim) bool { return c.Name == step.Name })
		case model.PutSettings:
			drained = w.putSettings(step.Change)
		case model.ExcludeVoters:
			for _, name := range slices.Concat(step.Names, step.IDs) {
				w.ES.VotingExclusions = append(w.ES.VotingExclusions, esstate.VotingExclusion{ID: name, Name: name})
			}
		case model.ClearVotingExclusions:
			w.ES.VotingExclusions = nil
		case model.WriteNodeSet:
			w.NodeSets[step.Grant.Name] = model.NodeSet{Grant: step.Grant.Grant, Replicas: step.Replicas, Scaled: step.Scaled}
		case model.RemoveSet:
			delete(w.NodeSets, step.Set)
			delete(w.StatefulSets, step.Set)
		case model.WriteDiscovery, model.WritePDBs, model.Flush: // follow copies discovery, and the others change nothing here
		default:
			return fmt.Errorf("the preview does not know the step %T", step)
		}
	}
	w.note(ActionDrain, drained)
	w.note(ActionGrowVolume, grown)
	w.note(ActionEditVolume, edited)
	w.replace()
	w.restart(restarted)
	w.follow()
	w.elect()
	return nil
}

func (w *idealWorld) needs() []string {
	if len(w.steps) == w.stepsBefore {
		return nil
	}
	return w.revived
}

func (w *idealWorld) claim(name string) *model.Claim {
	return &w.Claims[slices.IndexFunc(w.Claims, func(c model.Claim) bool { return c.Name == name })]
}

func (w *idealWorld) putSettings(change esstate.SettingsChange) (newlyExcluded []string) {
	before := settings.Split(w.ES.Persistent[settings.Exclude])
	for key, value := range change.Persistent {
		if delete(w.ES.Persistent, key); value != nil {
			w.ES.Persistent[key] = *value
		}
	}
	return settings.Without(settings.Split(w.ES.Persistent[settings.Exclude]), before)
}

func (w *idealWorld) note(action string, nodes []string) {
	if len(nodes) == 0 {
		return
	}
	master := slices.ContainsFunc(w.Pods, func(pod model.Pod) bool { return pod.Roles.Master() && slices.Contains(nodes, pod.Name) })
	w.steps = append(w.steps, ForecastStep{Action: action, Nodes: nodes, Master: master})
}

func (w *idealWorld) restart(nodes []string) {
	w.note(ActionRestart, nodes)
	for i := range w.Pods {
		if pod := &w.Pods[i]; slices.Contains(nodes, pod.Name) {
			set, _, _ := names.ParseNode(w.es.Name, pod.Name)
			step := &w.steps[len(w.steps)-1]
			step.Because = settings.Union(step.Because, w.causes(set))
			delete(w.down, pod.UID)
			*pod = w.newPod(pod.Name, w.Ledger.Set(set))
		}
	}
}

// causes names the fields for which a set's pods restart.
func (w *idealWorld) causes(set string) []string {
	before, after := cmp.Or(w.es.Status.Orchestration.Set(set), w.Ledger.Set(set)), w.Ledger.Set(set)
	if before.Revision == after.Revision {
		return model.ChangedFields(before.OnLastGood().Template, after.Template)
	}
	return model.ChangedFields(before.Template, after.Template)
}

func (w *idealWorld) newPod(name string, set *v1.SetGrant) model.Pod {
	w.made++
	g := set.ForPods()
	return model.Pod{
		Name: name, UID: types.UID(strconv.Itoa(w.made)), Revision: g.Revision, Version: esversion.Of(g.Template.Version),
		Roles: g.Template.Roles, Ephemeral: desired.TemplateIsEphemeral(g.Template), Started: true, Running: true, Ready: true,
	}
}

// follow does the work of the NodeSet and StatefulSet controllers.
func (w *idealWorld) follow() {
	w.Discovery = &w.Ledger.Discovery
	surplus := map[string]bool{}
	for _, pod := range w.Pods {
		surplus[pod.Name] = true
	}
	for i := range w.Ledger.Sets {
		g := &w.Ledger.Sets[i]
		w.StatefulSets[g.Name] = model.StatefulSet{Sequence: g.Sequence, Replicas: g.Size, Revision: g.ForPods().Revision, Observed: true}
		var joined []string
		for ordinal := range g.Size {
			name := names.Node(w.es.Name, g.Name, ordinal)
			if !surplus[name] {
				w.Pods, joined = append(w.Pods, w.newPod(name, g)), append(joined, name)
				w.addClaims(name, g)
			}
			delete(surplus, name)
		}
		w.note(ActionJoin, joined)
	}
	for _, pod := range w.Pods {
		if surplus[pod.Name] {
			w.note(ActionLeave, []string{pod.Name})
			delete(w.down, pod.UID)
		}
	}
	w.Pods = slices.DeleteFunc(w.Pods, func(pod model.Pod) bool { return surplus[pod.Name] })
}

// elect does Elasticsearch's work: running pods are members, and masters that are not excluded vote.
func (w *idealWorld) elect() {
	w.ES.Members, w.ES.Voters = nil, nil
	for _, pod := range w.Pods {
		if w.down[pod.UID] {
			continue
		}
		attributes := map[string]string{v1.AttributeHost: pod.Name}
		for _, a := range w.Desired.Awareness {
			attributes[a.Name] = cmp.Or(w.attributes[pod.Name][a.Name], pod.Name)
		}
		w.ES.Members = append(w.ES.Members, esstate.Member{Name: pod.Name, ID: pod.Name, PodUID: pod.UID, Attributes: attributes})
		if pod.Roles.Master() && !slices.ContainsFunc(w.ES.VotingExclusions, func(e esstate.VotingExclusion) bool { return e.Name == pod.Name }) {
			w.ES.Voters = append(w.ES.Voters, pod.Name)
		}
	}
	if len(w.ES.Voters) > 0 && !slices.Contains(w.ES.Voters, w.ES.Master) {
		w.ES.Master = w.ES.Voters[0]
	}
	// There is no voting configuration while a master runs 6.8.
	if slices.ContainsFunc(w.Pods, func(pod model.Pod) bool { return pod.Roles.Master() && pod.Version.Zen1() }) {
		w.ES.Voters = nil
	}
}
