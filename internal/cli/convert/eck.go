package convert

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/cli/manifest"
	"github.com/shardwright/shardwright/internal/names"
)

const (
	eckGroup = "elasticsearch.k8s.elastic.co"
	// eckDomain is in every label and annotation of ECK's, except those with eckAlphaDomain.
	eckDomain      = "k8s.elastic.co/"
	eckAlphaDomain = "alpha.elastic.co/"
)

// fromECK converts ECK's v1 and v1beta1, whose fields mostly have our names.
func (c *conversion) fromECK() {
	spec := c.spec()
	patch := c.looksLikePatch()
	if patch {
		c.note(Unchecked, "", "it has no version or no nodeSets, so it looks like a patch, which cannot be validated alone. "+
			"Convert its base too, and check the result with kustomize build | kubectl es validate -f -")
	} else {
		c.warnOfHandOver()
		dropNulls(spec)
		dropHollow(spec)
		c.applyAutoscalingAnnotation()
	}
	c.convertNodeLabels()
	c.eachSet(func(path string, set object) {
		c.dropIgnoredFields(path, set)
		c.moveResources(path, set)
		c.warnOfDefaultMemory(path, set)
		c.dropInternals(path+".podTemplate.spec", child(set, "podTemplate", "spec"))
		c.dropRestatedSettings(path, set)
		c.renameSet(path, set)
		c.renameDataVolume(path, set)
		if !patch {
			c.fillCount(path, set)
		}
	})
	c.convertZoneAwareness()
	c.rewriteSelectors()
	c.warnOfLeftovers()
}

// looksLikePatch is false if a field is unknown, because that may be the missing one, misspelt.
func (c *conversion) looksLikePatch() bool {
	if c.spec()["version"] != nil && c.spec()["nodeSets"] != nil {
		return false
	}
	return !slices.ContainsFunc(manifest.Prune(c.es.DeepCopy()), func(path string) bool {
		return strings.Count(path, ".") < 2 && advice[path] == ""
	})
}

func (c *conversion) warnOfHandOver() {
	c.note(Warning, "", "objects get the same names as ECK's, such as %s, so the two operators cannot run this cluster side by side", names.HTTPService(c.es.GetName()))
	if text(c.spec(), "volumeClaimDeletePolicy") != string(v1.DeleteOnScaledownOnly) {
		c.note(Warning, "", "ECK deletes the claims, and the data, with its resource. Set its volumeClaimDeletePolicy to DeleteOnScaledownOnly first: see docs/tasks/from-eck.md")
	}
}

// dropNulls removes the fields without a value that ECK writes back into its resource, such as
// creationTimestamp. A setting without a value is a person's mistake, and stays for validation to refuse.
func dropNulls(spec object) {
	walk("spec", spec, func(path string, value any) {
		if fields, isObject := value.(object); isObject && !strings.Contains(path+".", "].config.") {
			maps.DeleteFunc(fields, func(_ string, member any) bool { return member == nil })
		}
	})
}

// dropHollow removes the empty objects that ECK writes back into its resource. They say nothing, and
// should neither be reported as lost nor turn "no disruption budget" into a budget with an empty spec.
func dropHollow(spec object) {
	for _, key := range []string{"auth", "http", "monitoring", "remoteClusterServer", "transport", "updateStrategy"} {
		if hollow(spec[key]) {
			delete(spec, key)
		}
	}
	for _, transport := range []object{child(spec, "transport", "tls"), child(spec, "transport")} {
		maps.DeleteFunc(transport, func(_ string, member any) bool { return hollow(member) })
	}
	if hollow(spec["podDisruptionBudget"]) {
		spec["podDisruptionBudget"] = object{}
	}
	for _, set := range objects(spec, "nodeSets") {
		dropIfEmpty(child(set, "podTemplate"), "metadata")
		dropIfEmpty(child(set, "podTemplate"), "spec")
		dropIfEmpty(set, "podTemplate")
	}
}

func hollow(value any) bool {
	members, isObject := value.(object)
	for _, member := range members {
		if !hollow(member) {
			return false
		}
	}
	return isObject
}

// fromECKAlpha brings v1alpha1 up to the shape of v1.
func (c *conversion) fromECKAlpha() {
	spec := c.spec()
	if spec != nil && move(spec, "nodes", spec, "nodeSets") {
		c.setsField = "nodes"
	}
	if secret, single := spec["secureSettings"].(object); single {
		spec["secureSettings"] = []any{secret}
	}
	for i, set := range objects(spec, "nodeSets") {
		path := fmt.Sprintf("spec.nodeSets[%d]", i)
		move(set, "nodeCount", set, "count")
		if set["name"] == nil || set["name"] == "" {
			set["name"] = fmt.Sprintf("nodes%d", i)
			c.note(Rewritten, path+".name", "a set needs a name, so this one is %s", set["name"])
		}
		for j, claim := range objects(set, "volumeClaimTemplates") {
			if metadata := child(claim, "metadata"); text(metadata, "name") == "data" {
				metadata["name"] = v1.DataVolume
				c.note(Rewritten, fmt.Sprintf("%s.volumeClaimTemplates[%d].metadata.name", path, j), "the data claim is named %s", v1.DataVolume)
				c.renameDataMounts(path+".podTemplate", set["podTemplate"], "data")
			}
		}
	}
}

// server returns a set's Elasticsearch container, adding it if need be.
func server(set object) object {
	pod := ensure(set, "podTemplate", "spec")
	container := named(pod, "containers", names.Container)
	if container == nil {
		container = object{"name": names.Container}
		push(pod, "containers", container)
	}
	return container
}

// moveResources puts a set's own resources on its container, where they win, as they do with ECK.
func (c *conversion) moveResources(path string, set object) {
	resources := child(set, "resources")
	for _, kind := range []string{"requests", "limits"} {
		amounts := child(resources, kind)
		for name, amount := range amounts {
			ensure(server(set), "resources", kind)[name] = amount
		}
		if amounts != nil {
			delete(resources, kind)
		}
		if len(amounts) > 0 {
			c.note(Rewritten, path+".resources."+kind, "is now on the %s container in podTemplate", names.Container)
		}
	}
	dropIfEmpty(set, "resources")
}
