package cli

import (
	"context"
	"net/http"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// answerLimit is how long Elasticsearch gets for each question.
const answerLimit = 15 * time.Second

// question is a request that every version from 6.8 understands, and the file for its answer.
type question struct{ file, target string }

// explainQuestion gets HTTP 400 when every shard is assigned, which is no failure.
var explainQuestion = question{"allocation-explain.json", "/_cluster/allocation/explain?include_disk_info=true"}

// The answers to these two can hold credentials.
var (
	settingsQuestion     = question{"settings.json", "/_cluster/settings?flat_settings=true&master_timeout=3s"}
	repositoriesQuestion = question{"repositories.json", "/_snapshot/_all?master_timeout=3s"}
)

// questions leave out documents and mappings. They also leave out the nodes' settings and JVM options, in which
// the values of environment variables stand. The one that can wait longest for a master comes last.
var questions = []question{
	{"health.json", "/_cluster/health?level=indices&master_timeout=3s"},
	{"state.json", "/_cluster/state/version,master_node,nodes,blocks,metadata?local=true&filter_path=" +
		"error,cluster_uuid,version,master_node,nodes,blocks,metadata.cluster_coordination"},
	settingsQuestion,
	{"pending-tasks.json", "/_cluster/pending_tasks?master_timeout=3s"},
	{"node-stats.json", "/_nodes/stats/fs,jvm,os,process,thread_pool,breaker?timeout=5s"},
	repositoriesQuestion,
	{"nodes.txt", "/_cat/nodes?v&s=name&h=name,ip,version,node.role,master,heap.percent,cpu,disk.used_percent,uptime&master_timeout=3s"},
	{"allocation.txt", "/_cat/allocation?v&master_timeout=3s"},
	{"indices.txt", "/_cat/indices?v&s=index&master_timeout=3s"},
	{"shards.txt", "/_cat/shards?v&s=index,shard&h=index,shard,prirep,state,docs,store,node,unassigned.reason,unassigned.at&master_timeout=3s"},
	{"recoveries.txt", "/_cat/recovery?v&active_only=true"},
	{"hot-threads.txt", "/_nodes/hot_threads?timeout=5s"},
	explainQuestion,
}

func (d *diagnosis) gatherAnswers(ctx context.Context, pods []corev1.Pod) {
	for rest := questions; len(rest) > 0; {
		t, err := d.reach(ctx, d.es, pods, d.loginSecret)
		if !d.fetched("Elasticsearch's answers, from "+rest[0].file+" on", err) {
			return
		}
		// A request that gets no answer can take the port-forward with it, so the next one gets a new tunnel.
		for answered := true; answered && len(rest) > 0; rest = rest[1:] {
			answered = d.ask(ctx, t, rest[0])
		}
		t.close()
	}
}

// ask keeps an answer even if it is an error, because that says what is wrong.
func (d *diagnosis) ask(ctx context.Context, t *tunnel, q question) (answered bool) {
	path := "elasticsearch/" + q.file
	status, body, err := t.read(ctx, q.target, answerLimit)
	if !d.fetched(path, err) {
		return false
	}
	if q != explainQuestion || status != http.StatusBadRequest {
		d.fetched(path, t.refusal(status))
	}
	if !strings.HasSuffix(path, ".json") {
		d.findings = append(d.findings, finding{path, string(body)})
		return true
	}
	// What cannot be decoded cannot be redacted, so it is left out.
	var content any
	if d.fetched(path, utiljson.Unmarshal(body, &content)) {
		if q == settingsQuestion || q == repositoriesQuestion {
			d.redactor.Settings(content)
		}
		d.findings = append(d.findings, finding{path, content})
	}
	return true
}
