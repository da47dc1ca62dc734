package redact

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// freeForm names the fields that hold settings of the user's choosing, where only a name tells a credential.
var freeForm = []string{
	"config", "settings", "clusterSettings", "indexSettings", "keptSettings",
	"lifecyclePolicies", "ingestPipelines", "componentTemplates", "indexTemplates", "volumeAttributes", "options",
}

// credentialName matches the name of a setting whose value may be a credential. A tokenizer is not one.
var credentialName = regexp.MustCompile(`(?i)(` + credentialWords + `)s?([^i]|id|$)|(^|[-_.])(key|pass|auth|sas|headers)$|(^|\.)headers\.`)

// plainAnnotation matches the annotations that are kept. Those of other tools can hold a copy of the manifest, in any encoding.
var plainAnnotation = regexp.MustCompile(`^([^/]*\.)?(shardwright\.io|kubernetes\.io)/`)

// manifestCopies are the annotations that plainAnnotation matches although they repeat the spec.
var manifestCopies = []string{"kubectl.kubernetes.io/last-applied-configuration", "shardwright.io/v1-fields"}

// Object redacts a Kubernetes object of any kind, in place. It goes by the names of fields, at any depth,
// so that it finds a pod template wherever there is one.
func (r *Redactor) Object(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			r.Object(item)
		}
	case map[string]any:
		delete(value, "managedFields")
		delete(value, "v1Fields")
		for key, field := range value {
			value[key] = r.field(key, field)
		}
	}
}

func (r *Redactor) field(key string, value any) any {
	switch {
	case key == "podTemplate":
		return withinJSON(value, r.Object)
	case slices.Contains(freeForm, key):
		return withinJSON(value, r.Settings)
	case key == "env", key == "httpHeaders":
		r.variables(value)
	case key == "command", key == "args":
		return []any{Mark}
	case key == "annotations":
		r.annotations(value)
	default:
		r.Object(value)
	}
	return value
}

// withinJSON redacts a value that may be an object, or an object encoded as a string, as in the ledger.
func withinJSON(value any, redact func(any)) any {
	text, encoded := value.(string)
	if !encoded {
		redact(value)
		return value
	}
	var decoded map[string]any
	if utiljson.Unmarshal([]byte(text), &decoded) != nil {
		return Mark
	}
	redact(decoded)
	again, err := json.Marshal(decoded)
	if err != nil {
		return Mark
	}
	return string(again)
}

// variables redacts a list of names with values. A reference to a Secret or a field stays.
func (r *Redactor) variables(list any) {
	items, _ := list.([]any)
	for _, item := range items {
		variable, _ := item.(map[string]any)
		if variable["value"] == nil {
			continue
		}
		// The operator's own variables repeat what the ledger shows, such as the revision.
		if name, _ := variable["name"].(string); !strings.HasPrefix(name, "SHARDWRIGHT_") {
			r.learnOptions(fmt.Sprint(variable["value"]))
		}
		variable["value"] = Mark
	}
}

// learnOptions learns a value, and the values of the options in it, such as that of -Dkey=value.
func (r *Redactor) learnOptions(value string) {
	r.learn(value)
	for word := range strings.FieldsSeq(value) {
		if _, option, found := strings.Cut(word, "="); found {
			r.learn(strings.Trim(option, `"'`))
		}
	}
}

func (r *Redactor) annotations(value any) {
	annotations, _ := value.(map[string]any)
	for key, text := range annotations {
		if slices.Contains(manifestCopies, key) {
			// An earlier manifest may have values that the pods' logs still show.
			withinJSON(text, r.Object)
			annotations[key] = Mark
		} else if !plainAnnotation.MatchString(key) || credentialName.MatchString(key) {
			annotations[key] = Mark
		}
	}
}

// Settings redacts, in place, the values of decoded JSON whose names suggest a credential. Names may be flat or nested.
func (r *Redactor) Settings(value any) { r.settings("", value) }

func (r *Redactor) settings(path string, value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			r.settings(path, item)
		}
	case map[string]any:
		// An ingest processor names a field beside its value.
		if field, _ := value["field"].(string); credentialName.MatchString(field) && value["value"] != nil {
			value["value"] = r.hide(value["value"])
		}
		for key, item := range value {
			if name := strings.TrimPrefix(path+"."+key, "."); credentialName.MatchString(name) {
				value[key] = r.hide(item)
			} else {
				r.settings(name, item)
			}
		}
	}
}

// hide replaces all the text and numbers in a value, and keeps its shape. A switch is no secret.
func (r *Redactor) hide(value any) any {
	switch value := value.(type) {
	case nil, bool:
		return value
	case []any:
		for i := range value {
			value[i] = r.hide(value[i])
		}
		return value
	case map[string]any:
		for key := range value {
			value[key] = r.hide(value[key])
		}
		return value
	}
	r.learn(fmt.Sprint(value))
	return Mark
}
