package elasticsearch

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/shardwright/shardwright/internal/es/connect"
	"github.com/shardwright/shardwright/internal/es/esclient"
	"github.com/shardwright/shardwright/internal/es/esstate"
)

// Elasticsearch reaches the pods of the last observation.
func (p *pass) Elasticsearch() esstate.API { return remote{p} }

func (p *pass) newClient() *esclient.Client {
	return p.connections.Client(p.es, slices.Collect(maps.Values(p.seen.pods)),
		connect.Credentials{TLS: p.access.TLS, Username: p.access.Username, Password: p.access.Password}).
		Within(cmp.Or(p.options.Timeout, esclient.DefaultTimeout), p.share)
}

// remote calls Elasticsearch for a pass. It gives up its worker while it waits, so that a slow cluster delays no other.
type remote struct{ *pass }

// releaseWorker frees the worker for other clusters, until the function that it returns is called.
func (r remote) releaseWorker() (reacquire func()) {
	r.workers.release()
	start := time.Now()
	return func() {
		r.seen.esWaitTime += time.Since(start)
		r.workers.acquire()
	}
}

func (r remote) Observe(ctx context.Context, query esstate.Query) (*esstate.Cluster, error) {
	if r.seen.anyRunning {
		defer r.releaseWorker()()
	}
	cluster, err := r.seen.client.Observe(ctx, query)
	if err == nil {
		r.copies = cluster.Copies
	}
	return cluster, err
}

// awaitMemory waits for room for the routing table. It comes before Kubernetes is read, so that the wait does not age what was read.
func (r remote) awaitMemory(ctx context.Context) {
	if r.copies > 0 {
		defer r.releaseWorker()()
		r.share.Await(ctx, r.copies)
	}
}

func (r remote) PutSettings(ctx context.Context, change esstate.SettingsChange) error {
	defer r.releaseWorker()()
	return r.seen.client.PutSettings(ctx, change)
}

func (r remote) ExcludeVoters(ctx context.Context, nodes, ids []string) error {
	defer r.releaseWorker()()
	return r.seen.client.ExcludeVoters(ctx, nodes, ids)
}

func (r remote) ClearVotingExclusions(ctx context.Context) error {
	defer r.releaseWorker()()
	return r.seen.client.ClearVotingExclusions(ctx)
}

func (r remote) Flush(ctx context.Context) error {
	defer r.releaseWorker()()
	return r.seen.client.Flush(ctx)
}
