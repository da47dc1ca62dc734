package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
	"time"

	"github.com/shardwright/shardwright/test/standin"
)

// replays is how often each pass is sent to the real server, after once that warms it up.
const replays = 15

// recording is the requests of one pass, and the times that each has taken.
type recording struct {
	requests      []standin.Request
	took          [][]time.Duration
	metadataReads int64
}

// mastersWork records the requests of one deciding pass of each operator, during a drain of a stand-in, and times
// them on a real server of one node. The passes take turns, so that both meet the server in the same state.
func mastersWork(ctx context.Context, w *world) (table, error) {
	result := table{title: fmt.Sprintf("the requests of a deciding pass on a real %s with %d indices of %d fields, median of %d",
		standin.Version, w.indices, w.fields, replays)}
	server, err := w.startServer(ctx)
	if err != nil {
		return result, err
	}
	defer server.stop()
	subjects := [...]subject{w.release, w.checkout}
	var passes [len(subjects)]recording
	for i, s := range subjects {
		if passes[i], err = w.recordPass(ctx, s, server.nodeID); err != nil {
			return result, err
		}
	}
	if err := server.fill(ctx, w.indices, w.fields); err != nil {
		return result, err
	}
	for range 1 + replays {
		for _, pass := range passes {
			if err := pass.replay(ctx, server); err != nil {
				return result, err
			}
		}
	}
	for i, s := range subjects {
		result.columns[i] = passes[i].figures(s)
	}
	return result, nil
}

// recordPass returns the requests of one pass, with nodeID in the place of the draining node's.
func (w *world) recordPass(ctx context.Context, s subject, nodeID string) (recording, error) {
	o, clusters, err := w.startAlone(ctx, s, "master", shape{dataNodes: 3})
	if err != nil {
		return recording{}, err
	}
	defer o.stop()
	c := clusters[0]
	c.SetIndices(standin.Indices{Copies: stalledCopies, ShardsPerIndex: 1})
	// The pause lets the writes that begin the drain go by.
	if err := errors.Join(w.beginDrain(ctx, c), sleep(ctx, 2*time.Second), w.forcePasses(ctx, c, 3)); err != nil {
		return recording{}, err
	}
	requests := c.LastCycle()
	if len(requests) == 0 {
		return recording{}, errors.New("no pass was recorded")
	}
	for i := range requests {
		requests[i].Target = strings.ReplaceAll(requests[i].Target, c.ID(c.lastDataNode()), nodeID)
	}
	return recording{requests, make([][]time.Duration, len(requests)), c.Traffic().MetadataReads}, nil
}

// replay times each request to the last byte of its answer.
func (p recording) replay(ctx context.Context, to *server) error {
	for i, r := range p.requests {
		start := time.Now()
		if _, err := to.call(ctx, r.Method, r.Target, r.Body); err != nil {
			return err
		}
		p.took[i] = append(p.took[i], time.Since(start))
	}
	return nil
}

func (p recording) figures(s subject) []figure {
	var all, state time.Duration
	for i, r := range p.requests {
		median := slices.Sorted(slices.Values(p.took[i][1:]))[replays/2]
		path, _, _ := strings.Cut(r.Target, "?")
		log.Printf("the %s: %8s for %s %s", s.name, median.Round(100*time.Microsecond), r.Method, path)
		if all += median; strings.HasPrefix(path, "/_cluster/state") {
			state += median
		}
	}
	return []figure{
		{"requests", float64(len(p.requests))},
		{"requests for the metadata of indices, since the drain began", float64(p.metadataReads)},
		{"time of all requests (ms)", all.Seconds() * 1000},
		{"time of those for the cluster state (ms)", state.Seconds() * 1000},
	}
}
