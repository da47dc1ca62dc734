// Command live measures the last release and the checkout on clusters that are running. It plays the StatefulSet
// controller and the kubelet, and serves a stand-in for Elasticsearch in every pod. It sees the operators only from
// outside. `make bench-live` runs it in a fresh sandbox.
//
//	live [flags] SCENARIO...
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"
)

type options struct {
	release, checkout subject
	auditLog, logs    string
	elasticsearch     string
	profile           bool

	clusters, nodes, copies, shardsPerIndex, passes int
	rollCopies, rollClusters, indices, fields       int

	restWindow, window, standFor, releaseLimit, timeout time.Duration
}

type scenario struct {
	name string
	run  func(context.Context, *world) (table, error)
}

// scenarios are in the order in which they run. The fleet is first, because its operators watch all namespaces.
var scenarios = []scenario{
	{"fleet", fleetAtRest},
	{"drain", drainInProgress},
	{"stalled", drainWithoutProgress},
	{"decide", decidingPass},
	{"roll", func(ctx context.Context, w *world) (table, error) { return zoneRestart(ctx, w, "roll", 1) }},
	{"rolls", func(ctx context.Context, w *world) (table, error) {
		return zoneRestart(ctx, w, "rolls", w.rollClusters)
	}},
	{"master", mastersWork},
}

func main() {
	o := options{release: subject{name: "release"}, checkout: subject{name: "checkout"}}
	flag.StringVar(&o.release.binary, "release", "", "the binary of the last release")
	flag.StringVar(&o.release.source, "release-source", "", "the directory of its source")
	flag.StringVar(&o.checkout.binary, "checkout", "bin/manager", "the binary to compare with it")
	flag.StringVar(&o.checkout.source, "checkout-source", ".", "the directory of its source")
	flag.StringVar(&o.auditLog, "audit-log", os.Getenv("SANDBOX_AUDIT_LOG"), "the API server's audit log")
	flag.StringVar(&o.logs, "logs", "bin/bench-live-logs", "the directory for the output of the operators")
	flag.StringVar(&o.elasticsearch, "elasticsearch", "", "master: the home of a real server, with its JDK")
	flag.BoolVar(&o.profile, "profile", false, "save profiles of the checkout beside its output, which adds to its figures")
	flag.IntVar(&o.clusters, "clusters", 1000, "fleet: how many clusters")
	flag.IntVar(&o.nodes, "data-nodes", 200, "how many data nodes a large cluster has")
	flag.IntVar(&o.copies, "copies", 200_000, "drain, decide: how many shard copies")
	flag.IntVar(&o.shardsPerIndex, "shards-per-index", 1, "how many primaries an index has")
	flag.IntVar(&o.passes, "passes", 6, "decide: how many passes to measure")
	flag.IntVar(&o.rollCopies, "roll-copies", 1_000_000, "roll, rolls: how many shard copies a cluster has")
	flag.IntVar(&o.rollClusters, "roll-clusters", 5, "rolls: how many clusters restart at once")
	flag.IntVar(&o.indices, "indices", 2000, "master: how many indices")
	flag.IntVar(&o.fields, "fields", 1000, "master: how many fields each has")
	flag.DurationVar(&o.restWindow, "rest-window", 5*time.Minute, "fleet: how long to measure the checkout")
	flag.DurationVar(&o.window, "window", time.Minute, "fleet: how long to measure the release; drain, stalled: both")
	flag.DurationVar(&o.standFor, "stand-for", 2*time.Minute, "stalled: how long the drain stands before it is measured")
	flag.DurationVar(&o.releaseLimit, "release-limit", 30*time.Second, "roll, rolls: how long the release may go without restarting a node")
	flag.DurationVar(&o.timeout, "scenario-timeout", 30*time.Minute, "when to give up on a scenario")
	flag.Parse()
	log.SetFlags(log.Ltime)
	if err := run(o, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

// run goes on after a scenario has failed, because the others take long and do not depend on it.
func run(o options, chosen []string) error {
	if err := o.check(chosen); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	w, err := newWorld(ctx, o)
	if err != nil {
		return err
	}
	defer os.Remove(w.kubeconfig)
	var failures []error
	for _, s := range scenarios {
		if !slices.Contains(chosen, s.name) || ctx.Err() != nil {
			continue
		}
		log.Printf("running %s", s.name)
		start := time.Now()
		if result, err := w.play(ctx, s); err != nil {
			log.Printf("%s failed: %v", s.name, err)
			failures = append(failures, fmt.Errorf("%s: %w", s.name, err))
		} else {
			result.print(s.name, time.Since(start))
		}
	}
	return errors.Join(append(failures, ctx.Err())...)
}

func (o options) check(chosen []string) error {
	for _, name := range chosen {
		if !slices.ContainsFunc(scenarios, func(s scenario) bool { return s.name == name }) {
			return fmt.Errorf("there is no scenario %q", name)
		}
	}
	switch {
	case len(chosen) == 0 || o.auditLog == "" || o.release.binary == "" || o.release.source == "":
		return errors.New("live needs a scenario, an audit log, and the binary and the source of the release")
	case min(o.clusters, o.copies, o.shardsPerIndex, o.passes, o.rollCopies, o.rollClusters, o.indices, o.fields) < 1:
		return errors.New("every size must be at least 1")
	case o.nodes < 2*zones:
		return fmt.Errorf("a large cluster needs at least %d data nodes", 2*zones)
	case slices.Contains(chosen, "master") && o.elasticsearch == "":
		return errors.New("the scenario master needs the home of a real server")
	}
	return nil
}
