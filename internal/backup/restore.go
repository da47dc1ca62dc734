package backup

import (
	"fmt"
	"maps"
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esconfig"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/kube/clip"
	"github.com/shardwright/shardwright/internal/names"
)

// CheckSnapshot says why a snapshot cannot give a cluster of a version what a restore asks for.
func CheckSnapshot(spec *v1.ElasticsearchRestoreSpec, snapshot *esstate.StoredSnapshot, t Targets, version esversion.Version) *v1.Wait {
	unusable := func(remedy, format string, args ...any) *v1.Wait {
		return &v1.Wait{Reason: v1.ReasonSnapshotUnusable, Message: "the snapshot " + snapshot.Name + " " + fmt.Sprintf(format, args...), Remedy: remedy}
	}
	const another = "Name another in spec.snapshot"
	switch taken := snapshot.Version; {
	case snapshot.State == esstate.SnapshotRunning:
		return unusable("", "is still being taken")
	case snapshot.State != esstate.SnapshotSucceeded && len(snapshot.Incomplete) == 0:
		return unusable(another, "is %s: %s", snapshot.State, snapshot.Failure)
	case version.Less(taken):
		return unusable(fmt.Sprintf("Upgrade the cluster to %s or later", taken), "was taken on %s, and a cluster on %s cannot read it", taken, version)
	case !taken.IsZero() && taken.Major < version.Major-1:
		return unusable(fmt.Sprintf("Restore it into a cluster on %d.x, and reindex from there", taken.Major+1), "was taken on %s, which is too old for %s", taken, version)
	case len(t.Incomplete) > 0:
		return unusable(another+", or leave them out: with a leading - in spec.indices, or system indices by removing spec.includeGlobalState", "is %s, and lacks shards of %s", snapshot.State, clip.List(t.Incomplete))
	case len(t.Unmatched) > 0:
		return unusable("Correct spec.indices", "does not contain %s", clip.List(t.Unmatched))
	case spec.IncludeGlobalState && !snapshot.GlobalState:
		return unusable(another+", or remove spec.includeGlobalState", "was taken without the global state")
	case len(t.Requested) == 0 && !spec.IncludeGlobalState:
		return unusable("Correct spec.indices or spec.snapshot", "contains no index that spec.indices matches")
	case len(slices.Compact(slices.Clone(t.Indices))) < len(t.Indices):
		return unusable("Correct spec.rename", "has several indices to which spec.rename gives one name")
	}
	return nil
}

// CheckExisting says why a restore may not use its names. Otherwise it lists the open indices that it has to close.
func CheckExisting(spec *v1.ElasticsearchRestoreSpec, t Targets, catalog *esstate.Catalog) (toClose []string, wait *v1.Wait) {
	var indices, others []string
	for _, name := range slices.Concat(t.Streams, t.Indices) {
		index, exists := catalog.Indices[name]
		switch {
		case catalog.Aliases[name] || catalog.Streams[name] != nil || (exists && slices.Contains(t.Streams, name)):
			others = append(others, name)
		case exists:
			indices = append(indices, name)
			if index.Open {
				toClose = append(toClose, name)
			}
		}
	}
	const around = "Set spec.rename to restore beside them, leave them out of spec.indices, or "
	switch {
	case len(others) > 0:
		return nil, &v1.Wait{
			Reason: v1.ReasonIndicesExist, Remedy: around + "delete them: a restore cannot replace these",
			Message: "data streams or aliases already have these names: " + clip.List(others),
		}
	case len(indices) > 0 && spec.ExistingIndices != v1.ReplaceExisting:
		return nil, &v1.Wait{
			Reason: v1.ReasonIndicesExist, Remedy: around + "set spec.existingIndices to Replace, which discards their documents",
			Message: "these indices already exist: " + clip.List(indices),
		}
	}
	return toClose, nil
}

