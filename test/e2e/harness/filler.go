//go:build e2e

package harness

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"net/http"
	"slices"
	"time"
)

// FillDisks creates an index with one replica, and writes at most a MiB a second to it until stop is called.
// The documents are random, so that they do not compress, and are checked like any other.
func (s *Scenario) FillDisks(index string) (stop func()) {
	s.T.Helper()
	// Many shards keep each merge small, and early flushes keep the translog from holding everything a second time.
	// The disks then fill evenly.
	s.CreateIndex(index, 6, 1)
	s.Call(http.MethodPut, "/"+index+"/_settings", `{"index.translog.flush_threshold_size": "1mb"}`, nil)
	s.Call(http.MethodPut, "/"+index+"/_mapping", `{"properties": {"padding": {"type": "binary"}}}`, nil)
	stop = repeat(500*time.Millisecond, func(ctx context.Context) {
		padding := make([]byte, 384<<10) // 512 KiB in base64
		rand.Read(padding)
		// A failed write is counted, and a refused one is kept for RefusedWrites.
		_ = s.writer.writeWith(ctx, index, `, "padding": "`+base64.StdEncoding.EncodeToString(padding)+`"`)
	})
	s.T.Cleanup(stop)
	return stop
}

// RefusedWrites are Elasticsearch's answers to the writes that it has refused in this scenario.
func (s *Scenario) RefusedWrites() []string {
	s.writer.mu.Lock()
	defer s.writer.mu.Unlock()
	return slices.Clone(s.writer.refusals)
}
