package pki

import (
	"bytes"
	"crypto/x509"
	"slices"
)

// ChainVerdict says whether a server's chain is enough for a client that trusts only the root authority.
type ChainVerdict int

// The verdicts.
const (
	// ChainComplete means that the chain leads to a root, or that nothing suggests otherwise.
	ChainComplete ChainVerdict = iota
	// ChainLacksIntermediate means that the issuer of the chain's last certificate is not a root, or not the given one.
	ChainLacksIntermediate
	// ChainUndecided is a certificate that came alone, so that its issuer may be a root or an intermediate.
	ChainUndecided
)

// JudgeChain judges a chain that is in order, given the authorities that came with it, which may be none.
func JudgeChain(chain, authorities []*x509.Certificate) ChainVerdict {
	for i, cert := range chain {
		// An intermediate that is itself among the authorities ends the chain, as when a root was never handed out.
		if isRoot(cert) || i > 0 && slices.ContainsFunc(authorities, cert.Equal) ||
			slices.ContainsFunc(authorities, func(a *x509.Certificate) bool { return isRoot(a) && issued(a, cert) }) {
			return ChainComplete
		}
	}
	switch {
	case len(authorities) > 0:
		return ChainLacksIntermediate
	case len(chain) > 1:
		return ChainComplete
	case len(chain[0].IssuingCertificateURL) > 0:
		// It says where to download its issuer. Public authorities do that, and none of them issues from its root.
		return ChainLacksIntermediate
	}
	return ChainUndecided
}

func isRoot(cert *x509.Certificate) bool { return bytes.Equal(cert.RawSubject, cert.RawIssuer) }

func issued(issuer, cert *x509.Certificate) bool {
	return bytes.Equal(issuer.RawSubject, cert.RawIssuer) && issuer.CheckSignature(cert.SignatureAlgorithm, cert.RawTBSCertificate, cert.Signature) == nil
}
