package user

import (
	"context"
	"strings"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/attached"
	"github.com/shardwright/shardwright/internal/es/esclient"
	"github.com/shardwright/shardwright/internal/security/credentials"
)

// nodes is a pass's connection to Elasticsearch. It is made on first use, and given up when a request gets no answer,
// so that a cluster which does not answer costs one timeout, and not one for each user.
type nodes struct {
	env attached.Env
	es  *v1.Elasticsearch

	session *esclient.Session
	hangUp  func()
	failure error
	// roles says, for each role that was asked about, whether it exists.
	roles map[string]bool
	// operator is what each node knows of the operator's own user. It is nil until it is needed.
	operator map[string]esclient.Identity
}

func (n *nodes) open(ctx context.Context) error {
	if n.session == nil && n.failure == nil {
		n.session, n.hangUp, n.failure = n.env.Connect(ctx, n.es, credentials.Looking)
		n.roles = map[string]bool{}
	}
	return n.failure
}

func (n *nodes) close() {
	if n.hangUp != nil {
		n.hangUp()
	}
}

// note returns err, and gives up if no node answered. An answer concerns one user alone.
func (n *nodes) note(err error) error {
	if err != nil && !esclient.Answered(err) {
		n.failure = err
	}
	return err
}

func (n *nodes) checkPrivileges(ctx context.Context, privileges v1.Privileges) error {
	if err := n.open(ctx); err != nil {
		return err
	}
	err := n.session.CheckPrivileges(ctx, privileges)
	if refusal, ok := esclient.AsRefusal(err); ok {
		return attached.Wait(v1.ReasonRefused, "Elasticsearch refuses spec.privileges: %s", refusal.Reason).
			Stall("Correct spec.privileges. Until then the user keeps the roles and privileges that it had")
	}
	return n.note(err)
}

// checkRoles returns nil if each role is built in, or was made through the API.
func (n *nodes) checkRoles(ctx context.Context, roles []string) error {
	unknown, err := n.unknownRoles(ctx, roles)
	if len(unknown) > 0 {
		return attached.Wait(v1.ReasonRoleUnknown, "the cluster has no role named %s", strings.Join(unknown, " or ")).
			Stall("Correct spec.roles, or define the role in the cluster's spec.auth.roles")
	}
	return err
}

// unknownRoles returns the roles that are not built in, and were not made through the API. Without roles it needs no connection.
func (n *nodes) unknownRoles(ctx context.Context, roles []string) (unknown []string, err error) {
	for _, role := range roles {
		if err := n.open(ctx); err != nil {
			return nil, err
		}
		exists, asked := n.roles[role]
		if !asked {
			if exists, err = n.session.HasRole(ctx, role); err != nil {
				return nil, n.note(err)
			}
			n.roles[role] = exists
		}
		if !exists {
			unknown = append(unknown, role)
		}
	}
	return unknown, nil
}

func (n *nodes) signIn(ctx context.Context, user, password string) (map[string]esclient.Identity, error) {
	if err := n.open(ctx); err != nil {
		return nil, err
	}
	seen, err := n.session.SignIn(ctx, user, password)
	if esclient.Unauthorized(err) {
		return nil, errNotRead
	}
	if refusal, ok := esclient.AsRefusal(err); ok {
		return nil, attached.Wait(v1.ReasonRefused, "Elasticsearch refuses to sign in the user %s: %s", user, refusal.Reason).
			Stall("Correct the role or the privileges that it names")
	}
	return seen, n.note(err)
}

// commonRoles returns the roles that a node gives the operator's own user. Those of anonymous access are
// among them, because Elasticsearch adds them to every user's.
func (n *nodes) commonRoles(ctx context.Context, keyring *credentials.Keyring, node string) (roles []string, err error) {
	if n.operator == nil {
		_, user, password := keyring.Login(credentials.Looking)
		n.operator, err = n.signIn(ctx, user, password)
	}
	return n.operator[node].Roles, err
}
