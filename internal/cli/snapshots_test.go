package cli

import (
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/portforward"
	"k8s.io/client-go/util/cert"
	"k8s.io/streaming/pkg/httpstream"
	"k8s.io/streaming/pkg/httpstream/spdy"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
)

const (
	elasticPassword = "s3cr3t-passw0rd"
	masterPod       = "logs-es-master-1"
)

// reachable is a cluster whose elected master answers through a port-forward.
type reachable struct {
	*v1.Elasticsearch
	// api stands before the API server, and does the kubelet's part of a port-forward.
	api string
	// requests counts those that got as far as Elasticsearch.
	requests atomic.Int32
	// instead, if set, answers in place of the master.
	instead atomic.Pointer[http.HandlerFunc]
}

// certificateFor returns a certificate followed by its authority, and the pair that a server needs.
func certificateFor(t *testing.T, host string) ([]byte, *tls.Certificate) {
	t.Helper()
	chain, key, err := cert.GenerateSelfSignedCertKey(host, nil, nil)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	pair, err := tls.X509KeyPair(chain, key)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return chain, &pair
}

// serve starts the master of es, with plain HTTP if there is no certificate. public is the Secret of its certificates.
func serve(t *testing.T, es *v1.Elasticsearch, served *tls.Certificate, public map[string][]byte) *reachable {
	t.Helper()
	g := NewWithT(t)
	r := &reachable{Elasticsearch: es}
	master := httptest.NewUnstartedServer(r)
	master.Config.ErrorLog = log.New(io.Discard, "", 0)
	scheme := "http"
	if served == nil {
		master.Start()
	} else {
		scheme, master.TLS = "https", &tls.Config{Certificates: []tls.Certificate{*served}}
		master.StartTLS()
	}
	t.Cleanup(master.Close)
	r.api = forwardingAPI(t, "/api/v1/namespaces/"+es.Namespace+"/pods/"+masterPod+"/portforward", master.Listener.Addr().String())

	pod := &corev1.Pod{ObjectMeta: in(es, masterPod), Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: names.Container, Image: "none"}}}}
	pod.Labels, pod.Annotations = map[string]string{v1.LabelCluster: es.Name}, map[string]string{v1.AnnotationScheme: scheme}
	g.Expect(env.Client.Create(t.Context(), pod)).To(Succeed())
	for name, data := range map[string]map[string][]byte{names.PublicCerts(es.Name): public, names.ElasticUser(es.Name): {"elastic": []byte(elasticPassword)}} {
		g.Expect(env.Client.Create(t.Context(), &corev1.Secret{ObjectMeta: in(es, name), Data: data})).To(Succeed())
	}
	es.Status.ElectedMaster = masterPod
	g.Expect(env.Client.Status().Update(t.Context(), es)).To(Succeed())
	return r
}

func (r *reachable) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.requests.Add(1)
	if handler := r.instead.Load(); handler != nil {
		(*handler)(w, request)
		return
	}
	status, body := http.StatusOK, "{}"
	switch user, password, _ := request.BasicAuth(); {
	case user != "elastic" || password != elasticPassword:
		status = http.StatusUnauthorized
	case request.URL.Path == "/_cluster/state/master_node,nodes":
		body = `{"cluster_uuid":"U1","master_node":"x","nodes":{"x":{"name":"` + masterPod + `"}}}`
	case request.URL.Path == "/_snapshot/shared/*":
		body = `{"snapshots":[
			{"snapshot":"now","state":"IN_PROGRESS","version":"8.19.0-8.19.4","start_time_in_millis":1772501400000,"end_time_in_millis":0,"shards":{"total":0}},
			{"snapshot":"by-hand","state":"PARTIAL","version":"7.17.29","start_time_in_millis":1772415000000,"end_time_in_millis":1772415002000,"shards":{"total":5,"failed":1}},
			{"snapshot":"first","state":"SUCCESS","version":"7.17.29","start_time_in_millis":1772328600000,"end_time_in_millis":1772328850000,"shards":{"total":5}}]}`
	case request.URL.Path == "/_snapshot/offsite/*":
		status, body = http.StatusNotFound, `{"error":{"type":"repository_missing_exception","reason":"[offsite] missing"}}`
	}
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body)
}

