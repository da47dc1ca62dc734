package plantest

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/shardwright/shardwright/internal/plan/model"
)

// CheckTable asks one check about several situations. Each call of a method is a row, and runs as a subtest.
type CheckTable struct {
	t     *testing.T
	check func(*model.Cluster) *model.Hold
}

// Check begins a table for a check.
func Check(t *testing.T, check func(*model.Cluster) *model.Hold) CheckTable {
	return CheckTable{t, check}
}

// Passes is a row in which the check has no objection.
func (table CheckTable) Passes(situation string, given *Fixture) {
	table.t.Helper()
	table.t.Run(situation, func(t *testing.T) {
		t.Helper()
		if hold := table.check(given.Cluster()); hold != nil {
			t.Errorf("the check should pass, but holds with %+v", *hold)
		}
	})
}

// needsWithoutRemedy are those that never stall, or for which package explain writes the remedy.
var needsWithoutRemedy = []model.Need{model.Time, model.LargerQuorum, model.Room, model.SnapshotGap, model.Schedule}

// Holds is a row in which the check objects. Many holds share a reason, so some words of the message say which is meant.
func (table CheckTable) Holds(situation string, given *Fixture, reason string, need model.Need, words string) {
	table.t.Helper()
	table.t.Run(situation, func(t *testing.T) {
		t.Helper()
		switch hold := table.check(given.Cluster()); {
		case hold == nil:
			t.Errorf("the check should hold with the reason %s, but passes", reason)
		case hold.Reason != reason || hold.Needs != need || !strings.Contains(hold.Message, words):
			t.Errorf("the check should hold with the reason %s, the need %d and the words %q, but holds with %+v", reason, need, words, *hold)
		case hold.Remedy == "" && !slices.Contains(needsWithoutRemedy, need):
			t.Errorf("the hold may turn out to need a person, but has no remedy: %+v", *hold)
		}
	})
}

// QuestionTable is a table for a function that answers with a plain value, such as yes or no.
type QuestionTable[T any] struct {
	t   *testing.T
	ask func(*model.Cluster) T
}

// Question begins a table for such a function.
func Question[T any](t *testing.T, ask func(*model.Cluster) T) QuestionTable[T] {
	return QuestionTable[T]{t, ask}
}

// Is is a row with the answer that is expected.
func (table QuestionTable[T]) Is(situation string, given *Fixture, want T) {
	table.t.Helper()
	table.t.Run(situation, func(t *testing.T) {
		t.Helper()
		if got := table.ask(given.Cluster()); !reflect.DeepEqual(got, want) {
			t.Errorf("the answer should be %+v, but is %+v", want, got)
		}
	})
}
