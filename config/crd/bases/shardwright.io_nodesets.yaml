---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: nodesets.shardwright.io
spec:
  group: shardwright.io
  names:
    kind: NodeSet
    listKind: NodeSetList
    plural: nodesets
    singular: nodeset
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - description: The size that the spec or an autoscaler asks for.
      jsonPath: .spec.replicas
      name: Wanted
      type: integer
    - description: How many pods the operator lets the set run now. It moves towards
        the wanted size as each step becomes safe.
      jsonPath: .spec.grant.size
      name: Granted
      type: integer
    - jsonPath: .status.readyReplicas
      name: Ready
      type: integer
    - jsonPath: .status.updatedReplicas
      name: Updated
      type: integer
    - jsonPath: .spec.grant.template.version
      name: Version
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: NodeSet is one set of an Elasticsearch. The operator creates
          it; users scale it or ask it to restart.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: NodeSetSpec is the size that is asked for, and the grant
              that the operator has decided on.
            properties:
              cluster:
                description: Cluster is the name of the Elasticsearch.
                type: string
              grant:
                description: Grant is a copy of the ledger's entry. One that differs
                  from the ledger is ignored and put right.
                properties:
                  claims:
                    description: Claims are each node's claims, the default one included.
                    items:
                      description: ClaimTemplate is one of each node's claims.
                      properties:
                        annotations:
                          additionalProperties:
                            type: string
                          type: object
                        labels:
                          additionalProperties:
                            type: string
                          type: object
                        name:
                          type: string
                        spec:
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                      required:
                      - name
                      - spec
                      type: object
                    type: array
                  lastGood:
                    description: LastGood is what lost pods come back on while the
                      template is on trial.
                    properties:
                      handingOver:
                        description: HandingOver is true for the moment in which the
                          StatefulSet has the new template, to make the pods that
                          try it.
                        type: boolean
                      revision:
                        description: Revision is a digest of the whole template.
                        type: string
                      sameConfig:
                        description: SameConfig is true if the config is that of the
                          new template.
                        type: boolean
                      samePodTemplate:
                        description: SamePodTemplate is true if the pod template is
                          that of the new template.
                        type: boolean
                      template:
                        description: Template lacks the parts that are the same in
                          the new template, because they can be large.
                        properties:
                          attributes:
                            description: Attributes are the set's own and the cluster's
                              defaults, sorted by name.
                            items:
                              description: Attribute is a node.attr.* setting and
                                the source of its value.
                              properties:
                                name:
                                  description: Name is what follows "node.attr.".
                                  maxLength: 128
                                  type: string
                                value:
                                  description: Value is a literal.
                                  maxLength: 256
                                  type: string
                                valueFrom:
                                  description: ValueFrom takes the value from the
                                    pod or its Kubernetes node.
                                  properties:
                                    fieldRef:
                                      description: FieldRef is a field of the pod,
                                        as in the downward API.
                                      properties:
                                        fieldPath:
                                          description: FieldPath is the field, such
                                            as spec.nodeName or metadata.labels['team'].
                                          maxLength: 512
                                          type: string
                                      required:
                                      - fieldPath
                                      type: object
                                    nodeLabel:
                                      description: NodeLabel is a label of the Kubernetes
                                        node on which the pod runs.
                                      properties:
                                        key:
                                          description: Key is the label's key, such
                                            as topology.kubernetes.io/zone.
                                          maxLength: 317
                                          type: string
                                      required:
                                      - key
                                      type: object
                                  type: object
                              required:
                              - name
                              type: object
                            type: array
                          clusterRestart:
                            description: ClusterRestart is the last value of the restart
                              annotation on the Elasticsearch.
                            type: string
                          config:
                            description: Config is the user's settings as a JSON object
                              with flat keys.
                            type: string
                          distribution:
                            description: Distribution is a build of Elasticsearch.
                            enum:
                            - Default
                            - OSS
                            type: string
                          https:
                            description: HTTPS is whether HTTP is served over TLS.
                            type: boolean
                          image:
                            type: string
                          oneMasterPerHost:
                            description: OneMasterPerHost is whether the pods are
                              masters that may not share a host with another master.
                            type: boolean
                          podTemplate:
                            description: PodTemplate is the user's pod template as
                              JSON.
                            type: string
                          roles:
                            description: Roles are the roles that the config amounts
                              to, sorted.
                            items:
                              type: string
                            type: array
                          secureSettings:
                            description: SecureSettings is a keyed digest of the keystore's
                              content, or empty without one.
                            type: string
                          setRestart:
                            description: SetRestart is the last value of the restart
                              annotation on the NodeSet.
                            type: string
                          snapshotClaims:
                            description: SnapshotClaims names the claims that are
                              mounted for snapshot repositories, sorted.
                            items:
                              type: string
                            type: array
                          spreadOver:
                            description: SpreadOver holds the keys of the node labels
                              behind awareness attributes, sorted.
                            items:
                              type: string
                            type: array
                          version:
                            type: string
                        required:
                        - image
                        - version
                        type: object
                    required:
                    - revision
                    - template
                    type: object
                  outdatedClaims:
                    description: OutdatedClaims are to be replaced, because their
                      templates now have another storage class or a smaller size.
                    items:
                      description: |-
                        UID is a type that holds unique ID values, including UUIDs.  Because we
                        don't ONLY use UUIDs, this is an alias to string.  Being a type captures
                        intent and helps make sure that UIDs and names do not get conflated.
                      type: string
                    type: array
                  revision:
                    description: Revision is a digest of the template. A pod with
                      another revision is outdated.
                    type: string
                  sequence:
                    description: Sequence is the ledger's sequence when this grant
                      last changed.
                    format: int64
                    type: integer
                  size:
                    description: Size is the number of pods.
                    format: int32
                    type: integer
                  sizesBefore:
                    additionalProperties:
                      format: int64
                      type: integer
                    description: SizesBefore gives, by the name of the template, its
                      size in bytes when the first of those became outdated.
                    type: object
                  template:
                    description: Template is everything that takes a restart to change.
                    properties:
                      attributes:
                        description: Attributes are the set's own and the cluster's
                          defaults, sorted by name.
                        items:
                          description: Attribute is a node.attr.* setting and the
                            source of its value.
                          properties:
                            name:
                              description: Name is what follows "node.attr.".
                              maxLength: 128
                              type: string
                            value:
                              description: Value is a literal.
                              maxLength: 256
                              type: string
                            valueFrom:
                              description: ValueFrom takes the value from the pod
                                or its Kubernetes node.
                              properties:
                                fieldRef:
                                  description: FieldRef is a field of the pod, as
                                    in the downward API.
                                  properties:
                                    fieldPath:
                                      description: FieldPath is the field, such as
                                        spec.nodeName or metadata.labels['team'].
                                      maxLength: 512
                                      type: string
                                  required:
                                  - fieldPath
                                  type: object
                                nodeLabel:
                                  description: NodeLabel is a label of the Kubernetes
                                    node on which the pod runs.
                                  properties:
                                    key:
                                      description: Key is the label's key, such as
                                        topology.kubernetes.io/zone.
                                      maxLength: 317
                                      type: string
                                  required:
                                  - key
                                  type: object
                              type: object
                          required:
                          - name
                          type: object
                        type: array
                      clusterRestart:
                        description: ClusterRestart is the last value of the restart
                          annotation on the Elasticsearch.
                        type: string
                      config:
                        description: Config is the user's settings as a JSON object
                          with flat keys.
                        type: string
                      distribution:
                        description: Distribution is a build of Elasticsearch.
                        enum:
                        - Default
                        - OSS
                        type: string
                      https:
                        description: HTTPS is whether HTTP is served over TLS.
                        type: boolean
                      image:
                        type: string
                      oneMasterPerHost:
                        description: OneMasterPerHost is whether the pods are masters
                          that may not share a host with another master.
                        type: boolean
                      podTemplate:
                        description: PodTemplate is the user's pod template as JSON.
                        type: string
                      roles:
                        description: Roles are the roles that the config amounts to,
                          sorted.
                        items:
                          type: string
                        type: array
                      secureSettings:
                        description: SecureSettings is a keyed digest of the keystore's
                          content, or empty without one.
                        type: string
                      setRestart:
                        description: SetRestart is the last value of the restart annotation
                          on the NodeSet.
                        type: string
                      snapshotClaims:
                        description: SnapshotClaims names the claims that are mounted
                          for snapshot repositories, sorted.
                        items:
                          type: string
                        type: array
                      spreadOver:
                        description: SpreadOver holds the keys of the node labels
                          behind awareness attributes, sorted.
                        items:
                          type: string
                        type: array
                      version:
                        type: string
                    required:
                    - image
                    - version
                    type: object
                required:
                - revision
                - sequence
                - size
                - template
                type: object
              replicas:
                description: |-
                  Replicas is the wanted size. It is the user's or an autoscaler's if the set has scaling, and
                  otherwise a copy of count. It never reaches a StatefulSet directly.
                format: int32
                minimum: 0
                type: integer
              set:
                description: Set is the set's name in the Elasticsearch.
                type: string
            required:
            - cluster
            - grant
            - replicas
            - set
            type: object
          status:
            default:
              observedGeneration: -1
            description: NodeSetStatus is the state of a set's pods.
            properties:
              conditions:
                description: Conditions are Ready, Reconciling and Stalled, as kstatus
                  reads them.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              observedGeneration:
                description: ObservedGeneration is the generation that this status
                  describes.
                format: int64
                type: integer
              readyReplicas:
                description: ReadyReplicas is the number of ready pods.
                format: int32
                type: integer
              replicas:
                description: Replicas is the number of pods.
                format: int32
                type: integer
              selector:
                description: Selector selects the pods, for autoscalers.
                type: string
              updatedReplicas:
                description: UpdatedReplicas is the number of pods of the granted
                  revision.
                format: int32
                type: integer
              waits:
                description: Waits is what keeps the grant from being carried out.
                  The Elasticsearch repeats them.
                items:
                  description: Wait is one thing that keeps a cluster from its spec.
                  properties:
                    message:
                      description: Message names the node, shard or object concerned.
                      type: string
                    reason:
                      description: Reason is a name to look up in the troubleshooting
                        guide.
                      type: string
                    remedy:
                      description: 'Remedy is what a person can do. A wait with a
                        remedy is not expected to end by itself: it stalls the cluster.'
                      type: string
                  required:
                  - message
                  - reason
                  type: object
                type: array
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: .status.selector
        specReplicasPath: .spec.replicas
        statusReplicasPath: .status.replicas
      status: {}