// forwardingAPI passes requests on to the API server, except that it leads the port-forward at path to a local address.
func forwardingAPI(t *testing.T, path, address string) string {
	t.Helper()
	g := NewWithT(t)
	target, err := url.Parse(env.Config.Host)
	g.Expect(err).NotTo(HaveOccurred())
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport, err = rest.TransportFor(env.Config)
	g.Expect(err).NotTo(HaveOccurred())

	mux := http.NewServeMux()
	mux.Handle("/", proxy)
	mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		if _, err := httpstream.Handshake(r, w, []string{portforward.PortForwardProtocolV1Name}); err != nil {
			return
		}
		connection := spdy.NewResponseUpgrader().UpgradeResponse(w, r, func(stream httpstream.Stream, accepted <-chan struct{}) error {
			go func() {
				<-accepted
				defer stream.Close()
				if stream.Headers().Get(corev1.StreamType) != corev1.StreamTypeData || stream.Headers().Get(corev1.PortHeader) != "9200" {
					return
				}
				if pod, err := net.Dial("tcp", address); err == nil {
					go func() { _, _ = io.Copy(pod, stream); pod.Close() }()
					_, _ = io.Copy(stream, pod)
				}
			}()
			return nil
		})
		if connection != nil {
			<-connection.CloseChan()
		}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

func (r *reachable) list(t *testing.T, args ...string) result {
	t.Helper()
	return run(t, "", append([]string{"snapshots", "logs", "-n", r.Namespace, "--server", r.api}, args...)...)
}

func TestSnapshotsListsWhatTheRepositoryHolds(t *testing.T) {
	g := NewWithT(t)
	// As a user's certificate may, this one has another name and comes without its authority.
	chain, pair := certificateFor(t, "search.example.com")
	r := serve(t, withRepositories(t, shared, offsite, archive), pair, map[string][]byte{"tls.crt": chain})

	g.Expect(r.list(t, "--repository", "shared")).To(printed(`SNAPSHOT   STATE         STARTED                TOOK    SHARDS   VERSION
first      SUCCESS       2026-03-01T01:30:00Z   4m10s   5/5      7.17.29
by-hand    PARTIAL       2026-03-02T01:30:00Z   2s      4/5      7.17.29
now        IN_PROGRESS   2026-03-03T01:30:00Z   -       -        8.19.0
`))
	g.Expect(r.list(t, "--repository", "shared", "-o", "json")).To(printed(MatchJSON(`[
		{"name":"first","state":"SUCCESS","version":"7.17.29","startTime":"2026-03-01T01:30:00Z","endTime":"2026-03-01T01:34:10Z","shards":5,"failedShards":0},
		{"name":"by-hand","state":"PARTIAL","version":"7.17.29","startTime":"2026-03-02T01:30:00Z","endTime":"2026-03-02T01:30:02Z","shards":5,"failedShards":1},
		{"name":"now","state":"IN_PROGRESS","version":"8.19.0","startTime":"2026-03-03T01:30:00Z","shards":0,"failedShards":0}]`)))
	g.Expect(r.list(t, "--repository", "archive")).To(printed("There is no snapshot in archive.\n"))
	g.Expect(r.list(t, "--repository", "archive", "-o", "json")).To(printed("[]\n"))
	g.Expect(r.list(t, "--repository", "offsite")).To(failed(`logs cannot list "offsite": [offsite] missing`))
}

func TestSnapshotsVerifiesTheCertificateBeforeItSendsThePassword(t *testing.T) {
	published, _ := certificateFor(t, "published")
	for name, c := range map[string]struct {
		host                string
		authority, accepted bool
	}{
		"a node has yet to load its renewed certificate": {"logs-es-http", true, true},
		"the certificate is for another cluster":         {"other-es-http", true, false},
		"the certificate is from another authority":      {"logs-es-http", false, false},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			es := withRepositories(t, shared)
			chain, pair := certificateFor(t, c.host+"."+es.Namespace+".svc")
			public := map[string][]byte{"tls.crt": published, "ca.crt": published}
			if c.authority {
				public["ca.crt"] = chain
			}
			r := serve(t, es, pair, public)
			if c.accepted {
				g.Expect(r.list(t)).To(printed(ContainSubstring("by-hand")))
				return
			}
			g.Expect(r.list(t)).To(failed("failed to verify certificate"))
			g.Expect(r.requests.Load()).To(BeZero())
		})
	}
}

func TestSnapshotsSaysWhyItCannotAsk(t *testing.T) {
	g := NewWithT(t)
	es := withRepositories(t, shared)
	g.Expect(run(t, "", "snapshots", "logs", "-n", es.Namespace)).To(failed("no elected master"))

	r := serve(t, es, nil, nil)
	g.Expect(r.list(t)).To(printed(ContainSubstring("by-hand")), "a cluster without TLS needs no certificate")
	// The pod is on no host, so the API server itself refuses to forward to it.
	g.Expect(run(t, "", "snapshots", "logs", "-n", es.Namespace)).To(failed("forwarding a port to " + masterPod))

	secret := reread(t, &corev1.Secret{ObjectMeta: in(es, names.ElasticUser(es.Name))})
	secret.Data["elastic"] = []byte("not-yet-loaded")
	g.Expect(env.Client.Update(t.Context(), secret)).To(Succeed())
	g.Expect(r.list(t)).To(And(failed("HTTP 401"), HaveField("Log", Not(ContainSubstring("not-yet-loaded")))))
	g.Expect(env.Client.Delete(t.Context(), secret)).To(Succeed())
	g.Expect(r.list(t)).To(failed("does not hold the password of elastic"))

	pod := reread(t, &corev1.Pod{ObjectMeta: in(es, masterPod)})
	pod.Labels = nil
	g.Expect(env.Client.Update(t.Context(), pod)).To(Succeed())
	g.Expect(r.list(t)).To(failed("does not belong to logs"))
}
