// Package validation holds every rule for the operator's objects, for the webhook, the reconciler
// and the CLI alike.
//
// Rules about change judge the spec against the status, never against an earlier spec. The verdict
// therefore does not depend on the path to a spec, and a change that never took effect can be reverted.
// The earlier spec serves only to excuse a value that was stored before its rule existed (refuseNew), and
// to keep the Service's ports, which change at once, on Elasticsearch (divertedPorts).
// Messages end up in status and events, so they quote no value that could be a secret.
package validation

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esconfig"
	"github.com/shardwright/shardwright/internal/es/esversion"
	options "github.com/shardwright/shardwright/internal/validation"
)

// Options is what the operator's flags add to the rules.
type Options = options.Options

// Validate returns all that is wrong with es, and warnings about what is legal but risky.
func Validate(es *v1.Elasticsearch, opts Options) (field.ErrorList, []string) {
	c := run(es, opts, excuseNone)
	return c.errs, c.warnings
}

func run(es *v1.Elasticsearch, opts Options, excused func(finding) bool) *check {
	c := &check{es: es, spec: &es.Spec, opts: opts, excused: excused}
	if !c.withinLimits() {
		return c
	}
	c.clusterName()
	c.versionAndImage()
	c.history()
	c.shared = c.readConfig(es.Spec.Config, specPath.Child("config"))
	if !c.readSets() {
		return c
	}
	c.awarenessAttributes()
	for _, s := range c.sets {
		c.setName(s)
		c.size(s)
		c.nativeRealm(s)
		c.collisions(s)
		c.attributes(s)
		c.podTemplate(s)
		c.claims(s)
	}
	c.topology()
	c.awareness()
	c.updateStrategy()
	c.canary()
	c.windows()
	c.replaceLostNodes()
	c.disruptionBudget()
	c.deletePolicy()
	c.service()
	c.security()
	c.snapshots()
	c.storedSize()
	return c
}

var (
	specPath = field.NewPath("spec")
	setsPath = specPath.Child("nodeSets")
)

// check is one run of the rules: what has been read from the spec, and what has been found.
type check struct {
	es   *v1.Elasticsearch
	spec *v1.ElasticsearchSpec
	opts Options

	// version is zero if the spec's is unusable. Rules that depend on it then stay silent.
	version esversion.Version
	shared  esconfig.Settings
	sets    []*set

	errs     field.ErrorList
	warnings []string
	// found is what refuseNew has found in this spec, and excused says which of that is only a warning.
	found   sets.Set[finding]
	excused func(finding) bool
}

// set is a node set, decoded once for all rules.
type set struct {
	*v1.NodeSetSpecification
	index int
	path  *field.Path
	// own is the set's config, and merged is that over the cluster's.
	own, merged esconfig.Settings
	// roles mean something only if rolesKnown, so that one mistake does not cause a second error.
	roles      v1.Roles
	rolesKnown bool
	// pod is nil if the template could not be read.
	pod *corev1.PodTemplateSpec
}

// refuse records an error. The offending value is left out: the text quotes it where that is safe.
func (c *check) refuse(path *field.Path, format string, args ...any) {
	c.add(field.Invalid(path, field.OmitValueType{}, fmt.Sprintf(format, args...)))
}

func (c *check) require(path *field.Path, format string, args ...any) {
	c.add(field.Required(path, fmt.Sprintf(format, args...)))
}

// add drops repeats, because every set meets a mistake in the cluster's config.
func (c *check) add(errs ...*field.Error) {
	for _, err := range errs {
		switch {
		case len(c.errs) > maxErrors:
		case slices.ContainsFunc(c.errs, func(e *field.Error) bool { return e.Field == err.Field && e.Detail == err.Detail }):
		case len(c.errs) == maxErrors:
			c.errs = append(c.errs, field.Invalid(specPath, field.OmitValueType{}, "there are more errors: correct these to see them"))
		default:
			c.errs = append(c.errs, err)
		}
	}
}

func (c *check) warn(path *field.Path, format string, args ...any) {
	warning := path.String() + ": " + fmt.Sprintf(format, args...)
	if len(c.warnings) < maxWarnings && !slices.Contains(c.warnings, warning) {
		c.warnings = append(c.warnings, warning)
	}
}
