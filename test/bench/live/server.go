package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/shardwright/shardwright/test/bench/rig"
)

// serverUser owns the files of the sandbox's images. Elasticsearch refuses to run as root.
const serverUser = 1000

// server is a real Elasticsearch of one node, on loopback and without security.
type server struct {
	cmd         *exec.Cmd
	exited      chan struct{}
	url, nodeID string
}

func (w *world) startServer(ctx context.Context) (*server, error) {
	address, err := freeAddress()
	if err != nil {
		return nil, err
	}
	host, port, _ := net.SplitHostPort(address) // It is a listener's.
	settings := fmt.Sprintf("network.host: %s\nhttp.port: %s\ndiscovery.type: single-node\nxpack.security.enabled: false\n"+
		"cluster.max_shards_per_node: %d\ncluster.routing.allocation.disk.threshold_enabled: false\n", host, port, w.indices+100)
	if err := os.WriteFile(filepath.Join(w.elasticsearch, "config/elasticsearch.yml"), []byte(settings), 0o644); err != nil {
		return nil, err
	}
	output, err := os.Create(filepath.Join(w.logs, "elasticsearch.log"))
	if err != nil {
		return nil, err
	}
	defer output.Close()
	s := &server{cmd: exec.Command(filepath.Join(w.elasticsearch, "bin/elasticsearch")), exited: make(chan struct{}), url: "http://" + address}
	// Elastic's guidance is a kilobyte of heap for each field of each index.
	heap := fmt.Sprintf("%dm", 1024+w.indices*w.fields*3/2/1024)
	s.cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "ES_JAVA_HOME=" + filepath.Join(w.elasticsearch, "jdk"), "ES_JAVA_OPTS=-Xms" + heap + " -Xmx" + heap}
	s.cmd.Dir, s.cmd.Stdout, s.cmd.Stderr = w.elasticsearch, output, output
	s.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: &syscall.Credential{Uid: serverUser}}
	if err := s.cmd.Start(); err != nil {
		return nil, err
	}
	fail := w.fail
	go func() {
		_ = s.cmd.Wait() // The state below says the same.
		fail(fmt.Errorf("the server ended with %s: see %s", s.cmd.ProcessState, output.Name()))
		close(s.exited)
	}()
	err = await(ctx, func() string {
		var state struct {
			Master string `json:"master_node"`
		}
		answer, err := s.call(ctx, http.MethodGet, "/_cluster/state/master_node", nil)
		if err == nil && json.Unmarshal(answer, &state) == nil {
			s.nodeID = state.Master
		}
		return unless(s.nodeID != "", "the real server to start")
	})
	if err != nil {
		s.stop()
		return nil, err
	}
	return s, nil
}

// stop kills the launcher, and the JVM that it has started.
func (s *server) stop() {
	_ = syscall.Kill(-s.cmd.Process.Pid, syscall.SIGKILL) // They may have exited already.
	<-s.exited
}

// fill creates empty indices of one shard, and waits until all have started.
func (s *server) fill(ctx context.Context, indices, fields int) error {
	log.Printf("creating %d indices of %d fields", indices, fields)
	properties := make([]string, fields)
	for i := range properties {
		properties[i] = fmt.Sprintf(`"field_%d":{"type":"keyword"}`, i)
	}
	template := fmt.Appendf(nil, `{"index_patterns":["bench-*"],"template":{"settings":{"number_of_replicas":0,"mapping.total_fields.limit":%d},`+
		`"mappings":{"properties":{%s}}}}`, fields, strings.Join(properties, ","))
	if _, err := s.call(ctx, http.MethodPut, "/_index_template/bench", template); err != nil {
		return err
	}
	err := rig.InParallel(ctx, indices, func(ctx context.Context, i int) error {
		_, err := s.call(ctx, http.MethodPut, fmt.Sprintf("/bench-%06d?wait_for_active_shards=0&master_timeout=10m", i), nil)
		return err
	})
	if err == nil {
		_, err = s.call(ctx, http.MethodGet, "/_cluster/health?wait_for_status=green&wait_for_no_initializing_shards=true&wait_for_events=languid&timeout=20m", nil)
	}
	return err
}

func (s *server) call(ctx context.Context, method, target string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.url+target, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	// The operator does not ask for compression either.
	request.Header.Set("Accept-Encoding", "identity")
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s %s: %s: %.300s", method, target, response.Status, answer)
	}
	return answer, err
}
