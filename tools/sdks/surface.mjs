// What the servers on both TypeScript SDKs have in common.
import { z } from "zod";

export const info = { name: "sample", version: "1" };

// questions are what the tools form and link ask of the user.
export const questions = {
  form: { message: "Sure?", requestedSchema: { type: "object", properties: {} } },
  link: { mode: "url", message: "Open this.", url: "https://example.com/" },
};

export const text = (words) => ({ content: [{ type: "text", text: words }] });

export const structured = (value) => ({ ...text(JSON.stringify(value)), structuredContent: value });

export function registerCommon(server) {
  const schemas = { inputSchema: z.object({ a: z.number(), b: z.number() }), outputSchema: z.object({ sum: z.number() }) };
  server.registerTool("add", { title: "Add", ...schemas }, ({ a, b }) => structured({ sum: a + b }));
  server.registerTool("quit", {}, () => process.exit(3));
  server.registerPrompt("greet", {}, () => ({ messages: [{ role: "user", content: { type: "text", text: "Hello." } }] }));
  server.registerResource("note", "note://1", {}, (uri) => ({ contents: [{ uri: uri.href, text: "A note." }] }));
}
