# Settings for crd-ref-docs, which writes docs/reference/api.md.
processor:
  ignoreTypes: ["(Elasticsearch(User|Config|Snapshot|Restore)?|NodeSet)List$", "Attached$"]
  ignoreFields: ["TypeMeta$"]
render:
  kubernetesVersion: "1.34"
