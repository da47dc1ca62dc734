package cli

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/api/v1beta1"
)

// unpack returns the files of an archive, by their paths within its directory.
func unpack(t *testing.T, path string) map[string]string {
	t.Helper()
	g := NewWithT(t)
	file, err := os.Open(path)
	g.Expect(err).NotTo(HaveOccurred())
	defer file.Close()
	plain, err := gzip.NewReader(file)
	g.Expect(err).NotTo(HaveOccurred())
	files := map[string]string{}
	for entries := tar.NewReader(plain); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		g.Expect(err).NotTo(HaveOccurred())
		content, err := io.ReadAll(entries)
		g.Expect(err).NotTo(HaveOccurred())
		_, name, _ := strings.Cut(header.Name, "/")
		files[name] = string(content)
	}
}

// Every value that must not be in the archive has the word planted in it.
const plantedObjects = `apiVersion: shardwright.io/v1
kind: Elasticsearch
metadata: {name: logs, annotations: {tool.example.test/original: planted-copy}}
spec:
  version: 8.19.21
  config: {xpack.security.authc.realms.ldap.a.bind_password: planted-config, indices.memory.index_buffer_size: 17%}
  secureSettings: [{secretName: s3}]
  snapshots: {repositories: [{name: offsite, type: own, settings: {auth: planted-repository}}]}
  nodeSets:
  - name: master
    count: 3
    podTemplate: {spec: {containers: [{name: elasticsearch, env: [{name: ES_JAVA_OPTS, value: -Dlicence=planted-option}]}]}}
---
{apiVersion: v1, kind: Secret, metadata: {name: s3}, stringData: {s3.client.default.secret_key: planted-secret}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: logs-es-master, labels: {shardwright.io/cluster: logs}}
spec:
  selector: {matchLabels: {a: b}}
  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i, args: [planted-argument], env: [{name: A, value: planted-set}]}]}}
---
{apiVersion: shardwright.io/v1, kind: ElasticsearchUser, metadata: {name: orders}, spec: {clusterRef: {name: logs}, roles: [viewer]}}
---
{apiVersion: shardwright.io/v1, kind: ElasticsearchUser, metadata: {name: stranger}, spec: {clusterRef: {name: other}, roles: [viewer]}}
---
{apiVersion: v1, kind: Event, metadata: {name: a}, involvedObject: {kind: Pod, name: logs-es-master-7, namespace: NS}, message: "probe said planted-set"}
---
{apiVersion: v1, kind: Event, metadata: {name: b}, involvedObject: {kind: Pod, name: other, namespace: NS}, message: planted-elsewhere}
---
apiVersion: v1
kind: Pod
metadata: {name: operator, labels: {app.kubernetes.io/name: shardwright, control-plane: controller-manager}}
spec: {containers: [{name: elasticsearch, image: i}]}
`

// withLogs stands before the API server, and does the kubelet's part of reading a log.
func withLogs(t *testing.T, r *reachable) {
	t.Helper()
	target, err := url.Parse(r.api)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	mux := http.NewServeMux()
	mux.Handle("/", httputil.NewSingleHostReverseProxy(target))
	mux.HandleFunc("/api/v1/namespaces/{namespace}/pods/{pod}/log", func(w http.ResponseWriter, request *http.Request) {
		if request.PathValue("pod") != "operator" {
			_, _ = fmt.Fprintf(w, "previous=%s, with planted-option, planted-secret and %s\n", request.FormValue("previous"), elasticPassword)
			return
		}
		for _, about := range [][2]string{{r.Namespace, "logs"}, {r.Namespace, "logs2"}, {"elsewhere", "logs"}} {
			_, _ = fmt.Fprintf(w, `{"namespace":%q,"name":%q}`+"\n", about[0], about[1])
		}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	r.api = server.URL
}

func plantedCluster(t *testing.T) *reachable {
	t.Helper()
	g := NewWithT(t)
	es := &v1.Elasticsearch{}
	es.Namespace, es.Name = env.Namespace(t), "logs"
	g.Expect(env.Kubectl(strings.ReplaceAll(plantedObjects, "namespace: NS", "namespace: "+es.Namespace), "apply", "-n", es.Namespace, "-f", "-")).Error().NotTo(HaveOccurred())
	template := func(value string) v1.NodeTemplate {
		return v1.NodeTemplate{Config: `{"a.token":"` + value + `-token"}`, PodTemplate: `{"spec":{"initContainers":[{"env":[{"name":"KEPT_NAME","value":"` + value + `"}]}]}}`}
	}
	grant := v1.Grant{Size: 3, Template: template("planted-ledger"), LastGood: &v1.LastGood{Template: template("planted-last-good")}}
	reread(t, es).Status.Orchestration = &v1.Orchestration{Sets: []v1.SetGrant{{Name: "master", Grant: grant}}}
	es.Status.Waits = []v1.Wait{{Reason: v1.ReasonInvalid, Message: "planted-config is not allowed"}}
	set := &v1.NodeSet{ObjectMeta: in(es, "logs-es-master"), Spec: v1.NodeSetSpec{Grant: grant}}
	set.Labels, set.Annotations = map[string]string{v1.LabelCluster: "logs"}, map[string]string{v1beta1.AnnotationV1Fields: `{"other":"planted-stash"}`}
	g.Expect(env.Client.Create(t.Context(), set)).To(Succeed())

	r := serve(t, es, nil, nil).answering(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/_snapshot/_all":
			_, _ = io.WriteString(w, `{"by-hand":{"settings":{"bucket":"kept-bucket","access_key":"planted-answer"}}}`)
		case "/_cluster/pending_tasks":
			panic(http.ErrAbortHandler)
		case "/_cat/indices":
			http.Error(w, "no master", http.StatusServiceUnavailable)
		default:
			_, _ = io.WriteString(w, `{"status":"yellow"}`)
		}
	})
	withLogs(t, r)
	startServer(t, reread(t, &corev1.Pod{ObjectMeta: in(es, "operator")}))
	pod := reread(t, &corev1.Pod{ObjectMeta: in(es, masterPod)})
	pod.Status.ContainerStatuses[0].LastTerminationState.Terminated = &corev1.ContainerStateTerminated{ExitCode: 1, Message: "bad value planted-last-good"}
	g.Expect(env.Client.Status().Update(t.Context(), pod)).To(Succeed())
	return r
}

