package simulation

import (
	"slices"
	"strings"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esversion"
)

// flaw is a mistake in a set's config or pod template that keeps its pods from running, joining or becoming ready.
type flaw struct {
	name string
	// setting is a key of the config that a node does not know, from the major version unknownFrom on.
	setting     string
	unknownFrom int
	// The other flaws are a label of the pod template, for which the platform does what the name says.
}

var (
	sound         = flaw{}
	badImage      = flaw{name: "bad-image"}
	badProbe      = flaw{name: "bad-probe"}
	unschedulable = flaw{name: "unschedulable"}
	// A node that is isolated starts, upgrades its disk and passes its probe, but reaches no master, not even itself.
	isolated = flaw{name: "isolated"}

	badConfig  = flaw{"bad-config", "indices.memory.index_bufer_size", 0}
	removedIn7 = flaw{"removed-in-7", "thread_pool.index.queue_size", 7}
	removedIn8 = flaw{"removed-in-8", "transport.tcp.compress", 8}

	flaws = []flaw{badImage, badProbe, unschedulable, isolated, badConfig, removedIn7, removedIn8}
)

const flawLabel = "example.com/flaw"

func (f flaw) String() string { return f.name }

func flawNamed(name string) flaw {
	i := slices.IndexFunc(flaws, func(f flaw) bool { return f.name == name })
	if i < 0 {
		panic("no flaw is called " + name)
	}
	return flaws[i]
}

// flawOf finds the flaw in a template, even if it does no harm on the template's version.
func flawOf(t *v1.NodeTemplate) flaw {
	for _, f := range flaws {
		if (f.setting != "" && strings.Contains(t.Config, f.setting)) || (f.setting == "" && strings.Contains(t.PodTemplate, f.name)) {
			return f
		}
	}
	return sound
}

// on is what a flaw amounts to on a version.
func (f flaw) on(version esversion.Version) flaw {
	switch {
	case version.Patch == mistyped:
		return badImage
	case version.Major < f.unknownFrom:
		return sound
	}
	return f
}
