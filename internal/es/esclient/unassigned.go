package esclient

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/elastic/go-elasticsearch/v8/esapi"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
)

// An explanation runs every decider on every node, so one shard is explained, and the answer is remembered.
const (
	// lastingMaxAge applies while the shard has an obstacle and the number of unassigned copies stands still.
	lastingMaxAge = time.Minute
	passingMaxAge = 10 * time.Second
)

// rememberedExplanation is an answer, with the circumstances in which it was given.
type rememberedExplanation struct {
	at                    time.Time
	why                   *esstate.Unplaced
	health                v1.Health
	unassigned            int
	members               []incarnation
	persistent, transient map[string]string
}

// sameCluster reports whether nothing has happened that would make the answer wrong at once.
func (r *rememberedExplanation) sameCluster(now *rememberedExplanation) bool {
	return r.health == now.health && slices.Equal(r.members, now.members) && maps.Equal(r.persistent, now.persistent) && maps.Equal(r.transient, now.transient)
}

func (r *rememberedExplanation) maxAge(unassigned int) time.Duration {
	if r.why != nil && r.why.Obstacle != "" && r.unassigned == unassigned {
		return lastingMaxAge
	}
	return passingMaxAge
}

// whyUnassigned explains one unassigned copy, or returns nil. It stays with the same copy for as long as that
// is unassigned, so that the status stays the same too.
func (c *Client) whyUnassigned(ctx context.Context, master Endpoint, cluster *esstate.Cluster) *esstate.Unplaced {
	last := &c.memory.explanation
	if cluster.Inactive.Unassigned == 0 {
		*last = rememberedExplanation{}
		return nil
	}
	if cluster.Health == v1.HealthRed && cluster.Routing == nil {
		return nil // Only the routing can name a primary. Left to choose, Elasticsearch may explain a replica.
	}
	next := rememberedExplanation{
		at: c.now(), health: cluster.Health, unassigned: cluster.Inactive.Unassigned, persistent: cluster.Persistent, transient: cluster.Transient,
	}
	for _, member := range cluster.Members {
		next.members = append(next.members, incarnationOf(member))
	}
	if last.why != nil && !mayBeTheCause(cluster, last.why.Shard) {
		last.why = nil
	}
	current := last.sameCluster(&next)
	if current && next.at.Sub(last.at) < last.maxAge(next.unassigned) {
		return last.why
	}
	var err error
	if last.why != nil {
		next.why, err = c.explainUnassigned(ctx, master, &last.why.Shard)
	}
	if next.why == nil && err == nil {
		next.why, err = c.explainUnassigned(ctx, master, firstCause(cluster))
	}
	if err != nil && current {
		next.why = last.why
	}
	if ctx.Err() == nil {
		*last = next
	}
	return next.why
}

// causes reports whether a copy is one of those that give the cluster its health.
func causes(health v1.Health, s esstate.Shard) bool {
	return s.State == esstate.Unassigned && s.Primary == (health == v1.HealthRed)
}

func mayBeTheCause(cluster *esstate.Cluster, shard esstate.Shard) bool {
	return cluster.Routing == nil || slices.ContainsFunc(cluster.Routing.Shards, func(s esstate.Shard) bool {
		return causes(cluster.Health, s) && s.Index == shard.Index && s.Number == shard.Number && s.Primary == shard.Primary
	})
}

// firstCause picks a copy from the routing. It returns nil if it finds none, which leaves the choice to Elasticsearch.
func firstCause(cluster *esstate.Cluster) *esstate.Shard {
	if cluster.Routing != nil {
		if i := slices.IndexFunc(cluster.Routing.Shards, func(s esstate.Shard) bool { return causes(cluster.Health, s) }); i >= 0 {
			return &cluster.Routing.Shards[i]
		}
	}
	return nil
}

// explainUnassigned asks about a copy, or about any if shard is nil. It returns neither an answer nor an error
// if the copy has been assigned or deleted meanwhile.
func (c *Client) explainUnassigned(ctx context.Context, master Endpoint, shard *esstate.Shard) (*esstate.Unplaced, error) {
	request := esapi.ClusterAllocationExplainRequest{FilterPath: []string{
		"index", "shard", "primary", "current_state", "can_allocate", "allocate_explanation",
		"node_allocation_decisions.node_name", "node_allocation_decisions.deciders",
	}}
	if shard != nil {
		body, err := json.Marshal(shardID{shard.Index, shard.Number, shard.Primary})
		if err != nil {
			return nil, err
		}
		request.Body = bytes.NewReader(body)
	}
	var answer unassignedExplanation
	err := c.callWithin(ctx, master, "why a shard is unassigned", bounds{c.limits.optional, mediumAnswer}, request, &answer)
	switch status := refusalOf(err).status; {
	case status == http.StatusBadRequest, status == http.StatusNotFound:
		return nil, nil
	case err != nil || answer.State != "unassigned":
		return nil, err
	}
	return answer.unplaced(), nil
}

type shardID struct {
	Index   string `json:"index"`
	Shard   int    `json:"shard"`
	Primary bool   `json:"primary"`
}

type unassignedExplanation struct {
	shardID
	explanation
	State       string `json:"current_state"`
	CanAllocate string `json:"can_allocate"`
	Summary     string `json:"allocate_explanation"`
}

func (e unassignedExplanation) unplaced() *esstate.Unplaced {
	why := &esstate.Unplaced{
		Shard:       esstate.Shard{Index: e.Index, Number: e.Shard, Primary: e.Primary, State: esstate.Unassigned},
		Explanation: oneLine(e.Summary),
	}
	switch e.CanAllocate {
	case "allocation_delayed":
		why.Explanation = "it waits for its node to return" // Elasticsearch's own words count down the seconds.
	case "yes":
		why.Explanation = "Elasticsearch has found a node for it, and is about to start it there"
	case esstate.NoValidCopy:
		why.Obstacle = esstate.NoValidCopy
	case "no":
		switch telling := e.mostTelling(nil); telling.Decider {
		case "":
			why.Obstacle = esstate.NoDataNode
		case "replica_after_primary_active":
			why.Explanation = telling.steadyText()
		default:
			why.Obstacle, why.Explanation = telling.Decider, telling.steadyText()
		}
	}
	return why
}
