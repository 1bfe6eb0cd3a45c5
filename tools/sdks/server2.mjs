// A server on the TypeScript SDK 2.x. Usage: [PORT=N] node server2.mjs stdio|http
import { createServer } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { McpServer, createMcpHandler, inputRequired } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";
import { info, questions, registerCommon, structured, text } from "./surface.mjs";

function newServer() {
  const server = new McpServer(info);
  registerCommon(server);
  server.registerTool("primes", { outputSchema: z.array(z.number()) }, () => structured([2, 3, 5]));
  for (const [name, question] of Object.entries(questions)) {
    server.registerTool(name, {}, ({ mcpReq }) => {
      const answer = mcpReq.inputResponses?.q;
      const q = question.url ? inputRequired.elicitUrl(question) : inputRequired.elicit(question);
      return answer ? text(answer.action) : inputRequired({ inputRequests: { q } });
    });
  }
  return server;
}

if (process.argv[2] === "stdio") {
  serveStdio(newServer);
} else {
  createServer(toNodeHandler(createMcpHandler(newServer))).listen(process.env.PORT, "127.0.0.1");
}
