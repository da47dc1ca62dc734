//go:build e2e

package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/resource"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

// At a MiB a second, the operator has about 45 seconds between the threshold and the flood stage of the first size.
// The largest size is less than one and a half times the first, so that it has to cut the growth short.
var (
	firstSize   = resource.MustParse("128Mi")
	largestSize = resource.MustParse("180Mi")
)

func TestAutoGrow(t *testing.T) {
	t.Parallel()
	needClasses(t, "limited")
	data := harness.WithClaim(harness.Set("data", 0, dataOnly), "limited", firstSize.String())
	data.Count, data.Scaling = nil, &v1.Scaling{Min: 2, Max: 3}
	data.AutoGrow = &v1.AutoGrow{AtPercent: new(int32(60)), MaxSize: largestSize}
	spec := withMaster(data)
	spec.Config = nil // These disks are the nodes' own, so Elasticsearch's watermarks stay on.

	// It runs alone, because the operator is racing the client.
	harness.NewCluster(t, "autogrow").RunAlone("volumes grow as they fill, and then the set does", spec, growsAheadOfAClient)
}

func growsAheadOfAClient(s *harness.Scenario) {
	const index = harness.Docs + "-large"
	first, extra := s.Nodes("data", 0, 1), s.Nodes("data", 2)
	before := s.Get()
	s.Expect(disksOf(s, first)).To(HaveEach(HaveField("Total", firstSize.Value())))

	// The client never waits for the operator. It stops when each copy of its data is more than a first volume could hold.
	stop := s.FillDisks(index)
	since := time.Now()
	s.Await("more data than fitted at first", func(*v1.Elasticsearch) bool {
		s.Expect(s.RefusedWrites()).To(BeEmpty())
		return primaryBytes(s, index) > firstSize.Value()
	})
	stop()
	s.Expect(disksOf(s, first)).To(HaveEach(HaveField("Total", largestSize.Value())))

	s.Await("another node", func(*v1.Elasticsearch) bool { return len(s.Moves().Join) > 0 })
	s.Settle(harness.Moves{Join: extra})
	s.Eventually(s.Shards).WithArguments(index).Should(ContainElement(And(HaveField("Node", extra[0]), HaveField("State", "STARTED"))))
	all := s.Nodes("data", 0, 1, 2)
	s.Expect(disksOf(s, all)).To(HaveEach(HaveField("Total", largestSize.Value())))
	for _, node := range all {
		claim := s.Claims()[names.DataClaim(node)]
		s.Expect(claim.Status.Capacity.Storage().String()).To(Equal(largestSize.String()), claim.Name)
	}

	s.Expect(s.RefusedWrites()).To(BeEmpty())
	expectGreenSince(s, since)
	s.Expect(s.Get().Generation).To(Equal(before.Generation), "the generation of the spec")
}

// disk is a node's data volume, as Elasticsearch sees it.
type disk struct {
	Total int64 `json:"total_in_bytes"`
}

func disksOf(s *harness.Scenario, nodes []string) (disks []disk) {
	s.T.Helper()
	// A node that has only just started may not answer for its disk yet.
	s.Eventually(func() []disk {
		var stats struct {
			Nodes map[string]struct{ FS struct{ Total disk } }
		}
		s.Call(http.MethodGet, "/_nodes/"+strings.Join(nodes, ",")+"/stats/fs", "", &stats)
		disks = nil
		for _, node := range stats.Nodes {
			disks = append(disks, node.FS.Total)
		}
		return disks
	}).Should(HaveLen(len(nodes)))
	return disks
}

// primaryBytes is the size of one copy of an index.
func primaryBytes(s *harness.Scenario, index string) int64 {
	s.T.Helper()
	var stats struct {
		All struct {
			Primaries struct {
				Store struct {
					Bytes int64 `json:"size_in_bytes"`
				}
			}
		} `json:"_all"`
	}
	s.Call(http.MethodGet, "/"+index+"/_stats/store", "", &stats)
	return stats.All.Primaries.Store.Bytes
}
