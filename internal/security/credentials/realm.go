package credentials

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/shardwright/shardwright/internal/names"
)

const (
	// OperatorUser is the user as which the operator calls Elasticsearch.
	OperatorUser = "shardwright-operator"
	elasticUser  = "elastic"
)

// realm writes the file realm: the user's accounts, the operator's, the ElasticsearchUsers, and elastic unless the
// user defines it. If the user does, it returns the accounts that hold the definition.
func (p *pass) realm(ctx context.Context, files *nodeFiles) (withElastic *accounts, applicationRoles source[roleSet], err error) {
	before := accountsIn(files.before[names.FileUsers], files.before[names.FileUsersRoles])
	sources, usable := p.providedAccounts(files)
	definesElastic := slices.ContainsFunc(sources, func(s source[accounts]) bool { return s.content.defines(elasticUser) })

	own := newAccounts()
	for _, f := range append([]Feature{Looking}, p.extras.Features...) {
		// Rights are never granted to a name that the user has given to someone else.
		if !slices.ContainsFunc(sources, func(s source[accounts]) bool { return s.content.defines(string(f)) }) {
			own.passwords[string(f)] = password{text: p.vault.passwordOf(f), generated: true}
			own.grant(f.role(), string(f))
		}
	}
	own.grant("superuser", elasticUser)
	if !definesElastic {
		elastic, err := p.elasticPassword(ctx, files)
		if err != nil {
			return nil, applicationRoles, err
		}
		usable = usable && elastic != nil
		if elastic != nil {
			own.passwords[elasticUser] = *elastic
		} else if before.defines(elasticUser) {
			own.hashes[elasticUser] = before.hashes[elasticUser]
		}
	}
	own.merge(sources[0].content)
	sources[0].content = own

	sources = withoutOverridden(sources)
	for _, s := range sources {
		if definesElastic && s.content.defines(elasticUser) {
			withElastic = &s.content
		}
		for user, pw := range s.content.passwords {
			if s.content.hashes[user], err = p.hash(files, user, pw, before.hashes[user]); err != nil {
				return nil, applicationRoles, err
			}
		}
	}
	if !usable {
		// The hashes that were kept must still be recognised once their Secret is put right.
		files.state.Hashed = append(files.state.Hashed, files.stateBefore.Hashed...)
	}
	slices.Sort(files.state.Hashed)
	files.state.Hashed = slices.Compact(files.state.Hashed)
	applications, applicationRoles := p.applications(sources)
	files.data[names.FileUsers], files.data[names.FileUsersRoles] = realmFiles(append(sources, applications))
	return withElastic, applicationRoles, nil
}

// providedAccounts reads spec.auth.fileRealm.
func (p *pass) providedAccounts(files *nodeFiles) (sources []source[accounts], usable bool) {
	users, usersRoles := sections(files.before[names.FileUsers]), sections(files.before[names.FileUsersRoles])
	return secretList[accounts]{
		field:  "spec.auth.fileRealm",
		remedy: "Give it the keys users and users_roles, or username, password and roles, or take it off the list. Until then its users stay as they were",
		refs:   p.es.Spec.Auth.FileRealm,
		before: []map[string][]byte{users, usersRoles},
		read:   p.readAccounts,
		lastGood: func(secret string) accounts {
			kept := accountsIn(users[secret], usersRoles[secret])
			if secret == "" {
				return kept.withoutBuiltIn()
			}
			return kept
		},
		fits: func(sources []source[accounts]) error {
			if users, usersRoles := realmFiles(withoutOverridden(sources)); max(len(users), len(usersRoles)) > maxFile {
				return fmt.Errorf("with it added, the users or their roles would take more than %d KiB", maxFile>>10)
			}
			return nil
		},
	}.gather(p)
}

// accountsIn reads files that the operator wrote. What a hand edit has damaged is left out, and built
// again from its source.
func accountsIn(users, usersRoles []byte) accounts {
	found := newAccounts()
	_ = found.addUsers(users)
	_ = found.addUsersRoles(usersRoles)
	return found
}

// withoutOverridden returns a copy in which each user's password is only in the last source that has one.
func withoutOverridden(sources []source[accounts]) []source[accounts] {
	result, later := make([]source[accounts], len(sources)), sets.New[string]()
	for i, s := range slices.Backward(sources) {
		rest := newAccounts()
		rest.merge(s.content)
		maps.DeleteFunc(rest.hashes, func(user, _ string) bool { return later.Has(user) })
		maps.DeleteFunc(rest.passwords, func(user string, _ password) bool { return later.Has(user) })
		later.Insert(slices.Collect(maps.Keys(rest.hashes))...).Insert(slices.Collect(maps.Keys(rest.passwords))...)
		result[i] = source[accounts]{s.secret, rest}
	}
	return result
}

// realmFiles may name a role on several lines of users_roles, which Elasticsearch adds up.
func realmFiles(sources []source[accounts]) (users, usersRoles []byte) {
	for _, s := range sources {
		users = appendSection(users, s.secret, s.content.usersFile())
		usersRoles = appendSection(usersRoles, s.secret, s.content.usersRolesFile())
	}
	return users, usersRoles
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
	if one.defines(OperatorUser) || one.hasRoles(OperatorUser) {
		return one, fmt.Errorf("it names the user %s, which is the operator's", OperatorUser)
	}
	return one, nil
}
