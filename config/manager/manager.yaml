apiVersion: apps/v1
kind: Deployment
metadata:
  name: controller-manager
  namespace: system
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: shardwright, control-plane: controller-manager}
  template:
    metadata:
      labels: {app.kubernetes.io/name: shardwright, control-plane: controller-manager}
    spec:
      serviceAccountName: controller-manager
      terminationGracePeriodSeconds: 40
      nodeSelector: {kubernetes.io/os: linux}
      # No runAsUser: the image names one, and OpenShift picks its own.
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: manager
        image: controller
        imagePullPolicy: IfNotPresent
        args:
        - --leader-elect
        - --health-probe-bind-address=:8081
        - --metrics-bind-address=:8443
        env:
        - name: POD_NAMESPACE
          valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
        - name: GOMEMLIMIT
          valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "1"}}
        ports:
        - {name: webhooks, containerPort: 9443, protocol: TCP}
        - {name: metrics, containerPort: 8443, protocol: TCP}
        - {name: probes, containerPort: 8081, protocol: TCP}
        # The probes are served once the webhook certificate exists.
        startupProbe:
          httpGet: {path: /readyz, port: probes}
          periodSeconds: 1
          timeoutSeconds: 5
          failureThreshold: 180
        readinessProbe:
          httpGet: {path: /readyz, port: probes}
          periodSeconds: 5
          timeoutSeconds: 5
        livenessProbe:
          httpGet: {path: /healthz, port: probes}
          periodSeconds: 20
          timeoutSeconds: 10
        # The webhooks keep answering until the Service has stopped sending them requests.
        lifecycle:
          preStop: {sleep: {seconds: 2}}
        resources:
          requests: {cpu: 100m, memory: 128Mi}
          limits: {memory: 1Gi}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
