package simulation

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
)

var (
	histories = flag.Uint64("histories", 2000, "how many histories TestSimulation runs")
	seed      = flag.Uint64("seed", 1, "the number from which TestSimulation draws its histories")
	replay    = flag.String("history", "", "the seeds, joined by commas, of one history for TestSimulation to trace")
)

// meanEvents is the mean length of a history.
const meanEvents = 6

// TestSimulation runs histories on every core, and goes on past those that fail, unless -failfast is given.
// It prints one line for each of them, and at the end the trace of the shortest.
func TestSimulation(t *testing.T) {
	if *replay != "" {
		h, err := parseHistory(*replay)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		printTrace(t, h)
		return
	}
	// The live heap is tiny, so by default most of the time would go to collecting it.
	defer debug.SetGCPercent(debug.SetGCPercent(1000))

	var (
		workers      sync.WaitGroup
		next, helped atomic.Uint64
		mutex        sync.Mutex
		failures     []history
	)
	failFast := flag.Lookup("test.failfast").Value.String() == "true"
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := next.Add(1); i <= *histories; i = next.Add(1) {
				h := drawHistory(*seed, i)
				w := newWorld(h[0])
				if found := h.try(w); found != nil {
					h, found = h.shrink(found)
					mutex.Lock()
					failures = append(failures, h)
					fmt.Printf("-history=%v %v\n", h, found)
					mutex.Unlock()
					if failFast {
						next.Store(*histories)
					}
				} else if w.remedies > 0 {
					helped.Add(1)
				}
			}
		})
	}
	workers.Wait()
	t.Logf("of %d histories from the seed %d, %d failed, and %d needed a remedy", *histories, *seed, len(failures), helped.Load())
	if len(failures) > 0 {
		t.Fail()
		printTrace(t, slices.MinFunc(failures, func(a, b history) int { return len(a) - len(b) }))
	}
}

func printTrace(t *testing.T, h history) {
	trace, script, found := h.run()
	t.Log("\n" + trace + "\n" + script)
	if found != nil {
		t.Errorf("%v\n\nRun it again with -history=%v\nOnce it passes, keep its script in %s.", found, h, pastFailures)
	}
}

// drawHistory gives the same history for the same seed and number, whichever worker asks.
func drawHistory(seed, number uint64) history {
	random := rand.New(rand.NewPCG(seed, number))
	h := history{random.Uint64()}
	for random.IntN(meanEvents+1) > 0 {
		h = append(h, uint64(random.Uint32()))
	}
	return h
}

// try takes a panic for one more failure, so that it does not end a long run. Replaying the history shows its stack.
func (h history) try(w *world) (found *violation) {
	defer func() {
		if cause := recover(); cause != nil {
			found = &violation{"nothing panics", fmt.Sprint(cause)}
		}
	}()
	return h.play(w)
}

// shrink leaves out each event without which the history still breaks the same rule.
func (h history) shrink(found *violation) (history, *violation) {
	for i := len(h) - 1; i > 0; i-- {
		shorter := slices.Delete(slices.Clone(h), i, i+1)
		if again := shorter.try(newWorld(h[0])); again != nil && again.rule == found.rule {
			return shorter.shrink(again)
		}
	}
	return h, found
}

// A script that did not say all that happened would make a regression test of something else.
func TestScriptReplaysItsHistory(t *testing.T) {
	g := NewWithT(t)
	for first := range uint64(100) {
		h := history{first, 1, 2, 3, 4, 5, 6, 7, 8}
		trace, text, failure := h.run()
		s, err := parseScript(text)
		g.Expect(err).NotTo(HaveOccurred())
		var replayed strings.Builder
		g.Expect(s.run(0, &replayed) == nil).To(Equal(failure == nil), text)
		g.Expect(replayed.String()).To(Equal(trace), text)
	}
}

func (h history) String() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint([]uint64(h)), "[]"), " ", ",")
}

func parseHistory(text string) (history, error) {
	var h history
	for field := range strings.SplitSeq(text, ",") {
		seed, err := strconv.ParseUint(field, 10, 64)
		if err != nil {
			return nil, fmt.Errorf("-history takes numbers joined by commas: %w", err)
		}
		h = append(h, seed)
	}
	return h, nil
}
