package standin

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
)

// chunkSize keeps a large answer from being copied as it grows.
const chunkSize = 1 << 20

// writer writes JSON through a filter. As in Elasticsearch, an object or an array that the filter only leads through
// is left out unless something in it is kept. The keys of an array's items are ignored.
type writer struct {
	chunks [][]byte
	buffer []byte
	levels []level
	// opened counts the levels whose opening bracket has been written.
	opened int
}

type level struct {
	filter        *filter
	key           string
	array, filled bool
}

func write(f *filter, array bool, content func(*writer)) [][]byte {
	w := &writer{levels: []level{{filter: f, array: array}}}
	w.open()
	content(w)
	w.close()
	return append(w.chunks, w.buffer)
}

func (w *writer) under(key string) *filter {
	top := &w.levels[len(w.levels)-1]
	if top.array {
		return top.filter
	}
	return top.filter.under(key)
}

func (w *writer) object(key string, content func()) { w.nest(key, false, content) }

func (w *writer) array(key string, content func()) { w.nest(key, true, content) }

func (w *writer) nest(key string, array bool, content func()) {
	f := w.under(key)
	if f == nil {
		return
	}
	w.levels = append(w.levels, level{filter: f, key: key, array: array})
	if f.all {
		w.open()
	}
	content()
	w.close()
}

// open writes the brackets that have been held back.
func (w *writer) open() {
	for ; w.opened < len(w.levels); w.opened++ {
		next, bracket := &w.levels[w.opened], byte('{')
		if w.opened > 0 {
			w.begin(&w.levels[w.opened-1], next.key)
		}
		if next.array {
			bracket = '['
		}
		w.buffer = append(w.buffer, bracket)
	}
}

func (w *writer) close() {
	last := len(w.levels) - 1
	if w.opened > last {
		bracket := byte('}')
		if w.levels[last].array {
			bracket = ']'
		}
		w.buffer, w.opened = append(w.buffer, bracket), last
	}
	w.levels = w.levels[:last]
	if len(w.buffer) >= chunkSize {
		w.chunks, w.buffer = append(w.chunks, w.buffer), make([]byte, 0, chunkSize+chunkSize/64)
	}
}

func (w *writer) begin(in *level, key string) {
	if in.filled {
		w.buffer = append(w.buffer, ',')
	}
	in.filled = true
	if !in.array {
		w.quote(key)
		w.buffer = append(w.buffer, ':')
	}
}

func (w *writer) quote(text string) {
	for i := range len(text) {
		if b := text[i]; b < ' ' || b == '"' || b == '\\' {
			quoted, _ := json.Marshal(text) // A string always encodes.
			w.buffer = append(w.buffer, quoted...)
			return
		}
	}
	w.buffer = append(append(append(w.buffer, '"'), text...), '"')
}

// keeps reports whether a plain value is kept, and if so writes all that comes before it.
func (w *writer) keeps(key string) bool {
	if f := w.under(key); f == nil || !f.all {
		return false
	}
	w.open()
	w.begin(&w.levels[len(w.levels)-1], key)
	return true
}

func (w *writer) text(key, value string) {
	if w.keeps(key) {
		w.quote(value)
	}
}

func (w *writer) number(key string, value int) {
	if w.keeps(key) {
		w.buffer = strconv.AppendInt(w.buffer, int64(value), 10)
	}
}

func (w *writer) flag(key string, value bool) {
	if w.keeps(key) {
		w.buffer = strconv.AppendBool(w.buffer, value)
	}
}

// id writes a node's ID, or null.
func (w *writer) id(key string, n *node) {
	if n != nil {
		w.text(key, n.id)
	} else if w.keeps(key) {
		w.buffer = append(w.buffer, "null"...)
	}
}

func (w *writer) texts(key string, values map[string]string) {
	w.object(key, func() {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			w.text(name, values[name])
		}
	})
}

func (w *writer) items(key string, values []string) {
	w.array(key, func() {
		for _, value := range values {
			w.text("", value)
		}
	})
}
