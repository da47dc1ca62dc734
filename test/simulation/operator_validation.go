package simulation

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/observed"
	"github.com/shardwright/shardwright/internal/plan/explain"
	"github.com/shardwright/shardwright/internal/plan/model"
	"github.com/shardwright/shardwright/internal/spec/desired"
	"github.com/shardwright/shardwright/internal/spec/validation"
)

// This file runs the real validation and the real desired.Resolve, as the webhook and the controller do.

// resolved is what follows from a spec alone. It is shared between histories, so nothing in it is ever changed.
type resolved struct {
	// outline is the same for all specs that must get the same verdict.
	text, outline string
	manifest      *v1.Elasticsearch
	// desired is nil if the spec makes no sense in any state of the cluster.
	desired *desired.Cluster
}

// reported is the part of the status, besides the ledger, that the controller and validation read back.
type reported struct {
	version esversion.Version
	// aware is whether the zone is among the awareness attributes.
	aware bool
}

type verdictKey struct{ spec, status string }

var (
	resolutions  memo[string, *resolved]
	sharedClaims memo[string, []v1.ClaimTemplate]
	// admissions has the webhook's verdicts, and revalidations the controller's.
	admissions    memo[verdictKey, field.ErrorList]
	revalidations memo[verdictKey, field.ErrorList]
)

var validationOptions = validation.Options{}

func (s *spec) resolve() *resolved {
	text := s.String()
	return resolutions.get(text, func() *resolved {
		r := &resolved{text: text, outline: s.outline(), manifest: s.manifest()}
		r.desired, _ = desired.Resolve(r.manifest, desired.Inputs{}) // Validation says what is wrong.
		if r.desired != nil {
			for i := range r.desired.Sets {
				shareClaims(&r.desired.Sets[i])
			}
		}
		return r
	})
}

// outline leaves out of a spec what the commonest edits change, and no rule refuses: the numbers of its configs,
// and how many nodes a set has beyond the first. Every traced history checks that no rule does.
func (s *spec) outline() string {
	outline := s.clone()
	outline.config = 0
	for i := range outline.sets {
		set := &outline.sets[i]
		set.config, set.count = 0, min(set.count, 1)
	}
	return outline.String()
}

// shareClaims puts equal claims in the same memory, which makes comparing them cheap.
func shareClaims(set *desired.Set) {
	set.Claims = sharedClaims.get(claimsKey(set.Claims), func() []v1.ClaimTemplate { return set.Claims })
}

// withStatus is an Elasticsearch with the object's status.
func (o *object) withStatus(manifest *v1.Elasticsearch) *v1.Elasticsearch {
	es := *manifest
	es.Status = v1.ElasticsearchStatus{Orchestration: o.ledger, ClusterUUID: o.clusterUUID}
	if !o.reported.version.IsZero() {
		es.Status.Version = o.reported.version.String()
	}
	if o.reported.aware {
		es.Status.Awareness = []v1.AwarenessStatus{{Attribute: zoneAttribute}}
	}
	return &es
}

// statusKey is all of the status that can change the verdict on a spec, which is where the two disagree.
// Every traced history checks that nothing else does.
func (o *object) statusKey(want *desired.Cluster) string {
	if want == nil {
		return ""
	}
	var key []byte
	var highest esversion.Version
	if o.ledger != nil {
		highest = esversion.Of(o.ledger.HighestVersion)
		wantsData := slices.ContainsFunc(want.Sets, func(set desired.Set) bool { return set.Template.Roles.Data() && (set.Size > 0 || set.Scaled) })
		for i := range o.ledger.Sets {
			granted := &o.ledger.Sets[i]
			if set := want.Set(granted.Name); set != nil && !granted.Unprovisioned && !v1.SameClaims(set.Claims, granted.Claims) {
				key = fmt.Append(key, granted.Name, claimsKey(granted.Claims))
			}
			if !wantsData && granted.Size > 0 && granted.Template.Roles.Data() {
				key = append(key, "data"...)
			}
		}
	}
	differs := func(v esversion.Version) bool { return !v.IsZero() && v != want.Version }
	if differs(highest) || differs(o.reported.version) {
		key = fmt.Append(key, highest, o.reported.version)
	}
	return string(key)
}

