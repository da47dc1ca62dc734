// Package esclient makes the operator's few calls to Elasticsearch 6.8 to 9.
//
// It uses esapi's request types over elastictransport, with retries off. The root client of
// go-elasticsearch refuses servers before 7.14, and only after a write has landed.
//
// Errors end up in status, so they are short, hold no credentials, and read the same on every call.
package esclient

import (
	"crypto/tls"
	"net"
	"net/http"
	"time"

	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/es/shardbudget"
)

// Endpoint is one pod's REST API.
type Endpoint struct {
	// Node is the name of the pod, and of the node in it.
	Node string
	URL  string
	// Master is whether the node can be elected.
	Master bool
	// Version stands in for the node's own word while it has given none.
	Version esversion.Version
}

// Client talks to one cluster. It is cheap to make, and not for concurrent use.
type Client struct {
	endpoints          []Endpoint
	transport          http.RoundTripper
	username, password string
	limits             limits
	memory             *Memory
	share              *shardbudget.Share
	now                func() time.Time

	// master is where writes go. It is nil unless the last Observe succeeded, and did more than watch.
	master *Endpoint
}

var _ esstate.API = (*Client)(nil)

// DefaultTimeout is the time limit of a request that is needed.
const DefaultTimeout = 10 * time.Second

// limits keep a slow or broken cluster from holding up a pass.
type limits struct {
	probe    time.Duration // for a node to say who is elected
	grace    time.Duration // for the other masters to answer, once the elected one has
	request  time.Duration // for a request that is needed
	optional time.Duration // for each part that an observation can do without
}

// New returns a client for the given pods. Without a username it does not authenticate.
func New(endpoints []Endpoint, transport http.RoundTripper, username, password string) *Client {
	return &Client{
		endpoints: endpoints,
		transport: transport,
		username:  username,
		password:  password,
		memory:    &Memory{},
		share:     shardbudget.New().Share(),
		now:       time.Now,
		limits: limits{
			probe:    4 * time.Second,
			grace:    250 * time.Millisecond,
			request:  DefaultTimeout,
			optional: 3 * time.Second,
		},
	}
}

// Within sets the time limit of a request that is needed, and the share of memory for the routing table.
func (c *Client) Within(timeout time.Duration, share *shardbudget.Share) *Client {
	c.limits.request, c.share = timeout, share
	return c
}

// NewTransport returns a transport for one cluster's pods, to be kept for as long as config holds.
// It ignores the proxy variables: pods are dialled by IP, and a proxy would see the password.
func NewTransport(config *tls.Config) *http.Transport {
	return &http.Transport{
		DialContext:            (&net.Dialer{Timeout: 2 * time.Second}).DialContext,
		TLSClientConfig:        config,
		TLSHandshakeTimeout:    5 * time.Second,
		MaxIdleConnsPerHost:    1,
		IdleConnTimeout:        90 * time.Second,
		MaxResponseHeaderBytes: 1 << 20,
		DisableCompression:     true,
	}
}
