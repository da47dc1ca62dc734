// Package names holds the names of a cluster's objects. They are a contract with users and with running pods.
package names

import (
	"strconv"
	"strings"

	v1 "github.com/shardwright/shardwright/api/v1"
)

const (
	// Container is the name of the Elasticsearch container.
	Container = "elasticsearch"
	// HTTPPort is the port of the REST API.
	HTTPPort = 9200
	// TransportPort is the port on which nodes talk to each other.
	TransportPort = 9300
)

func prefix(cluster string) string { return cluster + "-es-" }

// Set names a set's NodeSet, StatefulSet and headless Service.
func Set(cluster, set string) string { return prefix(cluster) + set }

// SetConfig names a set's ConfigMap.
func SetConfig(cluster, set string) string { return Set(cluster, set) + "-es-config" }

// Node names a pod, and the Elasticsearch node in it.
func Node(cluster, set string, ordinal int32) string {
	return Set(cluster, set) + "-" + strconv.Itoa(int(ordinal))
}

// ParseNode is the inverse of Node.
func ParseNode(cluster, node string) (set string, ordinal int32, ok bool) {
	rest, ok := strings.CutPrefix(node, prefix(cluster))
	dash := strings.LastIndexByte(rest, '-')
	if !ok || dash < 1 {
		return "", 0, false
	}
	n, err := strconv.ParseInt(rest[dash+1:], 10, 32)
	return rest[:dash], int32(n), err == nil
}

// Claim names the claim that a StatefulSet makes for a node from a template.
func Claim(template, node string) string { return template + "-" + node }

// DataClaim names a node's data claim.
func DataClaim(node string) string { return Claim(v1.DataVolume, node) }

// HTTPService names the Service for clients.
func HTTPService(cluster string) string { return prefix(cluster) + "http" }

// SeedService names the headless Service through which nodes find the masters, ready or not.
func SeedService(cluster string) string { return prefix(cluster) + "transport" }

// Discovery names the ConfigMap that holds the ledger's v1.Discovery.
func Discovery(cluster string) string { return prefix(cluster) + "discovery" }

// DefaultBudget names the disruption budget that covers the data nodes, or the user's own.
func DefaultBudget(cluster string) string { return prefix(cluster) + "default" }

// DatalessBudget names the disruption budget of the sets whose nodes may be evicted whatever the shards' state.
func DatalessBudget(cluster string) string { return prefix(cluster) + "dataless" }

// ElasticUser names the Secret with the password of the elastic user.
func ElasticUser(cluster string) string { return prefix(cluster) + "elastic-user" }

// PublicCerts names the Secret with the certificates that clients need.
func PublicCerts(cluster string) string { return prefix(cluster) + "http-certs-public" }

// PublicTransportCerts names the Secret with the transport CA, for remote clusters to trust.
func PublicTransportCerts(cluster string) string { return prefix(cluster) + "transport-certs-public" }

// UsersSecret names the Secret in which the hashes and roles of a cluster's ElasticsearchUsers are gathered.
func UsersSecret(cluster string) string { return prefix(cluster) + "application-users" }

// UpgradeSnapshot names the ElasticsearchSnapshot that is taken before a cluster leaves a version.
func UpgradeSnapshot(cluster, version string) string {
	return cluster + "-before-upgrade-from-" + version
}

// SnapshotDir is where nodes mount the claim of a snapshot repository.
func SnapshotDir(claim string) string { return "/mnt/snapshots/" + claim }

// ReservedUser reports whether a name is one that no ElasticsearchUser may have.
func ReservedUser(user string) bool {
	return user == "elastic" || strings.HasPrefix(user, "shardwright-")
}

// UserRole names the role that holds an ElasticsearchUser's own privileges.
func UserRole(user string) string { return "shardwright_user_" + user }

// OperatorSecret names the Secret that only the operator reads: the CAs' keys and its own password.
func OperatorSecret(cluster string) string { return prefix(cluster) + "operator" }

// NodeSecret names the Secret that every node mounts.
func NodeSecret(cluster string) string { return prefix(cluster) + "node-files" }

// Keystore names the Secret with one key per secure setting, as they were when the cluster last settled.
func Keystore(cluster string) string { return prefix(cluster) + "keystore" }

// KeystoreOf names the Secret with the secure settings of one digest, which the pods of that digest mount.
// Every other name of ours ends in a word, so this is never the name of another cluster's Secret.
func KeystoreOf(cluster, digest string) string { return Keystore(cluster) + "-" + digest }

// ParseKeystore is the inverse of KeystoreOf, for a digest of 32 hexadecimal digits.
func ParseKeystore(cluster, secret string) (digest string, ok bool) {
	digest, ok = strings.CutPrefix(secret, KeystoreOf(cluster, ""))
	return digest, ok && len(digest) == 32 && strings.Trim(digest, "0123456789abcdef") == ""
}

// The keys of NodeSecret. The HTTP pair is there even while HTTP is plain, for pods that still serve TLS.
const (
	FileTransportCA   = "transport-ca.crt"
	FileTransportCert = "transport.crt"
	FileTransportKey  = "transport.key"
	FileHTTPCert      = "http.crt"
	FileHTTPKey       = "http.key"
	FileUsers         = "users"
	FileUsersRoles    = "users_roles"
	FileRoles         = "roles.yml"
)