func TestDiagnoseGathersEverythingButSecrets(t *testing.T) {
	g := NewWithT(t)
	r, path := plantedCluster(t), filepath.Join(t.TempDir(), "out.tar.gz")
	g.Expect(r.run(t, "", "diagnose", "-f", path, "--operator-namespace", r.Namespace)).To(printed(HavePrefix("Wrote " + path)))
	g.Expect(os.Stat(path)).To(HaveField("Mode()", os.FileMode(0o600)))

	files := unpack(t, path)
	for name, content := range files {
		g.Expect(content).NotTo(Or(ContainSubstring("planted"), ContainSubstring(elasticPassword), ContainSubstring("managedFields")), name)
	}
	for name, kept := range map[string]string{
		"resources/elasticsearches/logs.yaml":        "index_buffer_size: 17%",
		"resources/nodesets/logs-es-master.yaml":     "KEPT_NAME",
		"resources/statefulsets/logs-es-master.yaml": "value: REDACTED",
		"resources/elasticsearchusers/orders.yaml":   "viewer",
		"events.yaml": "probe said REDACTED",
		"status.txt":  "running, not ready",
		"logs/" + masterPod + "/elasticsearch.log":          "previous=, with REDACTED, REDACTED and REDACTED",
		"logs/" + masterPod + "/elasticsearch.previous.log": "previous=true",
		"elasticsearch/repositories.json":                   "kept-bucket",
		"elasticsearch/allocation-explain.json":             "yellow",
		"elasticsearch/indices.txt":                         "no master",
	} {
		g.Expect(files[name]).To(ContainSubstring(kept), name)
	}
	g.Expect(files).NotTo(HaveKey(ContainSubstring("stranger")))
	g.Expect(files["operator/operator/elasticsearch.log"]).To(MatchJSON(`{"namespace":"` + r.Namespace + `","name":"logs"}`))
	g.Expect(files[missingFile]).To(And(ContainSubstring("pending-tasks.json: asking"), ContainSubstring("indices.txt: "+masterPod+" answered HTTP 503")))

	g.Expect(r.run(t, "", "diagnose", "-f", path)).To(failed("exists already"))
	g.Expect(unpack(t, path)).To(Equal(files))
}

func TestDiagnoseNotesWhatItMayNotRead(t *testing.T) {
	g := NewWithT(t)
	r := plantedCluster(t)
	allow(t, r.Elasticsearch, "viewer", "elasticsearches.shardwright.io,pods")
	t.Chdir(t.TempDir())
	g.Expect(run(t, "", "diagnose", "logs", "-n", r.Namespace, "--as", "viewer")).To(printed(ContainSubstring("These parts are missing")))
	written, err := filepath.Glob("logs-diagnosis-*.tar.gz")
	g.Expect(written, err).To(HaveLen(1))
	files := unpack(t, written[0])
	g.Expect(files).To(HaveKey("resources/elasticsearches/logs.yaml"))
	for _, part := range []string{"statefulsets", "events", "the check that no log quotes the Secrets", "Elasticsearch's answers", "the operator's log"} {
		g.Expect(files[missingFile]).To(MatchRegexp("(?m)^" + part + ".*forbidden"))
	}
}
