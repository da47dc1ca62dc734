package esclient

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/es/esversion"
)

type snapshotInfo struct {
	Snapshot, State, Version, Reason string
	Indices                          []string
	DataStreams                      []string `json:"data_streams"`
	GlobalState                      bool     `json:"include_global_state"`
	Start                            int64    `json:"start_time_in_millis"`
	End                              int64    `json:"end_time_in_millis"`
	Shards                           struct{ Total, Failed int32 }
	Failures                         []struct {
		Index, Reason string
		Shard         int `json:"shard_id"`
	}
	Features []struct {
		Name    string `json:"feature_name"`
		Indices []string
	} `json:"feature_states"`
}

func (i *snapshotInfo) stored() esstate.StoredSnapshot {
	s := esstate.StoredSnapshot{
		Name: i.Snapshot, State: i.State, Indices: i.Indices, DataStreams: i.DataStreams, GlobalState: i.GlobalState,
		Shards: i.Shards.Total, FailedShards: i.Shards.Failed, Failure: oneLine(i.Reason),
	}
	// From 8.11 this is a range of releases that share a format, such as 8.19.0-8.19.4. The first one can read it.
	s.Version = esversion.Of(i.Version)
	if i.Start > 0 {
		s.Start, s.End = time.UnixMilli(i.Start), time.UnixMilli(i.End)
	}
	for _, failure := range i.Failures {
		if s.Failure == "" {
			s.Failure = oneLine(fmt.Sprintf("shard %d of %s: %s", failure.Shard, failure.Index, failure.Reason))
		}
		if !slices.Contains(s.Incomplete, failure.Index) {
			s.Incomplete = append(s.Incomplete, failure.Index)
		}
	}
	for _, feature := range i.Features {
		if s.Features == nil {
			s.Features = map[string][]string{}
		}
		s.Features[feature.Name] = feature.Indices
	}
	return s
}

// listingLimit allows for a master that fetches a file for each of thousands of snapshots from an object store.
const listingLimit = 10 * time.Minute

func (s *Session) snapshots(ctx context.Context, repository, pattern, query string, limit time.Duration) ([]esstate.StoredSnapshot, error) {
	var answer struct{ Snapshots []snapshotInfo }
	request := plainRequest{http.MethodGet, under("/_snapshot", repository, pattern) + "?ignore_unavailable=true" + query}
	err := final(s.client.callWithin(ctx, s.master, "for the snapshots in "+repository, bounds{limit, largeAnswer}, request, &answer))
	list := make([]esstate.StoredSnapshot, len(answer.Snapshots))
	for i := range answer.Snapshots {
		list[i] = answer.Snapshots[i].stored()
	}
	return list, err
}

// Snapshot describes one snapshot. It is nil if the repository has none of that name.
func (s *Session) Snapshot(ctx context.Context, repository, name string) (*esstate.StoredSnapshot, error) {
	// Without ignore_unavailable, a snapshot that cannot be read is an error, and is not taken for a missing one.
	var answer struct{ Snapshots []snapshotInfo }
	err := s.read(ctx, "for the snapshot "+name, under("/_snapshot", repository, name), &answer)
	if refusal, ok := AsRefusal(err); ok && refusal.Kind == "snapshot_missing_exception" {
		return nil, nil
	}
	if err != nil || len(answer.Snapshots) == 0 {
		return nil, err
	}
	return new(answer.Snapshots[0].stored()), nil
}

// SnapshotNames lists the names and states of the snapshots that begin with a prefix. It reads one file
// of the repository, however many snapshots there are.
func (s *Session) SnapshotNames(ctx context.Context, repository, prefix string) ([]esstate.StoredSnapshot, error) {
	return s.snapshots(ctx, repository, prefix+"*", "&verbose=false&filter_path=snapshots.snapshot,snapshots.state", sessionLimit)
}

// Snapshots lists every snapshot, the oldest first and without its indices. It reads one file for each.
func (s *Session) Snapshots(ctx context.Context, repository string) ([]esstate.StoredSnapshot, error) {
	const fields = "&filter_path=snapshots.snapshot,snapshots.state,snapshots.version,snapshots.*_time_in_millis,snapshots.shards"
	list, err := s.snapshots(ctx, repository, "*", fields, listingLimit)
	slices.SortStableFunc(list, func(a, b esstate.StoredSnapshot) int { return a.Start.Compare(b.Start) })
	return list, err
}

// TakeSnapshot begins a snapshot of the indices, or of all if there are none, with the global state.
func (s *Session) TakeSnapshot(ctx context.Context, repository, name string, indices []string) error {
	return s.write(ctx, "to take the snapshot "+name, http.MethodPut, under("/_snapshot", repository, name), struct {
		Indices []string `json:"indices,omitempty"`
	}{indices})
}

// SnapshotProgress measures a running snapshot. It is nil if the snapshot does not run.
func (s *Session) SnapshotProgress(ctx context.Context, repository, name string) (*v1.CopyProgress, error) {
	type size struct {
		Bytes int64 `json:"size_in_bytes"`
	}
	var answer struct {
		Snapshots []struct {
			Snapshot string
			Shards   struct{ Done, Total int32 } `json:"shards_stats"`
			Stats    struct {
				Incremental size
				// Processed is left out once it equals Incremental.
				Processed *size
			}
		}
	}
	const query = "/_status?filter_path=snapshots.snapshot,snapshots.shards_stats,snapshots.stats"
	err := s.read(ctx, "for the progress of "+name, under("/_snapshot", repository)+query, &answer)
	for _, found := range answer.Snapshots {
		if found.Snapshot == name {
			done := cmp.Or(found.Stats.Processed, &found.Stats.Incremental)
			return &v1.CopyProgress{
				DoneShards: found.Shards.Done, TotalShards: found.Shards.Total, DoneBytes: done.Bytes, TotalBytes: found.Stats.Incremental.Bytes,
			}, err
		}
	}
	return nil, err
}

// DeleteSnapshots deletes the first few of the snapshots, in one request, and says how many.
func (s *Session) DeleteSnapshots(ctx context.Context, repository string, names []string) (int, error) {
	list := names[0]
	if s.master.Version.AtLeast(7, 8) {
		list = batches(names)[0]
	}
	if err := s.write(ctx, "to delete old snapshots", http.MethodDelete, under("/_snapshot", repository, list), nil); err != nil {
		return 0, err
	}
	return strings.Count(list, ",") + 1, nil
}
