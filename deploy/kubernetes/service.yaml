# For alerts and metrics, and for Slack where it connects over HTTP.
apiVersion: v1
kind: Service
metadata: {name: handrail, namespace: handrail}
spec:
  selector: {app.kubernetes.io/name: handrail}
  ports:
    - {name: http, port: 3000, targetPort: http}
