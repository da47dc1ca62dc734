package cli

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
)

// startServer reports a pod's server as running, and the pod as not ready.
func startServer(t *testing.T, pod *corev1.Pod) {
	t.Helper()
	pod.Status = corev1.PodStatus{Phase: corev1.PodRunning, ContainerStatuses: []corev1.ContainerStatus{{
		Name: names.Container, State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}},
	}}}
	NewWithT(t).Expect(env.Client.Status().Update(t.Context(), pod)).To(Succeed())
}

func (r *reachable) answering(t *testing.T, handler http.HandlerFunc) *reachable {
	t.Helper()
	r.instead.Store(&handler)
	startServer(t, reread(t, &corev1.Pod{ObjectMeta: in(r.Elasticsearch, masterPod)}))
	return r
}

func (r *reachable) run(t *testing.T, stdin, command string, args ...string) result {
	t.Helper()
	return run(t, stdin, append([]string{command, "-n", r.Namespace, "--server", r.api, "logs"}, args...)...)
}

// echo answers with the request.
func echo(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/missing":
		w.WriteHeader(http.StatusNotFound)
	case "/moved":
		w.Header().Set("Location", "/")
		w.WriteHeader(http.StatusFound)
	}
	user, password, _ := r.BasicAuth()
	body, _ := io.ReadAll(r.Body)
	_, _ = fmt.Fprintf(w, "%s %s as %s:%s with [%s] %s", r.Method, r.RequestURI, user, password, r.Header.Get("Content-Type"), body)
}

func TestAPIReachesAPodThatIsNotReadyWithAUsersCertificate(t *testing.T) {
	g := NewWithT(t)
	chain, pair := certificateFor(t, "search.example.com")
	r := serve(t, create(t), pair, map[string][]byte{"tls.crt": chain})
	g.Expect(r.run(t, "", "api", "GET", "/")).To(failed("not running in any pod"))
	r.answering(t, echo)
	// This pod is tried first, and cannot be reached.
	startServer(t, podOf(t, r.Elasticsearch, "logs-es-hot-0"))

	const signedIn = " as elastic:" + elasticPassword
	file := filepath.Join(t.TempDir(), "body.json")
	g.Expect(os.WriteFile(file, []byte("{}\n"), 0o600)).To(Succeed())
	g.Expect(r.run(t, "", "api", "get", "_cat/nodes?v")).To(printed("GET /_cat/nodes?v" + signedIn + " with [] "))
	g.Expect(r.run(t, "", "api", "PUT", "/a/_doc/x#1", "-d", `{"a":1}`)).To(printed("PUT /a/_doc/x%231" + signedIn + ` with [application/json] {"a":1}`))
	g.Expect(r.run(t, "", "api", "POST", "/_bulk", "-d", "@"+file)).To(printed(HaveSuffix("] {}\n")))
	g.Expect(r.run(t, "[1]", "api", "POST", "/_bulk", "-d", "@-")).To(printed(HaveSuffix("] [1]")))
	g.Expect(r.run(t, "", "api", "GET", "/missing")).To(And(failed("HTTP 404 Not Found"), HaveField("Out", HavePrefix("GET /missing"))))
	g.Expect(r.run(t, "", "api", "GET", "/moved")).To(failed("HTTP 302"))
	g.Expect(r.run(t, "", "api", "GET", "/", "--node", "logs-es-hot-0")).To(failed("forwarding a port to logs-es-hot-0"))
	g.Expect(r.run(t, "", "api", "GET", "/", "--node", "logs-es-hot-7")).To(failed(`has no pod "logs-es-hot-7"`))

	own := &corev1.Secret{ObjectMeta: in(r.Elasticsearch, "ada"), StringData: map[string]string{"username": "ada", "password": "saved-by-an-editor\r\n"}}
	g.Expect(env.Client.Create(t.Context(), own)).To(Succeed())
	g.Expect(r.run(t, "", "api", "GET", "/", "--login-secret", "ada")).To(printed("GET / as ada:saved-by-an-editor with [] "))
	g.Expect(r.run(t, "", "api", "GET", "/", "--login-secret", names.ElasticUser("logs"))).To(failed("lacks the key username or password"))
}

func TestAPISendsNothingToAnotherCertificate(t *testing.T) {
	g := NewWithT(t)
	published, _ := certificateFor(t, "search.example.com")
	_, served := certificateFor(t, "search.example.com")
	r := serve(t, create(t), served, map[string][]byte{"tls.crt": published}).answering(t, echo)
	g.Expect(r.run(t, "", "api", "GET", "/")).To(failed("failed to verify certificate"))
	g.Expect(r.requests.Load()).To(BeZero())
}

func TestAPIWithoutTLSOrSecurity(t *testing.T) {
	g := NewWithT(t)
	g.Expect(serve(t, create(t), nil, nil).answering(t, echo).run(t, "", "api", "GET", "/")).To(printed(ContainSubstring("as elastic:")))

	oss := &v1.Elasticsearch{Spec: v1.ElasticsearchSpec{
		Version: "6.8.23", Distribution: v1.DistributionOSS, NodeSets: []v1.NodeSetSpecification{{Name: "master", Count: new(int32(3))}},
	}}
	oss.Namespace, oss.Name = env.Namespace(t), "logs"
	g.Expect(env.Client.Create(t.Context(), oss)).To(Succeed())
	g.Expect(serve(t, oss, nil, nil).answering(t, echo).run(t, "", "api", "GET", "/")).To(printed("GET / as : with [] "))
}

func TestAPIRefusesBadInputBeforeItConnects(t *testing.T) {
	for message, args := range map[string][]string{
		"give a cluster, a method and a path": {"/_cat/nodes"},
		"is not a method":                     {"/_cat/nodes", "GET"},
		"the path is empty":                   {"DELETE", ""},
		"give only the path":                  {"GET", "https://search.example.test/"},
		"--data is empty":                     {"POST", "/a/_delete_by_query", "-d", ""},
		"the body in @- is empty":             {"POST", "/a/_delete_by_query", "-d", "@-"},
		"reading the body":                    {"POST", "/_bulk", "-d", "@" + filepath.Join(t.TempDir(), "none")},
	} {
		NewWithT(t).Expect(run(t, "", append([]string{"api", "none"}, args...)...)).To(failed(message))
	}
}

func TestATargetStaysText(t *testing.T) {
	for given, want := range map[string]string{
		"/":                           "/",
		"logs-*,-old/_search?q=a:b c": "/logs-*,-old/_search?q=a:b%20c",
		"/<logs-{now%2Fd}>/_doc/100%": "/%3Clogs-%7Bnow%2Fd%7D%3E/_doc/100%25",
		"/é\r\n":                      "/%C3%A9%0D%0A",
		"@search.example.test/":       "/@search.example.test/",
	} {
		NewWithT(t).Expect(escapeTarget(given)).To(Equal(want))
	}
}
