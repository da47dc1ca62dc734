package credentials_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
)

func (f *fixture) grantDigest(digest string) {
	f.es.Status.Orchestration = &v1.Orchestration{Sets: []v1.SetGrant{{Name: "all", Grant: v1.Grant{Template: v1.NodeTemplate{SecureSettings: digest}}}}}
}

func TestOnlyALostSecretWithNewContentIsReportedAndOnlyOnce(t *testing.T) {
	for secret, reported := range map[string]bool{operatorSecret: true, nodeSecret: true, elasticSecret: true, publicSecret: false} {
		t.Run(secret, func(t *testing.T) {
			f := newFixture(t)
			f.Expect(f.reconcile().Regenerated).To(BeEmpty())
			f.grantDigest("")
			f.remove(secret)
			f.restart()
			if reported {
				f.Expect(f.reconcile().Regenerated).To(ConsistOf(HaveField("Secret", secret)))
			}
			f.Expect(f.reconcile().Regenerated).To(BeEmpty())
			f.Expect(f.secret(secret)).NotTo(BeNil())
		})
	}
}

func TestALossIsReportedAlthoughALaterWriteFails(t *testing.T) {
	f := newFixture(t)
	f.reconcile()
	f.remove(elasticSecret)
	f.crashAfter = 2
	result, err := f.manager.Reconcile(f.ctx, f.es, f.extras, f.now)
	f.Expect(err).To(MatchError(errCrash))
	f.Expect(result.Regenerated).To(ConsistOf(HaveField("Secret", elasticSecret)))
}

func TestTheFirstPasswordAfterTheFileRealmsElasticIsNoLoss(t *testing.T) {
	f := newFixture(t)
	f.put("staff", data{"users": "elastic:$2a$04$" + strings.Repeat("a", 53)})
	f.edit(func(spec *v1.ElasticsearchSpec) { spec.Auth.FileRealm = []v1.SecretRef{{SecretName: "staff"}} })
	f.reconcile()
	f.grantDigest("")
	f.Expect(f.secret(elasticSecret)).To(BeNil())
	f.edit(func(spec *v1.ElasticsearchSpec) { spec.Auth.FileRealm = nil })
	f.Expect(f.reconcile().Regenerated).To(BeEmpty())
	f.Expect(f.secret(elasticSecret)).NotTo(BeNil())
}

func TestAKeystoreIsReportedOnlyIfItsContentIsLost(t *testing.T) {
	f := newFixture(t)
	f.put("s3", data{"a.key": "one"})
	f.edit(func(spec *v1.ElasticsearchSpec) { spec.SecureSettings = []v1.SecretSource{{SecretName: "s3"}} })
	digest := f.reconcile().SecureSettings
	f.grantDigest(digest)
	f.remove(names.KeystoreOf("logs", digest))
	f.Expect(f.reconcile().Regenerated).To(BeEmpty())

	f.put("s3", data{"a.key": "two"})
	f.remove(names.KeystoreOf("logs", digest))
	f.remove(keystoreSecret)
	f.Expect(f.reconcile().Regenerated).To(ConsistOf(HaveField("Secret", names.KeystoreOf("logs", digest))))
}
