#!/usr/bin/env node
// An MCP server that only lists the tools in tools.json. It has no dependencies.
const readline = require("node:readline");
const { version } = require("./package.json");
const tools = require("./tools.json");

const results = {
  initialize: {
    protocolVersion: "2025-11-25",
    capabilities: { tools: {} },
    serverInfo: { name: "acme-notes", version },
  },
  "tools/list": { tools },
};

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method } = JSON.parse(line);
  if (id === undefined) {
    return; // A notification gets no reply.
  }
  const reply = Object.hasOwn(results, method)
    ? { result: results[method] }
    : { error: { code: -32601, message: "Method not found" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
});
