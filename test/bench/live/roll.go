package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/test/standin"
)

// zoneRestart changes a setting of the data nodes. The release cannot read a routing table of the default size,
// so it is given up on once it has restarted no node for a while.
func zoneRestart(ctx context.Context, w *world, purpose string, count int) (table, error) {
	title := fmt.Sprintf("%d data nodes with %d copies restart by zone, in %d such clusters at once; the release may stand still for %s",
		w.nodes, w.rollCopies, count, w.releaseLimit)
	return w.compare(title, func(s subject) ([]figure, error) {
		o, clusters, err := w.startAlone(ctx, s, purpose, slices.Repeat([]shape{{dataNodes: w.nodes, zoned: true}}, count)...)
		if err != nil {
			return nil, err
		}
		defer o.stop()
		oldPods := map[string]bool{}
		for _, c := range clusters {
			c.SetIndices(standin.Indices{Copies: w.rollCopies, ShardsPerIndex: w.shardsPerIndex})
			for _, member := range c.Members() {
				oldPods[member.Attributes[v1.AttributePodUID]] = true
			}
		}
		first, err := o.sample(clusters...)
		if err != nil {
			return nil, err
		}
		for _, c := range clusters {
			if err := w.patch(ctx, c, types.JSONPatchType, `[{"op":"add","path":"/spec/nodeSets/1/config/indices.memory.index_buffer_size","value":"15%%"}]`); err != nil {
				return nil, err
			}
		}
		var now rollProgress
		lastRestart := time.Now()
		err = await(ctx, func() string {
			before := now
			if now = w.progressOf(ctx, clusters, oldPods); now.restarted > before.restarted {
				lastRestart = time.Now()
			}
			if now.waiting != "" && s == w.release && time.Since(lastRestart) > w.releaseLimit {
				log.Printf("giving up on %s", now.waiting)
				return ""
			}
			return now.waiting
		})
		if err != nil {
			return nil, err
		}
		last, err := o.sample(clusters...)
		p, took := between(first, last), math.NaN()
		if now.complete == count {
			took = p.length.Seconds()
		}
		return []figure{
			{"clusters that completed the restart", float64(now.complete)},
			{"nodes restarted", float64(now.restarted)},
			{"clusters left with allocation restricted", float64(now.restricted)},
			{"time to complete (s)", took},
			{"peak memory (MB)", last.PeakMB},
			{"CPU until it ended or was given up on (s)", p.cpu.Seconds()},
			{"reads of the routing table", float64(p.RoutingReads)},
		}, err
	})
}

type rollProgress struct {
	complete, restarted, restricted int
	// waiting describes a cluster that is not complete.
	waiting string
}

func (w *world) progressOf(ctx context.Context, clusters []*cluster, oldPods map[string]bool) (p rollProgress) {
	for _, c := range clusters {
		restarted := len(slices.DeleteFunc(c.Members(), func(n standin.Node) bool { return oldPods[n.Attributes[v1.AttributePodUID]] }))
		restricted := !slices.Contains([]string{"", "all"}, c.Setting(standin.SettingEnable))
		p.restarted += restarted
		if restricted {
			p.restricted++
		}
		if restarted == c.dataNodes && !restricted && w.ready(ctx, c) && c.Health().Status == v1.HealthGreen {
			p.complete++
		} else {
			p.waiting = fmt.Sprintf("the restart, after %d nodes, of %s", restarted, w.describe(ctx, c))
		}
	}
	return p
}
