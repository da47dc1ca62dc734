package credentials_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/security/credentials"
)

func withSettings(t *testing.T) *fixture {
	f := newFixture(t)
	f.put("all", data{"s3.key": "overridden", "s3.id": "id\n"})
	f.put("some", data{"key": "hunter2", "unused": "x"})
	f.es.Spec.SecureSettings = []v1.SecretSource{{SecretName: "all"}, {SecretName: "some", Entries: []v1.KeyToPath{{Key: "key", Path: "s3.key"}}}}
	return f
}

func (f *fixture) grant(digest string) {
	f.es.Status.Orchestration = &v1.Orchestration{Sets: []v1.SetGrant{{Grant: v1.Grant{Template: v1.NodeTemplate{SecureSettings: digest}}}}}
}

// try grants a digest, and keeps the one that was granted as the last good.
func (f *fixture) try(digest string) {
	good := f.es.Status.Orchestration.Sets[0].OnLastGood().Template
	f.grant(digest)
	set := &f.es.Status.Orchestration.Sets[0]
	set.LastGood = v1.NewLastGood("good", good, set.Template)
	f.es.Status.Phase, f.es.Status.SecureSettings = v1.PhaseApplyingChanges, digest
}

// settle has every pod run with a digest.
func (f *fixture) settle(digest string) {
	f.grant(digest)
	f.es.Status.Phase, f.es.Status.SecureSettings = v1.PhaseReady, digest
	f.reconcile()
}

func keystoreOf(digest string) string { return names.KeystoreOf("logs", digest) }

// keystores gives the value of s3.key in each keystore Secret.
func (f *fixture) keystores() data {
	var list corev1.SecretList
	f.Expect(f.server.List(f.ctx, &list)).To(Succeed())
	found := data{}
	for _, secret := range list.Items {
		if strings.HasPrefix(secret.Name, keystoreSecret) {
			found[secret.Name] = string(secret.Data["s3.key"])
		}
	}
	return found
}

// onTrial is a cluster that had settled on the value hunter2, and has been granted another.
func onTrial(t *testing.T) (f *fixture, good, tried string) {
	f = withSettings(t)
	good = f.reconcile().SecureSettings
	f.settle(good)
	f.put("some", data{"key": "changed"})
	tried = f.reconcile().SecureSettings
	f.Expect(f.keystores()).To(Equal(data{keystoreSecret: "hunter2", keystoreOf(good): "hunter2", keystoreOf(tried): "changed"}), "the status still says Ready")
	f.try(tried)
	return f, good, tried
}

func TestOldPodsKeepTheirSettingsUntilTheClusterHasSettled(t *testing.T) {
	f, good, tried := onTrial(t)
	both := data{keystoreSecret: "hunter2", keystoreOf(good): "hunter2", keystoreOf(tried): "changed"}
	f.reconcile()
	f.expectSettled()
	f.Expect(f.keystores()).To(Equal(both))

	f.grant(tried)
	f.reconcile()
	f.Expect(f.keystores()).To(Equal(both), "the trial is over, but not the roll")

	f.settle(tried)
	f.Expect(f.keystores()).To(Equal(data{keystoreSecret: "changed", keystoreOf(tried): "changed"}))
	f.expectSettled()
}

func TestPuttingASecretBackGivesTheOldDigestEvenUnderANewKey(t *testing.T) {
	f, good, tried := onTrial(t)
	f.remove(operatorSecret)
	f.restart()
	f.Expect(f.reconcile().SecureSettings).To(Equal(tried))
	f.put("some", data{"key": "hunter2"})
	f.Expect(f.reconcile().SecureSettings).To(Equal(good))
	f.Expect(f.keystores()).To(HaveKey(keystoreOf(tried)))
	f.settle(good)
	f.Expect(f.keystores()).To(Equal(data{keystoreSecret: "hunter2", keystoreOf(good): "hunter2"}))
}

func TestSettingsOnTrialStayWhileTheirSecretIsUnusable(t *testing.T) {
	f, _, tried := onTrial(t)
	f.remove("some")
	f.restart()
	f.Expect(f.reconcile()).To(And(HaveField("SecureSettings", tried), HaveField("Complete", true)))
	f.Expect(f.manager.Access(f.ctx, f.es)).To(HaveField("SecureSettings", tried))
}

func TestALostKeystoreIsMadeAgain(t *testing.T) {
	f, good, tried := onTrial(t)
	want := f.keystores()
	// The last is also how an earlier release leaves a cluster.
	for _, lost := range [][]string{{keystoreSecret}, {keystoreOf(tried)}, {keystoreOf(good)}, {keystoreOf(good), keystoreOf(tried)}} {
		for _, name := range lost {
			f.remove(name)
		}
		f.restart()
		f.Expect(f.reconcile().SecureSettings).To(Equal(tried))
		f.Expect(f.keystores()).To(Equal(want), "after the loss of %s", lost)
		f.expectSettled()
	}
}

