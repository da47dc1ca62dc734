package validation

import (
	"fmt"
	"regexp"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// A cluster may be running with a value that an earlier release admitted and a newer rule refuses.
// Such a rule must neither block the cluster's other edits nor make it invalid. So every rule that
// refuses something which a release has admitted reports through refuseNew, and never through refuse.

// ValidateUpdate is Validate for an edit of a stored object. What a newer rule finds in both is only
// a warning.
func ValidateUpdate(stored, es *v1.Elasticsearch, opts Options) (field.ErrorList, []string) {
	before := sync.OnceValue(func() sets.Set[finding] { return run(stored, opts, excuseAll).found })
	c := run(es, opts, func(f finding) bool { return before().Has(f) })
	if len(c.errs) == 0 {
		c.divertedPorts(&stored.Spec)
	}
	return c.errs, c.warnings
}

// ValidateStored is Validate for the controller, which leaves the newer rules to the webhook. It cannot
// tell a new cluster from one that is running and has lost its status, as after a restore from a backup.
func ValidateStored(es *v1.Elasticsearch, opts Options) (field.ErrorList, []string) {
	c := run(es, opts, excuseAll)
	return c.errs, c.warnings
}

func excuseAll(finding) bool  { return true }
func excuseNone(finding) bool { return false }

// finding identifies one value that breaks one rule. Its place has no list indexes, so that a value
// stays the same when a set or a variable is inserted before it, or its set is renamed.
type finding struct{ place, rule, value string }

var listIndex = regexp.MustCompile(`\[\d+\]`)

// refuseNew records an error, unless the stored object breaks the same rule with the same value in the
// same field. It then records a warning. The value is whatever the rule judged; it is compared and
// never shown. The result says whether an error was recorded.
func (c *check) refuseNew(path *field.Path, value, format string, args ...any) (refused bool) {
	if c.excused(c.note(path, value, format)) {
		c.warn(path, "is admitted only because it is already stored: %s", fmt.Sprintf(format, args...))
		return false
	}
	c.refuse(path, format, args...)
	return true
}

// note records that this spec has a value, so that refuseNew excuses the same value in an edit of it.
func (c *check) note(path *field.Path, value, rule string) finding {
	f := finding{listIndex.ReplaceAllString(path.String(), "[]"), rule, value}
	if c.found == nil {
		c.found = sets.New[finding]()
	}
	c.found.Insert(f)
	return f
}
