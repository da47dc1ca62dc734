package main

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/shardwright/shardwright/test/standin"
)

const stalledCopies = 300

// drainWithoutProgress runs both operators at once, which does not change what either asks.
func drainWithoutProgress(ctx context.Context, w *world) (table, error) {
	result := table{title: fmt.Sprintf("a drain of a cluster with %d copies has stood for %s, and is watched for %s", stalledCopies, w.standFor, w.window)}
	group, ctx := errgroup.WithContext(ctx)
	for i, s := range []subject{w.release, w.checkout} {
		group.Go(func() (err error) {
			result.columns[i], err = w.measureStall(ctx, s)
			return err
		})
	}
	err := group.Wait()
	return result, err
}

// measureStall has two clusters. In one the moves never finish. In the other, the node that stays has a copy of every shard.
func (w *world) measureStall(ctx context.Context, s subject) ([]figure, error) {
	o, clusters, err := w.startAlone(ctx, s, "stalled", shape{dataNodes: 3}, shape{dataNodes: 2})
	if err != nil {
		return nil, err
	}
	defer o.stop()
	for _, c := range clusters {
		c.SetIndices(standin.Indices{Copies: stalledCopies, ShardsPerIndex: w.shardsPerIndex, MovesHang: true})
		if err := w.beginDrain(ctx, c); err != nil {
			return nil, err
		}
	}
	if err := sleep(ctx, w.standFor); err != nil {
		return nil, err
	}
	before := []standin.Traffic{clusters[0].Traffic(), clusters[1].Traffic()}
	if err := sleep(ctx, w.window); err != nil {
		return nil, err
	}
	var figures []figure
	for i, cause := range []string{"moves hang", "no node can take the shards"} {
		if !clusters[i].draining() {
			return nil, errors.New("the drain was given up where " + cause)
		}
		p := period{Traffic: clusters[i].Traffic().Since(before[i])}
		figures = append(figures,
			figure{cause + ": traffic (KB a minute)", p.kilobytes() / w.window.Minutes()},
			figure{cause + ": requests a minute", float64(p.Requests) / w.window.Minutes()})
	}
	return figures, nil
}
