package standin

import (
	"path"
	"slices"
	"strings"
)

// filter is what remains of a filter_path at one depth of an answer. A nil filter keeps nothing.
type filter struct {
	// all is true once a path has matched to its end.
	all   bool
	paths [][]string
	// Unless some path goes on with a partial wildcard, named and other hold the next filter for every key.
	partial bool
	named   []namedFilter
	other   *filter
}

type namedFilter struct {
	key  string
	next *filter
}

var keepAll = &filter{all: true}

// parseFilter knows names and the wildcard *. It reports false for exclusions and for **.
func parseFilter(text string) (*filter, bool) {
	if text == "" {
		return keepAll, true
	}
	var paths [][]string
	for _, item := range list(text) {
		if strings.HasPrefix(item, "-") || strings.Contains(item, "**") {
			return nil, false
		}
		paths = append(paths, strings.Split(item, "."))
	}
	return newFilter(paths), true
}

func newFilter(paths [][]string) *filter {
	switch {
	case len(paths) == 0:
		return nil
	case slices.ContainsFunc(paths, func(p []string) bool { return len(p) == 0 }):
		return keepAll
	}
	f := &filter{paths: paths}
	for _, p := range paths {
		switch key := p[0]; {
		case key == "*":
			f.other = f.match(key)
		case strings.Contains(key, "*"):
			f.partial = true
		case !slices.ContainsFunc(f.named, func(n namedFilter) bool { return n.key == key }):
			f.named = append(f.named, namedFilter{key, f.match(key)})
		}
	}
	return f
}

func (f *filter) match(key string) *filter {
	var rest [][]string
	for _, p := range f.paths {
		if matches(p[0], key) {
			rest = append(rest, p[1:])
		}
	}
	return newFilter(rest)
}

// under returns the filter for the value of a key.
func (f *filter) under(key string) *filter {
	switch {
	case f.all:
		return f
	case f.partial:
		return f.match(key)
	}
	for _, n := range f.named {
		if n.key == key {
			return n.next
		}
	}
	return f.other
}

func matches(pattern, name string) bool {
	matched, _ := path.Match(pattern, name) // A malformed pattern matches nothing.
	return matched
}
