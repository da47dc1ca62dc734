package simulation

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// These tests are of the checker itself, which proves nothing if it objects to nothing.

func TestTheCheckerObjects(t *testing.T) {
	raiseBudget := v1.Wait{Reason: v1.ReasonChangeBudget, Message: "a restart does not fit", Remedy: "Raise spec.updateStrategy.changeBudget.maxUnavailable"}
	noExclusions := v1.Wait{Reason: v1.ReasonQuorum, Message: "too few masters vote", Remedy: clearVotingExclusions}
	for name, tc := range map[string]struct {
		do     func(*world)
		broken rule
	}{
		"a remedy is unknown": {func(w *world) {
			w.followFirstRemedy([]v1.Wait{{Reason: v1.ReasonChangeBudget, Remedy: raiseBudget.Remedy + " a little"}})
		}, ruleRemediesWork},
		"a remedy leaves nothing to do": {func(w *world) { w.followFirstRemedy([]v1.Wait{noExclusions}) }, ruleRemediesWork},
		"a stall outlasts its remedy beside another": {func(w *world) {
			w.status.waits = []v1.Wait{raiseBudget, noExclusions}
			w.checkEnded(raiseBudget)
		}, ruleRemediesWork},
		"a stall ends unaided": {func(w *world) {
			w.alarms.watching = true
			w.alarms.note([]v1.Wait{raiseBudget})
			w.restUnaided()
		}, ruleNoFalseAlarm},
	} {
		t.Run(name, func(t *testing.T) {
			s := play(t, cluster(v8, mixed("a", 1)), func(*scenario) {})
			s.Expect(guarded(func() { tc.do(s.world) })).To(HaveValue(WithTransform(func(v violation) rule { return v.rule }, Equal(tc.broken))))
		})
	}
}

func TestTheOperatorSleepsUntilAnEventOrItsOwnDelay(t *testing.T) {
	play(t, cluster(v8, mixed("a", 3)), func(s *scenario) {
		s.es.createIndex(1)
		s.Expect(s.passIsDue()).To(BeFalse(), "Elasticsearch sends no event")
		s.wait(time.Minute)
		s.Expect(s.passIsDue()).To(BeTrue())
		s.round()
		s.lose("a-0")
		s.Expect(s.passIsDue()).To(BeTrue())
	})
}
