# Settings for crd-ref-docs, which writes docs/api.md.
processor:
  ignoreTypes: ["(Elasticsearch|NodeSet)List$"]
  ignoreFields: ["TypeMeta$"]
render:
  kubernetesVersion: "1.34"
