package esclient

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/elastic/go-elasticsearch/v8/esapi"

	"github.com/shardwright/shardwright/internal/es/esstate"
)

var errUnobserved = errors.New("the elected master is not known")

// PutSettings changes cluster settings. It fails unless every node has acknowledged them.
func (c *Client) PutSettings(ctx context.Context, change esstate.SettingsChange) error {
	if c.master == nil {
		return errUnobserved
	}
	body, err := json.Marshal(struct {
		Persistent map[string]*string `json:"persistent,omitempty"`
		Transient  map[string]*string `json:"transient,omitempty"`
	}(change))
	if err != nil {
		return err
	}
	// The server gives up first, so that a change left in its queue does not land long after the pass.
	patience := c.limits.request * 2 / 5
	request := esapi.ClusterPutSettingsRequest{Body: bytes.NewReader(body), MasterTimeout: patience, Timeout: patience}
	var answer struct{ Acknowledged bool }
	if err := c.call(ctx, *c.master, "to change settings", c.limits.request, request, &answer); err != nil {
		return err
	}
	if !answer.Acknowledged {
		return fmt.Errorf("asking %s to change settings: not every node acknowledged the change", c.master.Node)
	}
	return nil
}

// ExcludeVoters asks to take nodes out of the voting configuration, and does not wait for it.
func (c *Client) ExcludeVoters(ctx context.Context, names, ids []string) error {
	if c.master == nil {
		return errUnobserved
	}
	const path = "/_cluster/voting_config_exclusions"
	var targets []string
	if c.master.Version.AtLeast(7, 8) {
		// One request takes names or IDs, not both.
		if len(names) > 0 {
			targets = append(targets, path+"?timeout=0s&node_names="+url.QueryEscape(strings.Join(names, ",")))
		}
		if len(ids) > 0 {
			targets = append(targets, path+"?timeout=0s&node_ids="+url.QueryEscape(strings.Join(ids, ",")))
		}
	} else {
		for _, node := range slices.Concat(names, ids) {
			targets = append(targets, path+"/"+url.PathEscape(node)+"?timeout=0s")
		}
	}
	for _, target := range targets {
		err := c.call(ctx, *c.master, "to exclude voters", c.limits.request, plainRequest{http.MethodPost, target}, nil)
		// The server times out waiting for the effect, having recorded the exclusion.
		if err != nil && refusalOf(err).kind != "timeout_exception" {
			return err
		}
	}
	return nil
}

// ClearVotingExclusions clears everyone's exclusions without waiting for the nodes to leave.
func (c *Client) ClearVotingExclusions(ctx context.Context) error {
	if c.master == nil {
		return errUnobserved
	}
	request := esapi.ClusterDeleteVotingConfigExclusionsRequest{WaitForRemoval: new(false)}
	return c.call(ctx, *c.master, "to clear voting exclusions", c.limits.request, request, nil)
}

// Flush shortens the recovery after a restart. It is no failure if it outlasts the wait for it, or if
// shards that are being written to refuse a synced flush: they only recover more slowly.
func (c *Client) Flush(ctx context.Context) error {
	if c.master == nil {
		return errUnobserved
	}
	var request esapi.Request = esapi.IndicesFlushRequest{}
	if c.master.Version.Zen1() {
		request = plainRequest{http.MethodPost, "/_flush/synced?filter_path=_shards"}
	}
	err := c.callWithin(ctx, *c.master, "to flush", bounds{c.limits.request, mediumAnswer}, request, nil)
	if refusalOf(err).status == http.StatusConflict || (errors.Is(err, errTimeout) && ctx.Err() == nil) {
		return nil
	}
	return err
}
