// Package preview says what an edit will do. It runs the planner to its end on a model in which every step succeeds.
package preview

import (
	"errors"
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/plan"
	"github.com/shardwright/shardwright/internal/plan/explain"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/plan/settings"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

// The actions of a forecast.
const (
	ActionJoin       = "Join"
	ActionDrain      = "Drain"
	ActionLeave      = "Leave"
	ActionRestart    = "Restart"
	ActionGrowVolume = "GrowVolume"
	ActionEditVolume = "EditVolume"
	ActionReplace    = "Replace"

	ActionAwaitWindow   = "AwaitWindow"
	ActionSoak          = "Soak"
	ActionAwaitApproval = "AwaitApproval"
)

// previewWork bounds a preview, in nodes times passes, to about a second.
const previewWork = 1_000_000

// Forecast is what the planner would do with a spec, if nothing failed and every drain could finish.
type Forecast struct {
	Steps []ForecastStep `json:"steps"`
	// Stalls is where it would stop and wait for a person. A pause comes first, and holds all steps.
	Stalls []v1.Wait `json:"stalls,omitempty"`
	// Needs names the nodes that are down, that no step repairs, and that have to come back for some steps to follow.
	Needs []string `json:"needs,omitempty"`
}

// ForecastStep is one action on nodes that take it together.
type ForecastStep struct {
	Action string   `json:"action"`
	Nodes  []string `json:"nodes"`
	// Master is whether the nodes include a master.
	Master bool `json:"master,omitempty"`
	// Because names the fields that cause a restart.
	Because []string `json:"because,omitempty"`
	// Detail says how long a window or a canary is waited for, or how the change is approved.
	Detail string `json:"detail,omitempty"`
}

// Run runs the planner to its end on a model made from the last observation. es is the new spec with
// the live status, and nodeSets carry what autoscalers and restarts of one set have asked for.
// Status does not say where shards are, so a drain's outcome is not foreseen.
func Run(es *v1.Elasticsearch, nodeSets []v1.NodeSet, secureSettingsChanged bool) (Forecast, error) {
	return RunAt(time.Now(), es, nodeSets, secureSettingsChanged)
}

// RunAt is Run at a given time, which decides whether a window is open. Its clock moves only to pass windows and soaks.
func RunAt(now time.Time, es *v1.Elasticsearch, nodeSets []v1.NodeSet, secureSettingsChanged bool) (Forecast, error) {
	if es.Status.ClusterUUID != "" && len(es.Status.Nodes) == 0 {
		return Forecast{}, errors.New("no elected master answered at the last observation, so the state of the nodes is not known")
	}
	inputs := desired.Inputs{SecureSettings: secureSettingsDigest(es, secureSettingsChanged)}
	for i := range nodeSets {
		if set := &nodeSets[i]; metav1.IsControlledBy(set, es) {
			inputs.Add(set.Spec.Set, set)
		}
	}
	want, err := desired.Resolve(es, inputs)
	if err != nil {
		return Forecast{}, err
	}
	world := newIdealWorld(now, es, want)
	for work := 0; work < previewWork; work += len(world.Pods) + 1 {
		next := plan.Next(&world.Observation)
		if !next.Acts() && !world.reviveNodes() && !world.passGate(&next) {
			return Forecast{Steps: world.steps, Needs: world.needs(), Stalls: append(world.pause(), stalls(next.Waits)...)}, nil
		}
		if err := world.carryOut(&next); err != nil {
			return Forecast{}, err
		}
	}
	return Forecast{}, errors.New("the change is too large to preview")
}

// stalls picks the waits that only a person can end.
func stalls(waits []explain.Wait) (picked []v1.Wait) {
	for _, w := range waits {
		if w.Stalls() {
			picked = append(picked, w.Wait)
		}
	}
	return picked
}

// secureSettingsDigest stands in for the digest, which only a reader of the Secrets can know.
func secureSettingsDigest(es *v1.Elasticsearch, changed bool) string {
	switch {
	case len(es.Spec.SecureSettings) == 0:
		return ""
	case changed || es.Status.Orchestration == nil:
		return "changed"
	case es.Status.SecureSettings != "":
		return es.Status.SecureSettings
	}
	// An earlier release keeps it only in the grants.
	digest, newest := "changed", int64(0)
	for _, g := range es.Status.Orchestration.Sets {
		if g.Sequence > newest && g.Template.SecureSettings != "" {
			digest, newest = g.Template.SecureSettings, g.Sequence
		}
	}
	return digest
}

// Summary is the forecast in a few lines, one for each kind of consequence.
func (f Forecast) Summary() []string {
	var heads []string
	nodes := map[string][]string{}
	for _, step := range f.Steps {
		head := step.headline()
		if nodes[head] == nil {
			heads = append(heads, head)
		}
		nodes[head] = settings.Union(nodes[head], step.Nodes)
	}
	var lines []string
	for _, head := range heads {
		const most = 12
		listed := strings.Join(nodes[head][:min(most, len(nodes[head]))], ", ")
		if more := len(nodes[head]) - most; more > 0 {
			listed += fmt.Sprintf(" and %d more", more)
		}
		lines = append(lines, head+": "+listed)
	}
	if len(f.Needs) > 0 {
		lines = append(lines, "will wait for nodes that are down: "+model.Brief(f.Needs))
	}
	for _, w := range f.Stalls {
		if w.Reason == v1.ReasonPaused {
			lines = append(lines, w.Message)
		} else {
			lines = append(lines, "will stop: "+w.String())
		}
	}
	return lines
}

func (s ForecastStep) headline() string {
	switch {
	case s.Action == ActionJoin && s.Master:
		return "masters will join"
	case s.Action == ActionJoin:
		return "will join"
	case s.Action == ActionDrain:
		return "will be drained"
	case s.Action == ActionLeave && s.Master:
		return "masters will leave, one at a time"
	case s.Action == ActionLeave:
		return "will leave"
	case s.Action == ActionAwaitWindow:
		return "will wait for a window " + s.Detail
	case s.Action == ActionSoak:
		return "will soak as the canary " + s.Detail
	case s.Action == ActionAwaitApproval:
		return "will wait for approval, " + s.Detail + ", after the canary"
	case s.Action == ActionGrowVolume:
		return "volumes will grow, without a restart"
	case s.Action == ActionEditVolume:
		return "claims will be edited in place"
	case s.Action == ActionReplace:
		return "will be replaced with new, empty volumes, one at a time"
	}
	return "will restart because of " + strings.Join(s.Because, ", ")
}
