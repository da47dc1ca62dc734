package v1

import corev1 "k8s.io/api/core/v1"

// Conditions that warn of what breaks clients. Neither affects Ready, and each is absent where it does not apply.
const (
	// ConditionCertificateChainComplete is false while the user's own HTTP certificate lacks an intermediate certificate.
	ConditionCertificateChainComplete = "CertificateChainComplete"
	// ConditionRolesDefined is false while a user of spec.auth.fileRealm has a role that does not exist.
	ConditionRolesDefined = "RolesDefined"
)

// Reasons about certificates and the operator's Secrets.
const (
	ReasonIntermediateMissing = "IntermediateMissing"
	ReasonIssuerUnknown       = "IssuerUnknown"
	ReasonSecretRegenerated   = "SecretRegenerated"
)

// HTTP configures how clients reach the cluster.
type HTTP struct {
	// Service is merged over the operator's HTTP Service.
	// +optional
	Service ServiceTemplate `json:"service,omitzero"`
	// TLS configures the certificate that clients see.
	// +optional
	TLS TLS `json:"tls,omitzero"`
}

// ServiceTemplate customises a Service.
type ServiceTemplate struct {
	// +optional
	Metadata Metadata `json:"metadata,omitzero"`
	// +optional
	Spec corev1.ServiceSpec `json:"spec,omitzero"`
}

// TLS configures the HTTP certificate.
type TLS struct {
	// Certificate names a Secret with tls.crt, tls.key and optionally ca.crt, to serve in place of the operator's.
	// +optional
	Certificate SecretRef `json:"certificate,omitzero"`
	// SelfSignedCertificate configures the certificate that the operator issues.
	// +optional
	SelfSignedCertificate SelfSignedCertificate `json:"selfSignedCertificate,omitzero"`
}

// Enabled reports whether HTTP is served over TLS, on a distribution that has it.
func (t TLS) Enabled() bool {
	return t.Certificate.SecretName != "" || !t.SelfSignedCertificate.Disabled
}

// SelfSignedCertificate configures the certificate that the operator issues.
type SelfSignedCertificate struct {
	// Disabled serves plain HTTP, unless a certificate is given.
	Disabled bool `json:"disabled,omitempty"`
	// SubjectAltNames are added to the Service's own names.
	// +kubebuilder:validation:MaxItems=100
	SubjectAltNames []SubjectAltName `json:"subjectAltNames,omitempty"`
}

// SubjectAltName is a DNS name or an IP address.
type SubjectAltName struct {
	DNS string `json:"dns,omitempty"`
	IP  string `json:"ip,omitempty"`
}

// Transport configures the connections between nodes.
type Transport struct {
	// TLS says whose certificates the nodes accept.
	// +optional
	TLS TransportTLS `json:"tls,omitzero"`
}

// TransportTLS says whose certificates the nodes accept.
type TransportTLS struct {
	// CertificateAuthorities names a ConfigMap whose key ca.crt holds authorities to trust beside the cluster's own,
	// such as that of a remote cluster. A change restarts nothing.
	// +optional
	CertificateAuthorities ConfigMapRef `json:"certificateAuthorities,omitzero"`
}

// ConfigMapRef names a ConfigMap in the cluster's namespace.
type ConfigMapRef struct {
	// +kubebuilder:validation:MaxLength=253
	ConfigMapName string `json:"configMapName,omitempty"`
}

// Auth adds users and roles.
type Auth struct {
	// FileRealm names Secrets with the keys users and users_roles, or with username, password and roles.
	// +kubebuilder:validation:MaxItems=100
	FileRealm []SecretRef `json:"fileRealm,omitempty"`
	// Roles names Secrets with the key roles.yml.
	// +kubebuilder:validation:MaxItems=100
	Roles []SecretRef `json:"roles,omitempty"`
}

// SecretRef names a Secret in the cluster's namespace.
type SecretRef struct {
	// +kubebuilder:validation:MaxLength=253
	SecretName string `json:"secretName,omitempty"`
}

// SecretSource fills keystore settings from a Secret.
type SecretSource struct {
	// SecretName names a Secret in the cluster's namespace.
	// +kubebuilder:validation:MaxLength=253
	SecretName string `json:"secretName"`
	// Entries picks and renames keys. Without it, every key is a setting.
	// +kubebuilder:validation:MaxItems=256
	Entries []KeyToPath `json:"entries,omitempty"`
}

// KeyToPath maps a key of a Secret to a keystore setting.
type KeyToPath struct {
	// Key is the key in the Secret.
	Key string `json:"key"`
	// Path is the setting's name. The default is the key.
	Path string `json:"path,omitempty"`
}
