package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/shardwright/shardwright/internal/cli/convert"
	"github.com/shardwright/shardwright/internal/cli/manifest"
	"github.com/shardwright/shardwright/internal/kube/clip"
	"github.com/shardwright/shardwright/internal/spec/validation"
)

// What is printed of a manifest stays short, whatever the manifest holds.
const (
	maxValueBytes   = 64
	maxFieldBytes   = 300
	maxMessageBytes = 1000
)

var errNoCluster = errors.New("there is no Elasticsearch of shardwright.io in the input")

// verdict is what admission would say of one manifest.
type verdict struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Name string `json:"name"`
	// Kind is empty for a cluster.
	Kind     string    `json:"kind,omitempty"`
	Valid    bool      `json:"valid"`
	Errors   []problem `json:"errors,omitempty"`
	Warnings []string  `json:"warnings,omitempty"`

	subject string
}

type problem struct {
	Field   string `json:"field"`
	Message string `json:"message"`
}

func newVerdict(d document, errs field.ErrorList, warnings []string) verdict {
	v := verdict{File: d.file, Line: d.Line, Name: clip.To(maxFieldBytes, d.GetName()), Valid: len(errs) == 0, Warnings: warnings, subject: d.String()}
	for _, err := range errs {
		v.Errors = append(v.Errors, problem{clip.To(maxFieldBytes, err.Field), errorBody(err)})
	}
	return v
}

// errorBody leaves out a value that is too long to be a name or a number: it may be a part of the file.
func errorBody(err *field.Error) string {
	short := *err
	if len(fmt.Sprint(err.BadValue)) > maxValueBytes {
		short.BadValue = field.OmitValueType{}
	}
	return clip.To(maxMessageBytes, short.ErrorBody())
}

// judge applies the schema and the webhook's rules to an object without a history.
func judge(d document, rules validation.Options) verdict {
	if manifest.Attached(d.Unstructured) {
		return judgeAttached(d)
	}
	es, errs, warnings := manifest.Decode(d.Unstructured)
	if es != nil {
		var more []string
		errs, more = validation.Validate(es, rules)
		warnings = append(warnings, more...)
	}
	return newVerdict(d, errs, warnings)
}

func judgeAttached(d document) verdict {
	decoded, errs := manifest.DecodeAttached(d.Unstructured)
	if decoded != nil {
		errs = validation.Attached(decoded)
	}
	v := newVerdict(d, errs, nil)
	v.Kind, v.subject = d.GetKind(), fmt.Sprintf("%s (%s)", d, d.GetKind())
	return v
}

// judgeable reports whether an object is of a kind that users write for this operator.
func judgeable(object *unstructured.Unstructured) bool {
	return manifest.Ours(object) || manifest.Attached(object)
}

func (v verdict) renderFindings(p *page) {
	for _, e := range v.Errors {
		p.line("  %s %s: %s", p.paint(red, "error:"), e.Field, e.Message)
	}
	for _, warning := range v.Warnings {
		p.line("  %s %s", p.paint(yellow, "warning:"), warning)
	}
}

func (v verdict) render(p *page) {
	if v.Valid {
		p.line("%s is %s", v.subject, p.paint(green, "valid"))
	} else {
		p.line("%s is %s", v.subject, p.paint(red, "invalid"))
	}
	v.renderFindings(p)
}

// refusals is the error that sets the exit code, or nil if every manifest is valid.
func refusals(verdicts []verdict) error {
	refused, noun := 0, "clusters"
	for _, v := range verdicts {
		if v.Kind != "" {
			noun = "objects"
		}
		if !v.Valid {
			refused++
		}
	}
	if refused == 0 {
		return nil
	}
	return fmt.Errorf("%d of %d %s would be refused", refused, len(verdicts), noun)
}

func bindRules(cmd *cobra.Command) *validation.Options {
	rules := &validation.Options{}
	cmd.Flags().StringSliceVar(&rules.NodeLabels, "node-labels", nil, "Patterns of the node labels that the operator exposes, as in its flag; the default allows all")
	return rules
}

// readClusters returns our Elasticsearches.
func readClusters(cmd *cobra.Command, input *files) ([]document, error) {
	return readWanted(cmd, input, manifest.Ours)
}

// readWanted returns the wanted objects. Other kinds are none of our business, but a cluster that
// has yet to be converted must not look as if it had been checked.
func readWanted(cmd *cobra.Command, input *files, wanted func(*unstructured.Unstructured) bool) ([]document, error) {
	documents, err := input.read(cmd)
	if err != nil {
		return nil, err
	}
	var found []document
	skipped := newPage(cmd.ErrOrStderr())
	for _, d := range documents {
		switch {
		case wanted(d.Unstructured):
			found = append(found, d)
		case convert.Convertible(d.Unstructured):
			skipped.line("%s is skipped: it is for %s, which kubectl es convert can translate", d.String(), d.GetAPIVersion())
		case d.GetKind() == manifest.Kind:
			skipped.line("%s is skipped: it is for %s", d.String(), d.GetAPIVersion())
		}
	}
	if len(found) == 0 {
		err = errNoCluster
	}
	return found, errors.Join(err, skipped.flush())
}

func newValidate() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "validate -f FILE",
		Short: "Check manifests offline, with the CRD's schema and the webhook's rules",
		Long: `Check manifests offline, with the CRD's schema and the webhook's rules.

It checks clusters, and the users, configs, snapshots and restores that refer to them. Each is
judged alone, as a new object. Rules about change, such as that a version never falls, need the live
cluster: use plan. Objects of other kinds are skipped. The exit code is 1 if any is invalid.`,
		Example: "  kubectl es validate -f clusters/ -R\n  kustomize build overlays/prod | kubectl es validate -f -",
	}
	input, output, rules := bindFiles(cmd), bindFormat(cmd, "text"), bindRules(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		documents, err := readWanted(cmd, input, judgeable)
		if err != nil {
			return err
		}
		verdicts := make([]verdict, len(documents))
		for i, d := range documents {
			verdicts[i] = judge(d, *rules)
		}
		err = output.print(cmd.OutOrStdout(), verdicts, func(p *page) {
			for _, v := range verdicts {
				v.render(p)
			}
		})
		return errors.Join(err, refusals(verdicts))
	}
	return cmd
}
