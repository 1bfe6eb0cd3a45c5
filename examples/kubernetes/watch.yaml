apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: ssx-state
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 1Gi
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: ssx-watch
spec:
  schedule: "*/15 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      completionMode: Indexed
      completions: 4 # the N of --shard
      parallelism: 4
      backoffLimitPerIndex: 0 # a shard that finds drift neither runs again nor stops the others
      activeDeadlineSeconds: 840
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            fsGroup: 65532
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: ssx
              # Your own image, with ssx on its PATH and ssx.yaml, manifests and trusted in /etc/ssx.
              image: registry.example.com/ssx-fleet:1
              command: [ssx, watch, --once]
              args:
                - --config=/etc/ssx/ssx.yaml
                - --trust=/etc/ssx/trusted
                - --shard=$(SHARD)/4
                - --state=/state/$(SHARD)
              env:
                - name: SHARD
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.annotations['batch.kubernetes.io/job-completion-index']
                - {name: HOME, value: /tmp}
              envFrom:
                - secretRef: {name: ssx-secrets}
              resources:
                requests: {cpu: 500m, memory: 256Mi}
                limits: {memory: 512Mi}
              securityContext:
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: state, mountPath: /state}
          volumes:
            - name: state
              persistentVolumeClaim: {claimName: ssx-state}
