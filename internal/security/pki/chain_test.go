package pki_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/shardwright/shardwright/internal/security/pki"
)

func TestJudgeChain(t *testing.T) {
	keys := map[*x509.Certificate]*ecdsa.PrivateKey{}
	issue := func(name string, issuer *x509.Certificate, issuerURLs ...string) *x509.Certificate {
		key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
		template := &x509.Certificate{Subject: pkix.Name{CommonName: name}, IsCA: true, BasicConstraintsValid: true, IssuingCertificateURL: issuerURLs}
		if issuer == nil {
			issuer, keys[template] = template, key
		}
		cert := must(x509.ParseCertificate(must(x509.CreateCertificate(rand.Reader, template, issuer, key.Public(), keys[issuer]))))
		keys[cert] = key
		return cert
	}
	root, namesake := issue("root", nil), issue("root", nil)
	upper := issue("upper", root)
	lower := issue("lower", upper)
	direct, leaf, deep, public := issue("a", root), issue("b", upper), issue("c", lower), issue("d", upper, "http://ca.example.test/upper")
	type certs = []*x509.Certificate
	for name, c := range map[string]struct {
		chain, authorities certs
		want               pki.ChainVerdict
	}{
		"self-signed":                         {certs{root}, nil, pki.ChainComplete},
		"issued by the root":                  {certs{direct}, certs{root}, pki.ChainComplete},
		"with its intermediate":               {certs{leaf, upper}, certs{root}, pki.ChainComplete},
		"with it, and no authority":           {certs{leaf, upper}, nil, pki.ChainComplete},
		"with it, which is the authority":     {certs{leaf, upper}, certs{upper}, pki.ChainComplete},
		"without it":                          {certs{leaf}, certs{root}, pki.ChainLacksIntermediate},
		"with it only among the authorities":  {certs{leaf}, certs{upper, root}, pki.ChainLacksIntermediate},
		"with one of two":                     {certs{deep, lower}, certs{root}, pki.ChainLacksIntermediate},
		"from another root of the same name":  {certs{direct}, certs{namesake}, pki.ChainLacksIntermediate},
		"alone, from a public authority":      {certs{public}, nil, pki.ChainLacksIntermediate},
		"alone, with no word about an issuer": {certs{leaf}, nil, pki.ChainUndecided},
	} {
		NewWithT(t).Expect(pki.JudgeChain(c.chain, c.authorities)).To(Equal(c.want), name)
	}
}
