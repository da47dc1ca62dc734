package simulation

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
)

var update = flag.Bool("update", false, "rewrite the golden logs")

// scenario is a scripted history without chance faults. The monitor watches it like any other.
type scenario struct {
	*world
	*WithT
	t *testing.T
	// mayStall is whether the script has put something in the way.
	mayStall bool
}

func masters(name string, count int32) setSpec {
	return setSpec{name: name, roles: masterRoles, count: count}
}
func data(name string, count int32) setSpec {
	return setSpec{name: name, roles: dataRoles, count: count}
}
func mixed(name string, count int32) setSpec {
	return setSpec{name: name, roles: mixedRoles, count: count}
}

func cluster(version string, sets ...setSpec) spec { return spec{version: version, sets: sets} }

func node(name string) string { return clusterName + "-es-" + name }

// playInEmptyWorld runs a script in an empty world, and then checks that the cluster settles unaided.
func playInEmptyWorld(t *testing.T, script func(*scenario)) *scenario {
	t.Helper()
	s := &scenario{world: newWorld(1), WithT: NewWithT(t), t: t}
	s.trace, s.kube.zones = &strings.Builder{}, 3
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("\n" + s.trace.String())
		}
	})
	if found := guarded(func() { script(s); s.settle() }); found != nil {
		t.Fatal(found)
	}
	if !s.mayStall {
		s.Expect(s.lines("STALLS")).To(BeEmpty())
	}
	return s
}

// play runs a script on a settled cluster that has an index, with a replica if there is room for one.
func play(t *testing.T, initial spec, script func(*scenario)) *scenario {
	t.Helper()
	return playInEmptyWorld(t, func(s *scenario) {
		s.apply(initial)
		s.rest()
		s.es.createIndex(min(1, int(initial.count(v1.Roles.Data))-1))
		s.settle()
		s.trace.Reset()
		s.monitor.announced = nil
		s.note("-----", "settled at", initial.String())
		script(s)
	})
}

// onBothProtocols runs a test on zen1 and on zen2.
func onBothProtocols(t *testing.T, test func(t *testing.T, version string)) {
	t.Run("zen1", func(t *testing.T) { test(t, v6) })
	t.Run("zen2", func(t *testing.T) { test(t, v8) })
}

func (s *scenario) settle() {
	s.t.Helper()
	s.rest()
	s.Expect(s.outcome.Plan.Waits).To(BeEmpty())
	s.checkSettled()
}

func (s *scenario) change(change func(*spec)) {
	s.t.Helper()
	s.Expect(s.edit(change)).To(BeTrue(), "the edit is refused: %v", s.kube.refused)
}

func (s *scenario) resize(set string, count int32) {
	s.t.Helper()
	s.change(func(spec *spec) { spec.set(set).count = count })
}

func (s *scenario) reconfigure() { s.change(func(spec *spec) { spec.config++ }) }

func (s *scenario) until(done func() bool) {
	s.t.Helper()
	s.Expect(s.runUntil(done, maxRounds)).To(BeTrue(), "the awaited state never comes")
}

// stalls lets the cluster come to rest, and expects a wait that needs a person and names its subjects.
func (s *scenario) stalls(reason string, subjects ...string) {
	s.t.Helper()
	s.mayStall = true
	s.rest()
	matchers := []OmegaMatcher{HaveField("Reason", reason), HaveField("Remedy", Not(BeEmpty()))}
	for _, subject := range subjects {
		matchers = append(matchers, HaveField("Message", ContainSubstring(subject)))
	}
	s.Expect(s.outcome.Plan.Waits).To(ContainElement(And(matchers...)))
}

// placeIndex creates an index with its copies on the given nodes, the primary first.
func (s *scenario) placeIndex(nodes ...string) *shard {
	shard := s.es.createIndex(len(nodes) - 1)
	for i, name := range nodes {
		shard.copies[i] = shardCopy{node: s.es.member(node(name)), active: true}
		shard.keptOn(shard.copies[i].node.disk)
	}
	return shard
}

func (s *scenario) pod(name string) *pod { return s.kube.pod(node(name)) }

func (s *scenario) hold(name string) {
	s.mayStall = true
	s.world.hold(node(name))
}

func (s *scenario) lose(name string) { s.deletePod("FAULT", s.pod(name), "is lost") }

func (s *scenario) granted(set string) int32 { return s.kube.object().ledger.Set(set).Size }

func (s *scenario) excluded(name string) bool { return slices.Contains(s.es.excluded, node(name)) }

// lines returns what follows a phrase in each line of the trace that has it.
func (s *scenario) lines(phrase string) (rests []string) {
	for line := range strings.Lines(s.trace.String()) {
		if _, rest, found := strings.Cut(line, phrase); found {
			rests = append(rests, strings.TrimSpace(rest))
		}
	}
	return rests
}

// restarted lists the nodes whose pods the operator has deleted, in order.
func (s *scenario) restarted() []string { return s.lines("deletes pod ") }

// inOrder expects the trace to have these phrases, each first appearing after the one before.
func (s *scenario) inOrder(phrases ...string) {
	s.t.Helper()
	last := -1
	for _, phrase := range phrases {
		at := strings.Index(s.trace.String(), phrase)
		s.Expect(at).To(BeNumerically(">", last), "%q is missing or out of order", phrase)
		last = at
	}
}

// matchesGolden compares the rollout with its log in testdata, leaving out what only copies a decision.
func (s *scenario) matchesGolden() {
	s.t.Helper()
	var log strings.Builder
	for line := range strings.Lines(s.trace.String()) {
		noise := []string{"waits ", "time ", "nodeset ", "writes NodeSet", "stamps ", "is up\n", "has left\n"}
		if !slices.ContainsFunc(noise, func(phrase string) bool { return strings.Contains(line, phrase) }) {
			log.WriteString(line)
		}
	}
	path := filepath.Join("testdata", strings.NewReplacer("Test", "", "/", "-").Replace(s.t.Name())+".log")
	if *update {
		s.Expect(os.WriteFile(path, []byte(log.String()), 0o644)).To(Succeed())
	}
	golden, err := os.ReadFile(path)
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(log.String()).To(Equal(string(golden)), "if the new rollout is right, run go test with -update")
}

// crashAfterEachWrite plays a script once for each write that it causes, with a crash after that write.
func crashAfterEachWrite(t *testing.T, initial spec, script, check func(*scenario)) {
	var first int
	last := play(t, initial, func(s *scenario) { first = s.writes; script(s) }).writes
	for write := first + 1; write <= last; write++ {
		t.Run(fmt.Sprint("write ", write-first), func(t *testing.T) {
			check(play(t, initial, func(s *scenario) { s.crashAfter = write; script(s) }))
		})
	}
}
