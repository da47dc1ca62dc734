package credentials

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/security/pki"
)

// The keys of the operator's Secret.
const (
	keyDigestKey   = "digest.key"
	keyPassword    = "password"
	keyHTTPCA      = "http-ca.json"
	keyTransportCA = "transport-ca.json"
)

// vault is the content of the Secret that no pod mounts. For OSS it has only the digest key.
type vault struct {
	digestKey       string
	password        string
	http, transport *pki.Authority
}

// openVault reads the vault, fills in what it lacks, rotates what is due, and saves it.
func (p *pass) openVault(ctx context.Context) (err error) {
	stored := p.own(names.OperatorSecret(p.es.Name)).Data
	p.vault.digestKey = cmp.Or(string(stored[keyDigestKey]), rand.Text()+rand.Text())
	if !p.es.Spec.Distribution.Secured() {
		return p.saveVault(ctx)
	}
	p.vault.password = cmp.Or(string(stored[keyPassword]), newPassword())

	node := p.own(names.NodeSecret(p.es.Name))
	if p.vault.transport, err = p.authority(stored[keyTransportCA], ownTransportCAs(node.Data), "transport"); err != nil {
		return err
	}
	published := node.Data[fileHTTPCA]
	if readState(node).UsersCertificate != "" {
		published = nil // That is the user's authority, not a former one of ours.
	}
	if p.vault.http, err = p.authority(stored[keyHTTPCA], published, "HTTP"); err != nil {
		return err
	}
	if p.vault.transport.Due(p.policy("transport"), p.now) || p.vault.http.Due(p.policy("HTTP"), p.now) {
		p.result.Waits = append(p.result.Waits, v1.Wait{
			Reason:  v1.ReasonAwaitingTurn,
			Message: "The rotation of the certificate authorities waits for the overlap of an earlier one to end",
		})
	}
	return p.saveVault(ctx)
}

// authority advances the stored authority. If it is lost, a new one takes over from the published bundle.
func (p *pass) authority(stored, published []byte, layer string) (*pki.Authority, error) {
	if a, err := pki.DecodeAuthority(stored); err == nil {
		return a, a.Advance(p.policy(layer), p.now)
	}
	keyless, _ := pki.ParseCertificates(published) // Without a bundle, nodes trust nothing that must be kept.
	return pki.NewAuthority(p.policy(layer), keyless, p.now)
}

func (p *pass) policy(layer string) pki.Policy {
	return pki.Policy{
		Name:     fmt.Sprintf("%.40s %s CA", p.es.Name, layer),
		Validity: p.opts.CAValidity,
		Overlap:  p.opts.CAOverlap,
		Rotation: p.es.Annotations[v1.AnnotationRotateCA],
	}
}

// startOverlap records that the authorities' bundles are published.
func (p *pass) startOverlap(ctx context.Context) error {
	http, transport := p.vault.http.Published(p.now), p.vault.transport.Published(p.now)
	p.wakeAt(p.vault.http.NextChange(p.policy("HTTP"), p.now))
	p.wakeAt(p.vault.transport.NextChange(p.policy("transport"), p.now))
	if !http && !transport {
		return nil
	}
	return p.saveVault(ctx)
}

func (p *pass) saveVault(ctx context.Context) (err error) {
	data := map[string][]byte{keyDigestKey: []byte(p.vault.digestKey)}
	if p.es.Spec.Distribution.Secured() {
		data[keyPassword] = []byte(p.vault.password)
		if data[keyHTTPCA], err = p.vault.http.Encode(); err != nil {
			return err
		}
		if data[keyTransportCA], err = p.vault.transport.Encode(); err != nil {
			return err
		}
	}
	return p.saveUnique(ctx, names.OperatorSecret(p.es.Name), data, nil, p.es.Spec.Distribution.Secured() && p.wasSecured(), lostVault)
}

// digest can be shown anywhere: without the key, it is no help in guessing the parts.
func (v vault) digest(parts ...string) string {
	mac := hmac.New(sha256.New, []byte(v.digestKey))
	for _, part := range parts {
		mac.Write(fmt.Appendf(nil, "%d:%s", len(part), part))
	}
	return hex.EncodeToString(mac.Sum(nil)[:16])
}
