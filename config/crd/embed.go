// Package crd embeds the generated CRD, so that the kubectl plugin can apply its schema offline.
package crd

import _ "embed"

// Elasticsearch is the CustomResourceDefinition of the Elasticsearch kind, as YAML.
//
//go:embed bases/shardwright.io_elasticsearches.yaml
var Elasticsearch []byte
