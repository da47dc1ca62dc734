package esclient

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/es/esversion"
)

func TestObserve(t *testing.T) {
	g := NewWithT(t)
	master, version := newMaster(t, "7.17.29"), esversion.Of("7.17.29")

	g.Expect(clientOf(t, master).Observe(t.Context(), esstate.Query{Routing: true})).To(Equal(&esstate.Cluster{
		UUID: "U1", Master: "m-0", Health: v1.HealthYellow, Copies: 3, Milestones: &esstate.Milestones{},
		Members: []esstate.Member{
			{Name: "d-0", ID: "idD0", PodUID: "uid-d0", Version: version, Attributes: map[string]string{"k8s_pod_uid": "uid-d0", "zone": "a"}},
			{Name: "d-1", ID: "idD1", PodUID: "uid-d1", Attributes: map[string]string{"k8s_pod_uid": "uid-d1", "zone": "b"}},
			{Name: "m-0", ID: "idM0", PodUID: "uid-m0", Version: version, Attributes: map[string]string{"k8s_pod_uid": "uid-m0", "xpack.installed": "true"}},
		},
		Voters:           []string{"idD0", "idM0"},
		VotingExclusions: []esstate.VotingExclusion{{ID: esstate.Absent, Name: "m-3"}},
		Persistent:       map[string]string{"cluster.routing.allocation.awareness.attributes": "zone,rack"},
		Transient:        map[string]string{"cluster.routing.allocation.exclude._name": "d-1"},
		Routing: &esstate.Routing{
			Shards: []esstate.Shard{
				{Index: "fresh", Primary: true, State: esstate.Unassigned, New: true},
				{Index: "logs-2024.01", Primary: true, State: esstate.Started, Node: "d-1"},
				{Index: "logs-2024.01", State: esstate.Started, Node: "d-0"},
				{Index: "logs-2024.01", Number: 1, Primary: true, State: esstate.Relocating, Node: "d-0", Target: "m-0"},
				{Index: "logs-2024.01", Number: 1, State: esstate.Unassigned, Delayed: true},
			},
			Unrouted: []string{"old"},
		},
	}))
	g.Expect(master.taken()).To(HaveExactElements(
		And(HavePrefix(probePath), ContainSubstring("local=true")),
		HavePrefix(healthPath), HavePrefix(settingPath), HavePrefix(routingPath), HavePrefix(statePath), HavePrefix(versionPath), HavePrefix(disksPath)))
}

// edit changes one of a node's replies, and fails if there was nothing to change.
func edit(t *testing.T, n *node, path, from, to string) {
	t.Helper()
	NewWithT(t).Expect(n.replies[path].body).To(ContainSubstring(from))
	n.replies[path] = ok(strings.ReplaceAll(n.replies[path].body, from, to))
}

func TestObserveReads(t *testing.T) {
	for name, tc := range map[string]struct {
		path, from, to string
		want           OmegaMatcher
	}{
		"fetches":         {healthPath, `fetch":0`, `fetch":2`, HaveField("Fetching", true)},
		"unknown tasks":   {healthPath, `tasks":0`, `tasks":1`, HaveField("Fetching", true)},
		"reconfiguration": {statePath, `["idD0","idM0"]`, `["idM0"]`, HaveField("Reconfiguring", true)},
		"failed versions": {versionPath, `{"nodes"`, `<html>`, HaveField("Members", HaveEach(HaveField("Version", BeZero())))},
		"write blocks": {statePath, `"master_node"`, `"blocks":{"indices":{"b":{"12":{}},"a.1":{"12":{}},"closed":{"4":{}}}},"master_node"`,
			HaveField("WriteBlocked", []string{"a.1", "b"})},
		"a lost primary":   {routingPath, "EMPTY_STORE", "EXISTING_STORE", HaveField("Routing.Shards", HaveEach(HaveField("New", false)))},
		"a restore on top": {routingPath, "EMPTY_STORE", "SNAPSHOT", HaveField("Routing.Shards", HaveEach(HaveField("New", false)))},
		"a closed index from 7.2 on": {
			routingPath, `"old":{`, `"fresh":{"4":{}},"old":{`, HaveField("Routing.Unrouted", ConsistOf("old"))},
	} {
		t.Run(name, func(t *testing.T) {
			master := newMaster(t, "7.17.29")
			edit(t, master, tc.path, tc.from, tc.to)
			NewWithT(t).Expect(clientOf(t, master).Observe(t.Context(), esstate.Query{Routing: true})).To(tc.want)
		})
	}
}

func TestOnlyAllocationTasksCountAsFetching(t *testing.T) {
	for source, want := range map[string]bool{"cluster_reroute(async_shard_fetch)": true, "put-mapping [logs]": false} {
		master := newMaster(t, "7.17.29")
		edit(t, master, healthPath, `tasks":0`, `tasks":1`)
		master.replies["GET /_cluster/pending_tasks"] = ok(`{"tasks":[{"source":"` + source + `"}]}`)
		NewWithT(t).Expect(clientOf(t, master).Observe(t.Context(), esstate.Query{})).To(HaveField("Fetching", want), source)
	}
}

