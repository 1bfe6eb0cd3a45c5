// A server on the TypeScript SDK 1.x. Usage: [PORT=N] node server1.mjs stdio|http
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { z } from "zod";
import { info, questions, registerCommon, structured, text } from "./surface.mjs";

function newServer() {
  const server = new McpServer(info);
  registerCommon(server);
  const outputSchema = z.object({ result: z.array(z.number()) });
  server.registerTool("primes", { outputSchema }, () => structured({ result: [2, 3, 5] }));
  for (const [name, question] of Object.entries(questions)) {
    server.registerTool(name, {}, async ({ requestId }) => {
      const params = question.url ? { ...question, elicitationId: randomUUID() } : question;
      const answer = await server.server.elicitInput(params, { relatedRequestId: requestId });
      return text(answer.action);
    });
  }
  return server;
}

const sessions = new Map();

// serveHTTP leaves an unknown session to a new transport, so that the refusal is the SDK's own.
async function serveHTTP(request, response) {
  let transport = sessions.get(request.headers["mcp-session-id"]);
  if (!transport) {
    const onsessioninitialized = (id) => sessions.set(id, transport);
    transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, onsessioninitialized });
    await newServer().connect(transport);
  }
  await transport.handleRequest(request, response);
}

if (process.argv[2] === "stdio") {
  await newServer().connect(new StdioServerTransport());
} else {
  createServer(serveHTTP).listen(process.env.PORT, "127.0.0.1");
}
