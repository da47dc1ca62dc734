package standin

import (
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"sync"
)

const (
	illegalArgument = "illegal_argument_exception"
	statePath       = "/_cluster/state"
)

var noMaster = refusal(http.StatusServiceUnavailable, "master_not_discovered_exception", "no master is known")

type request struct {
	*http.Request
	to     *node
	body   []byte
	filter *filter
}

// answer is a rendered response. It is sent a chunk at a time, after the cluster has been unlocked.
type answer struct {
	status int
	chunks [][]byte
}

func (r request) render(content func(*writer)) answer {
	return answer{http.StatusOK, write(r.filter, false, content)}
}

func refusal(status int, kind, reason string) answer {
	return answer{status, write(keepAll, false, func(w *writer) {
		w.texts("error", map[string]string{"type": kind, "reason": reason})
		w.number("status", status)
	})}
}

var routes = map[string]func(*Cluster, request) answer{
	"GET /_cluster/state":                       (*Cluster).state,
	"GET /_cluster/state/{metrics}":             (*Cluster).state,
	"GET /_cluster/state/{metrics}/{indices}":   (*Cluster).state,
	"GET /_cluster/health":                      (*Cluster).health,
	"GET /_cluster/pending_tasks":               (*Cluster).pendingTasks,
	"GET /_cluster/settings":                    (*Cluster).getSettings,
	"PUT /_cluster/settings":                    (*Cluster).putSettings,
	"POST /_cluster/voting_config_exclusions":   (*Cluster).excludeVoters,
	"DELETE /_cluster/voting_config_exclusions": (*Cluster).clearVotingExclusions,
	"/_cluster/allocation/explain":              (*Cluster).explain,
	"GET /_cat/allocation":                      (*Cluster).allocation,
	"GET /_cat/allocation/{nodes}":              (*Cluster).allocation,
	"GET /_nodes/{nodes}/settings":              (*Cluster).nodeInfo,
	"GET /_nodes/{nodes}/process":               (*Cluster).nodeInfo,
	"GET /_nodes/{nodes}/stats/fs":              (*Cluster).disks,
	"GET /_nodes/{nodes}/stats/indices/store":   (*Cluster).stores,
	"POST /_flush":                              (*Cluster).flush,
	"/":                                         (*Cluster).unknown,
}

// Serve answers for one node over TLS. The function that it returns closes the listener and all its connections.
func (c *Cluster) Serve(name string, listener net.Listener, certificate tls.Certificate) (stop func()) {
	config := &tls.Config{
		Certificates: []tls.Certificate{certificate},
		GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
			c.meter.add(Traffic{Handshakes: 1})
			return nil, nil
		},
	}
	// A client that hangs up during a handshake is no news.
	server := &http.Server{Handler: c.handler(name), ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = server.Serve(tls.NewListener(meteredListener{listener, &c.meter}, config)) }() // It ends when it is closed.
	return func() { _ = server.Close() }
}

func (c *Cluster) handler(name string) http.Handler {
	mux := http.NewServeMux()
	for pattern, route := range routes {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			body, err := io.ReadAll(r.Body)
			if err != nil {
				return
			}
			c.meter.request(Request{r.Method, r.RequestURI, body})
			hold := c.hold.Load()
			reply := c.respond(name, route, request{Request: r, body: body})
			if hold != nil && strings.HasPrefix(r.URL.Path, statePath) && stateQueryOf(request{Request: r}).has("routing_table") {
				hold.Wait()
			}
			reply.send(w)
		})
	}
	return mux
}

func (c *Cluster) respond(name string, route func(*Cluster, request) answer, r request) answer {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	var understood bool
	r.to = c.named(name)
	if r.filter, understood = parseFilter(r.FormValue("filter_path")); !understood {
		return c.unknown(r)
	}
	if !c.leads(r.to) && !strings.HasPrefix(r.URL.Path, statePath) {
		return noMaster
	}
	return route(c, r)
}

// HoldRouting leaves the requests for the routing table that arrive from now on unanswered, until the function that it returns is called.
func (c *Cluster) HoldRouting() (release func()) {
	hold := &sync.WaitGroup{}
	hold.Add(1)
	c.hold.Store(hold)
	return hold.Done
}

// leads reports whether a node knows of an elected master.
func (c *Cluster) leads(n *node) bool { return n != nil && n.member && c.elected != nil }

// unknown answers as a server that lacks the API, and notes the request, because a real one might have served it.
func (c *Cluster) unknown(r request) answer {
	c.meter.noteUnknown(r.Method + " " + r.RequestURI)
	return refusal(http.StatusBadRequest, illegalArgument, "no handler found for uri ["+r.URL.Path+"]")
}

func (a answer) send(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Elastic-Product", "Elasticsearch")
	w.Header()["Date"] = nil // Elasticsearch sends none.
	w.WriteHeader(a.status)
	for _, chunk := range a.chunks {
		if _, err := w.Write(chunk); err != nil {
			return
		}
	}
}
