package credentials

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/kube/owned"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/security/pki"
)

// ErrNotYet means that the cluster controller has not written a cluster's Secrets.
var ErrNotYet = errors.New("its certificates and passwords have not been made yet")

// Keyring is the other controllers' view of the Secrets that the Manager writes for a cluster with security.
type Keyring struct {
	vault vault
	trust pki.Trust
	files map[string][]byte
	// applications names the Secret of the ElasticsearchUsers, and so their section of the files.
	applications string
	// usersCertificate is whether the HTTP certificate is the user's own.
	usersCertificate bool
}

// ReadKeyring reads a cluster's Secrets.
func ReadKeyring(ctx context.Context, from client.Reader, es *v1.Elasticsearch) (*Keyring, error) {
	var operator, node corev1.Secret
	for name, secret := range map[string]*corev1.Secret{names.OperatorSecret(es.Name): &operator, names.NodeSecret(es.Name): &node} {
		err := from.Get(ctx, client.ObjectKey{Namespace: es.Namespace, Name: name}, secret)
		if client.IgnoreNotFound(err) != nil {
			return nil, err
		}
		if err != nil || !owned.By(es, secret) {
			return nil, ErrNotYet
		}
	}
	authority, err := pki.DecodeAuthority(operator.Data[keyHTTPCA])
	if err != nil {
		return nil, ErrNotYet
	}
	return &Keyring{
		vault: vault{digestKey: string(operator.Data[keyDigestKey]), password: string(operator.Data[keyPassword])},
		trust: trust(es, authority, readState(&node)), files: node.Data, applications: names.UsersSecret(es.Name),
		usersCertificate: readState(&node).UsersCertificate != "",
	}, nil
}

// Login is how to call the cluster's pods as a feature's user.
func (k *Keyring) Login(f Feature) (trust *tls.Config, username, password string) {
	return k.trust.Config(), string(f), k.vault.passwordOf(f)
}

// CA is the authority that clients should trust. It is nil for a certificate of the user's that came without one.
func (k *Keyring) CA() []byte { return k.files[fileHTTPCA] }

// FileUsers maps the users that spec.auth.fileRealm defines to the Secrets that do.
func (k *Keyring) FileUsers() map[string]string { return fileUsers(k.files, k.applications) }

func fileUsers(files map[string][]byte, applications string) map[string]string {
	secrets := map[string]string{}
	for secret, lines := range sections(files[names.FileUsers]) {
		if secret != applications && secret != "" {
			for user := range accountsIn(lines, nil).hashes {
				secrets[user] = secret
			}
		}
	}
	return secrets
}

// FileRoles lists the roles that spec.auth.roles defines.
func (k *Keyring) FileRoles() (roles []string) {
	for secret, lines := range sections(k.files[names.FileRoles]) {
		if secret != k.applications {
			defined, _ := parseRoles(lines) // A file that a hand edit has damaged is about to be written again.
			roles = slices.AppendSeq(roles, maps.Keys(defined))
		}
	}
	return roles
}

// FileGrants maps users to the roles that spec.auth.fileRealm gives them.
func (k *Keyring) FileGrants() map[string][]string {
	roles := map[string][]string{}
	for secret, lines := range sections(k.files[names.FileUsersRoles]) {
		if secret == k.applications {
			continue
		}
		for role, users := range accountsIn(nil, lines).members {
			for user := range users {
				roles[user] = append(roles[user], role)
			}
		}
	}
	return roles
}

// RolesOutsideFiles maps each role that spec.auth.fileRealm gives, and no file defines, to its users in order.
// Only users that exist count, because the other names in a users_roles file may be anything, even a misplaced password.
func (k *Keyring) RolesOutsideFiles() map[string][]string {
	defined, _ := parseRoles(k.files[names.FileRoles]) // A file that a hand edit has damaged is about to be written again.
	holders, grants := map[string][]string{}, k.FileGrants()
	for _, user := range slices.Sorted(maps.Keys(k.FileUsers())) {
		for _, role := range grants[user] {
			if _, inFile := defined[role]; !inFile && !slices.Contains(holders[role], user) {
				holders[role] = append(holders[role], user)
			}
		}
	}
	return holders
}

// UsersChain returns the HTTP certificates that nodes serve, and the authorities that came with them.
// The chain is nil unless it is the user's own.
func (k *Keyring) UsersChain() (chain, authorities []*x509.Certificate) {
	if !k.usersCertificate {
		return nil, nil
	}
	// The Manager has parsed both before it wrote them, and there may be no authorities.
	chain, _ = pki.ParseCertificates(k.files[names.FileHTTPCert])
	authorities, _ = pki.ParseCertificates(k.CA())
	return chain, authorities
}

// Published reports whether the files that nodes mount hold a user's present password.
func (k *Keyring) Published(user string, a Application) bool {
	return bytes.Contains(k.files[names.FileUsers], []byte("\n"+user+":"+a.Hash+"\n"))
}