// GlobalStateRequest restores settings, templates, pipelines and policies, and no index. That takes one change
// of the cluster state, after which the operator puts its own settings back before any shard is allocated under the others.
func GlobalStateRequest(version esversion.Version) esstate.RestoreRequest {
	request := esstate.RestoreRequest{Indices: []string{"-*"}, IncludeGlobalState: true}
	if version.AtLeast(7, 12) {
		request.FeatureStates = []string{"none"}
	}
	return request
}

// IndicesRequest restores the targets and, as part of the global state, the system indices.
// It reports false if there are none of either.
func IndicesRequest(spec *v1.ElasticsearchRestoreSpec, snapshot *esstate.StoredSnapshot, t Targets) (esstate.RestoreRequest, bool) {
	request := esstate.RestoreRequest{Indices: t.Requested, IncludeAliases: spec.Rename == nil, IgnoreIndexSettings: spec.IgnoreIndexSettings}
	request.IndexSettings, _ = esconfig.ParseRaw(spec.IndexSettings) // Validation has read them.
	if spec.Rename != nil {
		request.RenamePattern, request.RenameReplacement = spec.Rename.Pattern, spec.Rename.Replacement
	}
	if spec.IncludeGlobalState {
		request.FeatureStates = slices.Sorted(maps.Keys(snapshot.Features))
	}
	if len(t.Requested) == 0 {
		request.Indices = []string{"-*"} // An empty list would mean all.
	}
	return request, len(t.Requested)+len(request.FeatureStates) > 0
}

// Landed reports whether Elasticsearch has taken up a restore that the operator had recorded. Before the
// request, every target was closed or absent. One that a client has made since is newer than the snapshot.
// That a restore of the snapshot is running counts only without targets, because it may be someone else's.
func Landed(snapshot *esstate.StoredSnapshot, t Targets, catalog *esstate.Catalog, running bool) bool {
	if len(t.Requested) == 0 {
		return running
	}
	return slices.ContainsFunc(t.In(catalog), func(name string) bool {
		index := catalog.Indices[name]
		return index.Open && !index.Created.After(snapshot.End) && !slices.Contains(t.System, name)
	})
}

// Count says how many of the targets' primaries have been restored. Once the restore no longer runs, each
// failure names an index that it has left without all of them.
func Count(t Targets, catalog *esstate.Catalog) (done, total int32, failures []string) {
	for _, name := range t.Streams {
		if catalog.Streams[name] == nil {
			failures = append(failures, name+" (it was deleted)")
		}
	}
	for _, name := range t.In(catalog) {
		index, exists := catalog.Indices[name]
		done, total = done+index.Shards-index.Loading, total+index.Shards
		switch {
		case !exists || !index.Open:
			failures = append(failures, name+" (it was deleted or closed)")
		case index.Loading > 0:
			failures = append(failures, fmt.Sprintf("%s (%s)", name, index.Failure))
		}
	}
	return done, total, failures
}

// Steered picks the settings that the operator steers or keeps notes in.
func Steered(settings esconfig.Settings) esconfig.Settings {
	picked := esconfig.Merge(settings)
	maps.DeleteFunc(picked, func(key string, _ esconfig.Value) bool { return !esconfig.Steered(key) })
	return picked
}

// PutBack is the change that makes the steered settings what they were before the global state was restored.
func PutBack(kept, now esconfig.Settings) esconfig.Changes {
	changes := esconfig.Changes{}
	for key := range Steered(now) {
		changes[key] = nil
	}
	for key, value := range kept {
		changes[key] = &value
	}
	return changes
}

// HasDataNode reports whether a member can hold shards. Without one, Elasticsearch fails a restore for good.
func HasDataNode(es *v1.Elasticsearch) bool {
	return slices.ContainsFunc(es.Status.Nodes, func(node v1.NodeStatus) bool {
		set, _, _ := names.ParseNode(es.Name, node.Name)
		grant := es.Status.Orchestration.Set(set)
		return grant != nil && grant.Template.Roles.Data()
	})
}
