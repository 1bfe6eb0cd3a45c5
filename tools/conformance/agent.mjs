// An Agent is a minimal MCP client on stdio. It knows nothing of HTTP or OAuth, so all that the suite sees is ssx.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

const clientInfo = { name: "ssx-conformance", version: "1" };
const capabilities = { elicitation: {}, roots: {}, sampling: {} };

export class Agent {
  #child;
  #version;
  #closed;
  #stderr = "";
  #lastID = 0;
  #waiting = new Map();

  constructor(command, args, options, version) {
    this.#version = version;
    this.#child = spawn(command, args, options);
    this.#closed = once(this.#child, "close");
    this.#child.stdin.on("error", () => {}); // The exit that follows says more.
    this.#child.stderr.on("data", (text) => {
      this.#stderr += text;
      process.stderr.write(text);
    });
    createInterface(this.#child.stdout).on("line", (line) => this.#receive(JSON.parse(line)));
  }

  get #modern() {
    return this.#version >= "2026-07-28";
  }

  // connect returns the server's capabilities.
  async connect() {
    if (this.#modern) {
      return (await this.ask("server/discover")).capabilities;
    }
    const result = await this.ask("initialize", { protocolVersion: this.#version, clientInfo, capabilities });
    this.#send({ method: "notifications/initialized" });
    return result.capabilities;
  }

  // ask returns a request's result, and throws its error.
  async ask(method, params = {}) {
    const id = ++this.#lastID;
    const _meta = {
      "io.modelcontextprotocol/protocolVersion": this.#version,
      "io.modelcontextprotocol/clientInfo": clientInfo,
      "io.modelcontextprotocol/clientCapabilities": capabilities,
    };
    const answered = new Promise((resolve) => this.#waiting.set(id, resolve));
    this.#send({ id, method, params: this.#modern ? { ...params, _meta } : params });
    const exited = this.#closed.then(() => ({ error: { message: "guard exited" } }));
    const { result, error } = await Promise.race([answered, exited]);
    if (error) {
      throw new Error(`${method}: ${error.message}`);
    }
    return result;
  }

  // call gives a tool the input that it asks for, after whatever meanwhile does. It throws a tool error.
  async call(name, args, meanwhile = async () => {}) {
    let result = await this.ask("tools/call", { name, arguments: args });
    if (result.resultType === "input_required") {
      await meanwhile();
      const answers = Object.entries(result.inputRequests ?? {}).map(([key, request]) => [key, answer(request)]);
      const inputResponses = Object.fromEntries(answers);
      result = await this.ask("tools/call", { name, arguments: args, inputResponses, requestState: result.requestState });
    }
    if (result.isError) {
      throw new Error(`${name}: ${JSON.stringify(result.content)}`);
    }
  }

  // close returns guard's log.
  async close() {
    this.#child.stdin.end();
    await this.#closed;
    return this.#stderr;
  }

  #send(message) {
    this.#child.stdin.write(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n");
  }

  #receive(message) {
    if (!message.method) {
      this.#waiting.get(message.id)?.(message);
    } else if ("id" in message) {
      this.#send({ id: message.id, result: answer(message) });
    }
  }
}

// answer is a user who accepts each form as it is offered.
function answer(request) {
  if (request.method === "roots/list") {
    return { roots: [] };
  }
  if (request.method !== "elicitation/create") {
    return {};
  }
  const fields = Object.entries(request.params.requestedSchema?.properties ?? {});
  const content = Object.fromEntries(fields.map(([name, schema]) => [name, example(schema)]));
  return { action: "accept", content };
}

// example returns a value that fits a simple schema.
export function example(schema) {
  if (schema.type === "object") {
    return Object.fromEntries((schema.required ?? []).map((name) => [name, example(schema.properties[name])]));
  }
  return schema.default ?? { string: "a", number: 2, integer: 2, boolean: true, array: [], null: null }[schema.type];
}