func TestAStandInDoesNotPassForTheLostSettings(t *testing.T) {
	f, good, tried := onTrial(t)
	f.remove(keystoreSecret)
	f.remove(keystoreOf(good))
	for range 2 {
		f.Expect(f.reconcile().SecureSettings).To(Equal(tried))
		f.Expect(f.keystores()).To(HaveKeyWithValue(keystoreOf(good), "changed"))
		f.restart()
	}
	f.expectSettled()

	f.put("some", data{"key": "hunter2"})
	f.Expect(f.reconcile().SecureSettings).To(Equal(good))
	f.Expect(f.keystores()).To(HaveKeyWithValue(keystoreOf(good), "hunter2"))
}

func TestAnotherOwnersSecretIsNoKeystore(t *testing.T) {
	f, good, tried := onTrial(t)
	f.settle(good)
	f.remove(keystoreOf(tried))
	f.put(keystoreOf(tried), data{"s3.key": "theirs"})
	f.restart()
	f.Expect(f.reconcile()).To(And(
		HaveField("SecureSettings", good), HaveField("Complete", false), HaveField("Waits", ConsistOf(HaveField("Reason", v1.ReasonNameTaken)))))

	f.put("some", data{"key": "hunter2"})
	f.Expect(f.reconcile().Waits).To(BeEmpty())
	f.Expect(f.keystores()).To(HaveKeyWithValue(keystoreOf(tried), "theirs"))
}

func TestTheDigestFollowsTheDataAndNothingElse(t *testing.T) {
	f := withSettings(t)
	digest := f.reconcile().SecureSettings
	f.Expect(f.content(keystoreSecret)).To(Equal(data{"s3.key": "hunter2", "s3.id": "id\n"}))
	f.Expect(withSettings(t).reconcile().SecureSettings).NotTo(Equal(digest), "it is keyed")

	f.put("some", data{"key": "changed"})
	f.Expect(f.reconcile().SecureSettings).NotTo(Equal(digest))
	for _, event := range []func(){
		func() { f.put("some", data{"key": "hunter2"}) },
		f.restart,
		func() { f.remove(keystoreSecret) },
		func() { f.put(keystoreSecret, data{"stray": "x"}) },
		func() { f.remove(keystoreOf(digest)) },
		func() { f.put(keystoreOf(digest), data{"stray": "x"}) },
		func() { f.remove(operatorSecret) },
	} {
		event()
		f.Expect(f.reconcile().SecureSettings).To(Equal(digest))
		f.Expect(f.content(keystoreSecret)).To(HaveLen(2))
		f.Expect(f.content(keystoreOf(digest))).To(HaveLen(2))
	}
}

func TestUnusableSettingsKeepTheLastGoodOnes(t *testing.T) {
	f := withSettings(t)
	digest, before := f.reconcile().SecureSettings, f.content(keystoreSecret)
	for cause, content := range map[string]data{
		"not the name of a setting": {"--help": "hunter2"},
		"more than the 1 MiB":       {"big": string(make([]byte, 1<<20))},
	} {
		f.put("all", content)
		result := f.reconcile()
		f.Expect(result.Waits).To(unusable(cause))
		f.Expect(result.SecureSettings).To(Equal(digest))
		f.Expect(result.Complete).To(BeTrue())
		f.Expect(f.content(keystoreSecret)).To(Equal(before))
	}
}

func TestOnlyANewClusterWaitsForItsFirstSettings(t *testing.T) {
	f := withSettings(t)
	f.put("some", data{"other": "hunter2"})
	result := f.reconcile()
	f.Expect(result.Waits).To(unusable(`lacks the key "key"`))
	f.Expect(result.Complete).To(BeFalse())
	f.grant("")
	f.Expect(f.reconcile().Complete).To(BeTrue())
}

func TestTheKeystoreOutlivesThePodsThatMountIt(t *testing.T) {
	f := withSettings(t)
	f.grant(f.reconcile().SecureSettings)
	f.es.Status.Phase = v1.PhaseReady
	f.edit(func(spec *v1.ElasticsearchSpec) { spec.SecureSettings = nil })
	f.Expect(f.reconcile().SecureSettings).To(BeEmpty())
	f.Expect(f.secret(keystoreSecret)).NotTo(BeNil())

	f.grant("")
	f.es.Status.Phase, f.es.Status.ObservedGeneration = v1.PhaseApplyingChanges, f.es.Generation
	f.reconcile()
	f.Expect(f.secret(keystoreSecret)).NotTo(BeNil())

	f.es.Status.Phase = v1.PhaseReady
	f.reconcile()
	f.Expect(f.keystores()).To(BeEmpty())
	f.expectSettled()
}

func TestOSSHasOnlyTheKeystore(t *testing.T) {
	plain := newFixture(t)
	plain.es.Spec.Distribution = v1.DistributionOSS
	plain.Expect(plain.reconcile()).To(Equal(credentials.Result{Complete: true}))
	plain.Expect(plain.requests).To(BeEmpty())

	f := withSettings(t)
	f.es.Spec.Distribution = v1.DistributionOSS
	result := f.reconcile()
	f.Expect(result).To(Equal(credentials.Result{Complete: true, SecureSettings: result.SecureSettings}))
	f.Expect(f.requests).To(ConsistOf("get logs", "create "+operatorSecret, "create "+keystoreOf(result.SecureSettings), "create "+keystoreSecret))
	f.Expect(f.content(operatorSecret)).To(HaveLen(1))
	f.manager.Forget(client.ObjectKeyFromObject(f.es))
	f.Expect(f.watched).To(BeEmpty())
}
