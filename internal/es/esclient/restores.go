package esclient

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esstate"
)

// Running lists the snapshots and restores that are under way, whoever began them.
func (s *Session) Running(ctx context.Context) ([]esstate.Snapshot, error) {
	var state copying
	err := s.read(ctx, "what is being copied", "/_cluster/state/customs?filter_path="+strings.Join(snapshotPaths, ","), &state)
	return state.running(), err
}

// Catalog reads the names in use, and the state of every index's primaries.
func (s *Session) Catalog(ctx context.Context) (*esstate.Catalog, error) {
	var state struct {
		Blocks   struct{ Global map[string]struct{} }
		Metadata struct {
			Indices map[string]struct {
				State    string
				Aliases  []string
				Settings struct {
					Index struct {
						Created int64 `json:"creation_date,string"`
						Shards  int32 `json:"number_of_shards,string"`
					}
				}
			}
			Streams struct {
				ByName map[string]struct {
					Indices []struct {
						Name string `json:"index_name"`
					}
				} `json:"data_stream"`
			} `json:"data_stream"`
		}
		Routing struct {
			Indices map[string]struct{ Shards map[int][]restoredCopy }
		} `json:"routing_table"`
	}
	const copies = "routing_table.indices.*.shards.*."
	paths := []string{
		"blocks.global", "metadata.indices.*.state", "metadata.indices.*.aliases", "metadata.data_stream.data_stream.*.indices.index_name",
		"metadata.indices.*.settings.index.creation_date", "metadata.indices.*.settings.index.number_of_shards",
		copies + "primary", copies + "recovery_source.type", copies + "unassigned_info.details", copies + "unassigned_info.allocation_status",
	}
	if err := s.read(ctx, "for the indices", "/_cluster/state/blocks,metadata,routing_table?filter_path="+strings.Join(paths, ","), &state); err != nil {
		return nil, err
	}
	if _, blocked := state.Blocks.Global[notRecoveredBlock]; blocked {
		return nil, fmt.Errorf("%s is elected, but %w", s.master.Node, errNotRecovered)
	}
	catalog := &esstate.Catalog{Indices: map[string]esstate.Index{}, Aliases: map[string]bool{}, Streams: map[string][]string{}}
	for name, stream := range state.Metadata.Streams.ByName {
		for _, index := range stream.Indices {
			catalog.Streams[name] = append(catalog.Streams[name], index.Name)
		}
	}
	for name, metadata := range state.Metadata.Indices {
		settings := metadata.Settings.Index
		index := esstate.Index{Open: metadata.State == "open", Created: time.UnixMilli(settings.Created), Shards: settings.Shards}
		for _, copies := range state.Routing.Indices[name].Shards {
			for _, c := range copies {
				if c.Primary && c.Source.Type == fromSnapshot {
					index.Loading++
					index.Failure = max(index.Failure, c.failure()) // The same one on every call.
				}
			}
		}
		catalog.Indices[name] = index
		for _, alias := range metadata.Aliases {
			catalog.Aliases[alias] = true
		}
	}
	return catalog, nil
}

const fromSnapshot = "SNAPSHOT"

type restoredCopy struct {
	Primary    bool
	Source     struct{ Type string } `json:"recovery_source"`
	Unassigned struct {
		Details string
		Status  string `json:"allocation_status"`
	} `json:"unassigned_info"`
}

func (c restoredCopy) failure() string {
	if c.Unassigned.Status == "deciders_no" && strings.HasPrefix(c.Unassigned.Details, "restore_source") {
		return "no node may hold it, as when the index has an allocation filter that no node meets"
	}
	return oneLine(c.Unassigned.Details)
}

// Restore begins a restore. One without indices has ended when this returns.
func (s *Session) Restore(ctx context.Context, repository, snapshot string, request esstate.RestoreRequest) error {
	return s.write(ctx, "to restore "+snapshot, http.MethodPost, under("/_snapshot", repository, snapshot)+"/_restore", request)
}

// RestoreProgress measures the bytes that are coming, or have come, from a snapshot into the indices.
func (s *Session) RestoreProgress(ctx context.Context, indices []string) (progress v1.CopyProgress, err error) {
	var answer map[string]struct {
		Shards []struct {
			Type  string
			Index struct {
				Size struct {
					Total     int64 `json:"total_in_bytes"`
					Reused    int64 `json:"reused_in_bytes"`
					Recovered int64 `json:"recovered_in_bytes"`
				}
			}
		}
	}
	err = s.read(ctx, "for the progress of a restore", "/_recovery?filter_path=*.shards.type,*.shards.index.size", &answer)
	for _, index := range indices {
		for _, shard := range answer[index].Shards {
			if shard.Type != fromSnapshot {
				continue
			}
			progress.TotalBytes += shard.Index.Size.Total
			progress.DoneBytes += shard.Index.Size.Reused + shard.Index.Size.Recovered
		}
	}
	return progress, err
}

// CloseIndices closes indices, so that a restore can replace them.
func (s *Session) CloseIndices(ctx context.Context, indices []string) error {
	return s.toIndices(ctx, "to close indices", indices, "/_close")
}

// OpenIndices undoes CloseIndices.
func (s *Session) OpenIndices(ctx context.Context, indices []string) error {
	return s.toIndices(ctx, "to open indices", indices, "/_open?wait_for_active_shards=0")
}

func (s *Session) toIndices(ctx context.Context, what string, indices []string, action string) error {
	for _, list := range batches(indices) {
		if err := s.write(ctx, what, http.MethodPost, under("", list)+action, nil); err != nil {
			return err
		}
	}
	return nil
}
