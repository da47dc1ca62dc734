package simulation

import "slices"

// store holds the objects of one kind, and every earlier state of them for the cache to lag behind.
// An object is never changed in place, so its address serves as its resource version.
type store[T any] struct {
	states [][]*T
	cached int
}

func (s *store[T]) live() []*T {
	if len(s.states) == 0 {
		return nil
	}
	return s.states[len(s.states)-1]
}

// read lists the objects, through a cache that may not have caught up unless the read is fresh.
func (s *store[T]) read(w *world, fresh bool) []*T {
	if fresh || len(s.states) == 0 {
		return s.live()
	}
	switch behind := len(s.states) - 1 - s.cached; {
	case w.lagging:
	case behind > 0 && w.chance(3*w.faults):
		s.cached += w.random.IntN(behind)
	default:
		s.cached += behind
	}
	return s.states[s.cached]
}

// rewind is a restart whose first list comes from an API server that lags.
func (s *store[T]) rewind(w *world) { s.cached = max(0, s.cached-w.random.IntN(6)) }

func (s *store[T]) create(object T) *T {
	s.states = append(s.states, append(slices.Clip(s.live()), &object))
	return &object
}

func (s *store[T]) update(old *T, change func(*T)) *T {
	object := *old
	change(&object)
	state := slices.Clone(s.live())
	state[slices.Index(state, old)] = &object
	s.states = append(s.states, state)
	return &object
}

func (s *store[T]) delete(old *T) {
	i := slices.Index(s.live(), old)
	s.states = append(s.states, slices.Delete(slices.Clone(s.live()), i, i+1))
}

// only returns the object of a kind that has at most one.
func only[T any](objects []*T) *T {
	if len(objects) == 0 {
		return nil
	}
	return objects[0]
}

// named finds an object, or returns nil.
func named[T any, P interface {
	*T
	key() string
}](objects []*T, name string) *T {
	for _, object := range objects {
		if P(object).key() == name {
			return object
		}
	}
	return nil
}
