package cli

import (
	"bufio"
	"encoding/json"
	"io"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
)

var (
	shared  = v1.Repository{Name: "shared", Type: "fs", ClaimName: "backups"}
	offsite = v1.Repository{Name: "offsite", Type: "fs", ClaimName: "offsite"}
	archive = v1.Repository{Name: "archive", Type: "fs", ClaimName: "archive", ReadOnly: true}
)

func withRepositories(t *testing.T, repositories ...v1.Repository) *v1.Elasticsearch {
	t.Helper()
	es := create(t)
	es.Spec.Snapshots.Repositories = repositories
	NewWithT(t).Expect(env.Client.Update(t.Context(), es)).To(Succeed())
	return es
}

func in(es *v1.Elasticsearch, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: es.Namespace, Name: name}
}

func expectNothingCreated(t *testing.T, namespace string) {
	t.Helper()
	for _, list := range []client.ObjectList{&v1.ElasticsearchSnapshotList{}, &v1.ElasticsearchRestoreList{}} {
		NewWithT(t).Expect(env.Client.List(t.Context(), list, client.InNamespace(namespace))).To(Succeed())
		NewWithT(t).Expect(list).To(HaveField("Items", BeEmpty()))
	}
}

// start runs the plugin beside the test. next returns each line that it prints, and then its error, or io.EOF for a success.
func start(t *testing.T, args ...string) (next func() (string, error)) {
	reader, writer := io.Pipe()
	t.Cleanup(func() { reader.Close() })
	cmd := New("test")
	cmd.SetArgs(append(args, "--kubeconfig", env.Kubeconfig))
	cmd.SetOut(writer)
	cmd.SetErr(io.Discard)
	go func() { writer.CloseWithError(cmd.ExecuteContext(t.Context())) }()
	lines := bufio.NewReader(reader)
	return func() (string, error) {
		line, err := lines.ReadString('\n')
		return strings.TrimSuffix(line, "\n"), err
	}
}

func setStatus(t *testing.T, object v1.Attached, run v1.RunStatus, waits ...v1.Wait) {
	t.Helper()
	*reread(t, object).AttachedStatus() = v1.AttachedStatus{ObservedGeneration: object.GetGeneration(), Waits: waits}
	switch object := object.(type) {
	case *v1.ElasticsearchSnapshot:
		object.Status.RunStatus = run
	case *v1.ElasticsearchRestore:
		object.Status.RunStatus = run
	}
	NewWithT(t).Expect(env.Client.Status().Update(t.Context(), object)).To(Succeed())
}

func TestSnapshotShowsItsWaitsAndProgressUntilItSucceeds(t *testing.T) {
	g := NewWithT(t)
	es := withRepositories(t, archive, shared)
	snapshot := &v1.ElasticsearchSnapshot{ObjectMeta: in(es, "now")}
	next := start(t, "snapshot", "logs", "-n", es.Namespace, "--name", "now", "--indices", "orders,logs-*")

	g.Expect(next()).To(Equal("Created the ElasticsearchSnapshot now."))
	g.Expect(reread(t, snapshot).Spec).To(Equal(v1.ElasticsearchSnapshotSpec{
		ClusterRef: v1.ClusterRef{Name: "logs"}, Repository: "shared", Indices: []string{"orders", "logs-*"}}))
	g.Expect(next()).To(ContainSubstring("waiting for the operator to begin"))
	setStatus(t, snapshot, v1.RunStatus{Phase: v1.RunPending}, v1.Wait{Reason: v1.ReasonRestarting, Message: "waiting for \x1b[2Jlogs-es-hot-1 to stop"})
	g.Expect(next()).To(Equal("  Restarting: waiting for  [2Jlogs-es-hot-1 to stop"))
	setStatus(t, snapshot, v1.RunStatus{Phase: v1.RunRunning, Progress: &v1.CopyProgress{DoneShards: 2, TotalShards: 4, DoneBytes: 1 << 30, TotalBytes: 2 << 30}})
	g.Expect(next()).To(Equal("[###############...............] 2 of 4 shards, 1.0 GiB of 2.0 GiB"))
	setStatus(t, snapshot, v1.RunStatus{Phase: v1.RunSucceeded, SnapshotName: "now-1234", Progress: &v1.CopyProgress{DoneShards: 4, TotalShards: 4}})
	g.Expect(next()).To(Equal("[##############################] 4 of 4 shards"))
	g.Expect(next()).To(Equal("The snapshot now-1234 has been taken."))
	_, err := next()
	g.Expect(err).To(Equal(io.EOF))
}

