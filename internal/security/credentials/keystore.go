package credentials

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
)

// Secure settings are part of a template. Each content has a digest and a Secret of its own, which the pods of
// that digest mount, so a pod never starts with settings that are newer than its template.
//
// The Secret without a digest in its name is the settled keystore. Pods made by earlier releases mount it, and
// read it again after a reboot, so it takes new content only once every pod has started with that content.

// annotationDigest is the keyed digest of a keystore Secret's data. A stand-in for lost data lacks it.
const annotationDigest = "shardwright.io/secure-settings"

// keystoreUse is what the status says about the keystores.
type keystoreUse struct {
	// granted holds the digests in the ledger, those of the last good templates first.
	granted []string
	// wanted is the digest that the spec had in the last pass.
	wanted string
	// started is whether the ledger has templates.
	started bool
	// settled is whether every pod was made from them.
	settled bool
}

// ClusterReady reports whether the status says that the cluster matches its present spec. Old secure settings are kept until it does.
func ClusterReady(es *v1.Elasticsearch) bool {
	return es.Status.Phase == v1.PhaseReady && es.Status.ObservedGeneration == es.Generation
}

func keystoreUseOf(es *v1.Elasticsearch) keystoreUse {
	use := keystoreUse{wanted: es.Status.SecureSettings, settled: ClusterReady(es)}
	var lastGood, granted []string
	if ledger := es.Status.Orchestration; ledger != nil {
		for _, set := range ledger.Sets {
			use.started, granted = true, append(granted, set.Template.SecureSettings)
			if set.LastGood != nil {
				use.settled, lastGood = false, append(lastGood, set.LastGood.Template.SecureSettings)
			}
		}
	}
	use.granted = distinct(lastGood, granted)
	return use
}

// settledOn reports whether every pod has the digest, which is empty for no secure settings.
func (u keystoreUse) settledOn(digest string) bool {
	return u.settled && slices.Equal(u.granted, distinct([]string{digest}))
}

// keystores holds the secure settings by their digests.
type keystores map[string]map[string][]byte

// keystore writes the secure settings, and so settles whether all that pods mount exists.
func (p *pass) keystore(ctx context.Context) error {
	use, known := keystoreUseOf(p.es), p.knownKeystores()
	settings, usable := p.secureSettings()
	var digest string
	switch {
	case !usable:
		// The last content that could be used stays in force.
		digest = cmp.Or(use.wanted, cmp.Or(use.granted...), p.own(names.Keystore(p.es.Name)).Annotations[annotationDigest])
		if settings = known[digest]; settings == nil {
			// A new cluster waits, rather than start without its settings and restart for them.
			p.result.SecureSettings, p.result.Complete = cmp.Or(use.granted...), use.started && len(use.granted) == 0
			_, err := p.saveKeystores(ctx, use.granted, known, nil)
			return err
		}
	case len(settings) > 0:
		digest = p.digestOf(settings, known, use)
		known[digest] = settings
	}

	complete, err := p.saveKeystores(ctx, distinct(use.granted, []string{digest}), known, settings)
	if err != nil || !complete {
		p.result.SecureSettings = cmp.Or(use.granted...)
		return err
	}
	p.result.SecureSettings, p.result.Complete = digest, true
	if use.settledOn(digest) {
		return p.settleKeystores(ctx, digest, known)
	}
	return p.holdSettledKeystore(ctx, cmp.Or(cmp.Or(use.granted...), digest), known)
}

// knownKeystores is the content that our Secrets still hold.
func (p *pass) knownKeystores() keystores {
	known := keystores{}
	settled := p.own(names.Keystore(p.es.Name))
	if digest := settled.Annotations[annotationDigest]; digest != "" {
		known[digest] = settled.Data
	}
	for name := range p.secrets {
		if digest, ok := names.ParseKeystore(p.es.Name, name); ok && p.own(name).Annotations[annotationDigest] == digest {
			known[digest] = p.own(name).Data
		}
	}
	return known
}

// digestOf gives the same data the same digest even under a new key. So losing the key restarts nothing, and
// putting a Secret back gives the old revision again.
func (p *pass) digestOf(settings map[string][]byte, known keystores, use keystoreUse) string {
	fresh := p.vault.digestOf("keystore", settings)
	for _, digest := range slices.Concat(use.granted, slices.Sorted(maps.Keys(known))) {
		if digest == fresh || maps.EqualFunc(settings, known[digest], bytes.Equal) {
			return digest
		}
	}
	return fresh
}

// saveKeystores gives each digest its Secret, and reports whether none of their names is taken. If a digest's content
// is lost, the settled keystore stands in for it, or else the present settings, so that its pods can still start.
func (p *pass) saveKeystores(ctx context.Context, digests []string, known keystores, present map[string][]byte) (complete bool, err error) {
	complete = true
	for _, digest := range digests {
		name := names.KeystoreOf(p.es.Name, digest)
		if _, read := p.secrets[name]; !read {
			if err := p.readOwn(ctx, name, false, p.live); err != nil {
				return false, err
			}
		}
		data := known[digest]
		for _, standIn := range []map[string][]byte{p.own(name).Data, p.own(names.Keystore(p.es.Name)).Data, present} {
			if data == nil {
				data = standIn
			}
		}
		if data == nil {
			continue
		}
		if err := p.saveUnique(ctx, name, data, known.annotations(digest), known[digest] == nil, lostKeystore); p.taken(err) {
			complete = false
		} else if err != nil {
			return false, err
		}
	}
	return complete, nil
}

// holdSettledKeystore keeps the settled keystore as it is. One that is missing gets the content of the oldest digest in use.
func (p *pass) holdSettledKeystore(ctx context.Context, oldest string, known keystores) error {
	current := p.own(names.Keystore(p.es.Name))
	digest, data := current.Annotations[annotationDigest], current.Data
	switch {
	case current.Name == "" && oldest == "":
		return nil
	case current.Name == "":
		digest, data = oldest, p.own(names.KeystoreOf(p.es.Name, oldest)).Data
	case known[digest] != nil:
		data = known[digest]
	}
	return p.saveSettledKeystore(ctx, data, known.annotations(digest))
}

// settleKeystores makes a digest's content the settled keystore, and deletes the Secrets that no pod needs any more.
func (p *pass) settleKeystores(ctx context.Context, digest string, known keystores) error {
	for _, name := range slices.Sorted(maps.Keys(p.secrets)) {
		other, ok := names.ParseKeystore(p.es.Name, name)
		unused := ok && other != digest || name == names.Keystore(p.es.Name) && digest == ""
		if secret := p.own(name); unused && secret.Name != "" {
			delete(p.secrets, name)
			if err := p.writer.Delete(ctx, p.es, secret); err != nil {
				return err
			}
		}
	}
	if digest == "" {
		return nil
	}
	return p.saveSettledKeystore(ctx, known[digest], known.annotations(digest))
}

func (p *pass) saveSettledKeystore(ctx context.Context, data map[string][]byte, annotations map[string]string) error {
	if err := p.save(ctx, names.Keystore(p.es.Name), data, annotations); !p.taken(err) {
		return err
	}
	return nil
}

// annotations are those of a Secret for a digest. Only the true content is marked with it.
func (k keystores) annotations(digest string) map[string]string {
	if k[digest] == nil {
		return nil
	}
	return map[string]string{annotationDigest: digest}
}

// distinct joins lists of digests in their order, without repeats and without the empty digest.
func distinct(lists ...[]string) (digests []string) {
	for _, digest := range slices.Concat(lists...) {
		if digest != "" && !slices.Contains(digests, digest) {
			digests = append(digests, digest)
		}
	}
	return digests
}