func TestObserveNeverReturnsAPart(t *testing.T) {
	for name, tc := range map[string]struct{ path, from, to, fault string }{
		"no UUID yet":           {probePath, "U1", "_na_", "has not recovered"},
		"state not recovered":   {statePath, `"master_node"`, `"blocks":{"global":{"1":{"description":"state not recovered / initialized"}}},"master_node"`, "has not recovered"},
		"deposed meanwhile":     {statePath, `"master_node":"idM0"`, `"master_node":"idD0"`, "m-0 is no longer the elected master"},
		"another cluster":       {statePath, "U1", "U2", "m-0 is no longer the elected master"},
		"no health":             {healthPath, `"status":"yellow",`, "", "for the health"},
		"no count of fetches":   {healthPath, `,"number_of_in_flight_fetch":0`, "", "for the health"},
		"no transient settings": {settingPath, "transient", "other", "for the settings"},
		"no metadata":           {statePath, `"metadata"`, `"other"`, "without its metadata"},
		"no voters":             {statePath, "cluster_coordination", "other", "lacks the voting configuration"},
		"no exclusions":         {statePath, "voting_config_exclusions", "other", "lacks the voting configuration"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			master := newMaster(t, "7.17.29")
			edit(t, master, tc.path, tc.from, tc.to)

			cluster, err := clientOf(t, master).Observe(t.Context(), esstate.Query{Routing: true})
			g.Expect(err).To(MatchError(ContainSubstring(tc.fault)))
			g.Expect(cluster).To(BeNil())
		})
	}
}

func TestObserveAClusterWithoutIndices(t *testing.T) {
	master := newMaster(t, "7.17.29")
	master.replies[routingPath] = ok(state7)
	edit(t, master, healthPath, `"active_shards":3`, `"active_shards":0`)
	NewWithT(t).Expect(clientOf(t, master).Observe(t.Context(), esstate.Query{Routing: true})).To(HaveField("Routing", &esstate.Routing{}))
}

func TestObserveZen1HasNoVoters(t *testing.T) {
	NewWithT(t).Expect(clientOf(t, newMaster(t, "6.8.23")).Observe(t.Context(), esstate.Query{})).
		To(And(HaveField("Voters", BeEmpty()), HaveField("Routing", BeNil())))
}

func TestObserveTakesVersionsFromTheStateWhenItHasThem(t *testing.T) {
	g := NewWithT(t)
	master := newMaster(t, "8.19.21")
	edit(t, master, statePath, `"attributes"`, `"version":"8.19.21","attributes"`)

	g.Expect(clientOf(t, master).Observe(t.Context(), esstate.Query{})).
		To(HaveField("Members", HaveEach(HaveField("Version", esversion.Of("8.19.21")))))
	g.Expect(master.taken()).NotTo(ContainElement(HavePrefix(versionPath)))
}

func TestErrorsAreFitForStatus(t *testing.T) {
	secure := httptest.NewUnstartedServer(http.NotFoundHandler())
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	t.Cleanup(secure.Close)
	roots := x509.NewCertPool()
	roots.AddCert(secure.Certificate())

	for fault, breakIt := range map[string]func(*Client, *node){
		"who is elected: HTTP 401 security_exception": func(c *Client, _ *node) { c.password = "wrong-" + password },
		"who is elected: no answer in time": func(c *Client, n *node) {
			n.replies[probePath], c.limits.probe = silence, time.Millisecond
		},
		"for the health: HTTP 429 circuit_breaking_exception": func(_ *Client, n *node) {
			n.replies[healthPath] = reply{429, `{"error":{"type":"circuit_breaking_exception","reason":"[parent] Data too large [254803968/243mb]"}}`}
		},
		"for the health: HTTP 502": func(_ *Client, n *node) { n.replies[healthPath] = reply{502, "<html>Bad Gateway</html>"} },
		"for the health: the answer is larger than 2 MiB": func(_ *Client, n *node) {
			n.replies[healthPath] = ok(strings.Repeat(" ", smallAnswer+1))
		},
		"who is elected: its certificate has expired or is not yet valid": func(c *Client, _ *node) {
			c.endpoints[0].URL = secure.URL
			c.transport = NewTransport(&tls.Config{RootCAs: roots, Time: func() time.Time { return secure.Certificate().NotAfter.Add(time.Hour) }})
		},
	} {
		t.Run(fault, func(t *testing.T) {
			master := newMaster(t, "7.17.29")
			client := clientOf(t, master)
			breakIt(client, master)
			_, err := client.Observe(t.Context(), esstate.Query{})
			NewWithT(t).Expect(err).To(MatchError("asking m-0 " + fault))
		})
	}
}

func TestAResetDoesNotNameThePort(t *testing.T) {
	reset := &net.OpError{Op: "read", Net: "tcp", Source: &net.TCPAddr{Port: 53211}, Err: syscall.ECONNRESET}
	NewWithT(t).Expect(steady(reset)).To(MatchError("the connection was closed"))
}