// verdict validates a spec against the object's status, unless that was done before.
func (w *world) verdict(known *memo[verdictKey, field.ErrorList], key verdictKey, validate func() field.ErrorList) field.ErrorList {
	errs := known.get(key, validate)
	if w.trace != nil && len(validate()) != len(errs) {
		panic("the verdict on " + key.spec + " depends on something that outline or statusKey leaves out")
	}
	return errs
}

// refusals is the webhook's verdict on an edit.
func (w *world) refusals(old *object, next *resolved) field.ErrorList {
	key := verdictKey{next.outline, old.statusKey(next.desired)}
	// A version that is refused as an edit may be admitted once it is stored.
	admission := verdictKey{key.spec, key.status + strconv.FormatBool(old.manifest.Spec.Version == next.manifest.Spec.Version)}
	errs := w.verdict(&admissions, admission, func() field.ErrorList {
		errs, _ := validation.ValidateUpdate(old.withStatus(old.manifest), old.withStatus(next.manifest), validationOptions)
		return errs
	})
	if len(errs) == 0 {
		// The controller's rules are a part of the webhook's.
		revalidations.get(key, func() field.ErrorList { return nil })
	}
	return errs
}

// invalidity is the controller's verdict on the stored spec, which the cluster may have moved past since it was admitted.
func (w *world) invalidity(o *object) field.ErrorList {
	if last := &w.kube.validated; last.of != o && !w.kube.plannerAlone {
		last.of, last.errs = o, w.verdict(&revalidations, verdictKey{o.outline, o.statusKey(o.desired)}, func() field.ErrorList {
			errs, _ := validation.ValidateStored(o.withStatus(o.manifest), validationOptions)
			return errs
		})
	}
	return w.kube.validated.errs
}

// wanted is what the planner is given to aim for.
func (p *pass) wanted(nodeSets []*nodeSet) *desired.Cluster {
	if len(p.invalid) > 0 {
		return desired.Granted(p.object.withStatus(p.object.manifest))
	}
	return p.object.desiredWith(nodeSets)
}

// withInvalidity puts the controller's own stalls before the planner's waits.
func (p *pass) withInvalidity(waits []explain.Wait) []explain.Wait {
	for _, err := range slices.Backward(p.invalid) {
		waits = slices.Insert(waits, 0, explain.Wait{Wait: v1.Wait{Reason: v1.ReasonInvalid, Message: err.Error(), Remedy: "Nothing is changed until the spec is corrected"}})
	}
	return waits
}

// report writes the rest of the status at the end of a pass. Like any write of the status, it is lost in a conflict.
func (p *pass) report(o *model.Observation) {
	if o.ES == nil || p.kube.object() != p.object {
		return
	}
	next := p.object.reported
	if lowest := observed.LowestVersion(observed.Members(o)); !lowest.IsZero() {
		next.version = lowest
	}
	next.aware = len(o.Desired.Awareness) > 0 && slices.ContainsFunc(o.ES.Members, func(m esstate.Member) bool { return m.Attributes[zoneAttribute] != "" })
	if next != p.object.reported {
		p.kube.objects.update(p.object, func(o *object) { o.reported = next })
	}
}

// nameRevisions has the trace show what is in each of a spec's templates, in place of its digest.
func (w *world) nameRevisions(o *object) {
	for i, set := range o.desired.Sets {
		if !slices.Contains(w.kube.revisionNames, set.Revision) {
			w.kube.revisionNames = append(w.kube.revisionNames, set.Revision, o.spec.revisionName(&o.spec.sets[i]))
		}
	}
}

// legible replaces the digests in a line of the trace.
func (w *world) legible(line string) string {
	for pair := range slices.Chunk(w.kube.revisionNames, 2) {
		line = strings.ReplaceAll(line, pair[0], pair[1])
	}
	return line
}
