package cli

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
)

// clusterView is a status, with the ledger and the members joined by node. It is the output of -o json.
type clusterView struct {
	Namespace string    `json:"namespace"`
	Name      string    `json:"name"`
	Phase     v1.Phase  `json:"phase,omitempty"`
	Health    v1.Health `json:"health"`
	Version   string    `json:"version,omitempty"`
	// Current is false until the operator has seen the latest spec.
	Current       bool                 `json:"current"`
	ClusterUUID   string               `json:"clusterUUID,omitempty"`
	ElectedMaster string               `json:"electedMaster,omitempty"`
	Members       int32                `json:"members"`
	Granted       int32                `json:"granted"`
	Sets          []setView            `json:"sets,omitempty"`
	Awareness     []v1.AwarenessStatus `json:"awareness,omitempty"`
	Progress      *v1.Progress         `json:"progress,omitempty"`
	Rollout       v1.RolloutStatus     `json:"rollout,omitzero"`
	Waits         []v1.Wait            `json:"waits,omitempty"`
	Snapshots     *v1.SnapshotsStatus  `json:"snapshots,omitempty"`
	// Problems are the false conditions that tell of trouble which the phase does not show.
	Problems []metav1.Condition `json:"problems,omitempty"`
	// Pods is present only while Elasticsearch does not answer.
	Pods []podView `json:"pods,omitempty"`
	// LiveError says why disk use or shards are missing.
	LiveError string `json:"liveError,omitempty"`
}

type setView struct {
	Name  string     `json:"name"`
	Roles v1.Roles   `json:"roles,omitempty"`
	Nodes []nodeView `json:"nodes,omitempty"`
}

type nodeView struct {
	Name       string            `json:"name"`
	Member     bool              `json:"member"`
	Outdated   bool              `json:"outdated,omitempty"`
	Version    string            `json:"version,omitempty"`
	Attributes map[string]string `json:"attributes,omitempty"`
	Change     *v1.Change        `json:"change,omitempty"`
	Disk       *diskView         `json:"disk,omitempty"`
	Shards     *int              `json:"shards,omitempty"`

	ordinal int32
}

// problemConditions are shown while they are false, in this order.
var problemConditions = []string{
	v1.ConditionShardsAssigned, v1.ConditionDisksHealthy, v1.ConditionMastersSpread, v1.ConditionCertificateChainComplete, v1.ConditionRolesDefined,
}

func viewOf(es *v1.Elasticsearch) clusterView {
	status := &es.Status
	view := clusterView{
		Namespace: es.Namespace, Name: es.Name,
		Phase: status.Phase, Health: cmp.Or(status.Health, v1.HealthUnknown), Version: status.Version,
		Current:     status.ObservedGeneration >= es.Generation,
		ClusterUUID: status.ClusterUUID, ElectedMaster: status.ElectedMaster, Members: status.AvailableNodes,
		Awareness: status.Awareness, Progress: status.Progress, Rollout: status.Rollout, Waits: status.Waits, Snapshots: status.Snapshots,
	}
	for _, kind := range problemConditions {
		if meta.IsStatusConditionFalse(status.Conditions, kind) {
			view.Problems = append(view.Problems, *meta.FindStatusCondition(status.Conditions, kind))
		}
	}
	ledger := cmp.Or(status.Orchestration, &v1.Orchestration{})

	// A node can be granted, a member, or in a change, each without the others.
	nodes := map[string]*nodeView{}
	node := func(name string) *nodeView {
		nodes[name] = cmp.Or(nodes[name], &nodeView{Name: name})
		return nodes[name]
	}
	for _, set := range ledger.Sets {
		view.Sets = append(view.Sets, setView{Name: set.Name, Roles: set.Template.Roles})
		view.Granted += set.Size
		for ordinal := range set.Size {
			node(names.Node(es.Name, set.Name, ordinal))
		}
	}
	for _, member := range status.Nodes {
		n := node(member.Name)
		n.Member, n.Version, n.Attributes = true, member.Version, member.Attributes
		set, _, _ := names.ParseNode(es.Name, member.Name)
		grant := ledger.Set(set)
		n.Outdated = grant != nil && member.Revision != "" && member.Revision != grant.Revision
	}
	for i, change := range ledger.Changes {
		node(change.Node).Change = &ledger.Changes[i]
	}
	for _, n := range nodes {
		view.place(*n)
	}
	slices.SortFunc(view.Sets, func(a, b setView) int { return cmp.Compare(a.Name, b.Name) })
	for _, set := range view.Sets {
		slices.SortFunc(set.Nodes, func(a, b nodeView) int { return cmp.Or(cmp.Compare(a.ordinal, b.ordinal), cmp.Compare(a.Name, b.Name)) })
	}
	return view
}

// toldOnce leaves out the one of a problem and a wait that only repeats the other. Whichever has the remedy stays.
func (v clusterView) toldOnce() (problems []metav1.Condition, waits []v1.Wait) {
	waits = slices.Clone(v.Waits)
	for _, problem := range v.Problems {
		i := slices.IndexFunc(waits, func(w v1.Wait) bool {
			return w.Reason == problem.Reason && strings.HasPrefix(problem.Message, w.Message)
		})
		if i >= 0 && waits[i].Stalls() {
			continue
		}
		if problems = append(problems, problem); i >= 0 {
			waits = slices.Delete(waits, i, i+1)
		}
	}
	return problems, waits
}

// with adds what was read from Elasticsearch and the pods.
func (v clusterView) with(live liveState) clusterView {
	for _, set := range v.Sets {
		for i, n := range set.Nodes {
			set.Nodes[i].Disk, set.Nodes[i].Shards = live.disks[n.Name], live.shards[n.Name]
		}
	}
	if live.err != nil {
		v.LiveError = live.err.Error()
	}
	if live.silent || v.Health == v1.HealthUnknown {
		for i := range live.pods {
			v.Pods = append(v.Pods, viewOfPod(&live.pods[i]))
		}
	}
	return v
}

// place files a node under its set. One that is not named as ours are goes under a set without a name.
func (v *clusterView) place(n nodeView) {
	set, ordinal, ok := names.ParseNode(v.Name, n.Name)
	if !ok {
		set = ""
	}
	n.ordinal = ordinal
	i := slices.IndexFunc(v.Sets, func(s setView) bool { return s.Name == set })
	if i < 0 {
		i, v.Sets = len(v.Sets), append(v.Sets, setView{Name: set})
	}
	v.Sets[i].Nodes = append(v.Sets[i].Nodes, n)
}
