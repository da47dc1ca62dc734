package simulation

import (
	"regexp"
	"slices"
	"strings"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// The administrator reads a stall as a person does, and does what its remedy says and nothing else. Where a
// remedy says to look at a log or an explanation, the administrator may see the model's truth about the pod or
// the shard that the stall names. Of several ways out, the administrator takes one that keeps the edit, because
// reverting it would prove little.

// remedy is one that the administrator knows how to follow.
type remedy struct {
	reason string
	// text is the whole of the remedy. Each * stands for a name, a number or a version.
	text string
	// follow reports whether there was anything to do.
	follow func(*world, stall) bool
}

// anyReason is for a remedy that the operator adds to a wait of any reason.
const anyReason = ""

// stall is a stall as the administrator has read it.
type stall struct {
	v1.Wait
	// blanks holds what stands in the remedy in place of each *.
	blanks []string
	// mayPutSetBack is whether the remedy ends by offering that.
	mayPutSetBack bool
}

var remedies = slices.Concat(podRemedies, shardRemedies, storageRemedies, editRemedies, claimRemedies, volumeRemedies)

var remedyPatterns = func() (patterns []*regexp.Regexp) {
	for _, r := range remedies {
		patterns = append(patterns, regexp.MustCompile("^"+strings.ReplaceAll(regexp.QuoteMeta(r.text), `\*`, `(\S*)`)+"$"))
	}
	return patterns
}()

// putSetBack is what the operator adds to the remedy of a pod whose set has left the spec.
var putSetBack = regexp.MustCompile(`\. If that takes a change to node set "\S+", put the set back in the spec$`)

// read finds the remedy that a stall gives. One that the administrator does not know is a failure.
func (w *world) read(wait v1.Wait) (remedy, stall) {
	text := orWithdraw.ReplaceAllString(putSetBack.ReplaceAllString(wait.Remedy, ""), orRevert)
	for i, r := range remedies {
		if r.reason != wait.Reason && r.reason != anyReason {
			continue
		}
		if match := remedyPatterns[i].FindStringSubmatch(text); match != nil {
			return r, stall{wait, match[1:], putSetBack.MatchString(wait.Remedy)}
		}
	}
	w.violate(ruleRemediesWork, "the administrator does not know the remedy of %s: %v", wait.Reason, wait)
	return remedy{}, stall{}
}

// followFirstRemedy follows the first of the stalls whose remedy leaves something to do, and returns it.
func (w *world) followFirstRemedy(stalls []v1.Wait) v1.Wait {
	for _, wait := range stalls {
		w.note("ADMIN", "reads", wait.Reason+":", wait.Message+".", wait.Remedy)
		if r, s := w.read(wait); r.follow(w, s) {
			w.remedies++
			return wait
		}
	}
	w.violate(ruleRemediesWork, "no remedy can be followed: %s: %v", stalls[0].Reason, w.status.waits)
	return v1.Wait{}
}

// nothingToDo follows a remedy that sends the administrator to look for a fault, all of which have stopped.
func nothingToDo(*world, stall) bool { return false }

var (
	nodeInText  = regexp.MustCompile(clusterName + `-es-\w+-\d+`)
	setInText   = regexp.MustCompile(`node set "?(\w+)`)
	indexInText = regexp.MustCompile(`index\d+`)
)

// node is the first node that the message names, by itself or through its claim.
func (s stall) node() string { return nodeInText.FindString(s.Message) }

// set is the first node set that the message names.
func (s stall) set() string { return setInText.FindStringSubmatch(s.Message)[1] }

// indices are those that the message names.
func (s stall) indices() []string { return indexInText.FindAllString(s.Message, -1) }

// editIf makes a change to the spec, and reports whether that changed anything and was admitted.
func (w *world) editIf(change func(*spec)) bool {
	before := w.kube.object().spec
	next := before.clone()
	change(&next)
	return next.String() != before.String() && w.edit(func(s *spec) { *s = next })
}

// editForNow is for a remedy that takes part of an edit back until the cluster is ready. The administrator
// then asks again for the version, and for the sets, roles and counts, that this change has replaced.
func (w *world) editForNow(change func(*spec)) bool {
	wanted := w.kube.object().spec
	if !w.editIf(change) {
		return false
	}
	interim := w.kube.object().spec
	w.postponed = append(w.postponed, func(s *spec) {
		if interim.version != wanted.version {
			s.version = wanted.version
		}
		for _, set := range interim.sets {
			s.reshape(set, wanted)
		}
	})
	return true
}

// reshape gives a set the roles and the count that were wanted, or removes it, if a remedy had put others in their place.
func (s *spec) reshape(interim setSpec, wanted *spec) {
	switch want, now := wanted.set(interim.name), s.set(interim.name); {
	case want == nil:
		s.remove(interim.name)
	case now != nil && (want.count != interim.count || want.scaled != interim.scaled || !slices.Equal(want.roles, interim.roles)):
		now.roles, now.count, now.scaled = want.roles, want.count, want.scaled
	}
}
