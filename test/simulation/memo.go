package simulation

import "sync"

// memo keeps the results of a pure function for all histories, which meet the same specs again and again.
type memo[K comparable, V any] struct {
	mutex sync.Mutex
	// recent becomes older when it is full, so that the results which are still in use outlast the others.
	recent, older map[K]V
}

// memoSize is small enough for the garbage collector to go through the memos quickly.
const memoSize = 8000

func (m *memo[K, V]) get(key K, compute func() V) V {
	m.mutex.Lock()
	value, isRecent := m.recent[key]
	known := isRecent
	if !known {
		value, known = m.older[key]
	}
	m.mutex.Unlock()
	if isRecent {
		return value
	}
	if !known {
		value = compute()
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.recent == nil || len(m.recent) >= memoSize {
		m.recent, m.older = map[K]V{}, m.recent
	}
	m.recent[key] = value
	return value
}
