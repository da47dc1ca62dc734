//go:build e2e

package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	. "github.com/onsi/gomega"
)

// writer is a client that indexes into each of a scenario's indices in turn, and remembers what was acknowledged.
type writer struct {
	rest *REST

	mu           sync.Mutex
	acknowledged map[string][]string // document IDs by index
	sent, failed int
	// refusals are the answers of an Elasticsearch that could have taken a write and would not, as when a disk is full.
	refusals []string
}

func (w *writer) write(ctx context.Context, index string) error { return w.writeWith(ctx, index, "") }

// writeWith writes a document that has more fields, each of which begins with a comma.
func (w *writer) writeWith(ctx context.Context, index, fields string) error {
	w.mu.Lock()
	w.sent++
	id := strconv.Itoa(w.sent)
	w.mu.Unlock()

	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	err := w.rest.Do(ctx, http.MethodPut, "/"+index+"/_doc/"+id+"?timeout=5s", `{"text": "shard `+id+`"`+fields+`}`, nil)

	w.mu.Lock()
	defer w.mu.Unlock()
	if ids, wanted := w.acknowledged[index]; err == nil && wanted {
		w.acknowledged[index] = append(ids, id)
	} else if !errors.Is(err, context.Canceled) {
		w.failed++
	}
	if status, ok := errors.AsType[*StatusError](err); ok && (status.Code == http.StatusTooManyRequests || status.Code == http.StatusForbidden) {
		w.refusals = append(w.refusals, status.Body)
	}
	return err
}

func (w *writer) writeNext(ctx context.Context) {
	for index := range w.documents() {
		// A failed write promises nothing, and is counted.
		_ = w.write(ctx, index)
	}
}

func (w *writer) add(index string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.acknowledged == nil {
		w.acknowledged = map[string][]string{}
	}
	w.acknowledged[index] = nil
}

func (w *writer) forget() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.acknowledged = nil
}

func (w *writer) documents() map[string][]string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return maps.Clone(w.acknowledged)
}

func (w *writer) String() string {
	total := 0
	for _, ids := range w.documents() {
		total += len(ids)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return fmt.Sprintf("%d writes acknowledged and found, %d not acknowledged", total, w.failed)
}

// CreateIndex creates an index with a few documents, for the writer to go on with. Its name starts with Docs.
func (s *Scenario) CreateIndex(name string, shards, replicas int) {
	s.T.Helper()
	s.Call(http.MethodPut, "/"+name, fmt.Sprintf(`{"settings": {"number_of_shards": %d, "number_of_replicas": %d}}`, shards, replicas), nil)
	s.AwaitGreen()
	s.writer.add(name)
	for range 5 * shards {
		s.Eventually(s.writer.write).WithArguments(s.T.Context(), name).Should(Succeed())
	}
}

// AwaitGreen waits until every copy of every shard is in its place.
func (s *Scenario) AwaitGreen() {
	s.T.Helper()
	s.Call(http.MethodGet, "/_cluster/health?wait_for_status=green&wait_for_no_relocating_shards=true&timeout=10s", "", nil)
}

// CheckDocuments fails unless every document acknowledged so far can be read, and found by a search.
func (s *Scenario) CheckDocuments() {
	s.T.Helper()
	s.AwaitGreen()
	documents := s.writer.documents()
	s.Expect(documents).NotTo(BeEmpty(), "no index was written")
	for index, ids := range documents {
		var missing []string
		for batch := range slices.Chunk(ids, 1000) {
			body, err := json.Marshal(map[string][]string{"ids": batch})
			s.Expect(err).NotTo(HaveOccurred())
			var answer struct{ Docs []struct{ Found bool } }
			s.Call(http.MethodPost, "/"+index+"/_mget?_source=false", string(body), &answer)
			s.Expect(answer.Docs).To(HaveLen(len(batch)))
			for i, doc := range answer.Docs {
				if !doc.Found {
					missing = append(missing, batch[i])
				}
			}
		}
		s.Expect(missing).To(BeEmpty(), "acknowledged documents of %s are lost", index)

		var search struct{ Hits struct{ Total int } }
		s.Call(http.MethodPost, "/"+index+"/_refresh", "", nil)
		s.Call(http.MethodGet, "/"+index+"/_search?q=text:shard&size=0&rest_total_hits_as_int=true", "", &search)
		s.Expect(search.Hits.Total).To(BeNumerically(">=", len(ids)), "hits in %s", index)
	}
}
