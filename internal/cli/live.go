package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
)

const (
	// liveLimit is the longest that the status waits for Elasticsearch.
	liveLimit = 15 * time.Second
	// livePoll is how often a watch asks again.
	livePoll = 10 * time.Second
)

// liveState is what a cluster's status leaves out, because it changes all the time. The maps are by node.
type liveState struct {
	pods   []corev1.Pod
	disks  map[string]*diskView
	shards map[string]*int
	// err says why something is missing. silent is whether Elasticsearch is the cause, and not a missing right or password.
	err    error
	silent bool
}

// diskView is the file system that holds a node's data.
type diskView struct {
	UsedBytes  int64 `json:"usedBytes"`
	TotalBytes int64 `json:"totalBytes"`
}

// readLive returns as much as it can learn.
func (c *connection) readLive(ctx context.Context, es *v1.Elasticsearch, loginSecret string) (live liveState) {
	ctx, cancel := context.WithTimeout(ctx, liveLimit)
	defer cancel()
	if live.pods, live.err = c.pods(ctx, es); live.err != nil {
		return live
	}
	t, err := c.reach(ctx, es, live.pods, loginSecret)
	if err != nil {
		live.err, live.silent = err, errors.Is(err, errNoNode)
		return live
	}
	defer t.close()
	// A node knows its disk without a master, so that is asked first.
	live.readDisks(ctx, t)
	live.readShards(ctx, t)
	return live
}

// pollLive sends the live state of a cluster again and again, until ctx ends.
func (c *connection) pollLive(ctx context.Context, cluster, loginSecret string) <-chan liveState {
	updates := make(chan liveState)
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(livePoll):
			}
			es, err := c.get(ctx, c.namespace, cluster)
			live := liveState{err: err}
			if err == nil {
				live = c.readLive(ctx, es, loginSecret)
			}
			select {
			case <-ctx.Done():
			case updates <- live:
			}
		}
	}()
	return updates
}

// ask decodes an answer into result, or else notes why it could not.
func (l *liveState) ask(ctx context.Context, t *tunnel, target string, result any) {
	status, body, err := t.read(ctx, target, liveLimit)
	l.silent = l.silent || err != nil || status >= http.StatusInternalServerError
	if err = cmp.Or(err, t.refusal(status)); err == nil && json.Unmarshal(body, result) != nil {
		err = fmt.Errorf("the answer of %s is not the JSON that was expected", t.node)
	}
	l.err = cmp.Or(l.err, err)
}

func (l *liveState) readDisks(ctx context.Context, t *tunnel) {
	var answer struct {
		Nodes map[string]struct {
			Name string
			FS   struct {
				Total struct {
					Size      int64 `json:"total_in_bytes"`
					Available int64 `json:"available_in_bytes"`
				}
			}
		}
	}
	l.ask(ctx, t, "/_nodes/stats/fs?timeout=4s&filter_path=nodes.*.name,nodes.*.fs.total", &answer)
	l.disks = map[string]*diskView{}
	for _, node := range answer.Nodes {
		// Like the watermarks, this counts the blocks that are reserved for root as used.
		if fs := node.FS.Total; fs.Size > 0 {
			l.disks[node.Name] = &diskView{UsedBytes: fs.Size - fs.Available, TotalBytes: fs.Size}
		}
	}
}

func (l *liveState) readShards(ctx context.Context, t *tunnel) {
	var rows []struct{ Node, Shards string }
	l.ask(ctx, t, "/_cat/allocation?format=json&h=node,shards&master_timeout=3s", &rows)
	l.shards = map[string]*int{}
	for _, row := range rows {
		if count, err := strconv.Atoi(row.Shards); err == nil {
			l.shards[row.Node] = &count
		}
	}
}
