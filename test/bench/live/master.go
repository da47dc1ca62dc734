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

// mastersWork records the requests of one deciding pass of each operator, during a drain of a stand-in, and times
// them on a real server of one node.
func mastersWork(ctx context.Context, w *world) (table, error) {
	server, err := w.startServer(ctx)
	if err != nil {
		return table{}, err
	}
	defer server.stop()
	if err := server.fill(ctx, w.indices, w.fields); err != nil {
		return table{}, err
	}
	title := fmt.Sprintf("the requests of a deciding pass on a real %s with %d indices of %d fields, median of %d", standin.Version, w.indices, w.fields, w.passes)
	return w.compare(title, func(s subject) ([]figure, error) {
		requests, metadataReads, err := w.recordPass(ctx, s, server.nodeID)
		if err != nil {
			return nil, err
		}
		var all, state time.Duration
		for _, r := range requests {
			took, err := server.median(ctx, r, w.passes)
			if err != nil {
				return nil, err
			}
			path, _, _ := strings.Cut(r.Target, "?")
			log.Printf("the %s: %8s for %s %s", s.name, took.Round(100*time.Microsecond), r.Method, path)
			if all += took; strings.HasPrefix(path, "/_cluster/state") {
				state += took
			}
		}
		return []figure{
			{"requests", float64(len(requests))},
			{"requests for the metadata of indices, in the whole drain", float64(metadataReads)},
			{"time of all requests (ms)", all.Seconds() * 1000},
			{"time of those for the cluster state (ms)", state.Seconds() * 1000},
		}, nil
	})
}

// recordPass returns the requests of one pass, with nodeID in the place of the draining node's.
func (w *world) recordPass(ctx context.Context, s subject, nodeID string) (requests []standin.Request, metadataReads int64, err error) {
	o, clusters, err := w.startAlone(ctx, s, "master", shape{dataNodes: 3})
	if err != nil {
		return nil, 0, err
	}
	defer o.stop()
	c := clusters[0]
	c.SetIndices(standin.Indices{Copies: stalledCopies, ShardsPerIndex: 1})
	// The pause lets the writes that begin the drain go by.
	if err := errors.Join(w.beginDrain(ctx, c), sleep(ctx, 2*time.Second), w.forcePasses(ctx, c, 3)); err != nil {
		return nil, 0, err
	}
	if requests = c.LastCycle(); len(requests) == 0 {
		return nil, 0, errors.New("no pass was recorded")
	}
	for i := range requests {
		requests[i].Target = strings.ReplaceAll(requests[i].Target, c.ID(c.lastDataNode()), nodeID)
	}
	return requests, c.Traffic().MetadataReads, nil
}

// median sends a request once to warm the server up, and then times it to the last byte of its answer.
func (s *server) median(ctx context.Context, r standin.Request, times int) (time.Duration, error) {
	took := make([]time.Duration, 1+times)
	for i := range took {
		start := time.Now()
		if _, err := s.call(ctx, r.Method, r.Target, r.Body); err != nil {
			return 0, err
		}
		took[i] = time.Since(start)
	}
	slices.Sort(took[1:])
	return took[1+times/2], nil
}