func TestARestoreThatDoesNotSucceedIsAnError(t *testing.T) {
	es := withRepositories(t, archive)
	exists := v1.Wait{Reason: v1.ReasonIndicesExist, Message: "these indices already exist: orders", Remedy: "Set spec.rename"}
	for name, c := range map[string]struct {
		end         func(*testing.T, *v1.ElasticsearchRestore)
		shown, want string
	}{
		"stalled": {
			func(t *testing.T, r *v1.ElasticsearchRestore) {
				setStatus(t, r, v1.RunStatus{Phase: v1.RunPending}, exists)
			},
			"Remedy: Set spec.rename",
			"the restore has stalled: these indices already exist: orders\nIt goes on by itself once the cause is removed. " +
				"Change it with kubectl edit -n " + es.Namespace + " esrestore/stalled, or withdraw it with kubectl delete -n " + es.Namespace + " esrestore/stalled",
		},
		"failed": {
			func(t *testing.T, r *v1.ElasticsearchRestore) {
				setStatus(t, r, v1.RunStatus{Phase: v1.RunFailed}, v1.Wait{Reason: v1.ReasonRestoreFailed, Message: "orders lacks a primary", Remedy: "Delete it"})
			},
			"RestoreFailed: orders lacks a primary", "the restore has failed: orders lacks a primary",
		},
		"deleted": {
			func(t *testing.T, r *v1.ElasticsearchRestore) {
				NewWithT(t).Expect(env.Client.Delete(t.Context(), r)).To(Succeed())
			},
			"Created", "the ElasticsearchRestore deleted was deleted",
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			next := start(t, "restore", "logs", "-n", es.Namespace, "--name", name)
			shown, err := next()
			g.Expect(err).NotTo(HaveOccurred())
			c.end(t, &v1.ElasticsearchRestore{ObjectMeta: in(es, name)})
			for err == nil {
				var line string
				line, err = next()
				shown += line
			}
			g.Expect(err).To(MatchError(c.want))
			g.Expect(shown).To(ContainSubstring(c.shown))
		})
	}
}

func TestWithoutWaitingTheObjectIsPrinted(t *testing.T) {
	g := NewWithT(t)
	es := withRepositories(t, shared)
	got := run(t, "", "restore", "logs", "-n", es.Namespace, "--wait=false", "-o", "json")
	g.Expect(got.Err).To(Succeed())
	var restore v1.ElasticsearchRestore
	g.Expect(json.Unmarshal([]byte(got.Out), &restore)).To(Succeed())
	g.Expect(restore.Name).To(MatchRegexp(`^logs-restore-\d{8}-\d{6}$`))
	g.Expect(got.Log).To(Equal("Created the ElasticsearchRestore " + restore.Name + ".\n"))
	g.Expect(reread(t, &restore).Spec).To(Equal(v1.ElasticsearchRestoreSpec{ClusterRef: v1.ClusterRef{Name: "logs"}, Repository: "shared", Snapshot: "latest"}))

	g.Expect(run(t, "", "restore", "logs", "-n", es.Namespace, "--name", restore.Name)).To(failed("already exists: choose another --name"))
}

