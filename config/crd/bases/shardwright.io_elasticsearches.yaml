---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: elasticsearches.shardwright.io
spec:
  group: shardwright.io
  names:
    kind: Elasticsearch
    listKind: ElasticsearchList
    plural: elasticsearches
    shortNames:
    - es
    - swes
    singular: elasticsearch
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.health
      name: Health
      type: string
    - jsonPath: .status.availableNodes
      name: Nodes
      type: integer
    - jsonPath: .status.version
      name: Version
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: Elasticsearch is one Elasticsearch cluster.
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
            description: ElasticsearchSpec is the cluster that the user wants.
            properties:
              allocationAwareness:
                description: AllocationAwareness spreads the copies of each shard
                  over failure domains.
                properties:
                  attributes:
                    description: Attributes are the failure domains.
                    items:
                      description: AwarenessAttribute is an attribute that steers
                        allocation. Its value, if it has one, is every set's default.
                      properties:
                        forcedValues:
                          description: |-
                            ForcedValues are all the values there should be. While one has no node, its share of the
                            replicas stays unassigned and does not crowd the others.
                          items:
                            type: string
                          maxItems: 256
                          type: array
                        name:
                          description: Name is what follows "node.attr.".
                          maxLength: 128
                          type: string
                        value:
                          description: Value is a literal.
                          maxLength: 256
                          type: string
                        valueFrom:
                          description: ValueFrom takes the value from the pod or its
                            Kubernetes node.
                          properties:
                            fieldRef:
                              description: FieldRef is a field of the pod, as in the
                                downward API.
                              properties:
                                fieldPath:
                                  description: FieldPath is the field, such as spec.nodeName
                                    or metadata.labels['team'].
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
                                  description: Key is the label's key, such as topology.kubernetes.io/zone.
                                  maxLength: 317
                                  type: string
                              required:
                              - key
                              type: object
                          type: object
                      required:
                      - name
                      type: object
                    maxItems: 16
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                type: object
              auth:
                description: Auth adds users and roles to the file realm.
                properties:
                  fileRealm:
                    description: FileRealm names Secrets with the keys users and users_roles,
                      or with username, password and roles.
                    items:
                      description: SecretRef names a Secret in the cluster's namespace.
                      properties:
                        secretName:
                          maxLength: 253
                          type: string
                      type: object
                    maxItems: 100
                    type: array
                  roles:
                    description: Roles names Secrets with the key roles.yml.
                    items:
                      description: SecretRef names a Secret in the cluster's namespace.
                      properties:
                        secretName:
                          maxLength: 253
                          type: string
                      type: object
                    maxItems: 100
                    type: array
                type: object
              config:
                description: Config is elasticsearch.yml for every set, in nested,
                  dotted or mixed keys. A set's own keys win.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              distribution:
                description: |-
                  Distribution is Default, or OSS (up to 7.10), which has no X-Pack and so no TLS or users.
                  It cannot be changed.
                enum:
                - Default
                - OSS
                type: string
              http:
                description: HTTP configures the Service and the certificate that
                  clients see.
                properties:
                  service:
                    description: Service is merged over the operator's HTTP Service.
                    properties:
                      metadata:
                        description: Metadata is what a user may add to an object
                          that the operator creates.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            type: object
                        type: object
                      spec:
                        description: ServiceSpec describes the attributes that a user
                          creates on a service.
                        properties:
                          allocateLoadBalancerNodePorts:
                            description: |-
                              allocateLoadBalancerNodePorts defines if NodePorts will be automatically
                              allocated for services with type LoadBalancer.  Default is "true". It
                              may be set to "false" if the cluster load-balancer does not rely on
                              NodePorts.  If the caller requests specific NodePorts (by specifying a
                              value), those requests will be respected, regardless of this field.
                              This field may only be set for services with type LoadBalancer and will
                              be cleared if the type is changed to any other type.
                            type: boolean
                          clusterIP:
                            description: |-
                              clusterIP is the IP address of the service and is usually assigned
                              randomly. If an address is specified manually, is in-range (as per
                              system configuration), and is not in use, it will be allocated to the
                              service; otherwise creation of the service will fail. This field may not
                              be changed through updates unless the type field is also being changed
                              to ExternalName (which requires this field to be blank) or the type
                              field is being changed from ExternalName (in which case this field may
                              optionally be specified, as describe above).  Valid values are "None",
                              empty string (""), or a valid IP address. Setting this to "None" makes a
                              "headless service" (no virtual IP), which is useful when direct endpoint
                              connections are preferred and proxying is not required.  Only applies to
                              types ClusterIP, NodePort, and LoadBalancer. If this field is specified
                              when creating a Service of type ExternalName, creation will fail. This
                              field will be wiped when updating a Service to type ExternalName.
                              More info: https://kubernetes.io/docs/concepts/services-networking/service/#virtual-ips-and-service-proxies
                            type: string
                          clusterIPs:
                            description: |-
                              ClusterIPs is a list of IP addresses assigned to this service, and are
                              usually assigned randomly.  If an address is specified manually, is
                              in-range (as per system configuration), and is not in use, it will be
                              allocated to the service; otherwise creation of the service will fail.
                              This field may not be changed through updates unless the type field is
                              also being changed to ExternalName (which requires this field to be
                              empty) or the type field is being changed from ExternalName (in which
                              case this field may optionally be specified, as describe above).  Valid
                              values are "None", empty string (""), or a valid IP address.  Setting
                              this to "None" makes a "headless service" (no virtual IP), which is
                              useful when direct endpoint connections are preferred and proxying is
                              not required.  Only applies to types ClusterIP, NodePort, and
                              LoadBalancer. If this field is specified when creating a Service of type
                              ExternalName, creation will fail. This field will be wiped when updating
                              a Service to type ExternalName.  If this field is not specified, it will
                              be initialized from the clusterIP field.  If this field is specified,
                              clients must ensure that clusterIPs[0] and clusterIP have the same
                              value.

                              This field may hold a maximum of two entries (dual-stack IPs, in either order).
                              These IPs must correspond to the values of the ipFamilies field. Both
                              clusterIPs and ipFamilies are governed by the ipFamilyPolicy field.
                              More info: https://kubernetes.io/docs/concepts/services-networking/service/#virtual-ips-and-service-proxies
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                          externalIPs:
                            description: |-
                              externalIPs is a list of IP addresses for which nodes in the cluster
                              will also accept traffic for this service.  These IPs are not managed by
                              Kubernetes.  The user is responsible for ensuring that traffic arrives
                              at a node with this IP.  A common example is external load-balancers
                              that are not part of the Kubernetes system.
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                          externalName:
                            description: |-
                              externalName is the external reference that discovery mechanisms will
                              return as an alias for this service (e.g. a DNS CNAME record). No
                              proxying will be involved.  Must be a lowercase RFC-1123 hostname
                              (https://tools.ietf.org/html/rfc1123) and requires `type` to be "ExternalName".
                            type: string
                          externalTrafficPolicy:
                            description: |-
                              externalTrafficPolicy describes how nodes distribute service traffic they
                              receive on one of the Service's "externally-facing" addresses (NodePorts,
                              ExternalIPs, and LoadBalancer IPs). If set to "Local", the proxy will configure
                              the service in a way that assumes that external load balancers will take care
                              of balancing the service traffic between nodes, and so each node will deliver
                              traffic only to the node-local endpoints of the service, without masquerading
                              the client source IP. (Traffic mistakenly sent to a node with no endpoints will
                              be dropped.) The default value, "Cluster", uses the standard behavior of
                              routing to all endpoints evenly (possibly modified by topology and other
                              features). Note that traffic sent to an External IP or LoadBalancer IP from
                              within the cluster will always get "Cluster" semantics, but clients sending to
                              a NodePort from within the cluster may need to take traffic policy into account
                              when picking a node.
                            type: string
                          healthCheckNodePort:
                            description: |-
                              healthCheckNodePort specifies the healthcheck nodePort for the service.
                              This only applies when type is set to LoadBalancer and
                              externalTrafficPolicy is set to Local. If a value is specified, is
                              in-range, and is not in use, it will be used.  If not specified, a value
                              will be automatically allocated.  External systems (e.g. load-balancers)
                              can use this port to determine if a given node holds endpoints for this
                              service or not.  If this field is specified when creating a Service
                              which does not need it, creation will fail. This field will be wiped
                              when updating a Service to no longer need it (e.g. changing type).
                              This field cannot be updated once set.
                            format: int32
                            type: integer
                          internalTrafficPolicy:
                            description: |-
                              InternalTrafficPolicy describes how nodes distribute service traffic they
                              receive on the ClusterIP. If set to "Local", the proxy will assume that pods
                              only want to talk to endpoints of the service on the same node as the pod,
                              dropping the traffic if there are no local endpoints. The default value,
                              "Cluster", uses the standard behavior of routing to all endpoints evenly
                              (possibly modified by topology and other features).
                            type: string
                          ipFamilies:
                            description: |-
                              IPFamilies is a list of IP families (e.g. IPv4, IPv6) assigned to this
                              service. This field is usually assigned automatically based on cluster
                              configuration and the ipFamilyPolicy field. If this field is specified
                              manually, the requested family is available in the cluster,
                              and ipFamilyPolicy allows it, it will be used; otherwise creation of
                              the service will fail. This field is conditionally mutable: it allows
                              for adding or removing a secondary IP family, but it does not allow
                              changing the primary IP family of the Service. Valid values are "IPv4"
                              and "IPv6".  This field only applies to Services of types ClusterIP,
                              NodePort, and LoadBalancer, and does apply to "headless" services.
                              This field will be wiped when updating a Service to type ExternalName.

                              This field may hold a maximum of two entries (dual-stack families, in
                              either order).  These families must correspond to the values of the
                              clusterIPs field, if specified. Both clusterIPs and ipFamilies are
                              governed by the ipFamilyPolicy field.
                            items:
                              description: |-
                                IPFamily represents the IP Family (IPv4 or IPv6). This type is used
                                to express the family of an IP expressed by a type (e.g. service.spec.ipFamilies).
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                          ipFamilyPolicy:
                            description: |-
                              IPFamilyPolicy represents the dual-stack-ness requested or required by
                              this Service. If there is no value provided, then this field will be set
                              to SingleStack. Services can be "SingleStack" (a single IP family),
                              "PreferDualStack" (two IP families on dual-stack configured clusters or
                              a single IP family on single-stack clusters), or "RequireDualStack"
                              (two IP families on dual-stack configured clusters, otherwise fail). The
                              ipFamilies and clusterIPs fields depend on the value of this field. This
                              field will be wiped when updating a service to type ExternalName.
                            type: string
                          loadBalancerClass:
                            description: |-
                              loadBalancerClass is the class of the load balancer implementation this Service belongs to.
                              If specified, the value of this field must be a label-style identifier, with an optional prefix,
                              e.g. "internal-vip" or "example.com/internal-vip". Unprefixed names are reserved for end-users.
                              This field can only be set when the Service type is 'LoadBalancer'. If not set, the default load
                              balancer implementation is used, today this is typically done through the cloud provider integration,
                              but should apply for any default implementation. If set, it is assumed that a load balancer
                              implementation is watching for Services with a matching class. Any default load balancer
                              implementation (e.g. cloud providers) should ignore Services that set this field.
                              This field can only be set when creating or updating a Service to type 'LoadBalancer'.
                              Once set, it can not be changed. This field will be wiped when a service is updated to a non 'LoadBalancer' type.
                            type: string
                          loadBalancerIP:
                            description: |-
                              Only applies to Service Type: LoadBalancer.
                              This feature depends on whether the underlying cloud-provider supports specifying
                              the loadBalancerIP when a load balancer is created.
                              This field will be ignored if the cloud-provider does not support the feature.
                              Deprecated: This field was under-specified and its meaning varies across implementations.
                              Using it is non-portable and it may not support dual-stack.
                              Users are encouraged to use implementation-specific annotations when available.
                            type: string
                          loadBalancerSourceRanges:
                            description: |-
                              If specified and supported by the platform, this will restrict traffic through the cloud-provider
                              load-balancer will be restricted to the specified client IPs. This field will be ignored if the
                              cloud-provider does not support the feature."
                              More info: https://kubernetes.io/docs/tasks/access-application-cluster/create-external-load-balancer/
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                          ports:
                            description: |-
                              The list of ports that are exposed by this service.
                              More info: https://kubernetes.io/docs/concepts/services-networking/service/#virtual-ips-and-service-proxies
                            items:
                              description: ServicePort contains information on service's
                                port.
                              properties:
                                appProtocol:
                                  description: |-
                                    The application protocol for this port.
                                    This is used as a hint for implementations to offer richer behavior for protocols that they understand.
                                    This field follows standard Kubernetes label syntax.
                                    Valid values are either:

                                    * Un-prefixed protocol names - reserved for IANA standard service names (as per
                                    RFC-6335 and https://www.iana.org/assignments/service-names).

                                    * Kubernetes-defined prefixed names:
                                      * 'kubernetes.io/h2c' - HTTP/2 prior knowledge over cleartext as described in https://www.rfc-editor.org/rfc/rfc9113.html#name-starting-http-2-with-prior-
                                      * 'kubernetes.io/ws'  - WebSocket over cleartext as described in https://www.rfc-editor.org/rfc/rfc6455
                                      * 'kubernetes.io/wss' - WebSocket over TLS as described in https://www.rfc-editor.org/rfc/rfc6455

                                    * Other protocols should use implementation-defined prefixed names such as
                                    mycompany.com/my-custom-protocol.
                                  type: string
                                name:
                                  description: |-
                                    The name of this port within the service. This must be a DNS_LABEL.
                                    All ports within a ServiceSpec must have unique names. When considering
                                    the endpoints for a Service, this must match the 'name' field in the
                                    EndpointPort.
                                    Optional if only one ServicePort is defined on this service.
                                  type: string
                                nodePort:
                                  description: |-
                                    The port on each node on which this service is exposed when type is
                                    NodePort or LoadBalancer.  Usually assigned by the system. If a value is
                                    specified, in-range, and not in use it will be used, otherwise the
                                    operation will fail.  If not specified, a port will be allocated if this
                                    Service requires one.  If this field is specified when creating a
                                    Service which does not need it, creation will fail. This field will be
                                    wiped when updating a Service to no longer need it (e.g. changing type
                                    from NodePort to ClusterIP).
                                    More info: https://kubernetes.io/docs/concepts/services-networking/service/#type-nodeport
                                  format: int32
                                  type: integer
                                port:
                                  description: The port that will be exposed by this
                                    service.
                                  format: int32
                                  type: integer
                                protocol:
                                  default: TCP
                                  description: |-
                                    The IP protocol for this port. Supports "TCP", "UDP", and "SCTP".
                                    Default is TCP.
                                  type: string
                                targetPort:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  description: |-
                                    Number or name of the port to access on the pods targeted by the service.
                                    Number must be in the range 1 to 65535. Name must be an IANA_SVC_NAME.
                                    If this is a string, it will be looked up as a named port in the
                                    target Pod's container ports. If this is not specified, the value
                                    of the 'port' field is used (an identity map).
                                    This field is ignored for services with clusterIP=None, and should be
                                    omitted or set equal to the 'port' field.
                                    More info: https://kubernetes.io/docs/concepts/services-networking/service/#defining-a-service
                                  x-kubernetes-int-or-string: true
                              required:
                              - port
                              type: object
                            type: array
                            x-kubernetes-list-map-keys:
                            - port
                            - protocol
                            x-kubernetes-list-type: map
                          publishNotReadyAddresses:
                            description: |-
                              publishNotReadyAddresses indicates that any agent which deals with endpoints for this
                              Service should disregard any indications of ready/not-ready.
                              The primary use case for setting this field is for a StatefulSet's Headless Service to
                              propagate SRV DNS records for its Pods for the purpose of peer discovery.
                              The Kubernetes controllers that generate Endpoints and EndpointSlice resources for
                              Services interpret this to mean that all endpoints are considered "ready" even if the
                              Pods themselves are not. Agents which consume only Kubernetes generated endpoints
                              through the Endpoints or EndpointSlice resources can safely assume this behavior.
                            type: boolean
                          selector:
                            additionalProperties:
                              type: string
                            description: |-
                              Route service traffic to pods with label keys and values matching this
                              selector. If empty or not present, the service is assumed to have an
                              external process managing its endpoints, which Kubernetes will not
                              modify. Only applies to types ClusterIP, NodePort, and LoadBalancer.
                              Ignored if type is ExternalName.
                              More info: https://kubernetes.io/docs/concepts/services-networking/service/
                            type: object
                            x-kubernetes-map-type: atomic
                          sessionAffinity:
                            description: |-
                              Supports "ClientIP" and "None". Used to maintain session affinity.
                              Enable client IP based session affinity.
                              Must be ClientIP or None.
                              Defaults to None.
                              More info: https://kubernetes.io/docs/concepts/services-networking/service/#virtual-ips-and-service-proxies
                            type: string
                          sessionAffinityConfig:
                            description: sessionAffinityConfig contains the configurations
                              of session affinity.
                            properties:
                              clientIP:
                                description: clientIP contains the configurations
                                  of Client IP based session affinity.
                                properties:
                                  timeoutSeconds:
                                    description: |-
                                      timeoutSeconds specifies the seconds of ClientIP type session sticky time.
                                      The value must be >0 && <=86400(for 1 day) if ServiceAffinity == "ClientIP".
                                      Default value is 10800(for 3 hours).
                                    format: int32
                                    type: integer
                                type: object
                            type: object
                          trafficDistribution:
                            description: |-
                              TrafficDistribution offers a way to express preferences for how traffic
                              is distributed to Service endpoints. Implementations can use this field
                              as a hint, but are not required to guarantee strict adherence. If the
                              field is not set, the implementation will apply its default routing
                              strategy. If set to "PreferClose", implementations should prioritize
                              endpoints that are in the same zone.
                            type: string
                          type:
                            description: |-
                              type determines how the Service is exposed. Defaults to ClusterIP. Valid
                              options are ExternalName, ClusterIP, NodePort, and LoadBalancer.
                              "ClusterIP" allocates a cluster-internal IP address for load-balancing
                              to endpoints. Endpoints are determined by the selector or if that is not
                              specified, by manual construction of an Endpoints object or
                              EndpointSlice objects. If clusterIP is "None", no virtual IP is
                              allocated and the endpoints are published as a set of endpoints rather
                              than a virtual IP.
                              "NodePort" builds on ClusterIP and allocates a port on every node which
                              routes to the same endpoints as the clusterIP.
                              "LoadBalancer" builds on NodePort and creates an external load-balancer
                              (if supported in the current cloud) which routes to the same endpoints
                              as the clusterIP.
                              "ExternalName" aliases this service to the specified externalName.
                              Several other fields do not apply to ExternalName services.
                              More info: https://kubernetes.io/docs/concepts/services-networking/service/#publishing-services-service-types
                            type: string
                        type: object
                    type: object
                  tls:
                    description: TLS configures the certificate that clients see.
                    properties:
                      certificate:
                        description: Certificate names a Secret with tls.crt, tls.key
                          and optionally ca.crt, to serve in place of the operator's.
                        properties:
                          secretName:
                            maxLength: 253
                            type: string
                        type: object
                      selfSignedCertificate:
                        description: SelfSignedCertificate configures the certificate
                          that the operator issues.
                        properties:
                          disabled:
                            description: Disabled serves plain HTTP, unless a certificate
                              is given.
                            type: boolean
                          subjectAltNames:
                            description: SubjectAltNames are added to the Service's
                              own names.
                            items:
                              description: SubjectAltName is a DNS name or an IP address.
                              properties:
                                dns:
                                  type: string
                                ip:
                                  type: string
                              type: object
                            maxItems: 100
                            type: array
                        type: object
                    type: object
                type: object
              image:
                description: Image replaces Elastic's official image for the version.
                  It must hold that version.
                maxLength: 1024
                type: string
              nodeSets:
                description: NodeSets are the groups of identical nodes.
                items:
                  description: NodeSetSpecification describes a group of identical
                    nodes.
                  properties:
                    attributes:
                      description: Attributes become node.attr.* settings. They replace
                        cluster-wide defaults of the same name.
                      items:
                        description: Attribute is a node.attr.* setting and the source
                          of its value.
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
                            description: ValueFrom takes the value from the pod or
                              its Kubernetes node.
                            properties:
                              fieldRef:
                                description: FieldRef is a field of the pod, as in
                                  the downward API.
                                properties:
                                  fieldPath:
                                    description: FieldPath is the field, such as spec.nodeName
                                      or metadata.labels['team'].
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
                                    description: Key is the label's key, such as topology.kubernetes.io/zone.
                                    maxLength: 317
                                    type: string
                                required:
                                - key
                                type: object
                            type: object
                        required:
                        - name
                        type: object
                      maxItems: 64
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                    autoGrow:
                      description: AutoGrow grows the set's data volumes before they
                        fill.
                      properties:
                        atPercent:
                          description: AtPercent is how full a volume may get before
                            the set's volumes grow. The default is 75.
                          format: int32
                          type: integer
                        maxSize:
                          anyOf:
                          - type: integer
                          - type: string
                          description: MaxSize is the largest size to which they grow.
                            After that, a set with scaling gets more nodes.
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                      required:
                      - maxSize
                      type: object
                    config:
                      description: Config is this set's part of elasticsearch.yml.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    count:
                      description: Count is the number of nodes. A set has exactly
                        one of count and scaling.
                      format: int32
                      minimum: 0
                      type: integer
                    name:
                      description: Name is part of the names of the set's pods and
                        claims.
                      maxLength: 63
                      type: string
                    podTemplate:
                      description: PodTemplate is merged over the operator's. Containers,
                        volumes and the like merge by name.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    scaling:
                      description: Scaling hands the size to the NodeSet's scale subresource,
                        within bounds.
                      properties:
                        max:
                          description: Max is the largest size.
                          format: int32
                          minimum: 0
                          type: integer
                        min:
                          description: Min is the smallest size, and the size of a
                            new set.
                          format: int32
                          minimum: 0
                          type: integer
                      required:
                      - max
                      - min
                      type: object
                    volumeClaimTemplates:
                      description: VolumeClaimTemplates are each node's claims. The
                        data claim is named elasticsearch-data.
                      items:
                        description: PersistentVolumeClaim is a user's request for
                          and claim to a persistent volume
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
                            description: |-
                              Standard object's metadata.
                              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#metadata
                            properties:
                              annotations:
                                additionalProperties:
                                  type: string
                                type: object
                              finalizers:
                                items:
                                  type: string
                                type: array
                              labels:
                                additionalProperties:
                                  type: string
                                type: object
                              name:
                                type: string
                              namespace:
                                type: string
                            type: object
                          spec:
                            description: |-
                              spec defines the desired characteristics of a volume requested by a pod author.
                              More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#persistentvolumeclaims
                            properties:
                              accessModes:
                                description: |-
                                  accessModes contains the desired access modes the volume should have.
                                  More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#access-modes-1
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                              dataSource:
                                description: |-
                                  dataSource field can be used to specify either:
                                  * An existing VolumeSnapshot object (snapshot.storage.k8s.io/VolumeSnapshot)
                                  * An existing PVC (PersistentVolumeClaim)
                                  If the provisioner or an external controller can support the specified data source,
                                  it will create a new volume based on the contents of the specified data source.
                                  dataSource contents will be copied to dataSourceRef, and dataSourceRef contents will be
                                  copied to dataSource when dataSourceRef.namespace is not specified.
                                  If the namespace is specified, then dataSourceRef will not be copied to dataSource.
                                properties:
                                  apiGroup:
                                    description: |-
                                      APIGroup is the group for the resource being referenced.
                                      If APIGroup is not specified, the specified Kind must be in the core API group.
                                      For any other third-party types, APIGroup is required.
                                    type: string
                                  kind:
                                    description: Kind is the type of resource being
                                      referenced
                                    type: string
                                  name:
                                    description: Name is the name of resource being
                                      referenced
                                    type: string
                                required:
                                - kind
                                - name
                                type: object
                                x-kubernetes-map-type: atomic
                              dataSourceRef:
                                description: |-
                                  dataSourceRef specifies the object from which to populate the volume with data, if a non-empty
                                  volume is desired. This may be any object from a non-empty API group (non
                                  core object) or a PersistentVolumeClaim object.
                                  When this field is specified, volume binding will only succeed if the type of
                                  the specified object matches some installed volume populator or dynamic
                                  provisioner.
                                  This field will replace the functionality of the dataSource field and as such
                                  if both fields are non-empty, they must have the same value. For backwards
                                  compatibility, when namespace isn't specified in dataSourceRef,
                                  both fields (dataSource and dataSourceRef) will be set to the same
                                  value automatically if one of them is empty and the other is non-empty.
                                  When namespace is specified in dataSourceRef,
                                  dataSource isn't set to the same value and must be empty.
                                  There are three important differences between dataSource and dataSourceRef:
                                  * While dataSource only allows two specific types of objects, dataSourceRef
                                    allows any non-core object, as well as PersistentVolumeClaim objects.
                                  * While dataSource ignores disallowed values (dropping them), dataSourceRef
                                    preserves all values, and generates an error if a disallowed value is
                                    specified.
                                  * While dataSource only allows local objects, dataSourceRef allows objects
                                    in any namespaces.
                                  (Alpha) Using the namespace field of dataSourceRef requires the CrossNamespaceVolumeDataSource feature gate to be enabled.
                                properties:
                                  apiGroup:
                                    description: |-
                                      APIGroup is the group for the resource being referenced.
                                      If APIGroup is not specified, the specified Kind must be in the core API group.
                                      For any other third-party types, APIGroup is required.
                                    type: string
                                  kind:
                                    description: Kind is the type of resource being
                                      referenced
                                    type: string
                                  name:
                                    description: Name is the name of resource being
                                      referenced
                                    type: string
                                  namespace:
                                    description: |-
                                      Namespace is the namespace of resource being referenced
                                      Note that when a namespace is specified, a gateway.networking.k8s.io/ReferenceGrant object is required in the referent namespace to allow that namespace's owner to accept the reference. See the ReferenceGrant documentation for details.
                                      (Alpha) This field requires the CrossNamespaceVolumeDataSource feature gate to be enabled.
                                    type: string
                                required:
                                - kind
                                - name
                                type: object
                              resources:
                                description: |-
                                  resources represents the minimum resources the volume should have.
                                  Users are allowed to specify resource requirements
                                  that are lower than previous value but must still be higher than capacity recorded in the
                                  status field of the claim.
                                  More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#resources
                                properties:
                                  limits:
                                    additionalProperties:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                      x-kubernetes-int-or-string: true
                                    description: |-
                                      Limits describes the maximum amount of compute resources allowed.
                                      More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                                    type: object
                                  requests:
                                    additionalProperties:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                      x-kubernetes-int-or-string: true
                                    description: |-
                                      Requests describes the minimum amount of compute resources required.
                                      If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                                      otherwise to an implementation-defined value. Requests cannot exceed Limits.
                                      More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                                    type: object
                                type: object
                              selector:
                                description: selector is a label query over volumes
                                  to consider for binding.
                                properties:
                                  matchExpressions:
                                    description: matchExpressions is a list of label
                                      selector requirements. The requirements are
                                      ANDed.
                                    items:
                                      description: |-
                                        A label selector requirement is a selector that contains values, a key, and an operator that
                                        relates the key and values.
                                      properties:
                                        key:
                                          description: key is the label key that the
                                            selector applies to.
                                          type: string
                                        operator:
                                          description: |-
                                            operator represents a key's relationship to a set of values.
                                            Valid operators are In, NotIn, Exists and DoesNotExist.
                                          type: string
                                        values:
                                          description: |-
                                            values is an array of string values. If the operator is In or NotIn,
                                            the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                            the values array must be empty. This array is replaced during a strategic
                                            merge patch.
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                      required:
                                      - key
                                      - operator
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  matchLabels:
                                    additionalProperties:
                                      type: string
                                    description: |-
                                      matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                      map is equivalent to an element of matchExpressions, whose key field is "key", the
                                      operator is "In", and the values array contains only "value". The requirements are ANDed.
                                    type: object
                                type: object
                                x-kubernetes-map-type: atomic
                              storageClassName:
                                description: |-
                                  storageClassName is the name of the StorageClass required by the claim.
                                  More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#class-1
                                type: string
                              volumeAttributesClassName:
                                description: |-
                                  volumeAttributesClassName may be used to set the VolumeAttributesClass used by this claim.
                                  If specified, the CSI driver will create or update the volume with the attributes defined
                                  in the corresponding VolumeAttributesClass. This has a different purpose than storageClassName,
                                  it can be changed after the claim is created. An empty string or nil value indicates that no
                                  VolumeAttributesClass will be applied to the claim. If the claim enters an Infeasible error state,
                                  this field can be reset to its previous value (including nil) to cancel the modification.
                                  If the resource referred to by volumeAttributesClass does not exist, this PersistentVolumeClaim will be
                                  set to a Pending state, as reflected by the modifyVolumeStatus field, until such as a resource
                                  exists.
                                  More info: https://kubernetes.io/docs/concepts/storage/volume-attributes-classes/
                                type: string
                              volumeMode:
                                description: |-
                                  volumeMode defines what type of volume is required by the claim.
                                  Value of Filesystem is implied when not included in claim spec.
                                type: string
                              volumeName:
                                description: volumeName is the binding reference to
                                  the PersistentVolume backing this claim.
                                type: string
                            type: object
                          status:
                            description: |-
                              status represents the current information/status of a persistent volume claim.
                              Read-only.
                              More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#persistentvolumeclaims
                            properties:
                              accessModes:
                                description: |-
                                  accessModes contains the actual access modes the volume backing the PVC has.
                                  More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#access-modes-1
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                              allocatedResourceStatuses:
                                additionalProperties:
                                  description: |-
                                    When a controller receives persistentvolume claim update with ClaimResourceStatus for a resource
                                    that it does not recognizes, then it should ignore that update and let other controllers
                                    handle it.
                                  type: string
                                description: "allocatedResourceStatuses stores status
                                  of resource being resized for the given PVC.\nKey
                                  names follow standard Kubernetes label syntax. Valid
                                  values are either:\n\t* Un-prefixed keys:\n\t\t-
                                  storage - the capacity of the volume.\n\t* Custom
                                  resources must use implementation-defined prefixed
                                  names such as \"example.com/my-custom-resource\"\nApart
                                  from above values - keys that are unprefixed or
                                  have kubernetes.io prefix are considered\nreserved
                                  and hence may not be used.\n\nClaimResourceStatus
                                  can be in any of following states:\n\t- ControllerResizeInProgress:\n\t\tState
                                  set when resize controller starts resizing the volume
                                  in control-plane.\n\t- ControllerResizeFailed:\n\t\tState
                                  set when resize has failed in resize controller
                                  with a terminal error.\n\t- NodeResizePending:\n\t\tState
                                  set when resize controller has finished resizing
                                  the volume but further resizing of\n\t\tvolume is
                                  needed on the node.\n\t- NodeResizeInProgress:\n\t\tState
                                  set when kubelet starts resizing the volume.\n\t-
                                  NodeResizeFailed:\n\t\tState set when resizing has
                                  failed in kubelet with a terminal error. Transient
                                  errors don't set\n\t\tNodeResizeFailed.\nFor example:
                                  if expanding a PVC for more capacity - this field
                                  can be one of the following states:\n\t- pvc.status.allocatedResourceStatus['storage']
                                  = \"ControllerResizeInProgress\"\n     - pvc.status.allocatedResourceStatus['storage']
                                  = \"ControllerResizeFailed\"\n     - pvc.status.allocatedResourceStatus['storage']
                                  = \"NodeResizePending\"\n     - pvc.status.allocatedResourceStatus['storage']
                                  = \"NodeResizeInProgress\"\n     - pvc.status.allocatedResourceStatus['storage']
                                  = \"NodeResizeFailed\"\nWhen this field is not set,
                                  it means that no resize operation is in progress
                                  for the given PVC.\n\nA controller that receives
                                  PVC update with previously unknown resourceName
                                  or ClaimResourceStatus\nshould ignore the update
                                  for the purpose it was designed. For example - a
                                  controller that\nonly is responsible for resizing
                                  capacity of the volume, should ignore PVC updates
                                  that change other valid\nresources associated with
                                  PVC."
                                type: object
                                x-kubernetes-map-type: granular
                              allocatedResources:
                                additionalProperties:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                  x-kubernetes-int-or-string: true
                                description: "allocatedResources tracks the resources
                                  allocated to a PVC including its capacity.\nKey
                                  names follow standard Kubernetes label syntax. Valid
                                  values are either:\n\t* Un-prefixed keys:\n\t\t-
                                  storage - the capacity of the volume.\n\t* Custom
                                  resources must use implementation-defined prefixed
                                  names such as \"example.com/my-custom-resource\"\nApart
                                  from above values - keys that are unprefixed or
                                  have kubernetes.io prefix are considered\nreserved
                                  and hence may not be used.\n\nCapacity reported
                                  here may be larger than the actual capacity when
                                  a volume expansion operation\nis requested.\nFor
                                  storage quota, the larger value from allocatedResources
                                  and PVC.spec.resources is used.\nIf allocatedResources
                                  is not set, PVC.spec.resources alone is used for
                                  quota calculation.\nIf a volume expansion capacity
                                  request is lowered, allocatedResources is only\nlowered
                                  if there are no expansion operations in progress
                                  and if the actual volume capacity\nis equal or lower
                                  than the requested capacity.\n\nA controller that
                                  receives PVC update with previously unknown resourceName\nshould
                                  ignore the update for the purpose it was designed.
                                  For example - a controller that\nonly is responsible
                                  for resizing capacity of the volume, should ignore
                                  PVC updates that change other valid\nresources associated
                                  with PVC."
                                type: object
                              capacity:
                                additionalProperties:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                  x-kubernetes-int-or-string: true
                                description: capacity represents the actual resources
                                  of the underlying volume.
                                type: object
                              conditions:
                                description: |-
                                  conditions is the current Condition of persistent volume claim. If underlying persistent volume is being
                                  resized then the Condition will be set to 'Resizing'.
                                items:
                                  description: PersistentVolumeClaimCondition contains
                                    details about state of pvc
                                  properties:
                                    lastProbeTime:
                                      description: lastProbeTime is the time we probed
                                        the condition.
                                      format: date-time
                                      type: string
                                    lastTransitionTime:
                                      description: lastTransitionTime is the time
                                        the condition transitioned from one status
                                        to another.
                                      format: date-time
                                      type: string
                                    message:
                                      description: message is the human-readable message
                                        indicating details about last transition.
                                      type: string
                                    reason:
                                      description: |-
                                        reason is a unique, this should be a short, machine understandable string that gives the reason
                                        for condition's last transition. If it reports "Resizing" that means the underlying
                                        persistent volume is being resized.
                                      type: string
                                    status:
                                      description: |-
                                        Status is the status of the condition.
                                        Can be True, False, Unknown.
                                        More info: https://kubernetes.io/docs/reference/kubernetes-api/config-and-storage-resources/persistent-volume-claim-v1/#:~:text=state%20of%20pvc-,conditions.status,-(string)%2C%20required
                                      type: string
                                    type:
                                      description: |-
                                        Type is the type of the condition.
                                        More info: https://kubernetes.io/docs/reference/kubernetes-api/config-and-storage-resources/persistent-volume-claim-v1/#:~:text=set%20to%20%27ResizeStarted%27.-,PersistentVolumeClaimCondition,-contains%20details%20about
                                      type: string
                                  required:
                                  - status
                                  - type
                                  type: object
                                type: array
                                x-kubernetes-list-map-keys:
                                - type
                                x-kubernetes-list-type: map
                              currentVolumeAttributesClassName:
                                description: |-
                                  currentVolumeAttributesClassName is the current name of the VolumeAttributesClass the PVC is using.
                                  When unset, there is no VolumeAttributeClass applied to this PersistentVolumeClaim
                                type: string
                              healthStatus:
                                description: |-
                                  healthStatus contains the latest controller-reported health information
                                  for the volume bound to this claim.
                                properties:
                                  healthConditions:
                                    description: |-
                                      conditions is the set of adverse conditions reported by
                                      the CSI controller plugin. An empty list means no adverse condition.
                                      At most 16 conditions may be reported.
                                    items:
                                      description: VolumeHealthCondition represents
                                        an adverse health condition reported for a
                                        volume.
                                      properties:
                                        message:
                                          description: |-
                                            message is a human-readable description.
                                            Maximum permitted length of a message is 1024 bytes.
                                          type: string
                                        reason:
                                          description: |-
                                            reason is a brief CamelCase machine-parseable reason.
                                            Together with status it forms the unique identity of a condition entry.
                                            Maximum permitted length of a reason is 256 bytes.
                                          minLength: 1
                                          type: string
                                        status:
                                          description: |-
                                            status is the machine-parseable health category.
                                            Possible values:
                                            - "Inaccessible": the volume cannot be accessed.
                                            - "DataLoss": data loss has been detected on the volume.
                                            - "Degraded": the volume is functioning with reduced capability.
                                          enum:
                                          - DataLoss
                                          - Degraded
                                          - Inaccessible
                                          minLength: 1
                                          type: string
                                      required:
                                      - reason
                                      - status
                                      type: object
                                    maxItems: 16
                                    type: array
                                    x-kubernetes-list-map-keys:
                                    - status
                                    - reason
                                    x-kubernetes-list-type: map
                                  lastTransitionTime:
                                    description: lastTransitionTime is when the current
                                      set of conditions first appeared.
                                    format: date-time
                                    type: string
                                type: object
                              modifyVolumeStatus:
                                description: |-
                                  ModifyVolumeStatus represents the status object of ControllerModifyVolume operation.
                                  When this is unset, there is no ModifyVolume operation being attempted.
                                properties:
                                  status:
                                    description: "status is the status of the ControllerModifyVolume
                                      operation. It can be in any of following states:\n
                                      - Pending\n   Pending indicates that the PersistentVolumeClaim
                                      cannot be modified due to unmet requirements,
                                      such as\n   the specified VolumeAttributesClass
                                      not existing.\n - InProgress\n   InProgress
                                      indicates that the volume is being modified.\n
                                      - Infeasible\n  Infeasible indicates that the
                                      request has been rejected as invalid by the
                                      CSI driver. To\n\t  resolve the error, a valid
                                      VolumeAttributesClass needs to be specified.\nNote:
                                      New statuses can be added in the future. Consumers
                                      should check for unknown statuses and fail appropriately."
                                    type: string
                                  targetVolumeAttributesClassName:
                                    description: targetVolumeAttributesClassName is
                                      the name of the VolumeAttributesClass the PVC
                                      currently being reconciled
                                    type: string
                                required:
                                - status
                                type: object
                              phase:
                                description: phase represents the current phase of
                                  PersistentVolumeClaim.
                                type: string
                            type: object
                        type: object
                      maxItems: 16
                      type: array
                  required:
                  - name
                  type: object
                maxItems: 100
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              oneMasterPerHost:
                description: |-
                  OneMasterPerHost forbids two master-eligible pods of this cluster to share a host. Without it, that is only
                  avoided where possible. A master for which no host is left stays Pending. Changing it restarts the masters.
                type: boolean
              paused:
                description: Paused stops all changes to the nodes. Status, certificates
                  and disruption budgets stay current.
                type: boolean
              podDisruptionBudget:
                description: PodDisruptionBudget is absent for the operator's own
                  budgets, {} for none, or has a spec to use instead.
                properties:
                  metadata:
                    description: Metadata is added to the budget.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        type: object
                    type: object
                  spec:
                    description: Spec is the budget. Without a selector it covers
                      the cluster's pods.
                    properties:
                      maxUnavailable:
                        anyOf:
                        - type: integer
                        - type: string
                        description: |-
                          maxUnavailable indicates that an eviction is allowed if at most "maxUnavailable" pods selected by
                          "selector" are unavailable after the eviction, i.e. even in absence of
                          the evicted pod. For example, one can prevent all voluntary evictions
                          by specifying 0. This is a mutually exclusive setting with "minAvailable".
                        x-kubernetes-int-or-string: true
                      minAvailable:
                        anyOf:
                        - type: integer
                        - type: string
                        description: |-
                          minAvailable indicates that an eviction is allowed if at least "minAvailable" pods selected by
                          "selector" will still be available after the eviction, i.e. even in the
                          absence of the evicted pod.  So for example you can prevent all voluntary
                          evictions by specifying "100%".
                        x-kubernetes-int-or-string: true
                      selector:
                        description: |-
                          selector is a label query over pods whose evictions are managed by the disruption
                          budget.
                          A null selector will match no pods, while an empty ({}) selector will select
                          all pods within the namespace.
                        properties:
                          matchExpressions:
                            description: matchExpressions is a list of label selector
                              requirements. The requirements are ANDed.
                            items:
                              description: |-
                                A label selector requirement is a selector that contains values, a key, and an operator that
                                relates the key and values.
                              properties:
                                key:
                                  description: key is the label key that the selector
                                    applies to.
                                  type: string
                                operator:
                                  description: |-
                                    operator represents a key's relationship to a set of values.
                                    Valid operators are In, NotIn, Exists and DoesNotExist.
                                  type: string
                                values:
                                  description: |-
                                    values is an array of string values. If the operator is In or NotIn,
                                    the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                    the values array must be empty. This array is replaced during a strategic
                                    merge patch.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              required:
                              - key
                              - operator
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          matchLabels:
                            additionalProperties:
                              type: string
                            description: |-
                              matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                              map is equivalent to an element of matchExpressions, whose key field is "key", the
                              operator is "In", and the values array contains only "value". The requirements are ANDed.
                            type: object
                        type: object
                        x-kubernetes-map-type: atomic
                      unhealthyPodEvictionPolicy:
                        description: |-
                          unhealthyPodEvictionPolicy defines the criteria for when unhealthy pods
                          should be considered for eviction. Current implementation considers healthy pods,
                          as pods that have status.conditions item with type="Ready",status="True".

                          Valid policies are IfHealthyBudget and AlwaysAllow.
                          If no policy is specified, the default behavior will be used,
                          which corresponds to the IfHealthyBudget policy.

                          IfHealthyBudget policy means that running pods (status.phase="Running"),
                          but not yet healthy can be evicted only if the guarded application is not
                          disrupted (status.currentHealthy is at least equal to status.desiredHealthy).
                          Healthy pods will be subject to the PDB for eviction.

                          AlwaysAllow policy means that all running pods (status.phase="Running"),
                          but not yet healthy are considered disrupted and can be evicted regardless
                          of whether the criteria in a PDB is met. This means perspective running
                          pods of a disrupted application might not get a chance to become healthy.
                          Healthy pods will be subject to the PDB for eviction.

                          Additional policies may be added in the future.
                          Clients making eviction decisions should disallow eviction of unhealthy pods
                          if they encounter an unrecognized policy in this field.
                        type: string
                    type: object
                type: object
              replaceLostNodes:
                description: ReplaceLostNodes replaces a node whose volume or host
                  is gone. Without it, that is done only on request.
                properties:
                  after:
                    description: After is how long the volume or the host has to be
                      gone. It is a duration such as 10m.
                    maxLength: 32
                    type: string
                required:
                - after
                type: object
              secureSettings:
                description: SecureSettings fills the keystore from Secrets. A change
                  of their data restarts the nodes.
                items:
                  description: SecretSource fills keystore settings from a Secret.
                  properties:
                    entries:
                      description: Entries picks and renames keys. Without it, every
                        key is a setting.
                      items:
                        description: KeyToPath maps a key of a Secret to a keystore
                          setting.
                        properties:
                          key:
                            description: Key is the key in the Secret.
                            type: string
                          path:
                            description: Path is the setting's name. The default is
                              the key.
                            type: string
                        required:
                        - key
                        type: object
                      maxItems: 256
                      type: array
                    secretName:
                      description: SecretName names a Secret in the cluster's namespace.
                      maxLength: 253
                      type: string
                  required:
                  - secretName
                  type: object
                maxItems: 100
                type: array
              snapshots:
                description: Snapshots says where backups go, and when they are taken.
                properties:
                  beforeUpgrade:
                    description: BeforeUpgrade makes a change of version wait for
                      a successful snapshot on the old version.
                    properties:
                      repository:
                        description: Repository names one of the repositories.
                        maxLength: 63
                        type: string
                    required:
                    - repository
                    type: object
                  repositories:
                    description: Repositories are registered in the cluster. Removing
                      one unregisters it, and deletes no data.
                    items:
                      description: Repository is a place for snapshots.
                      properties:
                        claimName:
                          description: ClaimName names a ReadWriteMany claim for the
                            type fs. The operator mounts it, which restarts the master
                            and data nodes.
                          maxLength: 253
                          type: string
                        name:
                          description: Name is the repository's name in Elasticsearch.
                          maxLength: 63
                          type: string
                        readOnly:
                          description: ReadOnly is for a repository that another cluster
                            writes to.
                          type: boolean
                        settings:
                          description: |-
                            Settings are passed to Elasticsearch. Credentials go in spec.secureSettings. With claimName, location is a
                            directory within the claim.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        type:
                          description: Type is fs, s3, gcs, azure, or any other type
                            that the nodes know.
                          maxLength: 63
                          type: string
                      required:
                      - name
                      - type
                      type: object
                    maxItems: 16
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  schedules:
                    description: Schedules take snapshots at set times. Removing one
                      deletes no snapshot.
                    items:
                      description: Schedule takes snapshots at set times.
                      properties:
                        indices:
                          description: Indices are names and patterns of indices and
                            data streams. The default is all of them.
                          items:
                            maxLength: 255
                            type: string
                          maxItems: 256
                          type: array
                        name:
                          description: Name is part of the names of the schedule's
                            snapshots.
                          maxLength: 63
                          type: string
                        repository:
                          description: Repository names one of the repositories.
                          maxLength: 63
                          type: string
                        retention:
                          description: Retention deletes the schedule's old snapshots
                            after each success. Without it, all are kept.
                          properties:
                            maxAge:
                              description: MaxAge deletes older snapshots. It is a
                                duration such as 720h or 30d.
                              maxLength: 32
                              type: string
                            maxCount:
                              description: MaxCount keeps at most this many successful
                                snapshots, however new they are.
                              format: int32
                              minimum: 1
                              type: integer
                            minCount:
                              description: MinCount keeps this many successful snapshots,
                                however old they are.
                              format: int32
                              minimum: 0
                              type: integer
                          type: object
                        schedule:
                          description: Schedule is a cron expression of five fields,
                            such as "30 1 * * *".
                          maxLength: 256
                          type: string
                        timeZone:
                          description: TimeZone is a name such as Europe/Paris. The
                            default is UTC.
                          maxLength: 64
                          type: string
                      required:
                      - name
                      - repository
                      - schedule
                      type: object
                    maxItems: 16
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                type: object
              transport:
                description: Transport configures the connections between nodes.
                properties:
                  tls:
                    description: TLS says whose certificates the nodes accept.
                    properties:
                      certificateAuthorities:
                        description: |-
                          CertificateAuthorities names a ConfigMap whose key ca.crt holds authorities to trust beside the cluster's own,
                          such as that of a remote cluster. A change restarts nothing.
                        properties:
                          configMapName:
                            maxLength: 253
                            type: string
                        type: object
                    type: object
                type: object
              updateStrategy:
                description: UpdateStrategy sets the pace of changes.
                properties:
                  canary:
                    description: Canary holds a roll after its first node, for a time
                      or until a person approves it.
                    properties:
                      approval:
                        description: Approval is Manual to wait after the soak until
                          a person approves the change, or Automatic, which is the
                          default.
                        maxLength: 32
                        type: string
                      soak:
                        description: Soak is how long that node has to stay a member,
                          ready and without a restart. It is a duration such as 10m.
                        maxLength: 32
                        type: string
                    type: object
                  changeBudget:
                    description: ChangeBudget bounds how far a change may stray from
                      the wanted number of nodes.
                    properties:
                      maxSurge:
                        description: MaxSurge is how many nodes may exist beyond the
                          wanted number. The default is no bound.
                        format: int32
                        type: integer
                      maxUnavailable:
                        description: |-
                          MaxUnavailable is how many nodes may be out of the cluster, or have a pod that is not ready, when one is
                          stopped, that one included. The default is 1 or, with restartBy, the data nodes of one value.
                        format: int32
                        type: integer
                    type: object
                  restartBy:
                    description: RestartBy names an awareness attribute. Data nodes
                      that share its value restart together.
                    maxLength: 128
                    type: string
                  windows:
                    description: Windows are the only times at which planned restarts
                      begin. Without any, they begin at once.
                    items:
                      description: Window is a recurring span of time in which planned
                        restarts may begin.
                      properties:
                        duration:
                          description: Duration is how long the window stays open,
                            such as 4h or 2d.
                          maxLength: 32
                          type: string
                        start:
                          description: Start is a cron expression of five fields,
                            such as "0 2 * * SAT".
                          maxLength: 256
                          type: string
                        timeZone:
                          description: TimeZone is a name such as Europe/Paris. The
                            default is UTC.
                          maxLength: 64
                          type: string
                      required:
                      - duration
                      - start
                      type: object
                    maxItems: 32
                    type: array
                type: object
              version:
                description: Version is the Elasticsearch version, from 6.8.0 to 9.x.
                maxLength: 64
                type: string
              volumeClaimDeletePolicy:
                description: VolumeClaimDeletePolicy says when claims are deleted.
                  The default is DeleteOnScaledownOnly.
                enum:
                - DeleteOnScaledownOnly
                - Retain
                - DeleteOnScaledownAndClusterDeletion
                type: string
            required:
            - nodeSets
            - version
            type: object
          status:
            default:
              observedGeneration: -1
            description: ElasticsearchStatus is what the operator last saw and decided.
              Every API version shares it.
            properties:
              availableNodes:
                description: AvailableNodes is the number of nodes that are members
                  of the cluster.
                format: int32
                type: integer
              awareness:
                description: Awareness counts the members per value of each awareness
                  attribute.
                items:
                  description: AwarenessStatus counts the members that have one value
                    of one attribute.
                  properties:
                    attribute:
                      type: string
                    masters:
                      format: int32
                      type: integer
                    nodes:
                      format: int32
                      type: integer
                    value:
                      type: string
                  required:
                  - attribute
                  - masters
                  - nodes
                  - value
                  type: object
                type: array
              clusterUUID:
                description: ClusterUUID identifies the cluster's data. Once it is
                  known, the cluster is never bootstrapped again.
                type: string
              conditions:
                description: |-
                  Conditions are Ready, Reconciling and Stalled, as kstatus reads them, and ShardsAssigned, DisksHealthy,
                  MastersSpread, SnapshotsHealthy, CertificateChainComplete and RolesDefined.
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
              electedMaster:
                description: ElectedMaster is the name of the elected master.
                type: string
              health:
                description: Health is green, yellow, red or unknown.
                type: string
              nodes:
                description: Nodes are the members of the cluster.
                items:
                  description: NodeStatus is one member of the cluster.
                  properties:
                    attributes:
                      additionalProperties:
                        type: string
                      description: Attributes are its values of the awareness attributes.
                      type: object
                    name:
                      description: Name is the name of the node and of its pod.
                      type: string
                    revision:
                      description: Revision is the revision of the template from which
                        its pod was made.
                      type: string
                    version:
                      description: Version is the version that it reports.
                      type: string
                  required:
                  - name
                  type: object
                type: array
              observedGeneration:
                description: |-
                  ObservedGeneration is the generation that this status describes. It is -1 until the operator has seen
                  the object, so that tools such as Flux do not take a missing status for a healthy one.
                format: int64
                type: integer
              orchestration:
                description: Orchestration is the ledger of the operator's decisions.
                properties:
                  absences:
                    description: Absences are the outdated pods that run without being
                      members. They get some time to join before they are replaced.
                    items:
                      description: Absence is a running pod that the elected master
                        does not list as a member.
                      properties:
                        node:
                          description: Node is the name of the node and of its pod.
                          type: string
                        podUID:
                          description: PodUID is the pod.
                          type: string
                        since:
                          description: Since is when it was first seen so.
                          format: date-time
                          type: string
                      required:
                      - node
                      - podUID
                      - since
                      type: object
                    type: array
                  approved:
                    description: Approved names the change that a person has approved,
                      while it rolls.
                    type: string
                  changes:
                    description: Changes are the open changes. A node has at most
                      one, besides a demotion.
                    items:
                      description: Change is one open change to one node.
                      properties:
                        emptyClaims:
                          description: EmptyClaims are the claims that a leave or
                            a replacement has shown to hold no data. Others are kept.
                          items:
                            description: |-
                              UID is a type that holds unique ID values, including UUIDs.  Because we
                              don't ONLY use UUIDs, this is an alias to string.  Being a type captures
                              intent and helps make sure that UIDs and names do not get conflated.
                            type: string
                          type: array
                        kind:
                          description: Kind is Join, Leave, Restart, Demote or Replace.
                          type: string
                        master:
                          description: Master is whether the node counts as a master.
                          type: boolean
                        node:
                          description: Node is the name of the node and of its pod.
                          type: string
                        podUID:
                          description: PodUID is the pod that a restart or a replacement
                            deletes.
                          type: string
                        since:
                          description: Since is when the change was opened.
                          format: date-time
                          type: string
                        stage:
                          description: Stage is, for a leave, Draining, Withdrawing,
                            Committed or Releasing. A replacement ends with Deleting
                            and Rejoining instead.
                          type: string
                      required:
                      - kind
                      - node
                      - since
                      type: object
                    type: array
                  discovery:
                    description: Discovery is what nodes are told about electing a
                      master when they start.
                    properties:
                      initialMasters:
                        description: InitialMasters is the bootstrap list. It is withdrawn
                          once the cluster has formed.
                        items:
                          type: string
                        type: array
                      minimumMasters:
                        description: MinimumMasters is discovery.zen.minimum_master_nodes,
                          for 6.8.
                        format: int32
                        type: integer
                      soleMaster:
                        description: SoleMaster keeps a minimum of 1 while a second
                          master joins or leaves, for 6.8.
                        type: string
                    type: object
                  heldBySnapshotsSince:
                    description: HeldBySnapshotsSince is when a running snapshot or
                      restore first held the change that is still waiting.
                    format: date-time
                    type: string
                  highestVersion:
                    description: HighestVersion is the highest version on which a
                      node has joined, or may have.
                    type: string
                  lostVolumes:
                    description: LostVolumes are the claims whose volume, or the host
                      of whose volume, no longer exists.
                    items:
                      description: LostVolume is a claim whose volume, or the host
                        of whose volume, no longer exists.
                      properties:
                        claimUID:
                          description: ClaimUID is the claim.
                          type: string
                        since:
                          description: Since is when it was first seen so.
                          format: date-time
                          type: string
                      required:
                      - claimUID
                      - since
                      type: object
                    type: array
                  masterlessSince:
                    description: MasterlessSince is when every master was first seen
                      running without electing one of them.
                    format: date-time
                    type: string
                  sequence:
                    description: Sequence rises with every decision.
                    format: int64
                    type: integer
                  sets:
                    description: Sets holds each set's granted size and template.
                    items:
                      description: SetGrant is the ledger's entry for one set.
                      properties:
                        claims:
                          description: Claims are each node's claims, the default
                            one included.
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
                          description: LastGood is what lost pods come back on while
                            the template is on trial.
                          properties:
                            handingOver:
                              description: HandingOver is true for the moment in which
                                the StatefulSet has the new template, to make the
                                pods that try it.
                              type: boolean
                            revision:
                              description: Revision is a digest of the whole template.
                              type: string
                            sameConfig:
                              description: SameConfig is true if the config is that
                                of the new template.
                              type: boolean
                            samePodTemplate:
                              description: SamePodTemplate is true if the pod template
                                is that of the new template.
                              type: boolean
                            template:
                              description: Template lacks the parts that are the same
                                in the new template, because they can be large.
                              properties:
                                attributes:
                                  description: Attributes are the set's own and the
                                    cluster's defaults, sorted by name.
                                  items:
                                    description: Attribute is a node.attr.* setting
                                      and the source of its value.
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
                                        description: ValueFrom takes the value from
                                          the pod or its Kubernetes node.
                                        properties:
                                          fieldRef:
                                            description: FieldRef is a field of the
                                              pod, as in the downward API.
                                            properties:
                                              fieldPath:
                                                description: FieldPath is the field,
                                                  such as spec.nodeName or metadata.labels['team'].
                                                maxLength: 512
                                                type: string
                                            required:
                                            - fieldPath
                                            type: object
                                          nodeLabel:
                                            description: NodeLabel is a label of the
                                              Kubernetes node on which the pod runs.
                                            properties:
                                              key:
                                                description: Key is the label's key,
                                                  such as topology.kubernetes.io/zone.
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
                                  description: ClusterRestart is the last value of
                                    the restart annotation on the Elasticsearch.
                                  type: string
                                config:
                                  description: Config is the user's settings as a
                                    JSON object with flat keys.
                                  type: string
                                distribution:
                                  description: Distribution is a build of Elasticsearch.
                                  enum:
                                  - Default
                                  - OSS
                                  type: string
                                https:
                                  description: HTTPS is whether HTTP is served over
                                    TLS.
                                  type: boolean
                                image:
                                  type: string
                                oneMasterPerHost:
                                  description: OneMasterPerHost is whether the pods
                                    are masters that may not share a host with another
                                    master.
                                  type: boolean
                                podTemplate:
                                  description: PodTemplate is the user's pod template
                                    as JSON.
                                  type: string
                                roles:
                                  description: Roles are the roles that the config
                                    amounts to, sorted.
                                  items:
                                    type: string
                                  type: array
                                secureSettings:
                                  description: SecureSettings is a keyed digest of
                                    the keystore's content, or empty without one.
                                  type: string
                                setRestart:
                                  description: SetRestart is the last value of the
                                    restart annotation on the NodeSet.
                                  type: string
                                snapshotClaims:
                                  description: SnapshotClaims names the claims that
                                    are mounted for snapshot repositories, sorted.
                                  items:
                                    type: string
                                  type: array
                                spreadOver:
                                  description: SpreadOver holds the keys of the node
                                    labels behind awareness attributes, sorted.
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
                        name:
                          description: Name is the set's name in the spec.
                          type: string
                        outdatedClaims:
                          description: OutdatedClaims are to be replaced, because
                            their templates now have another storage class or a smaller
                            size.
                          items:
                            description: |-
                              UID is a type that holds unique ID values, including UUIDs.  Because we
                              don't ONLY use UUIDs, this is an alias to string.  Being a type captures
                              intent and helps make sure that UIDs and names do not get conflated.
                            type: string
                          type: array
                        proven:
                          description: Proven is true once it has. A ledger from before
                            there were trials has neither.
                          type: boolean
                        revision:
                          description: Revision is a digest of the template. A pod
                            with another revision is outdated.
                          type: string
                        sequence:
                          description: Sequence is the ledger's sequence when this
                            grant last changed.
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
                          description: SizesBefore gives, by the name of the template,
                            its size in bytes when the first of those became outdated.
                          type: object
                        storage:
                          description: Storage is what replacements and autoGrow add
                            to the spec.
                          properties:
                            extraNodes:
                              description: ExtraNodes is how many more nodes the set
                                has for the meantime, to make room for a replacement.
                              format: int32
                              type: integer
                            grownFrom:
                              description: GrownFrom is the size in bytes that the
                                fullest disk reported then. Only a larger disk causes
                                the next growth.
                              format: int64
                              type: integer
                            grownTo:
                              description: GrownTo is the size in bytes to which autoGrow
                                has raised the data claims.
                              format: int64
                              type: integer
                            neededNodes:
                              description: NeededNodes is how many nodes the data
                                needs, while an autoscaler asks for fewer.
                              format: int32
                              type: integer
                            newVolumesUntried:
                              description: NewVolumesUntried is true from a change
                                that replaces the set's volumes until its canary is
                                over.
                              type: boolean
                          type: object
                        template:
                          description: Template is everything that takes a restart
                            to change.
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
                              description: ClusterRestart is the last value of the
                                restart annotation on the Elasticsearch.
                              type: string
                            config:
                              description: Config is the user's settings as a JSON
                                object with flat keys.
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
                              description: PodTemplate is the user's pod template
                                as JSON.
                              type: string
                            roles:
                              description: Roles are the roles that the config amounts
                                to, sorted.
                              items:
                                type: string
                              type: array
                            secureSettings:
                              description: SecureSettings is a keyed digest of the
                                keystore's content, or empty without one.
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
                        trial:
                          description: Trial is present until the template has proved
                            itself.
                          properties:
                            attempt:
                              description: Attempt is the ledger's sequence when the
                                trial began, failed or was begun again. An approval
                                names it.
                              format: int64
                              type: integer
                            canary:
                              description: Canary is the first of them that was seen
                                to be a ready member.
                              properties:
                                node:
                                  description: Node is the name of the node and of
                                    its pod.
                                  type: string
                                podUID:
                                  description: PodUID is the pod.
                                  type: string
                                restarts:
                                  description: Restarts is how often its containers
                                    had restarted by then.
                                  format: int32
                                  type: integer
                                since:
                                  description: Since is when its soak began.
                                  format: date-time
                                  type: string
                              required:
                              - node
                              - podUID
                              - since
                              type: object
                            failure:
                              description: Failure says why the trial has stopped,
                                where the pods no longer show that.
                              properties:
                                message:
                                  description: Message gives the cause.
                                  type: string
                                reason:
                                  description: Reason is that of the stall.
                                  type: string
                              required:
                              - message
                              - reason
                              type: object
                            nodes:
                              description: Nodes have been given the template.
                              items:
                                description: TrialNode is a node that has been given
                                  a template on trial. One that was stopped for the
                                  trial stays listed until it serves again.
                                properties:
                                  name:
                                    description: Name is the name of the node and
                                      of its pod.
                                    type: string
                                  wasDown:
                                    description: |-
                                      WasDown is the reason for which it was down on the last good template, if it was. Such a node cannot show
                                      that the new template is bad by failing in the same way.
                                    type: string
                                required:
                                - name
                                type: object
                              type: array
                            ofVolumes:
                              description: OfVolumes is true if the template has proved
                                itself, and it is the set's new volumes that have
                                a canary.
                              type: boolean
                          required:
                          - attempt
                          type: object
                        unprovisioned:
                          description: |-
                            Unprovisioned is true if the set's pods could not start and none of its claims has been bound or has a data source.
                            Its claims can then still be changed at will.
                          type: boolean
                      required:
                      - name
                      - revision
                      - sequence
                      - size
                      - template
                      type: object
                    type: array
                  startingOver:
                    description: StartingOver is true while the pods of a cluster
                      that could not form are stopped, to start again smaller.
                    type: boolean
                  upgradeAttempts:
                    description: UpgradeAttempts are the nodes whose disks a higher
                      version may have upgraded all the same.
                    items:
                      description: UpgradeAttempt is a node that has started on a
                        version on which no node had joined, and has not joined since.
                      properties:
                        node:
                          description: Node is the name of the node and of its pod.
                          type: string
                        started:
                          description: Started is whether that version has been seen
                            to run there, and has not merely been handed to the node.
                          type: boolean
                        version:
                          description: Version may have upgraded its disk.
                          type: string
                      required:
                      - node
                      - version
                      type: object
                    type: array
                  upgradeChecked:
                    description: |-
                      UpgradeChecked is a version that waits for a window, and in whose way no deprecation stood. It spares asking
                      again until the window opens.
                    type: string
                  zen1:
                    description: Zen1 is true until the cluster has been seen to elect
                      its master as 7.0 and later do.
                    type: boolean
                required:
                - sequence
                type: object
              phase:
                description: Phase is Ready, ApplyingChanges, MigratingData, Degraded,
                  Stalled, Invalid or Paused.
                type: string
              pods:
                description: |-
                  Pods is what Kubernetes knows of the nodes, the masters first and at most 100. It takes the place of nodes
                  while a cluster that has formed has no elected master that answers.
                items:
                  description: PodStatus is the state of one node's pod.
                  properties:
                    host:
                      description: Host is the Kubernetes node that the pod is scheduled
                        on.
                      type: string
                    lastExit:
                      description: LastExit says how the container that ended last
                        did so.
                      type: string
                    master:
                      description: Master is whether the node is master-eligible.
                      type: boolean
                    name:
                      description: Name is the name of the node and of its pod.
                      type: string
                    restarts:
                      description: Restarts is how often its containers have been
                        started again.
                      format: int32
                      type: integer
                    state:
                      description: State is Missing, Pending, Starting, Running or
                        Terminating, or else the reason of the pod's problem, such
                        as Unschedulable.
                      type: string
                  required:
                  - name
                  - state
                  type: object
                type: array
              progress:
                description: Progress measures the change under way.
                properties:
                  bytesLeft:
                    description: BytesLeft is their size.
                    format: int64
                    type: integer
                  settledNodes:
                    description: SettledNodes are wanted, up to date, members and
                      ready.
                    format: int32
                    type: integer
                  shardsLeft:
                    description: ShardsLeft is the number of shard copies on nodes
                      that are being drained.
                    format: int32
                    type: integer
                  totalNodes:
                    description: TotalNodes are wanted, or still have to leave.
                    format: int32
                    type: integer
                required:
                - settledNodes
                - totalNodes
                type: object
              rollout:
                description: Rollout says what a roll is waiting for, where that is
                  a window or a canary.
                properties:
                  approve:
                    description: |-
                      Approve is the value for the annotation shardwright.io/approve. It lets a change go on that awaits
                      approval, or has one that has failed tried again.
                    type: string
                  nextWindow:
                    description: NextWindow is when the next window opens.
                    format: date-time
                    type: string
                  soakEnds:
                    description: SoakEnds is when the canary will have run for long
                      enough.
                    format: date-time
                    type: string
                type: object
              secureSettings:
                description: SecureSettings is a keyed digest of the keystore's content.
                  A template with another is outdated.
                type: string
              snapshots:
                description: Snapshots is the state of the repositories and the schedules.
                properties:
                  problems:
                    description: Problems is all that needs a person. They make the
                      condition SnapshotsHealthy false, and hold up no other change.
                    items:
                      description: Wait is one thing that keeps a cluster from its
                        spec.
                      properties:
                        message:
                          description: Message names the node, shard or object concerned.
                          type: string
                        reason:
                          description: Reason is a name to look up in the troubleshooting
                            guide.
                          type: string
                        remedy:
                          description: 'Remedy is what a person can do. A wait with
                            a remedy is not expected to end by itself: it stalls the
                            cluster.'
                          type: string
                      required:
                      - message
                      - reason
                      type: object
                    type: array
                  repositories:
                    description: Repositories are those that the operator has registered,
                      or is about to.
                    items:
                      description: RepositoryStatus says whether a repository can
                        be used.
                      properties:
                        name:
                          description: Name is the repository's name.
                          type: string
                        verified:
                          description: Verified is a digest of the type and settings
                            with which the nodes were seen to reach it. It is empty
                            until they are.
                          type: string
                        wait:
                          description: Wait says why it is not verified.
                          properties:
                            message:
                              description: Message names the node, shard or object
                                concerned.
                              type: string
                            reason:
                              description: Reason is a name to look up in the troubleshooting
                                guide.
                              type: string
                            remedy:
                              description: 'Remedy is what a person can do. A wait
                                with a remedy is not expected to end by itself: it
                                stalls the cluster.'
                              type: string
                          required:
                          - message
                          - reason
                          type: object
                      required:
                      - name
                      type: object
                    type: array
                  schedules:
                    description: Schedules has the last and the next run of each schedule.
                    items:
                      description: ScheduleStatus is the state of one schedule.
                      properties:
                        lastRun:
                          description: LastRun is the scheduled time of the last run,
                            whatever became of it.
                          format: date-time
                          type: string
                        lastSuccess:
                          description: LastSuccess is the newest successful snapshot.
                          properties:
                            snapshotName:
                              description: SnapshotName is its name in the repository.
                              type: string
                            time:
                              description: Time is when it began. It holds all that
                                was written before then.
                              format: date-time
                              type: string
                          required:
                          - snapshotName
                          - time
                          type: object
                        name:
                          description: Name is the schedule's name.
                          type: string
                        nextRun:
                          description: NextRun is the scheduled time of the next one.
                          format: date-time
                          type: string
                        nextSuccessDue:
                          description: NextSuccessDue is the first scheduled time
                            after the last success. The schedule is overdue from then
                            on.
                          format: date-time
                          type: string
                        pruned:
                          description: Pruned is a digest of the last success and
                            the retention, once the old snapshots have been deleted.
                          type: string
                        since:
                          description: Since is when the operator first saw the schedule.
                          format: date-time
                          type: string
                      required:
                      - name
                      - since
                      type: object
                    type: array
                type: object
              version:
                description: Version is the lowest version that is running.
                type: string
              waits:
                description: Waits is what the cluster is waiting for, the most serious
                  first.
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
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .status.health
      name: Health
      type: string
    - jsonPath: .status.availableNodes
      name: Nodes
      type: integer
    - jsonPath: .status.version
      name: Version
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    deprecated: true
    deprecationWarning: shardwright.io/v1beta1 Elasticsearch is deprecated; use shardwright.io/v1
      Elasticsearch
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: Elasticsearch is one Elasticsearch cluster.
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
            description: ElasticsearchSpec is the cluster that the user wants.
            properties:
              allocationAwareness:
                description: AllocationAwareness spreads the copies of each shard
                  over failure domains.
                properties:
                  attributes:
                    description: Attributes are the names of the failure domains.
                    items:
                      maxLength: 128
                      type: string
                    maxItems: 16
                    type: array
                    x-kubernetes-list-type: set
                type: object
              distribution:
                description: Distribution is Default, or OSS (up to 7.10). It cannot
                  be changed.
                enum:
                - Default
                - OSS
                type: string
              http:
                description: HTTP configures the Service and the certificate that
                  clients see.
                properties:
                  service:
                    description: Service is merged over the operator's HTTP Service.
                    properties:
                      metadata:
                        description: Metadata is what a user may add to an object
                          that the operator creates.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            type: object
                        type: object
                      spec:
                        description: ServiceSpec describes the attributes that a user
                          creates on a service.
                        properties:
                          allocateLoadBalancerNodePorts:
                            description: |-
                              allocateLoadBalancerNodePorts defines if NodePorts will be automatically
                              allocated for services with type LoadBalancer.  Default is "true". It
                              may be set to "false" if the cluster load-balancer does not rely on
                              NodePorts.  If the caller requests specific NodePorts (by specifying a
                              value), those requests will be respected, regardless of this field.
                              This field may only be set for services with type LoadBalancer and will
                              be cleared if the type is changed to any other type.
                            type: boolean
                          clusterIP:
                            description: |-
                              clusterIP is the IP address of the service and is usually assigned
                              randomly. If an address is specified manually, is in-range (as per
                              system configuration), and is not in use, it will be allocated to the
                              service; otherwise creation of the service will fail. This field may not
                              be changed through updates unless the type field is also being changed
                              to ExternalName (which requires this field to be blank) or the type
                              field is being changed from ExternalName (in which case this field may
                              optionally be specified, as describe above).  Valid values are "None",
                              empty string (""), or a valid IP address. Setting this to "None" makes a
                              "headless service" (no virtual IP), which is useful when direct endpoint
                              connections are preferred and proxying is not required.  Only applies to
                              types ClusterIP, NodePort, and LoadBalancer. If this field is specified
                              when creating a Service of type ExternalName, creation will fail. This
                              field will be wiped when updating a Service to type ExternalName.
                              More info: https://kubernetes.io/docs/concepts/services-networking/service/#virtual-ips-and-service-proxies
                            type: string
                          clusterIPs:
                            description: |-
                              ClusterIPs is a list of IP addresses assigned to this service, and are
                              usually assigned randomly.  If an address is specified manually, is
                              in-range (as per system configuration), and is not in use, it will be
                              allocated to the service; otherwise creation of the service will fail.
                              This field may not be changed through updates unless the type field is
                              also being changed to ExternalName (which requires this field to be
                              empty) or the type field is being changed from ExternalName (in which
                              case this field may optionally be specified, as describe above).  Valid
                              values are "None", empty string (""), or a valid IP address.  Setting
                              this to "None" makes a "headless service" (no virtual IP), which is
                              useful when direct endpoint connections are preferred and proxying is
                              not required.  Only applies to types ClusterIP, NodePort, and
                              LoadBalancer. If this field is specified when creating a Service of type
                              ExternalName, creation will fail. This field will be wiped when updating
                              a Service to type ExternalName.  If this field is not specified, it will
                              be initialized from the clusterIP field.  If this field is specified,
                              clients must ensure that clusterIPs[0] and clusterIP have the same
                              value.

                              This field may hold a maximum of two entries (dual-stack IPs, in either order).
                              These IPs must correspond to the values of the ipFamilies field. Both
                              clusterIPs and ipFamilies are governed by the ipFamilyPolicy field.
                              More info: https://kubernetes.io/docs/concepts/services-networking/service/#virtual-ips-and-service-proxies
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                          externalIPs:
                            description: |-
                              externalIPs is a list of IP addresses for which nodes in the cluster
                              will also accept traffic for this service.  These IPs are not managed by
                              Kubernetes.  The user is responsible for ensuring that traffic arrives
                              at a node with this IP.  A common example is external load-balancers
                              that are not part of the Kubernetes system.
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                          externalName:
                            description: |-
                              externalName is the external reference that discovery mechanisms will
                              return as an alias for this service (e.g. a DNS CNAME record). No
                              proxying will be involved.  Must be a lowercase RFC-1123 hostname
                              (https://tools.ietf.org/html/rfc1123) and requires `type` to be "ExternalName".
                            type: string
                          externalTrafficPolicy:
                            description: |-
                              externalTrafficPolicy describes how nodes distribute service traffic they
                              receive on one of the Service's "externally-facing" addresses (NodePorts,
                              ExternalIPs, and LoadBalancer IPs). If set to "Local", the proxy will configure
                              the service in a way that assumes that external load balancers will take care
                              of balancing the service traffic between nodes, and so each node will deliver
                              traffic only to the node-local endpoints of the service, without masquerading
                              the client source IP. (Traffic mistakenly sent to a node with no endpoints will
                              be dropped.) The default value, "Cluster", uses the standard behavior of
                              routing to all endpoints evenly (possibly modified by topology and other
                              features). Note that traffic sent to an External IP or LoadBalancer IP from
                              within the cluster will always get "Cluster" semantics, but clients sending to
                              a NodePort from within the cluster may need to take traffic policy into account
                              when picking a node.
                            type: string
                          healthCheckNodePort:
                            description: |-
                              healthCheckNodePort specifies the healthcheck nodePort for the service.
                              This only applies when type is set to LoadBalancer and
                              externalTrafficPolicy is set to Local. If a value is specified, is
                              in-range, and is not in use, it will be used.  If not specified, a value
                              will be automatically allocated.  External systems (e.g. load-balancers)
                              can use this port to determine if a given node holds endpoints for this
                              service or not.  If this field is specified when creating a Service
                              which does not need it, creation will fail. This field will be wiped
                              when updating a Service to no longer need it (e.g. changing type).
                              This field cannot be updated once set.
                            format: int32
                            type: integer
                          internalTrafficPolicy:
                            description: |-
                              InternalTrafficPolicy describes how nodes distribute service traffic they
                              receive on the ClusterIP. If set to "Local", the proxy will assume that pods
                              only want to talk to endpoints of the service on the same node as the pod,
                              dropping the traffic if there are no local endpoints. The default value,
                              "Cluster", uses the standard behavior of routing to all endpoints evenly
                              (possibly modified by topology and other features).
                            type: string
                          ipFamilies:
                            description: |-
                              IPFamilies is a list of IP families (e.g. IPv4, IPv6) assigned to this
                              service. This field is usually assigned automatically based on cluster
                              configuration and the ipFamilyPolicy field. If this field is specified
                              manually, the requested family is available in the cluster,
                              and ipFamilyPolicy allows it, it will be used; otherwise creation of
                              the service will fail. This field is conditionally mutable: it allows
                              for adding or removing a secondary IP family, but it does not allow
                              changing the primary IP family of the Service. Valid values are "IPv4"
                              and "IPv6".  This field only applies to Services of types ClusterIP,
                              NodePort, and LoadBalancer, and does apply to "headless" services.
                              This field will be wiped when updating a Service to type ExternalName.

                              This field may hold a maximum of two entries (dual-stack families, in
                              either order).  These families must correspond to the values of the
                              clusterIPs field, if specified. Both clusterIPs and ipFamilies are
                              governed by the ipFamilyPolicy field.
                            items:
                              description: |-
                                IPFamily represents the IP Family (IPv4 or IPv6). This type is used
                                to express the family of an IP expressed by a type (e.g. service.spec.ipFamilies).
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                          ipFamilyPolicy:
                            description: |-
                              IPFamilyPolicy represents the dual-stack-ness requested or required by
                              this Service. If there is no value provided, then this field will be set
                              to SingleStack. Services can be "SingleStack" (a single IP family),
                              "PreferDualStack" (two IP families on dual-stack configured clusters or
                              a single IP family on single-stack clusters), or "RequireDualStack"
                              (two IP families on dual-stack configured clusters, otherwise fail). The
                              ipFamilies and clusterIPs fields depend on the value of this field. This
                              field will be wiped when updating a service to type ExternalName.
                            type: string
                          loadBalancerClass:
                            description: |-
                              loadBalancerClass is the class of the load balancer implementation this Service belongs to.
                              If specified, the value of this field must be a label-style identifier, with an optional prefix,
                              e.g. "internal-vip" or "example.com/internal-vip". Unprefixed names are reserved for end-users.
                              This field can only be set when the Service type is 'LoadBalancer'. If not set, the default load
                              balancer implementation is used, today this is typically done through the cloud provider integration,
                              but should apply for any default implementation. If set, it is assumed that a load balancer
                              implementation is watching for Services with a matching class. Any default load balancer
                              implementation (e.g. cloud providers) should ignore Services that set this field.
                              This field can only be set when creating or updating a Service to type 'LoadBalancer'.
                              Once set, it can not be changed. This field will be wiped when a service is updated to a non 'LoadBalancer' type.
                            type: string
                          loadBalancerIP:
                            description: |-
                              Only applies to Service Type: LoadBalancer.
                              This feature depends on whether the underlying cloud-provider supports specifying
                              the loadBalancerIP when a load balancer is created.
                              This field will be ignored if the cloud-provider does not support the feature.
                              Deprecated: This field was under-specified and its meaning varies across implementations.
                              Using it is non-portable and it may not support dual-stack.
                              Users are encouraged to use implementation-specific annotations when available.
                            type: string
                          loadBalancerSourceRanges:
                            description: |-
                              If specified and supported by the platform, this will restrict traffic through the cloud-provider
                              load-balancer will be restricted to the specified client IPs. This field will be ignored if the
                              cloud-provider does not support the feature."
                              More info: https://kubernetes.io/docs/tasks/access-application-cluster/create-external-load-balancer/
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                          ports:
                            description: |-
                              The list of ports that are exposed by this service.
                              More info: https://kubernetes.io/docs/concepts/services-networking/service/#virtual-ips-and-service-proxies
                            items:
                              description: ServicePort contains information on service's
                                port.
                              properties:
                                appProtocol:
                                  description: |-
                                    The application protocol for this port.
                                    This is used as a hint for implementations to offer richer behavior for protocols that they understand.
                                    This field follows standard Kubernetes label syntax.
                                    Valid values are either:

                                    * Un-prefixed protocol names - reserved for IANA standard service names (as per
                                    RFC-6335 and https://www.iana.org/assignments/service-names).

                                    * Kubernetes-defined prefixed names:
                                      * 'kubernetes.io/h2c' - HTTP/2 prior knowledge over cleartext as described in https://www.rfc-editor.org/rfc/rfc9113.html#name-starting-http-2-with-prior-
                                      * 'kubernetes.io/ws'  - WebSocket over cleartext as described in https://www.rfc-editor.org/rfc/rfc6455
                                      * 'kubernetes.io/wss' - WebSocket over TLS as described in https://www.rfc-editor.org/rfc/rfc6455

                                    * Other protocols should use implementation-defined prefixed names such as
                                    mycompany.com/my-custom-protocol.
                                  type: string
                                name:
                                  description: |-
                                    The name of this port within the service. This must be a DNS_LABEL.
                                    All ports within a ServiceSpec must have unique names. When considering
                                    the endpoints for a Service, this must match the 'name' field in the
                                    EndpointPort.
                                    Optional if only one ServicePort is defined on this service.
                                  type: string
                                nodePort:
                                  description: |-
                                    The port on each node on which this service is exposed when type is
                                    NodePort or LoadBalancer.  Usually assigned by the system. If a value is
                                    specified, in-range, and not in use it will be used, otherwise the
                                    operation will fail.  If not specified, a port will be allocated if this
                                    Service requires one.  If this field is specified when creating a
                                    Service which does not need it, creation will fail. This field will be
                                    wiped when updating a Service to no longer need it (e.g. changing type
                                    from NodePort to ClusterIP).
                                    More info: https://kubernetes.io/docs/concepts/services-networking/service/#type-nodeport
                                  format: int32
                                  type: integer
                                port:
                                  description: The port that will be exposed by this
                                    service.
                                  format: int32
                                  type: integer
                                protocol:
                                  default: TCP
                                  description: |-
                                    The IP protocol for this port. Supports "TCP", "UDP", and "SCTP".
                                    Default is TCP.
                                  type: string
                                targetPort:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  description: |-
                                    Number or name of the port to access on the pods targeted by the service.
                                    Number must be in the range 1 to 65535. Name must be an IANA_SVC_NAME.
                                    If this is a string, it will be looked up as a named port in the
                                    target Pod's container ports. If this is not specified, the value
                                    of the 'port' field is used (an identity map).
                                    This field is ignored for services with clusterIP=None, and should be
                                    omitted or set equal to the 'port' field.
                                    More info: https://kubernetes.io/docs/concepts/services-networking/service/#defining-a-service
                                  x-kubernetes-int-or-string: true
                              required:
                              - port
                              type: object
                            type: array
                            x-kubernetes-list-map-keys:
                            - port
                            - protocol
                            x-kubernetes-list-type: map
                          publishNotReadyAddresses:
                            description: |-
                              publishNotReadyAddresses indicates that any agent which deals with endpoints for this
                              Service should disregard any indications of ready/not-ready.
                              The primary use case for setting this field is for a StatefulSet's Headless Service to
                              propagate SRV DNS records for its Pods for the purpose of peer discovery.
                              The Kubernetes controllers that generate Endpoints and EndpointSlice resources for
                              Services interpret this to mean that all endpoints are considered "ready" even if the
                              Pods themselves are not. Agents which consume only Kubernetes generated endpoints
                              through the Endpoints or EndpointSlice resources can safely assume this behavior.
                            type: boolean
                          selector:
                            additionalProperties:
                              type: string
                            description: |-
                              Route service traffic to pods with label keys and values matching this
                              selector. If empty or not present, the service is assumed to have an
                              external process managing its endpoints, which Kubernetes will not
                              modify. Only applies to types ClusterIP, NodePort, and LoadBalancer.
                              Ignored if type is ExternalName.
                              More info: https://kubernetes.io/docs/concepts/services-networking/service/
                            type: object
                            x-kubernetes-map-type: atomic
                          sessionAffinity:
                            description: |-
                              Supports "ClientIP" and "None". Used to maintain session affinity.
                              Enable client IP based session affinity.
                              Must be ClientIP or None.
                              Defaults to None.
                              More info: https://kubernetes.io/docs/concepts/services-networking/service/#virtual-ips-and-service-proxies
                            type: string
                          sessionAffinityConfig:
                            description: sessionAffinityConfig contains the configurations
                              of session affinity.
                            properties:
                              clientIP:
                                description: clientIP contains the configurations
                                  of Client IP based session affinity.
                                properties:
                                  timeoutSeconds:
                                    description: |-
                                      timeoutSeconds specifies the seconds of ClientIP type session sticky time.
                                      The value must be >0 && <=86400(for 1 day) if ServiceAffinity == "ClientIP".
                                      Default value is 10800(for 3 hours).
                                    format: int32
                                    type: integer
                                type: object
                            type: object
                          trafficDistribution:
                            description: |-
                              TrafficDistribution offers a way to express preferences for how traffic
                              is distributed to Service endpoints. Implementations can use this field
                              as a hint, but are not required to guarantee strict adherence. If the
                              field is not set, the implementation will apply its default routing
                              strategy. If set to "PreferClose", implementations should prioritize
                              endpoints that are in the same zone.
                            type: string
                          type:
                            description: |-
                              type determines how the Service is exposed. Defaults to ClusterIP. Valid
                              options are ExternalName, ClusterIP, NodePort, and LoadBalancer.
                              "ClusterIP" allocates a cluster-internal IP address for load-balancing
                              to endpoints. Endpoints are determined by the selector or if that is not
                              specified, by manual construction of an Endpoints object or
                              EndpointSlice objects. If clusterIP is "None", no virtual IP is
                              allocated and the endpoints are published as a set of endpoints rather
                              than a virtual IP.
                              "NodePort" builds on ClusterIP and allocates a port on every node which
                              routes to the same endpoints as the clusterIP.
                              "LoadBalancer" builds on NodePort and creates an external load-balancer
                              (if supported in the current cloud) which routes to the same endpoints
                              as the clusterIP.
                              "ExternalName" aliases this service to the specified externalName.
                              Several other fields do not apply to ExternalName services.
                              More info: https://kubernetes.io/docs/concepts/services-networking/service/#publishing-services-service-types
                            type: string
                        type: object
                    type: object
                  tls:
                    description: TLS configures the certificate that clients see.
                    properties:
                      certificate:
                        description: Certificate names a Secret with tls.crt, tls.key
                          and optionally ca.crt, to serve in place of the operator's.
                        properties:
                          secretName:
                            maxLength: 253
                            type: string
                        type: object
                      selfSignedCertificate:
                        description: SelfSignedCertificate configures the certificate
                          that the operator issues.
                        properties:
                          disabled:
                            description: Disabled serves plain HTTP, unless a certificate
                              is given.
                            type: boolean
                          subjectAltNames:
                            description: SubjectAltNames are added to the Service's
                              own names.
                            items:
                              description: SubjectAltName is a DNS name or an IP address.
                              properties:
                                dns:
                                  type: string
                                ip:
                                  type: string
                              type: object
                            maxItems: 100
                            type: array
                        type: object
                    type: object
                type: object
              image:
                description: Image replaces Elastic's official image for the version.
                  It must hold that version.
                maxLength: 1024
                type: string
              nodeSets:
                description: NodeSets are the groups of identical nodes.
                items:
                  description: NodeSetSpecification describes a group of identical
                    nodes.
                  properties:
                    attributes:
                      description: Attributes become node.attr.* settings.
                      items:
                        description: Attribute is a node.attr.* setting and the source
                          of its value.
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
                            description: ValueFrom takes the value from the pod or
                              its Kubernetes node.
                            properties:
                              fieldRef:
                                description: FieldRef is a field of the pod, as in
                                  the downward API.
                                properties:
                                  fieldPath:
                                    description: FieldPath is the field, such as spec.nodeName
                                      or metadata.labels['team'].
                                    maxLength: 512
                                    type: string
                                required:
                                - fieldPath
                                type: object
                              nodeLabel:
                                description: NodeLabel is the key of a label of the
                                  Kubernetes node on which the pod runs.
                                maxLength: 317
                                type: string
                            type: object
                        required:
                        - name
                        type: object
                      maxItems: 64
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                    config:
                      description: Config is this set's elasticsearch.yml.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    count:
                      description: Count is the number of nodes. It is absent if the
                        set has scaling in v1; setting it ends the scaling.
                      format: int32
                      minimum: 0
                      type: integer
                    name:
                      description: Name is part of the names of the set's pods and
                        claims.
                      maxLength: 63
                      type: string
                    podTemplate:
                      description: PodTemplate is merged over the operator's. Containers,
                        volumes and the like merge by name.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    volumeClaimTemplates:
                      description: VolumeClaimTemplates are each node's claims. The
                        data claim is named elasticsearch-data.
                      items:
                        description: PersistentVolumeClaim is a user's request for
                          and claim to a persistent volume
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
                            description: |-
                              Standard object's metadata.
                              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#metadata
                            properties:
                              annotations:
                                additionalProperties:
                                  type: string
                                type: object
                              finalizers:
                                items:
                                  type: string
                                type: array
                              labels:
                                additionalProperties:
                                  type: string
                                type: object
                              name:
                                type: string
                              namespace:
                                type: string
                            type: object
                          spec:
                            description: |-
                              spec defines the desired characteristics of a volume requested by a pod author.
                              More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#persistentvolumeclaims
                            properties:
                              accessModes:
                                description: |-
                                  accessModes contains the desired access modes the volume should have.
                                  More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#access-modes-1
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                              dataSource:
                                description: |-
                                  dataSource field can be used to specify either:
                                  * An existing VolumeSnapshot object (snapshot.storage.k8s.io/VolumeSnapshot)
                                  * An existing PVC (PersistentVolumeClaim)
                                  If the provisioner or an external controller can support the specified data source,
                                  it will create a new volume based on the contents of the specified data source.
                                  dataSource contents will be copied to dataSourceRef, and dataSourceRef contents will be
                                  copied to dataSource when dataSourceRef.namespace is not specified.
                                  If the namespace is specified, then dataSourceRef will not be copied to dataSource.
                                properties:
                                  apiGroup:
                                    description: |-
                                      APIGroup is the group for the resource being referenced.
                                      If APIGroup is not specified, the specified Kind must be in the core API group.
                                      For any other third-party types, APIGroup is required.
                                    type: string
                                  kind:
                                    description: Kind is the type of resource being
                                      referenced
                                    type: string
                                  name:
                                    description: Name is the name of resource being
                                      referenced
                                    type: string
                                required:
                                - kind
                                - name
                                type: object
                                x-kubernetes-map-type: atomic
                              dataSourceRef:
                                description: |-
                                  dataSourceRef specifies the object from which to populate the volume with data, if a non-empty
                                  volume is desired. This may be any object from a non-empty API group (non
                                  core object) or a PersistentVolumeClaim object.
                                  When this field is specified, volume binding will only succeed if the type of
                                  the specified object matches some installed volume populator or dynamic
                                  provisioner.
                                  This field will replace the functionality of the dataSource field and as such
                                  if both fields are non-empty, they must have the same value. For backwards
                                  compatibility, when namespace isn't specified in dataSourceRef,
                                  both fields (dataSource and dataSourceRef) will be set to the same
                                  value automatically if one of them is empty and the other is non-empty.
                                  When namespace is specified in dataSourceRef,
                                  dataSource isn't set to the same value and must be empty.
                                  There are three important differences between dataSource and dataSourceRef:
                                  * While dataSource only allows two specific types of objects, dataSourceRef
                                    allows any non-core object, as well as PersistentVolumeClaim objects.
                                  * While dataSource ignores disallowed values (dropping them), dataSourceRef
                                    preserves all values, and generates an error if a disallowed value is
                                    specified.
                                  * While dataSource only allows local objects, dataSourceRef allows objects
                                    in any namespaces.
                                  (Alpha) Using the namespace field of dataSourceRef requires the CrossNamespaceVolumeDataSource feature gate to be enabled.
                                properties:
                                  apiGroup:
                                    description: |-
                                      APIGroup is the group for the resource being referenced.
                                      If APIGroup is not specified, the specified Kind must be in the core API group.
                                      For any other third-party types, APIGroup is required.
                                    type: string
                                  kind:
                                    description: Kind is the type of resource being
                                      referenced
                                    type: string
                                  name:
                                    description: Name is the name of resource being
                                      referenced
                                    type: string
                                  namespace:
                                    description: |-
                                      Namespace is the namespace of resource being referenced
                                      Note that when a namespace is specified, a gateway.networking.k8s.io/ReferenceGrant object is required in the referent namespace to allow that namespace's owner to accept the reference. See the ReferenceGrant documentation for details.
                                      (Alpha) This field requires the CrossNamespaceVolumeDataSource feature gate to be enabled.
                                    type: string
                                required:
                                - kind
                                - name
                                type: object
                              resources:
                                description: |-
                                  resources represents the minimum resources the volume should have.
                                  Users are allowed to specify resource requirements
                                  that are lower than previous value but must still be higher than capacity recorded in the
                                  status field of the claim.
                                  More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#resources
                                properties:
                                  limits:
                                    additionalProperties:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                      x-kubernetes-int-or-string: true
                                    description: |-
                                      Limits describes the maximum amount of compute resources allowed.
                                      More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                                    type: object
                                  requests:
                                    additionalProperties:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                      x-kubernetes-int-or-string: true
                                    description: |-
                                      Requests describes the minimum amount of compute resources required.
                                      If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                                      otherwise to an implementation-defined value. Requests cannot exceed Limits.
                                      More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                                    type: object
                                type: object
                              selector:
                                description: selector is a label query over volumes
                                  to consider for binding.
                                properties:
                                  matchExpressions:
                                    description: matchExpressions is a list of label
                                      selector requirements. The requirements are
                                      ANDed.
                                    items:
                                      description: |-
                                        A label selector requirement is a selector that contains values, a key, and an operator that
                                        relates the key and values.
                                      properties:
                                        key:
                                          description: key is the label key that the
                                            selector applies to.
                                          type: string
                                        operator:
                                          description: |-
                                            operator represents a key's relationship to a set of values.
                                            Valid operators are In, NotIn, Exists and DoesNotExist.
                                          type: string
                                        values:
                                          description: |-
                                            values is an array of string values. If the operator is In or NotIn,
                                            the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                            the values array must be empty. This array is replaced during a strategic
                                            merge patch.
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                      required:
                                      - key
                                      - operator
                                      type: object
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  matchLabels:
                                    additionalProperties:
                                      type: string
                                    description: |-
                                      matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                      map is equivalent to an element of matchExpressions, whose key field is "key", the
                                      operator is "In", and the values array contains only "value". The requirements are ANDed.
                                    type: object
                                type: object
                                x-kubernetes-map-type: atomic
                              storageClassName:
                                description: |-
                                  storageClassName is the name of the StorageClass required by the claim.
                                  More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#class-1
                                type: string
                              volumeAttributesClassName:
                                description: |-
                                  volumeAttributesClassName may be used to set the VolumeAttributesClass used by this claim.
                                  If specified, the CSI driver will create or update the volume with the attributes defined
                                  in the corresponding VolumeAttributesClass. This has a different purpose than storageClassName,
                                  it can be changed after the claim is created. An empty string or nil value indicates that no
                                  VolumeAttributesClass will be applied to the claim. If the claim enters an Infeasible error state,
                                  this field can be reset to its previous value (including nil) to cancel the modification.
                                  If the resource referred to by volumeAttributesClass does not exist, this PersistentVolumeClaim will be
                                  set to a Pending state, as reflected by the modifyVolumeStatus field, until such as a resource
                                  exists.
                                  More info: https://kubernetes.io/docs/concepts/storage/volume-attributes-classes/
                                type: string
                              volumeMode:
                                description: |-
                                  volumeMode defines what type of volume is required by the claim.
                                  Value of Filesystem is implied when not included in claim spec.
                                type: string
                              volumeName:
                                description: volumeName is the binding reference to
                                  the PersistentVolume backing this claim.
                                type: string
                            type: object
                          status:
                            description: |-
                              status represents the current information/status of a persistent volume claim.
                              Read-only.
                              More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#persistentvolumeclaims
                            properties:
                              accessModes:
                                description: |-
                                  accessModes contains the actual access modes the volume backing the PVC has.
                                  More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#access-modes-1
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                              allocatedResourceStatuses:
                                additionalProperties:
                                  description: |-
                                    When a controller receives persistentvolume claim update with ClaimResourceStatus for a resource
                                    that it does not recognizes, then it should ignore that update and let other controllers
                                    handle it.
                                  type: string
                                description: "allocatedResourceStatuses stores status
                                  of resource being resized for the given PVC.\nKey
                                  names follow standard Kubernetes label syntax. Valid
                                  values are either:\n\t* Un-prefixed keys:\n\t\t-
                                  storage - the capacity of the volume.\n\t* Custom
                                  resources must use implementation-defined prefixed
                                  names such as \"example.com/my-custom-resource\"\nApart
                                  from above values - keys that are unprefixed or
                                  have kubernetes.io prefix are considered\nreserved
                                  and hence may not be used.\n\nClaimResourceStatus
                                  can be in any of following states:\n\t- ControllerResizeInProgress:\n\t\tState
                                  set when resize controller starts resizing the volume
                                  in control-plane.\n\t- ControllerResizeFailed:\n\t\tState
                                  set when resize has failed in resize controller
                                  with a terminal error.\n\t- NodeResizePending:\n\t\tState
                                  set when resize controller has finished resizing
                                  the volume but further resizing of\n\t\tvolume is
                                  needed on the node.\n\t- NodeResizeInProgress:\n\t\tState
                                  set when kubelet starts resizing the volume.\n\t-
                                  NodeResizeFailed:\n\t\tState set when resizing has
                                  failed in kubelet with a terminal error. Transient
                                  errors don't set\n\t\tNodeResizeFailed.\nFor example:
                                  if expanding a PVC for more capacity - this field
                                  can be one of the following states:\n\t- pvc.status.allocatedResourceStatus['storage']
                                  = \"ControllerResizeInProgress\"\n     - pvc.status.allocatedResourceStatus['storage']
                                  = \"ControllerResizeFailed\"\n     - pvc.status.allocatedResourceStatus['storage']
                                  = \"NodeResizePending\"\n     - pvc.status.allocatedResourceStatus['storage']
                                  = \"NodeResizeInProgress\"\n     - pvc.status.allocatedResourceStatus['storage']
                                  = \"NodeResizeFailed\"\nWhen this field is not set,
                                  it means that no resize operation is in progress
                                  for the given PVC.\n\nA controller that receives
                                  PVC update with previously unknown resourceName
                                  or ClaimResourceStatus\nshould ignore the update
                                  for the purpose it was designed. For example - a
                                  controller that\nonly is responsible for resizing
                                  capacity of the volume, should ignore PVC updates
                                  that change other valid\nresources associated with
                                  PVC."
                                type: object
                                x-kubernetes-map-type: granular
                              allocatedResources:
                                additionalProperties:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                  x-kubernetes-int-or-string: true
                                description: "allocatedResources tracks the resources
                                  allocated to a PVC including its capacity.\nKey
                                  names follow standard Kubernetes label syntax. Valid
                                  values are either:\n\t* Un-prefixed keys:\n\t\t-
                                  storage - the capacity of the volume.\n\t* Custom
                                  resources must use implementation-defined prefixed
                                  names such as \"example.com/my-custom-resource\"\nApart
                                  from above values - keys that are unprefixed or
                                  have kubernetes.io prefix are considered\nreserved
                                  and hence may not be used.\n\nCapacity reported
                                  here may be larger than the actual capacity when
                                  a volume expansion operation\nis requested.\nFor
                                  storage quota, the larger value from allocatedResources
                                  and PVC.spec.resources is used.\nIf allocatedResources
                                  is not set, PVC.spec.resources alone is used for
                                  quota calculation.\nIf a volume expansion capacity
                                  request is lowered, allocatedResources is only\nlowered
                                  if there are no expansion operations in progress
                                  and if the actual volume capacity\nis equal or lower
                                  than the requested capacity.\n\nA controller that
                                  receives PVC update with previously unknown resourceName\nshould
                                  ignore the update for the purpose it was designed.
                                  For example - a controller that\nonly is responsible
                                  for resizing capacity of the volume, should ignore
                                  PVC updates that change other valid\nresources associated
                                  with PVC."
                                type: object
                              capacity:
                                additionalProperties:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                  x-kubernetes-int-or-string: true
                                description: capacity represents the actual resources
                                  of the underlying volume.
                                type: object
                              conditions:
                                description: |-
                                  conditions is the current Condition of persistent volume claim. If underlying persistent volume is being
                                  resized then the Condition will be set to 'Resizing'.
                                items:
                                  description: PersistentVolumeClaimCondition contains
                                    details about state of pvc
                                  properties:
                                    lastProbeTime:
                                      description: lastProbeTime is the time we probed
                                        the condition.
                                      format: date-time
                                      type: string
                                    lastTransitionTime:
                                      description: lastTransitionTime is the time
                                        the condition transitioned from one status
                                        to another.
                                      format: date-time
                                      type: string
                                    message:
                                      description: message is the human-readable message
                                        indicating details about last transition.
                                      type: string
                                    reason:
                                      description: |-
                                        reason is a unique, this should be a short, machine understandable string that gives the reason
                                        for condition's last transition. If it reports "Resizing" that means the underlying
                                        persistent volume is being resized.
                                      type: string
                                    status:
                                      description: |-
                                        Status is the status of the condition.
                                        Can be True, False, Unknown.
                                        More info: https://kubernetes.io/docs/reference/kubernetes-api/config-and-storage-resources/persistent-volume-claim-v1/#:~:text=state%20of%20pvc-,conditions.status,-(string)%2C%20required
                                      type: string
                                    type:
                                      description: |-
                                        Type is the type of the condition.
                                        More info: https://kubernetes.io/docs/reference/kubernetes-api/config-and-storage-resources/persistent-volume-claim-v1/#:~:text=set%20to%20%27ResizeStarted%27.-,PersistentVolumeClaimCondition,-contains%20details%20about
                                      type: string
                                  required:
                                  - status
                                  - type
                                  type: object
                                type: array
                                x-kubernetes-list-map-keys:
                                - type
                                x-kubernetes-list-type: map
                              currentVolumeAttributesClassName:
                                description: |-
                                  currentVolumeAttributesClassName is the current name of the VolumeAttributesClass the PVC is using.
                                  When unset, there is no VolumeAttributeClass applied to this PersistentVolumeClaim
                                type: string
                              healthStatus:
                                description: |-
                                  healthStatus contains the latest controller-reported health information
                                  for the volume bound to this claim.
                                properties:
                                  healthConditions:
                                    description: |-
                                      conditions is the set of adverse conditions reported by
                                      the CSI controller plugin. An empty list means no adverse condition.
                                      At most 16 conditions may be reported.
                                    items:
                                      description: VolumeHealthCondition represents
                                        an adverse health condition reported for a
                                        volume.
                                      properties:
                                        message:
                                          description: |-
                                            message is a human-readable description.
                                            Maximum permitted length of a message is 1024 bytes.
                                          type: string
                                        reason:
                                          description: |-
                                            reason is a brief CamelCase machine-parseable reason.
                                            Together with status it forms the unique identity of a condition entry.
                                            Maximum permitted length of a reason is 256 bytes.
                                          minLength: 1
                                          type: string
                                        status:
                                          description: |-
                                            status is the machine-parseable health category.
                                            Possible values:
                                            - "Inaccessible": the volume cannot be accessed.
                                            - "DataLoss": data loss has been detected on the volume.
                                            - "Degraded": the volume is functioning with reduced capability.
                                          enum:
                                          - DataLoss
                                          - Degraded
                                          - Inaccessible
                                          minLength: 1
                                          type: string
                                      required:
                                      - reason
                                      - status
                                      type: object
                                    maxItems: 16
                                    type: array
                                    x-kubernetes-list-map-keys:
                                    - status
                                    - reason
                                    x-kubernetes-list-type: map
                                  lastTransitionTime:
                                    description: lastTransitionTime is when the current
                                      set of conditions first appeared.
                                    format: date-time
                                    type: string
                                type: object
                              modifyVolumeStatus:
                                description: |-
                                  ModifyVolumeStatus represents the status object of ControllerModifyVolume operation.
                                  When this is unset, there is no ModifyVolume operation being attempted.
                                properties:
                                  status:
                                    description: "status is the status of the ControllerModifyVolume
                                      operation. It can be in any of following states:\n
                                      - Pending\n   Pending indicates that the PersistentVolumeClaim
                                      cannot be modified due to unmet requirements,
                                      such as\n   the specified VolumeAttributesClass
                                      not existing.\n - InProgress\n   InProgress
                                      indicates that the volume is being modified.\n
                                      - Infeasible\n  Infeasible indicates that the
                                      request has been rejected as invalid by the
                                      CSI driver. To\n\t  resolve the error, a valid
                                      VolumeAttributesClass needs to be specified.\nNote:
                                      New statuses can be added in the future. Consumers
                                      should check for unknown statuses and fail appropriately."
                                    type: string
                                  targetVolumeAttributesClassName:
                                    description: targetVolumeAttributesClassName is
                                      the name of the VolumeAttributesClass the PVC
                                      currently being reconciled
                                    type: string
                                required:
                                - status
                                type: object
                              phase:
                                description: phase represents the current phase of
                                  PersistentVolumeClaim.
                                type: string
                            type: object
                        type: object
                      maxItems: 16
                      type: array
                  required:
                  - name
                  type: object
                maxItems: 100
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              podDisruptionBudget:
                description: PodDisruptionBudget is absent for the operator's own
                  budgets, {} for none, or has a spec to use instead.
                properties:
                  metadata:
                    description: Metadata is added to the budget.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        type: object
                    type: object
                  spec:
                    description: Spec is the budget. Without a selector it covers
                      the cluster's pods.
                    properties:
                      maxUnavailable:
                        anyOf:
                        - type: integer
                        - type: string
                        description: |-
                          maxUnavailable indicates that an eviction is allowed if at most "maxUnavailable" pods selected by
                          "selector" are unavailable after the eviction, i.e. even in absence of
                          the evicted pod. For example, one can prevent all voluntary evictions
                          by specifying 0. This is a mutually exclusive setting with "minAvailable".
                        x-kubernetes-int-or-string: true
                      minAvailable:
                        anyOf:
                        - type: integer
                        - type: string
                        description: |-
                          minAvailable indicates that an eviction is allowed if at least "minAvailable" pods selected by
                          "selector" will still be available after the eviction, i.e. even in the
                          absence of the evicted pod.  So for example you can prevent all voluntary
                          evictions by specifying "100%".
                        x-kubernetes-int-or-string: true
                      selector:
                        description: |-
                          selector is a label query over pods whose evictions are managed by the disruption
                          budget.
                          A null selector will match no pods, while an empty ({}) selector will select
                          all pods within the namespace.
                        properties:
                          matchExpressions:
                            description: matchExpressions is a list of label selector
                              requirements. The requirements are ANDed.
                            items:
                              description: |-
                                A label selector requirement is a selector that contains values, a key, and an operator that
                                relates the key and values.
                              properties:
                                key:
                                  description: key is the label key that the selector
                                    applies to.
                                  type: string
                                operator:
                                  description: |-
                                    operator represents a key's relationship to a set of values.
                                    Valid operators are In, NotIn, Exists and DoesNotExist.
                                  type: string
                                values:
                                  description: |-
                                    values is an array of string values. If the operator is In or NotIn,
                                    the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                    the values array must be empty. This array is replaced during a strategic
                                    merge patch.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              required:
                              - key
                              - operator
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          matchLabels:
                            additionalProperties:
                              type: string
                            description: |-
                              matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                              map is equivalent to an element of matchExpressions, whose key field is "key", the
                              operator is "In", and the values array contains only "value". The requirements are ANDed.
                            type: object
                        type: object
                        x-kubernetes-map-type: atomic
                      unhealthyPodEvictionPolicy:
                        description: |-
                          unhealthyPodEvictionPolicy defines the criteria for when unhealthy pods
                          should be considered for eviction. Current implementation considers healthy pods,
                          as pods that have status.conditions item with type="Ready",status="True".

                          Valid policies are IfHealthyBudget and AlwaysAllow.
                          If no policy is specified, the default behavior will be used,
                          which corresponds to the IfHealthyBudget policy.

                          IfHealthyBudget policy means that running pods (status.phase="Running"),
                          but not yet healthy can be evicted only if the guarded application is not
                          disrupted (status.currentHealthy is at least equal to status.desiredHealthy).
                          Healthy pods will be subject to the PDB for eviction.

                          AlwaysAllow policy means that all running pods (status.phase="Running"),
                          but not yet healthy are considered disrupted and can be evicted regardless
                          of whether the criteria in a PDB is met. This means perspective running
                          pods of a disrupted application might not get a chance to become healthy.
                          Healthy pods will be subject to the PDB for eviction.

                          Additional policies may be added in the future.
                          Clients making eviction decisions should disallow eviction of unhealthy pods
                          if they encounter an unrecognized policy in this field.
                        type: string
                    type: object
                type: object
              secureSettings:
                description: SecureSettings fills the keystore from Secrets. A change
                  of their data restarts the nodes.
                items:
                  description: SecretSource fills keystore settings from a Secret.
                  properties:
                    entries:
                      description: Entries picks and renames keys. Without it, every
                        key is a setting.
                      items:
                        description: KeyToPath maps a key of a Secret to a keystore
                          setting.
                        properties:
                          key:
                            description: Key is the key in the Secret.
                            type: string
                          path:
                            description: Path is the setting's name. The default is
                              the key.
                            type: string
                        required:
                        - key
                        type: object
                      maxItems: 256
                      type: array
                    secretName:
                      description: SecretName names a Secret in the cluster's namespace.
                      maxLength: 253
                      type: string
                  required:
                  - secretName
                  type: object
                maxItems: 100
                type: array
              updateStrategy:
                description: UpdateStrategy sets the pace of changes.
                properties:
                  changeBudget:
                    description: ChangeBudget bounds how far a change may stray from
                      the wanted number of nodes.
                    properties:
                      maxSurge:
                        description: MaxSurge is how many nodes may exist beyond the
                          wanted number. The default is no bound.
                        format: int32
                        type: integer
                      maxUnavailable:
                        description: |-
                          MaxUnavailable is how many nodes may be out of the cluster, or have a pod that is not ready, when one is
                          stopped, that one included. The default is 1 or, with restartBy, the data nodes of one value.
                        format: int32
                        type: integer
                    type: object
                type: object
              v1Fields:
                description: |-
                  V1Fields is set by conversion, in place of the annotation shardwright.io/v1-fields when that
                  would be too large. Leave it as it is.
                type: string
              version:
                description: Version is the Elasticsearch version, from 6.8.0 to 9.x.
                maxLength: 64
                type: string
            required:
            - nodeSets
            - version
            type: object
          status:
            default:
              observedGeneration: -1
            description: ElasticsearchStatus is what the operator last saw and decided.
              Every API version shares it.
            properties:
              availableNodes:
                description: AvailableNodes is the number of nodes that are members
                  of the cluster.
                format: int32
                type: integer
              awareness:
                description: Awareness counts the members per value of each awareness
                  attribute.
                items:
                  description: AwarenessStatus counts the members that have one value
                    of one attribute.
                  properties:
                    attribute:
                      type: string
                    masters:
                      format: int32
                      type: integer
                    nodes:
                      format: int32
                      type: integer
                    value:
                      type: string
                  required:
                  - attribute
                  - masters
                  - nodes
                  - value
                  type: object
                type: array
              clusterUUID:
                description: ClusterUUID identifies the cluster's data. Once it is
                  known, the cluster is never bootstrapped again.
                type: string
              conditions:
                description: |-
                  Conditions are Ready, Reconciling and Stalled, as kstatus reads them, and ShardsAssigned, DisksHealthy,
                  MastersSpread, SnapshotsHealthy, CertificateChainComplete and RolesDefined.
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
              electedMaster:
                description: ElectedMaster is the name of the elected master.
                type: string
              health:
                description: Health is green, yellow, red or unknown.
                type: string
              nodes:
                description: Nodes are the members of the cluster.
                items:
                  description: NodeStatus is one member of the cluster.
                  properties:
                    attributes:
                      additionalProperties:
                        type: string
                      description: Attributes are its values of the awareness attributes.
                      type: object
                    name:
                      description: Name is the name of the node and of its pod.
                      type: string
                    revision:
                      description: Revision is the revision of the template from which
                        its pod was made.
                      type: string
                    version:
                      description: Version is the version that it reports.
                      type: string
                  required:
                  - name
                  type: object
                type: array
              observedGeneration:
                description: |-
                  ObservedGeneration is the generation that this status describes. It is -1 until the operator has seen
                  the object, so that tools such as Flux do not take a missing status for a healthy one.
                format: int64
                type: integer
              orchestration:
                description: Orchestration is the ledger of the operator's decisions.
                properties:
                  absences:
                    description: Absences are the outdated pods that run without being
                      members. They get some time to join before they are replaced.
                    items:
                      description: Absence is a running pod that the elected master
                        does not list as a member.
                      properties:
                        node:
                          description: Node is the name of the node and of its pod.
                          type: string
                        podUID:
                          description: PodUID is the pod.
                          type: string
                        since:
                          description: Since is when it was first seen so.
                          format: date-time
                          type: string
                      required:
                      - node
                      - podUID
                      - since
                      type: object
                    type: array
                  approved:
                    description: Approved names the change that a person has approved,
                      while it rolls.
                    type: string
                  changes:
                    description: Changes are the open changes. A node has at most
                      one, besides a demotion.
                    items:
                      description: Change is one open change to one node.
                      properties:
                        emptyClaims:
                          description: EmptyClaims are the claims that a leave or
                            a replacement has shown to hold no data. Others are kept.
                          items:
                            description: |-
                              UID is a type that holds unique ID values, including UUIDs.  Because we
                              don't ONLY use UUIDs, this is an alias to string.  Being a type captures
                              intent and helps make sure that UIDs and names do not get conflated.
                            type: string
                          type: array
                        kind:
                          description: Kind is Join, Leave, Restart, Demote or Replace.
                          type: string
                        master:
                          description: Master is whether the node counts as a master.
                          type: boolean
                        node:
                          description: Node is the name of the node and of its pod.
                          type: string
                        podUID:
                          description: PodUID is the pod that a restart or a replacement
                            deletes.
                          type: string
                        since:
                          description: Since is when the change was opened.
                          format: date-time
                          type: string
                        stage:
                          description: Stage is, for a leave, Draining, Withdrawing,
                            Committed or Releasing. A replacement ends with Deleting
                            and Rejoining instead.
                          type: string
                      required:
                      - kind
                      - node
                      - since
                      type: object
                    type: array
                  discovery:
                    description: Discovery is what nodes are told about electing a
                      master when they start.
                    properties:
                      initialMasters:
                        description: InitialMasters is the bootstrap list. It is withdrawn
                          once the cluster has formed.
                        items:
                          type: string
                        type: array
                      minimumMasters:
                        description: MinimumMasters is discovery.zen.minimum_master_nodes,
                          for 6.8.
                        format: int32
                        type: integer
                      soleMaster:
                        description: SoleMaster keeps a minimum of 1 while a second
                          master joins or leaves, for 6.8.
                        type: string
                    type: object
                  heldBySnapshotsSince:
                    description: HeldBySnapshotsSince is when a running snapshot or
                      restore first held the change that is still waiting.
                    format: date-time
                    type: string
                  highestVersion:
                    description: HighestVersion is the highest version on which a
                      node has joined, or may have.
                    type: string
                  lostVolumes:
                    description: LostVolumes are the claims whose volume, or the host
                      of whose volume, no longer exists.
                    items:
                      description: LostVolume is a claim whose volume, or the host
                        of whose volume, no longer exists.
                      properties:
                        claimUID:
                          description: ClaimUID is the claim.
                          type: string
                        since:
                          description: Since is when it was first seen so.
                          format: date-time
                          type: string
                      required:
                      - claimUID
                      - since
                      type: object
                    type: array
                  masterlessSince:
                    description: MasterlessSince is when every master was first seen
                      running without electing one of them.
                    format: date-time
                    type: string
                  sequence:
                    description: Sequence rises with every decision.
                    format: int64
                    type: integer
                  sets:
                    description: Sets holds each set's granted size and template.
                    items:
                      description: SetGrant is the ledger's entry for one set.
                      properties:
                        claims:
                          description: Claims are each node's claims, the default
                            one included.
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
                          description: LastGood is what lost pods come back on while
                            the template is on trial.
                          properties:
                            handingOver:
                              description: HandingOver is true for the moment in which
                                the StatefulSet has the new template, to make the
                                pods that try it.
                              type: boolean
                            revision:
                              description: Revision is a digest of the whole template.
                              type: string
                            sameConfig:
                              description: SameConfig is true if the config is that
                                of the new template.
                              type: boolean
                            samePodTemplate:
                              description: SamePodTemplate is true if the pod template
                                is that of the new template.
                              type: boolean
                            template:
                              description: Template lacks the parts that are the same
                                in the new template, because they can be large.
                              properties:
                                attributes:
                                  description: Attributes are the set's own and the
                                    cluster's defaults, sorted by name.
                                  items:
                                    description: Attribute is a node.attr.* setting
                                      and the source of its value.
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
                                        description: ValueFrom takes the value from
                                          the pod or its Kubernetes node.
                                        properties:
                                          fieldRef:
                                            description: FieldRef is a field of the
                                              pod, as in the downward API.
                                            properties:
                                              fieldPath:
                                                description: FieldPath is the field,
                                                  such as spec.nodeName or metadata.labels['team'].
                                                maxLength: 512
                                                type: string
                                            required:
                                            - fieldPath
                                            type: object
                                          nodeLabel:
                                            description: NodeLabel is a label of the
                                              Kubernetes node on which the pod runs.
                                            properties:
                                              key:
                                                description: Key is the label's key,
                                                  such as topology.kubernetes.io/zone.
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
                                  description: ClusterRestart is the last value of
                                    the restart annotation on the Elasticsearch.
                                  type: string
                                config:
                                  description: Config is the user's settings as a
                                    JSON object with flat keys.
                                  type: string
                                distribution:
                                  description: Distribution is a build of Elasticsearch.
                                  enum:
                                  - Default
                                  - OSS
                                  type: string
                                https:
                                  description: HTTPS is whether HTTP is served over
                                    TLS.
                                  type: boolean
                                image:
                                  type: string
                                oneMasterPerHost:
                                  description: OneMasterPerHost is whether the pods
                                    are masters that may not share a host with another
                                    master.
                                  type: boolean
                                podTemplate:
                                  description: PodTemplate is the user's pod template
                                    as JSON.
                                  type: string
                                roles:
                                  description: Roles are the roles that the config
                                    amounts to, sorted.
                                  items:
                                    type: string
                                  type: array
                                secureSettings:
                                  description: SecureSettings is a keyed digest of
                                    the keystore's content, or empty without one.
                                  type: string
                                setRestart:
                                  description: SetRestart is the last value of the
                                    restart annotation on the NodeSet.
                                  type: string
                                snapshotClaims:
                                  description: SnapshotClaims names the claims that
                                    are mounted for snapshot repositories, sorted.
                                  items:
                                    type: string
                                  type: array
                                spreadOver:
                                  description: SpreadOver holds the keys of the node
                                    labels behind awareness attributes, sorted.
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
                        name:
                          description: Name is the set's name in the spec.
                          type: string
                        outdatedClaims:
                          description: OutdatedClaims are to be replaced, because
                            their templates now have another storage class or a smaller
                            size.
                          items:
                            description: |-
                              UID is a type that holds unique ID values, including UUIDs.  Because we
                              don't ONLY use UUIDs, this is an alias to string.  Being a type captures
                              intent and helps make sure that UIDs and names do not get conflated.
                            type: string
                          type: array
                        proven:
                          description: Proven is true once it has. A ledger from before
                            there were trials has neither.
                          type: boolean
                        revision:
                          description: Revision is a digest of the template. A pod
                            with another revision is outdated.
                          type: string
                        sequence:
                          description: Sequence is the ledger's sequence when this
                            grant last changed.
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
                          description: SizesBefore gives, by the name of the template,
                            its size in bytes when the first of those became outdated.
                          type: object
                        storage:
                          description: Storage is what replacements and autoGrow add
                            to the spec.
                          properties:
                            extraNodes:
                              description: ExtraNodes is how many more nodes the set
                                has for the meantime, to make room for a replacement.
                              format: int32
                              type: integer
                            grownFrom:
                              description: GrownFrom is the size in bytes that the
                                fullest disk reported then. Only a larger disk causes
                                the next growth.
                              format: int64
                              type: integer
                            grownTo:
                              description: GrownTo is the size in bytes to which autoGrow
                                has raised the data claims.
                              format: int64
                              type: integer
                            neededNodes:
                              description: NeededNodes is how many nodes the data
                                needs, while an autoscaler asks for fewer.
                              format: int32
                              type: integer
                            newVolumesUntried:
                              description: NewVolumesUntried is true from a change
                                that replaces the set's volumes until its canary is
                                over.
                              type: boolean
                          type: object
                        template:
                          description: Template is everything that takes a restart
                            to change.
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
                              description: ClusterRestart is the last value of the
                                restart annotation on the Elasticsearch.
                              type: string
                            config:
                              description: Config is the user's settings as a JSON
                                object with flat keys.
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
                              description: PodTemplate is the user's pod template
                                as JSON.
                              type: string
                            roles:
                              description: Roles are the roles that the config amounts
                                to, sorted.
                              items:
                                type: string
                              type: array
                            secureSettings:
                              description: SecureSettings is a keyed digest of the
                                keystore's content, or empty without one.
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
                        trial:
                          description: Trial is present until the template has proved
                            itself.
                          properties:
                            attempt:
                              description: Attempt is the ledger's sequence when the
                                trial began, failed or was begun again. An approval
                                names it.
                              format: int64
                              type: integer
                            canary:
                              description: Canary is the first of them that was seen
                                to be a ready member.
                              properties:
                                node:
                                  description: Node is the name of the node and of
                                    its pod.
                                  type: string
                                podUID:
                                  description: PodUID is the pod.
                                  type: string
                                restarts:
                                  description: Restarts is how often its containers
                                    had restarted by then.
                                  format: int32
                                  type: integer
                                since:
                                  description: Since is when its soak began.
                                  format: date-time
                                  type: string
                              required:
                              - node
                              - podUID
                              - since
                              type: object
                            failure:
                              description: Failure says why the trial has stopped,
                                where the pods no longer show that.
                              properties:
                                message:
                                  description: Message gives the cause.
                                  type: string
                                reason:
                                  description: Reason is that of the stall.
                                  type: string
                              required:
                              - message
                              - reason
                              type: object
                            nodes:
                              description: Nodes have been given the template.
                              items:
                                description: TrialNode is a node that has been given
                                  a template on trial. One that was stopped for the
                                  trial stays listed until it serves again.
                                properties:
                                  name:
                                    description: Name is the name of the node and
                                      of its pod.
                                    type: string
                                  wasDown:
                                    description: |-
                                      WasDown is the reason for which it was down on the last good template, if it was. Such a node cannot show
                                      that the new template is bad by failing in the same way.
                                    type: string
                                required:
                                - name
                                type: object
                              type: array
                            ofVolumes:
                              description: OfVolumes is true if the template has proved
                                itself, and it is the set's new volumes that have
                                a canary.
                              type: boolean
                          required:
                          - attempt
                          type: object
                        unprovisioned:
                          description: |-
                            Unprovisioned is true if the set's pods could not start and none of its claims has been bound or has a data source.
                            Its claims can then still be changed at will.
                          type: boolean
                      required:
                      - name
                      - revision
                      - sequence
                      - size
                      - template
                      type: object
                    type: array
                  startingOver:
                    description: StartingOver is true while the pods of a cluster
                      that could not form are stopped, to start again smaller.
                    type: boolean
                  upgradeAttempts:
                    description: UpgradeAttempts are the nodes whose disks a higher
                      version may have upgraded all the same.
                    items:
                      description: UpgradeAttempt is a node that has started on a
                        version on which no node had joined, and has not joined since.
                      properties:
                        node:
                          description: Node is the name of the node and of its pod.
                          type: string
                        started:
                          description: Started is whether that version has been seen
                            to run there, and has not merely been handed to the node.
                          type: boolean
                        version:
                          description: Version may have upgraded its disk.
                          type: string
                      required:
                      - node
                      - version
                      type: object
                    type: array
                  upgradeChecked:
                    description: |-
                      UpgradeChecked is a version that waits for a window, and in whose way no deprecation stood. It spares asking
                      again until the window opens.
                    type: string
                  zen1:
                    description: Zen1 is true until the cluster has been seen to elect
                      its master as 7.0 and later do.
                    type: boolean
                required:
                - sequence
                type: object
              phase:
                description: Phase is Ready, ApplyingChanges, MigratingData, Degraded,
                  Stalled, Invalid or Paused.
                type: string
              pods:
                description: |-
                  Pods is what Kubernetes knows of the nodes, the masters first and at most 100. It takes the place of nodes
                  while a cluster that has formed has no elected master that answers.
                items:
                  description: PodStatus is the state of one node's pod.
                  properties:
                    host:
                      description: Host is the Kubernetes node that the pod is scheduled
                        on.
                      type: string
                    lastExit:
                      description: LastExit says how the container that ended last
                        did so.
                      type: string
                    master:
                      description: Master is whether the node is master-eligible.
                      type: boolean
                    name:
                      description: Name is the name of the node and of its pod.
                      type: string
                    restarts:
                      description: Restarts is how often its containers have been
                        started again.
                      format: int32
                      type: integer
                    state:
                      description: State is Missing, Pending, Starting, Running or
                        Terminating, or else the reason of the pod's problem, such
                        as Unschedulable.
                      type: string
                  required:
                  - name
                  - state
                  type: object
                type: array
              progress:
                description: Progress measures the change under way.
                properties:
                  bytesLeft:
                    description: BytesLeft is their size.
                    format: int64
                    type: integer
                  settledNodes:
                    description: SettledNodes are wanted, up to date, members and
                      ready.
                    format: int32
                    type: integer
                  shardsLeft:
                    description: ShardsLeft is the number of shard copies on nodes
                      that are being drained.
                    format: int32
                    type: integer
                  totalNodes:
                    description: TotalNodes are wanted, or still have to leave.
                    format: int32
                    type: integer
                required:
                - settledNodes
                - totalNodes
                type: object
              rollout:
                description: Rollout says what a roll is waiting for, where that is
                  a window or a canary.
                properties:
                  approve:
                    description: |-
                      Approve is the value for the annotation shardwright.io/approve. It lets a change go on that awaits
                      approval, or has one that has failed tried again.
                    type: string
                  nextWindow:
                    description: NextWindow is when the next window opens.
                    format: date-time
                    type: string
                  soakEnds:
                    description: SoakEnds is when the canary will have run for long
                      enough.
                    format: date-time
                    type: string
                type: object
              secureSettings:
                description: SecureSettings is a keyed digest of the keystore's content.
                  A template with another is outdated.
                type: string
              snapshots:
                description: Snapshots is the state of the repositories and the schedules.
                properties:
                  problems:
                    description: Problems is all that needs a person. They make the
                      condition SnapshotsHealthy false, and hold up no other change.
                    items:
                      description: Wait is one thing that keeps a cluster from its
                        spec.
                      properties:
                        message:
                          description: Message names the node, shard or object concerned.
                          type: string
                        reason:
                          description: Reason is a name to look up in the troubleshooting
                            guide.
                          type: string
                        remedy:
                          description: 'Remedy is what a person can do. A wait with
                            a remedy is not expected to end by itself: it stalls the
                            cluster.'
                          type: string
                      required:
                      - message
                      - reason
                      type: object
                    type: array
                  repositories:
                    description: Repositories are those that the operator has registered,
                      or is about to.
                    items:
                      description: RepositoryStatus says whether a repository can
                        be used.
                      properties:
                        name:
                          description: Name is the repository's name.
                          type: string
                        verified:
                          description: Verified is a digest of the type and settings
                            with which the nodes were seen to reach it. It is empty
                            until they are.
                          type: string
                        wait:
                          description: Wait says why it is not verified.
                          properties:
                            message:
                              description: Message names the node, shard or object
                                concerned.
                              type: string
                            reason:
                              description: Reason is a name to look up in the troubleshooting
                                guide.
                              type: string
                            remedy:
                              description: 'Remedy is what a person can do. A wait
                                with a remedy is not expected to end by itself: it
                                stalls the cluster.'
                              type: string
                          required:
                          - message
                          - reason
                          type: object
                      required:
                      - name
                      type: object
                    type: array
                  schedules:
                    description: Schedules has the last and the next run of each schedule.
                    items:
                      description: ScheduleStatus is the state of one schedule.
                      properties:
                        lastRun:
                          description: LastRun is the scheduled time of the last run,
                            whatever became of it.
                          format: date-time
                          type: string
                        lastSuccess:
                          description: LastSuccess is the newest successful snapshot.
                          properties:
                            snapshotName:
                              description: SnapshotName is its name in the repository.
                              type: string
                            time:
                              description: Time is when it began. It holds all that
                                was written before then.
                              format: date-time
                              type: string
                          required:
                          - snapshotName
                          - time
                          type: object
                        name:
                          description: Name is the schedule's name.
                          type: string
                        nextRun:
                          description: NextRun is the scheduled time of the next one.
                          format: date-time
                          type: string
                        nextSuccessDue:
                          description: NextSuccessDue is the first scheduled time
                            after the last success. The schedule is overdue from then
                            on.
                          format: date-time
                          type: string
                        pruned:
                          description: Pruned is a digest of the last success and
                            the retention, once the old snapshots have been deleted.
                          type: string
                        since:
                          description: Since is when the operator first saw the schedule.
                          format: date-time
                          type: string
                      required:
                      - name
                      - since
                      type: object
                    type: array
                type: object
              version:
                description: Version is the lowest version that is running.
                type: string
              waits:
                description: Waits is what the cluster is waiting for, the most serious
                  first.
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
    storage: false
    subresources:
      status: {}
