package model

import v1 "github.com/shardwright/shardwright/api/v1"

// DropsShards reports whether a node with the new roles would refuse a disk that has shards from the old ones.
func DropsShards(from, to v1.Roles) bool {
	return (from.HoldsShards() && !to.HoldsShards()) || (from.Data() && !to.Data())
}
