package cli

import (
	"context"
	"crypto/tls"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	v1 "github.com/shardwright/shardwright/api/v1"
	"github.com/shardwright/shardwright/internal/names"
	"github.com/shardwright/shardwright/internal/security/pki"
)

const (
	elasticUser = "elastic"
	loginFlag   = "login-secret"
)

// login is a user of Elasticsearch. It is empty for a cluster without security.
type login struct{ name, password string }

func bindLogin(cmd *cobra.Command) *string {
	return cmd.Flags().String(loginFlag, "", "Sign in with the keys username and password of this Secret, and not as elastic")
}

// readLogin reads the user in the Secret of that name or, without a name, elastic.
func (c *connection) readLogin(ctx context.Context, es *v1.Elasticsearch, name string) (login, error) {
	if !es.Spec.Distribution.Secured() {
		return login{}, nil
	}
	secrets := c.core.Secrets(es.Namespace)
	if name == "" {
		return readElastic(ctx, secrets, es)
	}
	secret, err := secrets.Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return login{}, fmt.Errorf("reading the Secret of --%s: %w", loginFlag, err)
	}
	user := login{strings.TrimSpace(secretText(secret, corev1.BasicAuthUsernameKey)), secretText(secret, corev1.BasicAuthPasswordKey)}
	if user.name == "" || user.password == "" {
		return login{}, fmt.Errorf("the Secret %s lacks the key username or password: name one that has both, such as an ElasticsearchUser's", name)
	}
	return user, nil
}

func readElastic(ctx context.Context, secrets corev1client.SecretInterface, es *v1.Elasticsearch) (login, error) {
	name := names.ElasticUser(es.Name)
	secret, err := secrets.Get(ctx, name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err), err == nil && len(secret.Data[elasticUser]) == 0:
		return login{}, fmt.Errorf("the Secret %s does not hold the password of elastic: if spec.auth.fileRealm defines that user, "+
			"pass --%s with a Secret that has a username and a password", name, loginFlag)
	case err != nil:
		return login{}, fmt.Errorf("reading the password of elastic: %w", err)
	}
	return login{elasticUser, secretText(secret, elasticUser)}, nil
}

// secretText drops the byte order mark and the line end that editors add, as the operator does before it hashes a password.
func secretText(secret *corev1.Secret, key string) string {
	return strings.TrimRight(strings.TrimPrefix(string(secret.Data[key]), "\uFEFF"), "\r\n")
}

// readTrust accepts the certificate that the cluster publishes, and any that its authority has issued for the cluster's Service.
// The first is for a certificate of the user's, which may have other names and come without its authority.
func readTrust(ctx context.Context, secrets corev1client.SecretInterface, es *v1.Elasticsearch) (*tls.Config, error) {
	secret, err := secrets.Get(ctx, names.PublicCerts(es.Name), metav1.GetOptions{})
	if err != nil {
		return nil, fmt.Errorf("reading the certificate of %s: %w", es.Name, err)
	}
	chain, err := pki.ParseCertificates(secret.Data[corev1.TLSCertKey])
	if err != nil {
		return nil, fmt.Errorf("%s of the Secret %s cannot be used: %w. Check that the operator, which writes it, is running", corev1.TLSCertKey, secret.Name, err)
	}
	trust := pki.Trust{ServerName: names.HTTPService(es.Name) + "." + es.Namespace + ".svc", Pins: []string{pki.Fingerprint(chain[0])}}
	trust.Authorities, _ = pki.ParseCertificates(secret.Data["ca.crt"]) // Without an authority, only that certificate is accepted.
	return trust.Config(), nil
}
