# An extra name in the certificate, a user, and keystore settings. Create the Secrets first:
#
#   kubectl create secret generic search-app --from-literal=username=app --from-literal=password=... --from-literal=roles=viewer
#   kubectl create secret generic snapshot-keys --from-literal=s3.client.default.access_key=... --from-literal=s3.client.default.secret_key=...
apiVersion: shardwright.io/v1
kind: Elasticsearch
metadata:
  name: secured
spec:
  version: 8.19.21
  http:
    tls:
      selfSignedCertificate:
        subjectAltNames:
        - dns: search.example.com
  auth:
    fileRealm:
    - secretName: search-app
  secureSettings:
  - secretName: snapshot-keys
  nodeSets:
  - name: default
    count: 3
