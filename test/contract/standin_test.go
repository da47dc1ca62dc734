package contract

import (
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esclient"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/test/standin"
)

// TestStandIn holds the benchmarks' server to the contract, through the real client.
func TestStandIn(t *testing.T) {
	for _, shape := range []Shape{{standin.Version, 3, 2}, {standin.Version, 1, 0}} {
		t.Run(fmt.Sprint(shape), func(t *testing.T) { check(t, startStandIn(t, shape), shape) })
	}
}

func startStandIn(t *testing.T, shape Shape) *esclient.Client {
	certificate, trust := loopbackCertificate()
	cluster := standin.New("contract")
	var endpoints []esclient.Endpoint
	for i := range shape.Masters + shape.OtherNodes {
		name, roles := fmt.Sprintf("node-%d", i), v1.Roles{"data"}
		if i < shape.Masters {
			roles = append(roles, "master")
		}
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		t.Cleanup(cluster.Serve(name, listener, certificate))
		cluster.Join(standin.Node{Name: name, Roles: roles, Attributes: map[string]string{v1.AttributeHost: name, v1.AttributePodUID: name}})
		endpoints = append(endpoints, esclient.Endpoint{
			Node: name, URL: "https://" + listener.Addr().String(), Master: roles.Master(), Version: esversion.Of(shape.Version),
		})
	}
	cluster.SetIndices(standin.Indices{Copies: 40, ShardsPerIndex: 2})
	return esclient.New(endpoints, esclient.NewTransport(trust), "", "")
}

// loopbackCertificate borrows the certificate of httptest.
func loopbackCertificate() (tls.Certificate, *tls.Config) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	return server.TLS.Certificates[0], server.Client().Transport.(*http.Transport).TLSClientConfig
}
