package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/shardwright/shardwright/test/bench/rig"
	"github.com/shardwright/shardwright/test/standin"
)

const (
	// restPoll is how often the release asks a cluster at rest. Requests are counted per this period.
	restPoll = 15 * time.Second
	// A list by label makes the API server walk a namespace, so one namespace for all would take long to form.
	clustersPerNamespace = 5
	lostNodes            = 50
)

// fleetAtRest forms the fleet once, under the release, and then starts each operator afresh on it.
func fleetAtRest(ctx context.Context, w *world) (table, error) {
	result := table{title: fmt.Sprintf("%d clusters of %d nodes at rest, for %s under the release and %s under the checkout", w.clusters, masters, w.window, w.restWindow)}
	founder, err := w.start(w.release, "fleet-forming")
	if err != nil {
		return result, err
	}
	fleet, err := w.form(ctx, make([]shape, w.clusters), func(i int) string { return fmt.Sprintf("fleet-%d", i/clustersPerNamespace) })
	founder.stop()
	if err != nil {
		return result, err
	}
	for _, c := range fleet {
		c.SetIndices(standin.Indices{Copies: 20, ShardsPerIndex: 1})
	}
	release, err := w.measureRest(ctx, w.release, fleet, w.window)
	if err != nil {
		return result, err
	}
	upgradeMB, err := w.upgrade(ctx, fleet)
	if err != nil {
		return result, err
	}
	checkout, err := w.measureRest(ctx, w.checkout, fleet, w.restWindow)
	const upgrade = "peak memory while taking the fleet over from the release (MB)"
	result.columns = [2][]figure{append(release, figure{upgrade, math.NaN()}), append(checkout, figure{upgrade, upgradeMB})}
	return result, err
}

// upgrade lets the checkout make the writes that it makes only once, so that they are no part of its cost at rest.
func (w *world) upgrade(ctx context.Context, fleet []*cluster) (peakMB float64, err error) {
	o, err := w.start(w.checkout, "fleet-upgrading")
	if err != nil {
		return 0, err
	}
	defer o.stop()
	if err := w.awaitRest(ctx, fleet); err != nil {
		return 0, err
	}
	end, err := o.sample()
	return end.PeakMB, err
}

func (w *world) measureRest(ctx context.Context, s subject, fleet []*cluster, window time.Duration) ([]figure, error) {
	o, err := w.start(s, "fleet-"+s.name)
	if err != nil {
		return nil, err
	}
	defer o.stop()
	if err := w.awaitRest(ctx, fleet); err != nil {
		return nil, err
	}
	log.Printf("measuring the %s for %s", s.name, window)
	before, err := o.allocatedMB(ctx)
	if err != nil {
		return nil, err
	}
	samples, err := o.watch(ctx, window, window, fleet...)
	if err != nil {
		return nil, err
	}
	after, err := o.allocatedMB(ctx)
	if err != nil {
		return nil, err
	}
	first, last := samples[0], samples[len(samples)-1]
	requests, err := rig.AuditLog(w.auditLog).Requests(first.at, last.at)
	if err != nil {
		return nil, err
	}
	apiRequests := 0
	for request, count := range requests {
		log.Printf("the %s made %d requests to %s", s.name, count, request)
		apiRequests += count
	}
	mean, longest, err := w.loseNodes(ctx, fleet)
	p := between(first, last)
	minutes, polls := p.length.Minutes(), float64(len(fleet))*p.length.Seconds()/restPoll.Seconds()
	return []figure{
		{"CPU (thousandths of a core)", p.cpuMillis() / p.length.Seconds()},
		{"allocated (MB a minute)", (after - before) / minutes},
		{"peak memory, start-up included (MB)", last.PeakMB},
		{"memory at the end (MB)", last.ResidentMB},
		{fmt.Sprintf("requests to a cluster in %s", restPoll), float64(p.Requests) / polls},
		{fmt.Sprintf("traffic with a cluster in %s (KB)", restPoll), p.kilobytes() / polls},
		{"TLS handshakes a minute", float64(p.Handshakes) / minutes},
		{"API requests a minute", float64(apiRequests) / minutes},
		{"until the status shows a lost node, mean (s)", mean.Seconds()},
		{"until the status shows a lost node, longest (s)", longest.Seconds()},
	}, err
}

// awaitRest waits until an operator that has just started has asked every cluster, and has then written nothing for a while.
func (w *world) awaitRest(ctx context.Context, fleet []*cluster) error {
	asked := make([]int64, len(fleet))
	for i, c := range fleet {
		asked[i] = c.Traffic().Requests
	}
	for i, c := range fleet {
		if err := await(ctx, func() string { return unless(c.Traffic().Requests > asked[i], "a request to "+c.key.String()) }); err != nil {
			return err
		}
	}
	for {
		from := time.Now()
		if err := sleep(ctx, restPoll); err != nil {
			return err
		}
		if writes, err := rig.AuditLog(w.auditLog).Writes(from, time.Now()); err != nil {
			return err
		} else if len(writes) == 0 {
			return w.awaitReady(ctx, fleet...)
		} else {
			log.Printf("waiting for the writes to end: %v", writes)
		}
	}
}

// loseNodes takes a follower out of some clusters, at moments spread over one poll, with no event in Kubernetes.
// It times how long each status takes to show that, and then lets the node return.
func (w *world) loseNodes(ctx context.Context, fleet []*cluster) (mean, longest time.Duration, err error) {
	took := make([]time.Duration, min(lostNodes, len(fleet)))
	group, ctx := errgroup.WithContext(ctx)
	for i := range took {
		c := fleet[i*len(fleet)/len(took)]
		group.Go(func() error {
			// An operator asks its clusters in order, so the moments go the other way, and meet every phase of its poll.
			if err := sleep(ctx, restPoll*time.Duration(len(took)-1-i)/time.Duration(len(took))); err != nil {
				return err
			}
			follower, start := c.Members()[1], time.Now()
			c.Leave(follower.Name)
			err := await(ctx, func() string {
				return unless(w.object(ctx, c).Status.AvailableNodes < masters, "the loss of a node to show in "+c.key.String())
			})
			if err != nil {
				return err
			}
			took[i] = time.Since(start)
			c.Join(follower)
			return w.awaitReady(ctx, c)
		})
	}
	err = group.Wait()
	for _, d := range took {
		mean += d / time.Duration(len(took))
	}
	return mean, slices.Max(took), err
}
