package standin

import (
	"net"
	"slices"
	"sync"
)

// Traffic counts what clients have asked of a cluster.
type Traffic struct {
	Requests, Handshakes int64
	// Bytes counts both directions on the wire, with headers and TLS.
	Bytes int64
	// RoutingReads and MetadataReads count the requests for the routing table and for the metadata of indices, as they arrive.
	RoutingReads, MetadataReads int64
}

// Plus adds two counts.
func (t Traffic) Plus(o Traffic) Traffic {
	return Traffic{t.Requests + o.Requests, t.Handshakes + o.Handshakes, t.Bytes + o.Bytes, t.RoutingReads + o.RoutingReads, t.MetadataReads + o.MetadataReads}
}

// Since subtracts an earlier count.
func (t Traffic) Since(o Traffic) Traffic {
	return t.Plus(Traffic{-o.Requests, -o.Handshakes, -o.Bytes, -o.RoutingReads, -o.MetadataReads})
}

// Request is a request as it was sent.
type Request struct {
	Method, Target string
	Body           []byte
}

// maxCycle bounds the requests that are kept for a cluster whose routing table nobody reads.
const maxCycle = 64

type meter struct {
	mutex              sync.Mutex
	traffic            Traffic
	current, lastCycle []Request
	unknown            string
}

// Traffic returns the counts so far.
func (c *Cluster) Traffic() Traffic {
	c.meter.mutex.Lock()
	defer c.meter.mutex.Unlock()
	return c.meter.traffic
}

// LastCycle returns the requests between the last two reads of the routing table, with the later read.
// It is nil if there were too many to keep.
func (c *Cluster) LastCycle() []Request {
	c.meter.mutex.Lock()
	defer c.meter.mutex.Unlock()
	return slices.Clone(c.meter.lastCycle)
}

// Unknown returns the last request that the stand-in could not serve, or is empty.
func (c *Cluster) Unknown() string {
	c.meter.mutex.Lock()
	defer c.meter.mutex.Unlock()
	return c.meter.unknown
}

func (m *meter) add(more Traffic) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.traffic = m.traffic.Plus(more)
}

func (m *meter) request(r Request) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.traffic.Requests++
	if len(m.current) < maxCycle {
		m.current = append(m.current, r)
	}
}

func (m *meter) routingRead() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.traffic.RoutingReads++
	if m.lastCycle, m.current = m.current, nil; len(m.lastCycle) == maxCycle {
		m.lastCycle = nil
	}
}

func (m *meter) noteUnknown(request string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.unknown = request
}

type meteredListener struct {
	net.Listener
	meter *meter
}

// Accept implements net.Listener.
func (l meteredListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return meteredConn{conn, l.meter}, nil
}

type meteredConn struct {
	net.Conn
	meter *meter
}

// Read implements net.Conn.
func (c meteredConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	c.meter.add(Traffic{Bytes: int64(n)})
	return n, err
}

// Write implements net.Conn.
func (c meteredConn) Write(p []byte) (int, error) {
	n, err := c.Conn.Write(p)
	c.meter.add(Traffic{Bytes: int64(n)})
	return n, err
}
