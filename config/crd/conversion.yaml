# No caBundle: it is injected at run time, and re-applying this must leave it alone.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: elasticsearches.shardwright.io
spec:
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig:
        service:
          name: shardwright-webhook-service
          namespace: shardwright-system
          path: /convert
