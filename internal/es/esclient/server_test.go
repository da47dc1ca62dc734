package esclient

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/shardwright/shardwright/internal/es/esversion"
)

const (
	probePath   = "GET /_cluster/state/master_node,nodes"
	statePath   = "GET /_cluster/state/master_node,nodes,blocks,metadata/shardwright-no-index*"
	routingPath = "GET /_cluster/state/master_node,nodes,blocks,routing_table,customs"
	stateIDPath = "GET /_cluster/state/version,master_node"
	healthPath  = "GET /_cluster/health"
	settingPath = "GET /_cluster/settings"
	versionPath = "GET /_nodes/_all/process"
	explainPath = "POST /_cluster/allocation/explain"

	password = "s3cr3t-passw0rd"

	nodes7 = `"nodes":{
		"idM0":{"name":"m-0","attributes":{"k8s_pod_uid":"uid-m0","xpack.installed":"true"}},
		"idD1":{"name":"d-1","ephemeral_id":"first","attributes":{"k8s_pod_uid":"uid-d1","zone":"b"}},
		"idD0":{"name":"d-0","attributes":{"k8s_pod_uid":"uid-d0","zone":"a"}}}`
	coordination = `"cluster_coordination":{"term":4,"last_committed_config":["idM0","idD0"],"last_accepted_config":["idD0","idM0"],
		"voting_config_exclusions":[{"node_id":"_absent_","node_name":"m-3"}]}`
	closed = `"blocks":{"indices":{"old":{"4":{"retryable":false}}}}`
	table  = `"routing_table":{"indices":{
		"logs-2024.01":{"shards":{
			"1":[{"state":"UNASSIGNED","primary":false,"node":null,"relocating_node":null,"recovery_source":{"type":"PEER"},"unassigned_info":{"reason":"NODE_LEFT","delayed":true}},
			     {"state":"RELOCATING","primary":true,"node":"idD0","relocating_node":"idM0"}],
			"0":[{"state":"STARTED","primary":false,"node":"idD0","relocating_node":null},
			     {"state":"STARTED","primary":true,"node":"idD1","relocating_node":null}]}},
		"fresh":{"shards":{"0":[{"state":"UNASSIGNED","primary":true,"node":null,"relocating_node":null,"recovery_source":{"type":"EMPTY_STORE"},"unassigned_info":{"reason":"INDEX_CREATED"}}]}}}}`

	state7   = `{"cluster_uuid":"U1","master_node":"idM0",` + nodes7 + `,"metadata":{"cluster_uuid":"U1",` + coordination + `}}`
	routing7 = `{"cluster_uuid":"U1","master_node":"idM0",` + nodes7 + `,` + closed + `,` + table + `}`
	state6   = `{"cluster_uuid":"U1","master_node":"idM0",` + nodes7 + `,"metadata":{"cluster_uuid":"U1"}}`
)

type reply struct {
	status int
	body   string
}

func ok(body string) reply { return reply{http.StatusOK, body} }

// silence never answers.
var silence = reply{status: -1}

// node is one pod's REST API, with a reply for each method and path.
type node struct {
	Endpoint

	server   *httptest.Server
	replies  map[string]reply
	mu       sync.Mutex
	requests []string
	// open counts its connections.
	open atomic.Int32
}

func newNode(t *testing.T, name string, replies map[string]reply) *node {
	t.Helper()
	n := &node{replies: replies}
	n.server = httptest.NewUnstartedServer(n)
	n.server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		n.open.Add(map[http.ConnState]int32{http.StateNew: 1, http.StateClosed: -1}[state])
	}
	n.server.Start()
	t.Cleanup(n.server.Close)
	n.Endpoint = Endpoint{Node: name, URL: n.server.URL, Master: strings.HasPrefix(name, "m-"), Version: esversion.Of("7.17.29")}
	return n
}

func (n *node) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	n.mu.Lock()
	n.requests = append(n.requests, strings.TrimSpace(r.Method+" "+r.RequestURI+" "+string(body)))
	n.mu.Unlock()

	answer, found := n.replies[r.Method+" "+r.URL.Path]
	if user, given, _ := r.BasicAuth(); user != "operator" || given != password {
		answer = reply{http.StatusUnauthorized, `{"error":{"type":"security_exception","reason":"unable to authenticate user"},"status":401}`}
	} else if !found {
		answer = reply{http.StatusBadRequest, `{"error":"no handler found for uri [` + r.URL.Path + `] and method [` + r.Method + `]"}`}
	}
	if answer == silence {
		<-r.Context().Done()
		return
	}
	w.WriteHeader(answer.status)
	_, _ = io.WriteString(w, answer.body)
}

// taken returns the requests so far, and forgets them.
func (n *node) taken() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	requests := n.requests
	n.requests = nil
	return requests
}

// believes is a node's answer when asked who is elected.
func believes(uuid, master string) map[string]reply {
	if master == "" {
		return map[string]reply{probePath: ok(`{"cluster_uuid":"` + uuid + `","master_node":null,"nodes":{"x":{"name":"self"}}}`)}
	}
	return map[string]reply{probePath: ok(`{"cluster_uuid":"` + uuid + `","master_node":"x","nodes":{"x":{"name":"` + master + `"}}}`)}
}

// newMaster is m-0, the elected master of three nodes.
func newMaster(t *testing.T, version string) *node {
	t.Helper()
	replies := believes("U1", "m-0")
	replies[healthPath] = ok(`{"cluster_name":"c","status":"yellow","timed_out":false,"number_of_nodes":3,"active_shards":3,"number_of_pending_tasks":0,"number_of_in_flight_fetch":0}`)
	replies[settingPath] = ok(`{"persistent":{"cluster.routing.allocation.awareness.attributes":["zone","rack"]},"transient":{"cluster.routing.allocation.exclude._name":"d-1"}}`)
	replies[versionPath] = ok(`{"nodes":{"idM0":{"version":"` + version + `"},"idD0":{"version":"` + version + `"}}}`)
	replies[stateIDPath] = ok(`{"cluster_uuid":"U1","version":7,"state_uuid":"S7","master_node":"idM0"}`)
	replies[statePath], replies[routingPath] = ok(state7), ok(routing7)
	if esversion.Of(version).Zen1() {
		replies[statePath] = ok(state6)
	}
	return newNode(t, "m-0", replies)
}

func clientOf(t *testing.T, nodes ...*node) *Client {
	t.Helper()
	var endpoints []Endpoint
	for _, n := range nodes {
		endpoints = append(endpoints, n.Endpoint)
	}
	transport := NewTransport(nil)
	t.Cleanup(transport.CloseIdleConnections)
	return New(endpoints, transport, "operator", password)
}