func TestDryRunPrintsAManifestThatCanBeApplied(t *testing.T) {
	g := NewWithT(t)
	// There is no such cluster, which a manifest for a recovery has to allow for.
	got := run(t, "", "restore", "copy", "--dry-run", "-o", "yaml", "--name", "recovery", "--repository", "archive", "--snapshot", "monday",
		"--indices", "logs-*", "--indices=-logs-old", "--rename-pattern", "^old-", "--rename-replacement", "", "--replace", "--include-global-state")
	g.Expect(got).To(printed(`apiVersion: shardwright.io/v1
kind: ElasticsearchRestore
metadata:
  name: recovery
spec:
  clusterRef:
    name: copy
  existingIndices: Replace
  includeGlobalState: true
  indices:
  - logs-*
  - -logs-old
  rename:
    pattern: ^old-
    replacement: ""
  repository: archive
  snapshot: monday
`))
	g.Expect(env.Kubectl(got.Out, "apply", "-n", env.Namespace(t), "-f", "-")).To(ContainSubstring("created"))

	es := withRepositories(t, shared)
	for _, flag := range []string{"--dry-run", "--dry-run=client", "--dry-run=server"} {
		g.Expect(run(t, "", "snapshot", "logs", "-n", es.Namespace, flag)).
			To(printed(And(ContainSubstring("namespace: "+es.Namespace), ContainSubstring("repository: shared"), Not(ContainSubstring("status")))), flag)
	}
	expectNothingCreated(t, es.Namespace)
}

func TestBadRequestsNameTheirRemedyAndCreateNothing(t *testing.T) {
	g := NewWithT(t)
	es := withRepositories(t, shared, offsite, archive)
	for message, args := range map[string][]string{
		"name one cluster": {"snapshot"},
		`"lgos" not found`: {"restore", "lgos", "--repository", "shared"},
		"several repositories: set --repository to one of sha": {"snapshot", "logs"},
		"one of shared, offsite, archive":                      {"snapshots", "logs"},
		`"archive" is read-only`:                               {"snapshot", "logs", "--repository", "archive"},
		`has no repository "s3"`:                               {"restore", "logs", "--repository", "s3"},
		"--repository is empty":                                {"snapshot", "logs", "--repository", ""},
		"--indices is empty":                                   {"restore", "logs", "--repository", "shared", "--replace", "--indices", ""},
		"--snapshot is empty":                                  {"restore", "logs", "--repository", "shared", "--snapshot", ""},
		"--name is not the name":                               {"snapshot", "logs", "--repository", "shared", "--name", "Before Import"},
		"spec.indices[0]":                                      {"snapshot", "logs", "--repository", "shared", "--indices", "a/b"},
		"missing [rename-replacement]":                         {"restore", "logs", "--repository", "shared", "--rename-pattern", "(.+)"},
		"write (.+) in place of (.*)":                          {"restore", "logs", "--repository", "shared", "--rename-pattern", "(.*)", "--rename-replacement", "x$1"},
		"use none or client or server":                         {"restore", "logs", "--repository", "shared", "--dry-run=yes"},
	} {
		g.Expect(run(t, "", append(args, "-n", es.Namespace)...)).To(failed(message))
	}
	expectNothingCreated(t, es.Namespace)

	g.Expect(run(t, "", "restore", "logs", "-n", create(t).Namespace)).To(failed("add one to its spec.snapshots.repositories"))
	g.Expect(run(t, "", "snapshot", "logs", "-n", withRepositories(t, archive).Namespace)).To(failed("every repository of logs is read-only"))
	g.Expect(run(t, "", "__complete", "snapshot", "-n", es.Namespace, "logs", "--repository", "")).To(printed(HavePrefix("shared\noffsite\n:")))
}

func TestTheBarDoesNotRunAheadOfShardsThatHaveNotBegun(t *testing.T) {
	progress := &v1.CopyProgress{DoneShards: 2, TotalShards: 30, DoneBytes: 9 << 20, TotalBytes: 10 << 20}
	NewWithT(t).Expect(copyBar(&page{}, progress)).To(Equal("[###...........................] 2 of 30 shards, 9.0 MiB of 10.0 MiB"))
}

func TestOnATerminalTheBarIsRedrawnInPlace(t *testing.T) {
	g := NewWithT(t)
	var out strings.Builder
	s := &runScreen{out: &out}
	draw := func(done int32, news ...v1.Wait) {
		g.Expect(s.draw(&page{out: &out, terminal: true}, news, &v1.CopyProgress{DoneShards: done, TotalShards: 2})).To(Succeed())
	}
	draw(1)
	draw(1)
	draw(2, v1.Wait{Reason: "Why", Message: "because"})
	g.Expect(s.end()).To(Succeed())
	g.Expect(out.String()).To(Equal("[###############...............] 1 of 2 shards\r\x1b[K  Why: because\n[##############################] 2 of 2 shards\n"))
}
