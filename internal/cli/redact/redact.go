// Package redact takes secrets out of what kubectl es diagnose gathers.
//
// It works in two steps. First, Object and Settings replace the values that stand where a secret may stand, such as those of
// environment variables, and the Redactor remembers them. It also learns the content of Secrets. Then Text and Scrub replace
// those values wherever else they turn up: a JVM logs its options, and an error quotes the setting that it is about.
package redact

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Mark stands where something was taken out.
const Mark = "REDACTED"

const (
	// minValue is the length from which a value is looked for in other text. Shorter ones, such as true, are everywhere.
	minValue = 6
	// minPart is the same for the words of a Secret's value that is a whole file.
	minPart = 16
)

// Redactor remembers what must not be shown. The zero value is not ready to use.
type Redactor struct {
	values, public map[string]bool
	// replacer is nil whenever something was learnt since it was made.
	replacer *strings.Replacer
}

// New returns a Redactor that knows no value yet.
func New() *Redactor { return &Redactor{values: map[string]bool{}, public: map[string]bool{}} }

// Public names text that is shown anyway, such as the cluster's name. A variable with that value does not hide it elsewhere.
func (r *Redactor) Public(texts ...string) {
	for _, text := range texts {
		r.public[text], r.replacer = true, nil
	}
}

// publicKeys are the keys of a Secret that hold only names, addresses and certificates. Logs are of little use without those.
var publicKeys = regexp.MustCompile(`^(username|url|roles|roles\.yml|users|users_roles)$|\.crt$`)

var secretPart = regexp.MustCompile(`[\w+/=.~!@#$%^&*-]+`)

// Secret learns the content of a Secret. The hashes in a users file are found by their form.
func (r *Redactor) Secret(data map[string][]byte) {
	for key, value := range data {
		if publicKeys.MatchString(key) {
			continue
		}
		if text := strings.TrimSpace(string(value)); len(text) >= minValue {
			r.learn(text, base64.StdEncoding.EncodeToString(value))
		}
		// A key in a JSON file has its line ends escaped.
		for _, part := range secretPart.FindAllString(strings.ReplaceAll(string(value), `\n`, "\n"), -1) {
			if len(part) >= minPart {
				r.learn(part)
			}
		}
	}
}

// learn remembers values, also as a log in JSON would write them.
func (r *Redactor) learn(values ...string) {
	for _, value := range values {
		if value = strings.TrimSpace(value); len(value) < minValue || value == Mark {
			continue
		}
		var quoted strings.Builder
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(value) // A string cannot fail to encode.
		r.values[value], r.values[quoted.String()[1:quoted.Len()-len("\"\n")]], r.replacer = true, true, nil
	}
}

// credentialWords are the words by which a name says that its value is a credential.
const credentialWords = `pass(?:word|wd|phrase)|pwd|secret|token|credentials?|authorization|signature|connection[-_.]?string|(?:api|access|account|private|license|encryption|routing|service)[-_.]?key`

// forms find credentials that nothing has declared. Each keeps its first and its second group.
var forms = []*regexp.Regexp{
	regexp.MustCompile(`(://)[^/\s"]+(@)`),
	regexp.MustCompile(`(?i)((?:` + credentialWords + `|[?&]sig|[?&]key)=)[^\s&",\]]+()`),
	regexp.MustCompile(`(?i)(authorization\W{1,6}(?:basic|bearer|apikey) )[\w+/=.-]+()`),
	regexp.MustCompile(`()(?:\$2[aby]\$\d\d\$[./A-Za-z0-9]{53}|\{PBKDF2\w*\}[\w$+/=]+)()`),
	regexp.MustCompile(`(?s)(-----BEGIN [A-Z ]*PRIVATE KEY-----).*?(-----END [A-Z ]*PRIVATE KEY-----)`),
	// A JVM prints its options, which come from environment variables.
	regexp.MustCompile(`(JVM arguments \[).*(\])`),
	regexp.MustCompile(`(Picked up \w+: ).*()`),
}

// Text replaces every value that has been learnt, and whatever has the form of a credential.
func (r *Redactor) Text(text string) string {
	if r.replacer == nil {
		// The longest value comes first, so that a shorter one does not leave the rest of it behind.
		var pairs []string
		public := strings.Join(slices.Collect(maps.Keys(r.public)), "\x00")
		for _, value := range slices.SortedFunc(maps.Keys(r.values), func(a, b string) int { return len(b) - len(a) }) {
			if !strings.Contains(public, value) {
				pairs = append(pairs, value, Mark)
			}
		}
		r.replacer = strings.NewReplacer(pairs...)
	}
	text = r.replacer.Replace(text)
	for _, form := range forms {
		text = form.ReplaceAllString(text, "${1}"+Mark+"${2}")
	}
	return text
}

// Scrub returns decoded JSON with Text applied to each of its strings.
func (r *Redactor) Scrub(value any) any {
	switch value := value.(type) {
	case string:
		return r.Text(value)
	case []any:
		for i := range value {
			value[i] = r.Scrub(value[i])
		}
	case map[string]any:
		for key := range value {
			value[key] = r.Scrub(value[key])
		}
	}
	return value
}
