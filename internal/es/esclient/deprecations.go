package esclient

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/elastic/go-elasticsearch/v8/esapi"

	"github.com/shardwright/shardwright/internal/es/esstate"
)

const deprecationsFactor = 6

type deprecation struct{ Level, Message string }

// settledByUpgrade matches, by section, the deprecations that cannot be cleared beforehand and that the
// upgrade itself clears: the operator writes those settings anew for each version, and validation
// refuses the old role flags in a spec for 8.
var settledByUpgrade = map[string]*regexp.Regexp{
	"cluster_settings": regexp.MustCompile(`discovery\.zen\.minimum_master_nodes`),
	"node_settings": regexp.MustCompile(`Security realm settings structure changed|Discovery configuration is required` +
		`|discovery\.zen\.|\[node\.(master|data|ingest|ml|transform|voting_only|remote_cluster_client)\]`),
}

// deprecations asks both APIs that know what the next major version would refuse.
func (c *Client) deprecations(ctx context.Context, master Endpoint) *esstate.Deprecations {
	found := c.criticalDeprecations(ctx, master)
	if found.Failure != nil || !master.Version.AtLeast(7, 16) {
		return found
	}
	features, err := c.unmigratedFeatures(ctx, master)
	return &esstate.Deprecations{Critical: append(found.Critical, features...), Failure: err}
}

// unmigratedFeatures describes the features whose system indices the next major version cannot read.
// The deprecations API leaves system indices out.
func (c *Client) unmigratedFeatures(ctx context.Context, master Endpoint) ([]string, error) {
	type status struct {
		Name   string `json:"feature_name"`
		Status string `json:"migration_status"`
	}
	var answer struct {
		status
		Features []status
	}
	err := c.call(ctx, master, "about its system indices", c.limits.request, esapi.MigrationGetFeatureUpgradeStatusRequest{}, &answer)
	switch {
	case lacksAPI(refusalOf(err)):
		return nil, nil
	case err != nil:
		return nil, err
	case answer.Status == "":
		return nil, errMalformed
	}
	var features []string
	for _, f := range answer.Features {
		if f.Status != "NO_MIGRATION_NEEDED" {
			features = append(features, oneLine(fmt.Sprintf("the system indices of the feature %s must be migrated with POST /_migration/system_features (%s)", f.Name, f.Status)))
		}
	}
	slices.Sort(features)
	return features, nil
}

// criticalDeprecations has its own, longer limit: the server checks every index and node.
func (c *Client) criticalDeprecations(ctx context.Context, master Endpoint) *esstate.Deprecations {
	var request esapi.Request = esapi.MigrationDeprecationsRequest{}
	if master.Version.Zen1() {
		request = plainRequest{http.MethodGet, "/_xpack/migration/deprecations"}
	}
	var sections map[string]json.RawMessage
	err := c.callWithin(ctx, master, "for deprecations", bounds{deprecationsFactor * c.limits.request, largeAnswer}, request, &sections)
	if lacksAPI(refusalOf(err)) {
		return &esstate.Deprecations{}
	}
	if err != nil {
		return &esstate.Deprecations{Failure: err}
	}
	if sections["cluster_settings"] == nil {
		return &esstate.Deprecations{Failure: errMalformed}
	}

	var critical []string
	for section, raw := range sections {
		// A section is a list, or a list for each index, data stream, template or policy.
		var list []deprecation
		var byName map[string][]deprecation
		if json.Unmarshal(raw, &list) == nil {
			byName = map[string][]deprecation{"": list}
		} else if json.Unmarshal(raw, &byName) != nil {
			return &esstate.Deprecations{Failure: errMalformed}
		}
		settled := settledByUpgrade[section]
		for name, found := range byName {
			for _, d := range found {
				if d.Level == "critical" && (settled == nil || !settled.MatchString(d.Message)) {
					critical = append(critical, oneLine(strings.TrimPrefix(name+": "+d.Message, ": ")))
				}
			}
		}
	}
	slices.Sort(critical)
	return &esstate.Deprecations{Critical: slices.Compact(critical)}
}

// lacksAPI recognises the ways in which a server without the module reads the path: as no route at
// all, or as an index, a type and an ID.
func lacksAPI(r refusalError) bool {
	if r.status == http.StatusBadRequest {
		return r.kind == "invalid_index_name_exception" || strings.HasPrefix(r.reason, "no handler found")
	}
	return r.status == http.StatusNotFound || r.status == http.StatusMethodNotAllowed
}
