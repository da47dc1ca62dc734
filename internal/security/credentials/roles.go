package credentials

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/shardwright/shardwright/internal/names"
)

const operatorRole = "shardwright_operator"

// operatorRoleFile is the same for every version, because old and new nodes read it side by side in an upgrade.
// It names actions where the named privilege (manage, maintenance) allows far more, or is unknown to 6.8.
const operatorRoleFile = operatorRole + `:
  cluster:
    - "monitor"
    - "cluster:admin/settings/update"
    - "cluster:admin/voting_config/*"
    - "cluster:admin/xpack/deprecation/*"
    - "cluster:admin/migration/get_system_feature"
    - "cluster:admin/xpack/security/role/get"
  indices:
    - names: ["*"]
      allow_restricted_indices: true
      privileges: ["monitor", "indices:admin/flush*", "indices:admin/synced_flush*"]
`

// roleSet holds the definition of each role, which is the user's free-form config.
type roleSet map[string]map[string]any

// roles writes roles.yml.
func (p *pass) roles(files *nodeFiles, applications source[roleSet]) {
	before := sections(files.before[names.FileRoles])
	sources, _ := secretList[roleSet]{
		field:  "spec.auth.roles",
		remedy: "Give it the key roles.yml, with a map from names to roles, or take it off the list. Until then its roles stay as they were",
		refs:   p.es.Spec.Auth.Roles,
		before: []map[string][]byte{before},
		read:   p.readRoles,
		lastGood: func(secret string) roleSet {
			// A file that a hand edit has damaged has no good roles to keep.
			kept, _ := parseRoles(before[secret])
			delete(kept, operatorRole)
			for f := range featureRoles {
				if secret == "" {
					delete(kept, f.role())
				}
			}
			return kept
		},
		fits: func(sources []source[roleSet]) error {
			file, err := rolesFile(sources)
			if len(file) > maxFile {
				return errRolesTooLarge
			}
			return err
		},
	}.gather(p)
	features := roleSet{}
	for f, definition := range featureRoles {
		features[f.role()] = definition
	}
	// gather has kept only what fits, and the ElasticsearchUsers have a limit of their own.
	file, _ := rolesFile(slices.Concat([]source[roleSet]{{content: features}}, sources, []source[roleSet]{applications}))
	files.data[names.FileRoles] = append([]byte(operatorRoleFile), file...)
}

// rolesFile writes each role once. For a role in two Secrets, the later definition counts.
func rolesFile(sources []source[roleSet]) ([]byte, error) {
	last := map[string]int{}
	for i, s := range sources {
		for name := range s.content {
			last[name] = i
		}
	}
	var file []byte
	for i, s := range sources {
		own := maps.Clone(s.content)
		maps.DeleteFunc(own, func(name string, _ map[string]any) bool { return last[name] != i })
		lines, err := own.file()
		if err != nil {
			return nil, err
		}
		file = appendSection(file, s.secret, lines)
	}
	return file, nil
}

var errRolesTooLarge = fmt.Errorf("with it added, the roles would take more than %d KiB", maxFile>>10)

func (p *pass) readRoles(name string) (roleSet, error) {
	data, err := p.data(name)
	if err != nil {
		return nil, err
	}
	file, found := data[names.FileRoles]
	switch {
	case !found:
		return nil, errors.New("it lacks the key roles.yml")
	case len(file) > maxFile:
		return nil, fmt.Errorf("roles.yml is larger than %d KiB", maxFile>>10)
	}
	roles, err := parseRoles(file)
	if _, defined := roles[operatorRole]; defined {
		return nil, fmt.Errorf("it defines the role %s, which is the operator's", operatorRole)
	}
	if err == nil {
		_, err = roles.file()
	}
	return roles, err
}

// file gives each role one line. Elasticsearch splits the file wherever a line is not indented, and
// parses the pieces apart, so the user's own layout (anchors, flow style) would not survive.
func (r roleSet) file() ([]byte, error) {
	var file []byte
	for _, name := range slices.Sorted(maps.Keys(r)) {
		definition, err := json.Marshal(r[name])
		if err != nil {
			return nil, errors.New("a role holds a value that JSON cannot express")
		}
		if r[name] == nil {
			definition = []byte("{}")
		}
		if file = fmt.Appendf(file, "%q: %s\n", name, asciiOnly(definition)); len(file) > max(maxFile, MaxApplicationBytes) {
			return nil, errRolesTooLarge
		}
	}
	return file, nil
}

// asciiOnly writes the characters of JSON that are not printable ASCII as YAML's escapes. The parser of 6.8
// refuses some of them when they stand as they are, such as emoji, and the node then drops the role.
func asciiOnly(encoded []byte) []byte {
	escaped := make([]byte, 0, len(encoded))
	for _, r := range string(encoded) {
		switch {
		case r <= '~':
			escaped = append(escaped, byte(r))
		case r <= 0xFFFF:
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		default:
			escaped = fmt.Appendf(escaped, `\U%08x`, r)
		}
	}
	return escaped
}

var lineNumber = regexp.MustCompile(`line [0-9]+`)

func parseRoles(file []byte) (roleSet, error) {
	all := roleSet{}
	for decoder := yaml.NewDecoder(bytes.NewReader(file)); ; {
		var document yaml.Node
		var roles roleSet
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return all, nil
		}
		if err == nil {
			keepSpelling(&document)
			err = document.Decode(&roles)
		}
		if err != nil {
			// The parser's own message can quote the file.
			message := "roles.yml is not a YAML map from distinct names to roles"
			if line := lineNumber.FindString(err.Error()); line != "" {
				message += ": see " + line
			}
			return nil, errors.New(message)
		}
		for name, definition := range roles {
			if !validName(name) {
				return nil, errors.New("in roles.yml, a role's name is not printable ASCII without colons or commas")
			}
			all[name] = definition
		}
	}
}

// keepSpelling marks as text what decoding would respell, such as an index called 2024.10 or 2024-10-01.
func keepSpelling(node *yaml.Node) {
	for i, child := range node.Content {
		keepSpelling(child)
		if tag := child.ShortTag(); child.Kind != yaml.ScalarNode || tag == "!!str" || tag == "!!merge" {
			continue
		}
		if node.Kind == yaml.MappingNode && i%2 == 0 || respelled(child) {
			child.Tag = "!!str"
		}
	}
}

func respelled(scalar *yaml.Node) bool {
	if tag := scalar.ShortTag(); tag == "!!null" || tag == "!!bool" {
		return false
	}
	var value any
	if scalar.Decode(&value) != nil {
		return true
	}
	text, err := json.Marshal(value)
	return err != nil || string(text) != scalar.Value
}
