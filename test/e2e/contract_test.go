//go:build e2e

package e2e

import (
	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esclient"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/test/contract"
	"github.com/shardwright/shardwright/test/e2e/harness"
)

// keepsContract holds a cluster of mixed nodes to what the simulation assumes of Elasticsearch.
func keepsContract(s *harness.Scenario) {
	version := s.Update(func(es *v1.Elasticsearch) { es.Spec.Paused = true }).Spec.Version
	s.Await("the pause", func(es *v1.Elasticsearch) bool { return es.Status.Phase == v1.PhasePaused })

	var endpoints []esclient.Endpoint
	var connection *harness.Connection
	for _, pod := range s.Pods() {
		var err error
		connection, err = s.REST.Connect(s.T.Context(), pod)
		s.Expect(err).NotTo(HaveOccurred())
		endpoints = append(endpoints, esclient.Endpoint{Node: pod.Name, URL: connection.URL, Master: true, Version: esversion.Of(version)})
	}
	api := esclient.New(endpoints, connection.Transport, connection.Username, connection.Password)
	contract.Run(s.T, api, contract.Shape{Version: version, Masters: len(endpoints)})
	watchingSeesChanges(s, api)
	closedIndicesAreSeen(s, api, esversion.Of(version))

	s.Update(func(es *v1.Elasticsearch) { es.Spec.Paused = false })
}
