package model

import (
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// DropsShards reports whether a node with the new roles would refuse a disk that has shards from the old ones.
func DropsShards(from, to v1.Roles) bool {
	return (from.HoldsShards() && !to.HoldsShards()) || (from.Data() && !to.Data())
}

// DataRoles picks the roles that make a data node.
func DataRoles(roles v1.Roles) v1.Roles {
	return slices.DeleteFunc(slices.Clone(roles), func(role string) bool { return !v1.Roles{role}.Data() })
}
