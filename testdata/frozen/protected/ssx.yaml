import: [client.json, client.toml, client.yaml]
