# kubectl apply -k deploy/kubernetes. See docs/deploying.md for the Secret that it needs.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - account.yaml
  - deployment.yaml
  - service.yaml
  - role.yaml
  # - nodes.yaml
images:
  - name: handrail
    newName: registry.example.com/handrail  # where you pushed the image
    newTag: 0.1.0
configMapGenerator:
  - name: handrail
    namespace: handrail
    files: [handrail.yml]
