package simulation

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/spec/desired"
)

// The versions that users ask for. No image has the mistyped one.
const (
	v6       = "6.8.23"
	v7       = "7.17.28"
	v7Patch  = "7.17.29"
	v8       = "8.19.20"
	v8Patch  = "8.19.21"
	mistyped = 99
)

const zoneAttribute = "zone"

var (
	masterRoles = v1.Roles{"master"}
	dataRoles   = v1.Roles{"data"}
	mixedRoles  = v1.Roles{"data", "master"}
	ingestRoles = v1.Roles{"ingest"}
	hotRoles    = v1.Roles{"data_content", "data_hot"}
	warmRoles   = v1.Roles{"data_warm"}
)

// spec is the part of an Elasticsearch's spec and annotations that the planner acts on.
type spec struct {
	version string
	sets    []setSpec
	config  int
	// zoned gives every node the attribute, and aware makes it steer allocation.
	zoned, aware             bool
	restartBy                bool
	maxUnavailable, maxSurge *int32
	retainClaims, noPDBs     bool
	paused                   bool
	canary                   desired.Canary
	// windowed lets planned restarts begin only in dailyWindow.
	windowed bool
	// replaceLost has lost nodes replaced after lostFor.
	replaceLost bool
	overrides   desired.Overrides
}

type setSpec struct {
	name  string
	roles v1.Roles
	// count is the minimum if the set is scaled.
	count  int32
	scaled bool
	config int
	flaw   flaw
	// grownBy is added to the 1Gi of its claims. Without claims, its data goes with the pod.
	grownBy   int64
	ephemeral bool
	// missingClass is whether its claims name a storage class that does not exist.
	missingClass bool
	// fast is whether they name another that does, and annotated whether they have an annotation.
	fast, annotated bool
	// autoGrow lets its volumes grow to autoGrowBytes, or to their own size if that is more.
	autoGrow bool
}

// dailyWindow opens two hours after a history begins.
var dailyWindow = v1.Window{Start: "0 2 * * *", Duration: "8h"}

const (
	autoGrowBytes = 2 << 30
	lostFor       = 3 * time.Minute
)

// scaleRange is how far above its minimum a scaled set may go.
const scaleRange = 2

func (s spec) clone() spec {
	s.sets = slices.Clone(s.sets)
	return s
}

func (s *spec) set(name string) *setSpec {
	for i := range s.sets {
		if s.sets[i].name == name {
			return &s.sets[i]
		}
	}
	return nil
}

func (s *spec) remove(name string) {
	s.sets = slices.DeleteFunc(s.sets, func(set setSpec) bool { return set.name == name })
}

func (s *spec) count(has func(v1.Roles) bool) (nodes int32) {
	for _, set := range s.sets {
		if has(set.roles) {
			nodes += set.count
		}
	}
	return nodes
}

// claimBytes is the size of a grant's data claim, or zero without one.
func claimBytes(claims []v1.ClaimTemplate) int64 {
	if len(claims) == 0 {
		return 0
	}
	size := claims[0].Spec.Resources.Requests[corev1.ResourceStorage]
	return size.Value()
}

func lacksClass(claims []v1.ClaimTemplate) bool {
	return len(claims) > 0 && classOf(claims) == missingClass
}

// The storage classes. The missing one does not exist.
const (
	defaultClass = "standard"
	fastClass    = "fast"
	missingClass = "missing"
)

func classOf(claims []v1.ClaimTemplate) string {
	if len(claims) == 0 {
		return defaultClass
	}
	return ptr.Deref(claims[0].Spec.StorageClassName, defaultClass)
}

// claimsKey says all that tells one set's claim templates from another's.
func claimsKey(claims []v1.ClaimTemplate) string {
	return fmt.Sprint(claimBytes(claims), classOf(claims), len(claims) > 0 && len(claims[0].Annotations) > 0)
}

// String says all that is in a spec, so it also serves as the spec's key.
func (s *spec) String() string {
	words := []string{s.version}
	add := func(when bool, format string, args ...any) {
		if when {
			words = append(words, fmt.Sprintf(format, args...))
		}
	}
	for _, set := range s.sets {
		add(true, "%s=%d[%s]", set.name, set.count, strings.Join(set.roles, ","))
		add(set.scaled, "(scaled)")
		add(set.config > 0, "(config=%d)", set.config)
		add(set.flaw != sound, "(flaw=%s)", set.flaw)
		add(set.grownBy > 0, "(size=%dGi)", 1+set.grownBy)
		add(set.missingClass, "(missing-class)")
		add(set.fast, "(fast)")
		add(set.annotated, "(annotated)")
		add(set.autoGrow, "(autoGrow)")
		add(set.ephemeral, "(ephemeral)")
	}
	add(s.config > 0, "config=%d", s.config)
	add(s.zoned && !s.aware, "zoned")
	add(s.aware, "aware")
	add(s.aware && s.restartBy, "restartBy")
	if s.maxUnavailable != nil {
		add(true, "maxUnavailable=%d", *s.maxUnavailable)
	}
	if s.maxSurge != nil {
		add(true, "maxSurge=%d", *s.maxSurge)
	}
	add(s.canary.Soak > 0, "soak=%s", s.canary.Soak)
	add(s.canary.Manual, "manual")
	add(s.windowed, "window")
	add(s.replaceLost, "replaceLost")
	add(s.retainClaims, "retain")
	add(s.noPDBs, "no-pdbs")
	add(s.paused, "paused")
	add(s.overrides.AdoptVolumes, "adopt-volumes")
	add(s.overrides.IgnoreDeprecations != "", "ignore-deprecations=%s", s.overrides.IgnoreDeprecations)
	add(s.overrides.NewCluster != "", "new-cluster=%s", s.overrides.NewCluster)
	add(len(s.overrides.AcceptDataLoss) > 0, "accept-data-loss=%s", strings.Join(s.overrides.AcceptDataLoss, ","))
	add(s.overrides.SkipSnapshot != "", "skip-snapshot=%s", s.overrides.SkipSnapshot)
	add(s.overrides.Approve != "", "approve=%s", s.overrides.Approve)
	return strings.Join(words, " ")
}
