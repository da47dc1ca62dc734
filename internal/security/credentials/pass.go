package credentials

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/kube/owned"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/security/pki"
)

// retryTaken is how often to look whether a Secret that holds one of our names has gone.
const retryTaken = 10 * time.Second

// pass is one attempt to bring one cluster's Secrets up to date.
type pass struct {
	*Manager
	es     *v1.Elasticsearch
	extras Extras
	now    time.Time
	last   *memo
	// live is whether to read past the cache.
	live bool
	// secrets are ours, as last read or written, and provided are the user's. One that does not exist is nil.
	secrets, provided map[string]*corev1.Secret

	vault  vault
	result Result
}

func (p *pass) run(ctx context.Context) error {
	// Nothing is taken from, or built around, another's Secret.
	for _, name := range []string{names.OperatorSecret(p.es.Name), names.NodeSecret(p.es.Name)} {
		if secret := p.secrets[name]; secret != nil {
			if err := owned.Check(p.es, secret); err != nil {
				return err
			}
		}
	}
	secured := p.es.Spec.Distribution.Secured()
	if secured || len(p.es.Spec.SecureSettings) > 0 {
		if err := p.openVault(ctx); err != nil {
			return err
		}
	}
	if secured {
		if err := p.secure(ctx); err != nil {
			return err
		}
	}
	return p.keystore(ctx)
}

// secure writes what nodes mount and what clients read.
func (p *pass) secure(ctx context.Context) error {
	files := newNodeFiles(p.secrets[names.NodeSecret(p.es.Name)])
	if err := p.certificates(files); err != nil {
		return err
	}
	p.trustPeers(files)
	withElastic, applicationRoles, err := p.realm(ctx, files)
	if err != nil {
		return err
	}
	p.roles(files, applicationRoles)
	if err := p.saveNodeFiles(ctx, files); err != nil {
		return err
	}
	if withElastic != nil {
		if err := p.followElastic(ctx, files, *withElastic); err != nil {
			return err
		}
	}

	public := map[string][]byte{corev1.TLSCertKey: files.data[names.FileHTTPCert]}
	if ca := files.data[fileHTTPCA]; ca != nil {
		public[keyCA] = ca
	}
	if err := p.save(ctx, names.PublicCerts(p.es.Name), public, nil); err != nil && !p.taken(err) {
		return err
	}
	if err := p.publishTransportCA(ctx, files); err != nil {
		return err
	}
	if err := p.startOverlap(ctx); err != nil {
		return err
	}

	p.result.TLS = p.last.tlsConfig(trust(p.es, p.vault.http, files.state))
	p.result.Username, p.result.Password = OperatorUser, p.vault.password
	p.result.Mounted, p.result.Expiry = files.state.Mounted, expiries(files.data)
	return nil
}

// save writes a Secret only if it is still as the pass read it.
func (p *pass) save(ctx context.Context, name string, data map[string][]byte, annotations map[string]string) error {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: p.es.Namespace, Name: name, Annotations: annotations}, Data: data}
	var err error
	if current := p.secrets[name]; current == nil {
		err = p.writer.Create(ctx, p.es, secret)
	} else {
		err = p.writer.Update(ctx, p.es, current, secret)
	}
	if err == nil {
		p.secrets[name] = secret
	}
	return err
}

// own returns one of our Secrets, or an empty one.
func (p *pass) own(name string) *corev1.Secret {
	if secret := p.secrets[name]; secret != nil && owned.Check(p.es, secret) == nil {
		return secret
	}
	return &corev1.Secret{}
}

// data returns the content of one of the user's Secrets.
func (p *pass) data(name string) (map[string][]byte, error) {
	if secret := p.provided[name]; secret != nil {
		return secret.Data, nil
	}
	return nil, fmt.Errorf("it does not exist in namespace %s", p.es.Namespace)
}

// unusable reports a Secret of the user's. The cause must not quote its content.
func (p *pass) unusable(field, name string, cause error, remedy string) {
	p.result.Waits = append(p.result.Waits, v1.Wait{
		Reason:  v1.ReasonSecretUnusable,
		Message: fmt.Sprintf("Secret %s (%s) cannot be used: %v", name, field, cause),
		Remedy:  remedy,
	})
}

// taken turns err into a wait if it says that a name belongs to something else.
func (p *pass) taken(err error) bool {
	conflict, ok := errors.AsType[*owned.ConflictError](err)
	if ok {
		p.result.Waits = append(p.result.Waits, conflict.Wait())
		p.wakeAt(p.now.Add(retryTaken))
	}
	return ok
}

// wakeAt asks for another pass at t, if that lies ahead.
func (p *pass) wakeAt(t time.Time) {
	if t.After(p.now) {
		p.result.RenewAt = pki.Earliest(p.result.RenewAt, t)
	}
}
