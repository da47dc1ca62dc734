//go:build e2e

package harness

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// State is the part of the elected master's cluster state that scenarios look at.
type State struct {
	UUID    string `json:"cluster_uuid"`
	Version int64
	Master  string `json:"master_node"`
	// Nodes are the members, by ID.
	Nodes map[string]struct {
		Name       string
		Attributes map[string]string
	}
	Metadata struct {
		Coordination struct {
			Voters     []string            `json:"last_committed_config"`
			Exclusions []map[string]string `json:"voting_config_exclusions"`
		} `json:"cluster_coordination"`
	}
}

// Has reports whether this very pod, and not an earlier one of its name, is a member.
func (s State) Has(pod *corev1.Pod) bool {
	for _, node := range s.Nodes {
		if node.Attributes[v1.AttributePodUID] == string(pod.UID) {
			return true
		}
	}
	return false
}

func (r *REST) state(ctx context.Context) (State, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	var state State
	err := r.Do(ctx, http.MethodGet, "/_cluster/state/version,master_node,nodes,metadata?master_timeout=2s"+
		"&filter_path=cluster_uuid,version,master_node,nodes,metadata.cluster_coordination", "", &state)
	return state, err
}

// State asks the elected master.
func (s *Scenario) State() State {
	s.T.Helper()
	var state State
	s.Eventually(func() (err error) {
		state, err = s.REST.state(s.T.Context())
		return err
	}).Should(Succeed())
	return state
}

// Call repeats a request until it succeeds, as through an election. A bad request ends the scenario.
func (s *Scenario) Call(method, path, body string, out any) {
	s.T.Helper()
	s.Eventually(func() error {
		// Not the test's context, so that cleanups can call too.
		err := s.REST.Do(context.Background(), method, path, body, out)
		if status, ok := errors.AsType[*StatusError](err); ok && status.Code == http.StatusBadRequest {
			return StopTrying("bad request").Wrap(err)
		}
		return err
	}).Should(Succeed(), "%s %s", method, path)
}

// Settings are the cluster settings in force, with flat keys and lists joined by commas.
func (s *Scenario) Settings() map[string]string {
	s.T.Helper()
	var answer struct{ Persistent, Transient map[string]any }
	s.Call(http.MethodGet, "/_cluster/settings?flat_settings=true", "", &answer)
	settings := map[string]string{}
	for _, layer := range []map[string]any{answer.Persistent, answer.Transient} {
		for key, value := range layer {
			settings[key] = fmt.Sprint(value)
			if _, list := value.([]any); list {
				settings[key] = strings.Join(strings.Fields(strings.Trim(settings[key], "[]")), ",")
			}
		}
	}
	return settings
}

// Shard is one copy of a shard. Node is empty while it is unassigned.
type Shard struct{ Index, Shard, State, Node string }

// Shards lists the copies of the shards of an index.
func (s *Scenario) Shards(index string) []Shard {
	s.T.Helper()
	var shards []Shard
	s.Call(http.MethodGet, "/_cat/shards/"+index+"?format=json&h=index,shard,state,node", "", &shards)
	return shards
}
