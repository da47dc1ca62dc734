package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/shardwright/shardwright/test/standin"
)

const (
	// drainWarmUp lets the passes that begin a drain go by.
	drainWarmUp = 10 * time.Second
	// pollGap is the silence that separates the requests of one poll from those of the next.
	pollGap = 300 * time.Millisecond
)

var errDrained = errors.New("the drain ended before the measurement did: give each node more copies")

func drainInProgress(ctx context.Context, w *world) (table, error) {
	title := fmt.Sprintf("one of %d data nodes drains, with %d copies in all, for %s", w.nodes, w.copies, w.window)
	return w.compare(title, func(s subject) ([]figure, error) {
		o, clusters, err := w.startAlone(ctx, s, "drain", shape{dataNodes: w.nodes, zoned: true})
		if err != nil {
			return nil, err
		}
		defer o.stop()
		c := clusters[0]
		c.SetIndices(standin.Indices{Copies: w.copies, ShardsPerIndex: w.shardsPerIndex})
		if err := errors.Join(w.beginDrain(ctx, c), sleep(ctx, drainWarmUp)); err != nil {
			return nil, err
		}
		samples, err := o.watch(ctx, w.window, 20*time.Millisecond, c)
		if err != nil {
			return nil, err
		}
		if c.Health().Relocating == 0 {
			return nil, errDrained
		}
		last := samples[len(samples)-1]
		whole := between(samples[0], last)
		watching, polls := watchingPolls(samples)
		passes := float64(polls)
		if polls == 0 {
			watching = wholePasses(samples)
			passes = float64(watching.RoutingReads)
		}
		minutes := whole.length.Minutes()
		return []figure{
			{"polls that do not read the routing table, a minute", float64(polls) / minutes},
			{"reads of the routing table a minute", float64(whole.RoutingReads) / minutes},
			{"traffic of such a poll or, without any, of a pass (KB)", watching.kilobytes() / passes},
			{"CPU of such a poll or, without any, of a pass (ms)", watching.cpuMillis() / passes},
			{"all traffic (KB a minute)", whole.kilobytes() / minutes},
			{"all CPU (ms a minute)", whole.cpuMillis() / minutes},
			{"peak memory (MB)", last.PeakMB},
		}, nil
	})
}

// watchingPolls adds up the polls that only watch. A poll lasts from one burst of requests to the next. A pass that
// reads the routing table pauses before and after that, so the bursts on either side of it do not count either.
func watchingPolls(samples []sample) (total period, count int) {
	var starts []sample
	busy := samples[0]
	for i := 1; i < len(samples); i++ {
		if samples[i].Traffic != busy.Traffic {
			if samples[i].at.Sub(busy.at) >= pollGap {
				starts = append(starts, samples[i-1])
			}
			busy = samples[i]
		}
	}
	for i := 1; i+2 < len(starts); i++ {
		if starts[i+2].RoutingReads == starts[i-1].RoutingReads {
			poll := between(starts[i], starts[i+1])
			total, count = period{total.length + poll.length, total.cpu + poll.cpu, total.Plus(poll.Traffic)}, count+1
		}
	}
	return total, count
}

// wholePasses is the period from the first read of the routing table to the last.
func wholePasses(samples []sample) period {
	firstWith := func(reads int64) sample {
		return samples[max(slices.IndexFunc(samples, func(s sample) bool { return s.RoutingReads >= reads }), 0)]
	}
	return between(firstWith(samples[0].RoutingReads+1), firstWith(samples[len(samples)-1].RoutingReads))
}
