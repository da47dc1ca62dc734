package model

import (
	"maps"

	v1 "github.com/shardwright/shardwright/api/v1"
)

// Edited is a claim's labels and annotations after the step. Keys that neither template has are left alone.
func (e EditClaim) Edited(now v1.Metadata) v1.Metadata {
	edit := func(now, from, to map[string]string) map[string]string {
		edited := map[string]string{}
		maps.Copy(edited, now)
		for key := range from {
			delete(edited, key)
		}
		maps.Copy(edited, to)
		return edited
	}
	return v1.Metadata{Labels: edit(now.Labels, e.From.Labels, e.To.Labels), Annotations: edit(now.Annotations, e.From.Annotations, e.To.Annotations)}
}

// Changes reports whether the step would change a claim.
func (e EditClaim) Changes(claim *Claim) bool {
	edited := e.Edited(claim.Metadata)
	return e.AttributesClass != "" || !maps.Equal(edited.Labels, claim.Metadata.Labels) || !maps.Equal(edited.Annotations, claim.Metadata.Annotations)
}
