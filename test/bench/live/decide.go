package main

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/shardwright/shardwright/test/standin"
)

// decidingPass measures passes of a drain that an edit has forced.
func decidingPass(ctx context.Context, w *world) (table, error) {
	full := standin.Indices{Copies: w.copies, ShardsPerIndex: w.shardsPerIndex}
	tenth, yellow := full, full
	tenth.Copies, yellow.FailEvery = max(w.copies/10, 1), 3
	title := fmt.Sprintf("a pass that reads the routing table while one of %d data nodes drains, mean of %d", w.nodes, w.passes)
	return w.compare(title, func(s subject) ([]figure, error) {
		onClaims, err := w.measureDecisions(ctx, s, "decide", false, tenth, full, yellow)
		if err != nil {
			return nil, err
		}
		onEmptyDir, err := w.measureDecisions(ctx, s, "decide-emptydir", true, tenth, full)
		return append(onClaims, onEmptyDir...), err
	})
}

func (w *world) measureDecisions(ctx context.Context, s subject, purpose string, emptyDir bool, cases ...standin.Indices) (figures []figure, err error) {
	o, clusters, err := w.startAlone(ctx, s, purpose, shape{dataNodes: w.nodes, zoned: true, emptyDir: emptyDir})
	if err != nil {
		return nil, err
	}
	defer o.stop()
	c := clusters[0]
	c.SetIndices(cases[0])
	if err := w.beginDrain(ctx, c); err != nil {
		return nil, err
	}
	for _, indices := range cases {
		name := fmt.Sprintf("%d copies", indices.Copies)
		if emptyDir {
			name += ", on emptyDir"
		}
		if indices.FailEvery > 0 {
			name += fmt.Sprintf(", one replica in %d unassigned", indices.FailEvery)
		}
		c.SetIndices(indices)
		cpu, allocated, err := w.costOfPass(ctx, o, c)
		if err != nil {
			return nil, err
		}
		if c.Health().Relocating == 0 {
			return nil, errDrained
		}
		figures = append(figures, figure{name + ": CPU (ms)", cpu}, figure{name + ": allocated (MB)", allocated})
	}
	return figures, nil
}

// costOfPass measures from the arrival of one read of the routing table to that of a later one, and divides by the reads.
func (w *world) costOfPass(ctx context.Context, o *operator, c *cluster) (cpuMillis, allocatedMB float64, err error) {
	var samples [2]sample
	var allocated [2]float64
	for i, passes := range []int{2, w.passes} {
		if err := w.forcePasses(ctx, c, passes-1); err != nil {
			return 0, 0, err
		}
		// The last read waits for its answer while the counters are read, so that none of its cost is in them.
		reads := c.Traffic().RoutingReads
		release := c.HoldRouting()
		if err = w.forceRead(ctx, c, reads); err == nil {
			allocated[i], err = o.allocatedMB(ctx)
		}
		if err == nil {
			samples[i], err = o.sample(c)
		}
		if release(); err != nil {
			return 0, 0, err
		}
	}
	p := between(samples[0], samples[1])
	return p.cpuMillis() / float64(p.RoutingReads), (allocated[1] - allocated[0]) / float64(p.RoutingReads), nil
}

// forcePasses returns once the routing table has been asked for so many more times.
func (w *world) forcePasses(ctx context.Context, c *cluster, passes int) error {
	for range passes {
		if err := w.forceRead(ctx, c, c.Traffic().RoutingReads); err != nil {
			return err
		}
	}
	return nil
}

// forceRead edits an annotation, and waits until the reads of the routing table have passed a count.
func (w *world) forceRead(ctx context.Context, c *cluster, reads int64) error {
	if err := w.patch(ctx, c, types.MergePatchType, `{"metadata":{"annotations":{"example.test/pass":"%d"}}}`, time.Now().UnixNano()); err != nil {
		return err
	}
	return await(ctx, func() string {
		return unless(c.Traffic().RoutingReads > reads, "a read of the routing table of "+c.key.String())
	})
}
