package credentials

import (
	"context"
	"slices"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
)

// Regenerated is a Secret of ours that was lost, and has been made again with other content.
type Regenerated struct {
	Secret string
	// Consequence says what is new in it, and what people have to do. It quotes nothing of the content.
	Consequence string
}

// What follows from the loss of each Secret. The others are made again with the content that they had.
const (
	lostVault     = "It has new certificate authorities, so clients and remote clusters have to read ca.crt again within 5 minutes"
	lostNodeFiles = "It has new certificates, and if a Secret that the spec names is missing or malformed, the copy that the operator kept of it is lost. " +
		"A client that trusts tls.crt, and not ca.crt, has to read it again"
	lostElastic  = "It has a new password for the user elastic, so clients that use the old one are refused"
	lostKeystore = "Its secure settings are lost, so pods that start from it get an earlier or later set of secure settings"
)

// saveUnique is save for a Secret whose content cannot be worked out again. existed is whether the cluster has had it before.
// Only a Secret that could be created is noted, so a stale cache raises no alarm.
func (p *pass) saveUnique(ctx context.Context, name string, data map[string][]byte, annotations map[string]string, existed bool, consequence string) error {
	lost := existed && p.secrets[name] == nil
	err := p.save(ctx, name, data, annotations)
	if lost && err == nil {
		p.last.regenerated = append(p.last.regenerated, Regenerated{name, consequence})
	}
	return err
}

// wasSecured reports whether the cluster has had its certificates and passwords before. No set is granted until they exist.
func (p *pass) wasSecured() bool {
	ledger := p.es.Status.Orchestration
	return p.last.own[names.NodeSecret(p.es.Name)] != "" ||
		ledger != nil && slices.ContainsFunc(ledger.Sets, func(set v1.SetGrant) bool { return set.Template.Distribution.Secured() })
}
