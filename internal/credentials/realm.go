package credentials

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/shardwright/shardwright/internal/names"
)

const (
	// OperatorUser is the user as which the operator calls Elasticsearch.
	OperatorUser = "shardwright-operator"
	elasticUser  = "elastic"
)

// realm writes the file realm: the user's accounts, then elastic and the operator.
func (p *pass) realm(ctx context.Context, files *nodeFiles) error {
	before := newAccounts()
	// What a hand edit has damaged is left out, and built again from its source.
	_ = before.addUsers(files.before[names.FileUsers])
	_ = before.addUsersRoles(files.before[names.FileUsersRoles])

	elastic, err := p.elasticPassword(ctx)
	if err != nil {
		return err
	}
	all, usable := p.providedAccounts()
	if !usable {
		all = before.withoutBuiltIn()
	}
	all.passwords[OperatorUser] = password{text: p.vault.password, generated: true}
	all.grant(operatorRole, OperatorUser)
	all.grant("superuser", elasticUser)
	if elastic != nil {
		all.passwords[elasticUser] = *elastic
	} else if hash := before.hashes[elasticUser]; hash != "" {
		all.hashes[elasticUser] = hash
	}

	for _, user := range slices.Sorted(maps.Keys(all.passwords)) {
		if all.hashes[user], err = p.hash(files, user, all.passwords[user], before.hashes[user]); err != nil {
			return err
		}
	}
	if !usable || elastic == nil {
		// The hashes that were kept must still be recognised once their Secret is put right.
		files.state.Hashed = append(files.state.Hashed, files.stateBefore.Hashed...)
	}
	slices.Sort(files.state.Hashed)
	files.state.Hashed = slices.Compact(files.state.Hashed)
	files.data[names.FileUsers], files.data[names.FileUsersRoles] = all.usersFile(), all.usersRolesFile()
	return nil
}

// providedAccounts merges spec.auth.fileRealm. For a user in two Secrets, the later password counts.
func (p *pass) providedAccounts() (all accounts, usable bool) {
	all, usable = newAccounts(), true
	for i, ref := range p.es.Spec.Auth.FileRealm {
		one, err := p.readAccounts(ref.SecretName)
		if err == nil {
			all.merge(one)
			if len(all.usersFile()) > maxFile || len(all.usersRolesFile()) > maxFile {
				err = fmt.Errorf("with it, the users or their roles take more than %d KiB", maxFile>>10)
			}
		}
		if err != nil {
			usable = false
			p.unusable(fmt.Sprintf("spec.auth.fileRealm[%d]", i), ref.SecretName, err,
				"Give it the keys users and users_roles, or username, password and roles, or take it off the list. Until then the users stay as they were")
		}
	}
	return all, usable
}

func (p *pass) readAccounts(name string) (accounts, error) {
	one := newAccounts()
	data, err := p.data(name)
	if err != nil {
		return one, err
	}
	_, hasUsers := data[names.FileUsers]
	_, hasUsersRoles := data[names.FileUsersRoles]
	_, hasUsername := data["username"]
	if !hasUsers && !hasUsersRoles && !hasUsername {
		return one, errors.New("it has none of the keys users, users_roles and username")
	}
	if err := one.addUsers(data[names.FileUsers]); err != nil {
		return one, err
	}
	if err := one.addUsersRoles(data[names.FileUsersRoles]); err != nil {
		return one, err
	}
	if hasUsername {
		if err := one.addBasicAuth(data); err != nil {
			return one, err
		}
	}
	switch {
	case one.defines(elasticUser):
		return one, fmt.Errorf("it defines the user elastic, whose password belongs in Secret %s", names.ElasticUser(p.es.Name))
	case one.defines(OperatorUser) || one.hasRoles(OperatorUser):
		return one, fmt.Errorf("it names the user %s, which is the operator's", OperatorUser)
	}
	return one, nil
}
