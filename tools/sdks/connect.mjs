const info = { name: "agent", version: "1" };
const capabilities = { elicitation: { form: {}, url: {} } };

// accept is a user who agrees to everything.
const accept = (request) => (request.params.mode === "url" ? { action: "accept" } : { action: "accept", content: {} });

// connect returns a client of the TypeScript SDK 1.x or 2.x that runs a command, and the protocol that it agreed on.
export async function connect(major, [command, ...args]) {
  const { client, transport } = await (major === "1" ? newClient1 : newClient2)({ command, args });
  let version;
  transport.setProtocolVersion = (agreed) => (version = agreed);
  await client.connect(transport);
  return { client, version };
}

async function newClient1(launch) {
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
  const { ElicitRequestSchema } = await import("@modelcontextprotocol/sdk/types.js");
  const client = new Client(info, { capabilities });
  client.setRequestHandler(ElicitRequestSchema, accept);
  return { client, transport: new StdioClientTransport(launch) };
}

async function newClient2(launch) {
  const { Client } = await import("@modelcontextprotocol/client");
  const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");
  const client = new Client(info, { capabilities, versionNegotiation: { mode: "auto" } });
  client.setRequestHandler("elicitation/create", accept);
  return { client, transport: new StdioClientTransport(launch) };
}
