# shellcheck shell=bash
# The API server's certificate, and a kubeconfig each for people and for Kubernetes' own components.

write_credentials() (
  umask 077
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 -subj /CN=sandbox \
    -addext "subjectAltName=IP:$API,IP:10.96.0.1,DNS:kubernetes.default.svc" \
    -keyout "$SANDBOX_DIR/tls.key" -out "$SANDBOX_DIR/tls.crt" 2>/dev/null
  write_kubeconfig admin "$KUBECONFIG"
  # A name of their own lets the audit policy leave out their reads and heartbeats.
  write_kubeconfig sandbox-system "$SYSTEM_KUBECONFIG"
)

write_kubeconfig() {
  local user=$1 token
  token=$(openssl rand -hex 16)
  echo "$token,$user,$user,system:masters" >>"$SANDBOX_DIR/tokens.csv"
  cat >"$2" <<YAML
apiVersion: v1
kind: Config
current-context: sandbox
contexts: [{name: sandbox, context: {cluster: sandbox, user: $user}}]
users: [{name: $user, user: {token: "$token"}}]
clusters:
- name: sandbox
  cluster:
    server: https://$API:6443
    certificate-authority-data: $(base64 -w0 "$SANDBOX_DIR/tls.crt")
YAML
}
