// Command bench measures an operator while it creates a fleet of Elasticsearch clusters on a control
// plane with no nodes. It relies only on the manifest's shape and the objects' names, which
// Shardwright shares with ECK, so it measures either. `make bench` runs it in a fresh sandbox.
//
//	bench [flags] -- OPERATOR [ARG...]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"
	"time"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/shardwright/shardwright/test/bench/rig"
)

type options struct {
	fleet                           fleet
	unrelatedSecrets, unrelatedPods int
	auditLog, operatorLog           string
	jsonOutput, baseline            string
	timeout                         time.Duration
	command                         []string
}

func main() {
	var o options
	flag.StringVar(&o.fleet.apiVersion, "api-version", "shardwright.io/v1", "group and version of the operator's Elasticsearch kind")
	flag.IntVar(&o.fleet.clusters, "clusters", 100, "how many clusters to create")
	flag.StringVar(&o.fleet.esVersion, "es-version", "8.19.21", "spec.version of each")
	flag.IntVar(&o.unrelatedSecrets, "unrelated-secrets", 0, "how many Secrets to create first that belong to no cluster")
	flag.IntVar(&o.unrelatedPods, "unrelated-pods", 0, "the same for pods")
	flag.StringVar(&o.auditLog, "audit-log", os.Getenv("SANDBOX_AUDIT_LOG"), "the API server's audit log")
	flag.StringVar(&o.operatorLog, "log", os.DevNull, "where to write the operator's output")
	flag.StringVar(&o.jsonOutput, "json", "", "where to write the result as JSON")
	flag.StringVar(&o.baseline, "baseline", "", "an earlier JSON result to compare with")
	flag.DurationVar(&o.timeout, "timeout", time.Hour, "when to give up")
	flag.Parse()
	o.command = flag.Args()
	log.SetFlags(log.Ltime)
	if err := run(o); err != nil {
		log.Fatal(err)
	}
}

func run(o options) error {
	if len(o.command) == 0 || o.auditLog == "" || o.fleet.clusters < 1 {
		return errors.New("bench needs an audit log, at least one cluster, and the operator's command after --")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, o.timeout)
	defer cancel()

	measured, err := measure(ctx, o)
	if err != nil {
		return err
	}
	return report(measured, o.baseline, o.jsonOutput)
}

func measure(ctx context.Context, o options) (result, error) {
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	if err != nil {
		return result{}, err
	}
	config.QPS = -1
	client, objects := kubernetes.NewForConfigOrDie(config), dynamic.NewForConfigOrDie(config)

	if err := createNamespaces(ctx, client); err != nil {
		return result{}, err
	}
	if err := createUnrelated(ctx, client, o.unrelatedSecrets, o.unrelatedPods); err != nil {
		return result{}, err
	}
	kubeconfig, err := rig.WriteKubeconfig(ctx, client, config)
	if err != nil {
		return result{}, err
	}
	defer os.Remove(kubeconfig)
	progress, err := watchFleet(ctx, client, config, o.fleet)
	if err != nil {
		return result{}, err
	}

	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	operator, err := rig.Start(o.command, []string{"KUBECONFIG=" + kubeconfig}, o.operatorLog, fail)
	if err != nil {
		return result{}, err
	}
	defer operator.Stop()
	audit := rig.AuditLog(o.auditLog)
	idle, err := operator.AwaitIdle(ctx, audit)
	if err != nil {
		return result{}, fmt.Errorf("waiting for the operator to start: %w", err)
	}

	log.Printf("creating %d clusters", o.fleet.clusters)
	start := time.Now()
	if err := o.fleet.create(ctx, objects); err != nil {
		return result{}, err
	}
	if err := progress.await(ctx); err != nil {
		return result{}, err
	}
	end := time.Now()
	busy, err := operator.Usage()
	if err != nil {
		return result{}, err
	}
	writes, err := audit.Writes(start, end)
	return result{
		APIVersion:  o.fleet.apiVersion,
		Clusters:    o.fleet.clusters,
		WallSeconds: end.Sub(start).Seconds(),
		CPUSeconds:  (busy.CPU - idle.CPU).Seconds(),
		PeakMB:      busy.PeakMB,
		IdleMB:      idle.ResidentMB,
		Writes:      writes,
	}, err
}
