package simulation

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// script is a history with every event spelt out, so that it keeps its meaning when events are added:
//
//	platform zones=3 sharedHosts
//	create 8.19.20 m=1[master] d=2[data] | luck=7a.1f
//	awaitCluster | rounds=0 faults=0 pace=100 luck=3c.90
//	apply 8.19.20 m=1[master] d=1[data] | rounds=5 faults=20 pace=80 luck=e1.4b
//	  meanwhile lose c-es-d-0 | luck=52.0d
//
// After an event the world runs for some rounds, with the given chance of faults and pace. An event marked
// "meanwhile" falls between two calls of a pass in those rounds. Only the order in which the actors
// take their turns, and which calls fail, is left to chance: luck is the state of the random source.
type script struct {
	platform []string
	create   line
	lines    []line
}

type line struct {
	words                []string
	rounds, faults, pace int
	luck                 [2]uint64
	meanwhile            []line
}

func parseScript(text string) (*script, error) {
	s := &script{}
	for row := range strings.Lines(text) {
		event, conditions, _ := strings.Cut(row, "|")
		l := line{words: strings.Fields(event)}
		if len(l.words) == 0 || l.words[0] == "#" {
			continue
		}
		var err error
		switch verb := l.words[0]; {
		case verb == "platform":
			s.platform = l.words[1:]
		case verb == "create":
			_, err = fmt.Sscanf(conditions, " luck=%x.%x", &l.luck[0], &l.luck[1])
			s.create = l
		case verb == "meanwhile" && len(s.lines) > 0:
			_, err = fmt.Sscanf(conditions, " luck=%x.%x", &l.luck[0], &l.luck[1])
			l.words = l.words[1:]
			last := &s.lines[len(s.lines)-1]
			last.meanwhile = append(last.meanwhile, l)
		default:
			_, err = fmt.Sscanf(conditions, " rounds=%d faults=%d pace=%d luck=%x.%x", &l.rounds, &l.faults, &l.pace, &l.luck[0], &l.luck[1])
			s.lines = append(s.lines, l)
		}
		if err != nil {
			return nil, fmt.Errorf("in the line %q: %w", row, err)
		}
	}
	if s.platform == nil || s.create.words == nil {
		return nil, errors.New("a script needs a platform line and a create line")
	}
	return s, nil
}

// run plays the script to its end. Variation 0 has the luck that was recorded, and any other has its own.
// trace may be nil.
func (s *script) run(variation uint64, trace *strings.Builder) *violation {
	w := newWorld(0)
	w.trace = trace
	happen := func(l line) {
		w.source.Seed(l.luck[0], l.luck[1]+variation)
		w.do(l.words...)
	}
	var pending []line
	w.interrupt = func(*world) {
		if len(pending) > 0 {
			next := pending[0]
			pending = pending[1:]
			happen(next)
		}
	}
	return guarded(func() {
		w.setPlatform(s.platform)
		w.source.Seed(s.create.luck[0], s.create.luck[1]+variation)
		w.apply(parseSpec(s.create.words[1:]))
		for _, l := range s.lines {
			w.faults, w.pace, pending = l.faults, l.pace, l.meanwhile
			w.play(func(*world) { happen(l) }, l.rounds)
			// With other luck, the rounds may have had no moment for them.
			for len(pending) > 0 {
				w.interrupt(w)
			}
		}
		w.converge()
	})
}

type trait struct {
	name  string
	holds *bool
}

func (w *world) platformTraits() []trait {
	return []trait{
		{"fixedVolumes", &w.kube.fixedVolumes}, {"sharedHosts", &w.kube.sharedHosts}, {"localVolumes", &w.kube.localVolumes},
		{"slowProbes", &w.kube.slowProbes}, {"deprecated", &w.es.deprecated}, {"calm", &w.calm},
	}
}

func (w *world) setPlatform(words []string) {
	for _, word := range words {
		switch key, value, _ := strings.Cut(word, "="); key {
		case "zones":
			w.kube.zones = int32(number(value))
		case "capacity":
			w.kube.capacity = number(value)
		default:
			turnOn(w.platformTraits(), word)
		}
	}
}

func turnOn(traits []trait, name string) {
	for _, t := range traits {
		if t.name == name {
			*t.holds = true
			return
		}
	}
	panic("a script does not know the word " + name)
}

// parseSpec reads what spec.String writes.
func parseSpec(words []string) spec {
	s := spec{version: words[0]}
	for _, word := range words[1:] {
		switch key, value, hasValue := strings.Cut(word, "="); {
		case strings.HasPrefix(word, "("):
			s.sets[len(s.sets)-1].parseTrait(strings.Trim(word, "()"))
		case key == "config":
			s.config = number(value)
		case key == "maxUnavailable":
			s.maxUnavailable = new(int32(number(value)))
		case key == "maxSurge":
			s.maxSurge = new(int32(number(value)))
		case key == "soak":
			s.canary.Soak = must(time.ParseDuration(value))
		case key == "approve":
			s.overrides.Approve = value
		case key == "new-cluster":
			s.overrides.NewCluster = value
		case key == "ignore-deprecations":
			s.overrides.IgnoreDeprecations = value
		case key == "skip-snapshot":
			s.overrides.SkipSnapshot = value
		case key == "accept-data-loss":
			s.overrides.AcceptDataLoss = list(value)
		case hasValue:
			count, roles, _ := strings.Cut(strings.TrimSuffix(value, "]"), "[")
			s.sets = append(s.sets, setSpec{name: key, count: int32(number(count)), roles: v1.Roles(list(roles))})
		default:
			turnOn([]trait{
				{"zoned", &s.zoned}, {"aware", &s.aware}, {"restartBy", &s.restartBy},
				{"retain", &s.retainClaims}, {"no-pdbs", &s.noPDBs}, {"paused", &s.paused}, {"replaceLost", &s.replaceLost},
				{"manual", &s.canary.Manual}, {"window", &s.windowed}, {"adopt-volumes", &s.overrides.AdoptVolumes},
			}, word)
		}
	}
	return s
}

func (set *setSpec) parseTrait(word string) {
	switch key, value, _ := strings.Cut(word, "="); key {
	case "config":
		set.config = number(value)
	case "size":
		set.grownBy = must(strconv.ParseInt(strings.TrimSuffix(value, "Gi"), 10, 64)) - 1
	case "flaw":
		set.flaw = flawNamed(value)
	default:
		turnOn([]trait{
			{"scaled", &set.scaled}, {"missing-class", &set.missingClass}, {"ephemeral", &set.ephemeral},
			{"fast", &set.fast}, {"annotated", &set.annotated}, {"autoGrow", &set.autoGrow},
		}, word)
	}
}
