mcpServers:
  - name: listed
    command: srv
    args:
      - --flag
