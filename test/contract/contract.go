// Package contract holds the simulation's model of Elasticsearch, and the benchmarks' stand-in, to the real thing:
// one script of esstate.API calls, with one set of expectations, runs against all three.
package contract

import (
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/test/simulation"
)

// Shape is what the script must know of a cluster. The cluster is at rest and has an index.
type Shape struct {
	Version string
	// Masters and OtherNodes count the nodes with and without the master role.
	Masters, OtherNodes int
}

// script is the contract. Each clause leaves the cluster as it found it.
var script = []struct {
	name  string
	check func(*subject)
}{
	{"members and voters are reported", membersAndVoters},
	{"costly parts come only when asked for", costlyParts},
	{"transient settings mask persistent ones", maskedSettings},
	{"a shard with nowhere to go is reported stuck", stuckShard},
	{"the quorum of the other protocol is refused", otherProtocol},
	{"absent nodes are excluded as absent", absentVoters},
	{"an excluded master loses its vote unless it is the last", excludedMaster},
}

// subject is the model or a real cluster.
type subject struct {
	*WithT
	t     *testing.T
	api   esstate.API
	shape Shape
	zen1  bool
}

func checkModel(t *testing.T, shape Shape) {
	model, err := simulation.NewElasticsearch(shape.Version, shape.Masters, shape.OtherNodes)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	check(t, model, shape)
}

func check(t *testing.T, api esstate.API, shape Shape) {
	for _, clause := range script {
		t.Run(clause.name, func(t *testing.T) {
			s := &subject{NewWithT(t), t, api, shape, esversion.Of(shape.Version).Zen1()}
			s.observe(esstate.Query{})
			clause.check(s)
		})
	}
}

func (s *subject) observe(query esstate.Query) *esstate.Cluster {
	return s.await(query, "an answer", func(*esstate.Cluster) bool { return true })
}

// await observes until done, through any election on the way.
func (s *subject) await(query esstate.Query, what string, done func(*esstate.Cluster) bool) (cluster *esstate.Cluster) {
	s.t.Helper()
	s.Eventually(func() (reached bool, err error) {
		cluster, err = s.api.Observe(s.t.Context(), query)
		return err == nil && done(cluster), err
	}, 2*time.Minute, 100*time.Millisecond).Should(BeTrue(), "waiting for %s", what)
	return cluster
}

func member(c *esstate.Cluster, name string) esstate.Member {
	return c.Members[slices.IndexFunc(c.Members, func(m esstate.Member) bool { return m.Name == name })]
}
