mcpServers:
  - name: listed
    command: "/usr/local/bin/ssx"
    args:
      - "guard"
      - "--config"
      - "/srv/project/ssx.yaml"
      - "listed"
      - "--"
      - srv
      - --flag
