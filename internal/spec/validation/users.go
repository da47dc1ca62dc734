package validation

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
)

// roleName is Elasticsearch's rule, less what the syntax of its files and paths uses.
var roleName = regexp.MustCompile(`^[!"$-)+\-./0-9;-~]([ -)+\-./0-9;-~]*[!-)+\-./0-9;-~])?$`)

func (c *check) user(user *v1.ElasticsearchUser) {
	if names.ReservedUser(user.Name) {
		c.refuseNew(field.NewPath("metadata", "name"), user.Name, "the operator keeps the user %s for itself: choose another name", user.Name)
	}
	if user.Spec.SecretName != "" {
		c.secretName(user.Spec.SecretName, specPath)
	}
	secret := user.SecretName()
	if _, keystore := names.ParseKeystore(user.ClusterName(), secret); keystore || slices.Contains(ownSecrets(user.ClusterName()), secret) {
		c.refuseNew(specPath.Child("secretName"), secret, "the Secret %s belongs to the cluster: set secretName to another name", secret)
	}
	for i, role := range user.Spec.Roles {
		if !roleName.MatchString(role) {
			c.refuse(specPath.Child("roles").Index(i), "is not a role's name: give each role an item of its own, in printable ASCII without colons, commas or stars")
		}
	}
	if user.Spec.Privileges != nil {
		c.privileges(user.Spec.Privileges, specPath.Child("privileges"))
	} else if len(user.Spec.Roles) == 0 {
		c.require(specPath.Child("roles"), "give roles or privileges, or the user could do nothing")
	}
}

// ownSecrets lists the Secrets that the operator keeps for a cluster.
func ownSecrets(cluster string) []string {
	return []string{
		names.ElasticUser(cluster), names.PublicCerts(cluster), names.PublicTransportCerts(cluster), names.UsersSecret(cluster),
		names.OperatorSecret(cluster), names.NodeSecret(cluster), names.Keystore(cluster),
	}
}

// privileges leaves it to Elasticsearch to say which privileges exist, because each version adds some.
func (c *check) privileges(own *v1.Privileges, path *field.Path) {
	if len(own.Cluster)+len(own.Indices) == 0 {
		c.require(path, "give cluster or indices, or remove it")
	}
	c.noBlanks(own.Cluster, path.Child("cluster"))
	for i, grant := range own.Indices {
		at := path.Child("indices").Index(i)
		if len(grant.Names) == 0 || len(grant.Privileges) == 0 {
			c.require(at, "give both names and privileges")
		}
		c.noBlanks(grant.Names, at.Child("names"))
		c.noBlanks(grant.Privileges, at.Child("privileges"))
	}
}

func (c *check) noBlanks(items []string, path *field.Path) {
	for i, item := range items {
		if strings.TrimSpace(item) == "" {
			c.refuse(path.Index(i), "is empty: fill it in, or remove the item")
		}
	}
}
