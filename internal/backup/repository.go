// Package backup holds the rules for repositories, schedules, retention and restores. It is pure: the
// controllers of backups, snapshots and restores bring it what they have read, and carry out what it says.
package backup

import (
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/es/esconfig"
	"github.com/shardwright/shardwright/internal/es/esstate"
	"github.com/shardwright/shardwright/internal/es/esversion"
	"github.com/shardwright/shardwright/internal/kube/digest"
	"github.com/shardwright/shardwright/internal/names"
)

// Repository settings that the operator writes.
const (
	// KeyManaged marks the operator's registrations, so that it knows them after it has lost its status.
	KeyManaged  = "shardwright_managed"
	KeyReadOnly = "readonly"
	KeyLocation = "location"
)

// Registration is what Elasticsearch is told about a valid repository.
func Registration(r *v1.Repository) esstate.Repository {
	settings, _ := esconfig.ParseRaw(r.Settings) // Validation has read them.
	settings[KeyManaged] = esconfig.Text("true")
	if r.ReadOnly {
		settings[KeyReadOnly] = esconfig.Text("true")
	}
	if r.ClaimName != "" {
		settings[KeyLocation] = esconfig.Text(path.Join(names.SnapshotDir(r.ClaimName), settings[KeyLocation].String()))
	}
	return esstate.Repository{Type: r.Type, Settings: settings}
}

// Managed reports whether the operator made a registration.
func Managed(r esstate.Repository) bool { return r.Settings[KeyManaged].String() == "true" }

// Same reports whether two registrations say the same, whoever made them.
func Same(a, b esstate.Repository) bool {
	mark := esconfig.Settings{KeyManaged: esconfig.Text("true")}
	return a.Type == b.Type && esconfig.Merge(a.Settings, mark).JSON() == esconfig.Merge(b.Settings, mark).JSON()
}

// Fingerprint changes whenever a repository's registration does.
func Fingerprint(r *v1.Repository) string { return digest.Of(r.Type, Registration(r).Settings.JSON()) }

// WritePlace identifies where a cluster writes through a repository, so that two writers of one place can be
// found. It is empty for a repository that is only read, and for a directory that the user has mounted.
func WritePlace(es *v1.Elasticsearch, r *v1.Repository) string {
	settings := Registration(r).Settings
	switch bucket := settings["bucket"].String() + settings["container"].String() + settings["uri"].String(); {
	case r.ReadOnly:
		return ""
	case r.ClaimName != "":
		return es.Namespace + ":" + settings[KeyLocation].String()
	case bucket != "":
		return r.Type + ":" + settings["endpoint"].String() + ":" + path.Join(bucket, settings["base_path"].String(), settings["path"].String())
	}
	return ""
}

// Plugin names the plugin that a type of repository needs on a version, if it needs one.
func Plugin(kind string, version esversion.Version) string {
	if kind == "hdfs" || (version.Major < 8 && slices.Contains([]string{"s3", "gcs", "azure"}, kind)) {
		return "repository-" + kind
	}
	return ""
}

// CheckClaim says why the nodes cannot mount a repository's claim, which is nil if it does not exist.
// A claim that only one host can mount would hold every node on that host, or keep all but one from starting.
func CheckClaim(name string, claim *corev1.PersistentVolumeClaim) *v1.Wait {
	switch {
	case claim == nil || claim.DeletionTimestamp != nil:
		return &v1.Wait{
			Reason: v1.ReasonClaimUnusable, Message: fmt.Sprintf("the claim %s does not exist", name),
			Remedy: fmt.Sprintf("Create the PersistentVolumeClaim %s, with the access mode ReadWriteMany", name),
		}
	case slices.Contains(claim.Spec.AccessModes, corev1.ReadWriteMany):
		return nil
	}
	return &v1.Wait{
		Reason: v1.ReasonClaimUnusable, Message: fmt.Sprintf("the claim %s is not ReadWriteMany, so mounting it would keep all nodes on one host", name),
		Remedy: fmt.Sprintf("Replace %s with a claim of a storage class that many hosts can mount, such as NFS", name),
	}
}

// EverGranted reports whether some set's pods have been given a claim.
func EverGranted(es *v1.Elasticsearch, claim string) bool {
	ledger := es.Status.Orchestration
	return ledger != nil && slices.ContainsFunc(ledger.Sets, func(g v1.SetGrant) bool { return slices.Contains(g.Template.SnapshotClaims, claim) })
}

// NodesWithoutClaim lists the master and data nodes that are not known to have mounted a claim.
func NodesWithoutClaim(es *v1.Elasticsearch, claim string) (nodes []string) {
	for _, node := range es.Status.Nodes {
		set, _, _ := names.ParseNode(es.Name, node.Name)
		grant := es.Status.Orchestration.Set(set)
		if grant == nil {
			continue
		}
		// During a trial, which a window can hold for days, most nodes run the last good template.
		runs := grant.Grant
		if good := grant.OnLastGood(); node.Revision == good.Revision {
			runs = good
		}
		if runs.Template.Roles.UsesRepositories() && (node.Revision != runs.Revision || !slices.Contains(runs.Template.SnapshotClaims, claim)) {
			nodes = append(nodes, node.Name)
		}
	}
	return nodes
}

// LooksSecret reports whether a repository setting's name says that it holds a credential.
func LooksSecret(key string) bool {
	name := strings.ToLower(key[strings.LastIndexByte(key, '.')+1:])
	return slices.Contains([]string{"key", "token", "credentials", "credentials_file", "account", "username"}, name) ||
		slices.ContainsFunc([]string{"access_key", "secret", "password", "_token", "private_key"}, func(part string) bool { return strings.Contains(name, part) })
}
