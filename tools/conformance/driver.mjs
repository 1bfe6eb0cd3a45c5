// Plays a user of ssx in one scenario: scan and sign the server, call its tools through guard, and sign in
// whenever ssx says to. It prints "done" if all went as the scenario expects.
import { spawnSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Agent, example } from "./agent.mjs";

const url = process.argv.at(-1);
const scenario = process.env.MCP_CONFORMANCE_SCENARIO;
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const home = mkdtempSync(join(tmpdir(), "home-"));
const options = {
  cwd: home,
  encoding: "utf8",
  env: {
    PATH: process.env.PATH,
    HOME: home,
    BROWSER: "curl --silent --location",
    SSX_OAUTH_CLIENT_SECRET: context.client_secret ?? "",
  },
};

// In these scenarios ssx must give up, and for this reason.
const refusals = {
  "auth/iss-normalized": /another issuer/,
  "auth/iss-supported-missing": /does not name its issuer/,
  "auth/iss-unexpected": /another issuer/,
  "auth/iss-wrong-issuer": /another issuer/,
  "auth/metadata-issuer-mismatch": /another issuer/,
  "auth/resource-mismatch": /another resource/,
  "auth/scope-retry-limit": /insufficient_scope|HTTP 410/,
};

function ssx(...args) {
  const { status, stderr } = spawnSync(process.env.BINARY, args, options);
  process.stderr.write(`$ ssx ${args[0]}\n${stderr}`);
  if (status !== 0) {
    throw new Error(stderr);
  }
}

// clientFlags names the OAuth client that a scenario has registered. A user would know its issuer.
async function clientFlags() {
  if (scenario === "auth/basic-cimd") {
    return ["--oauth-client-id", "https://conformance-test.local/client-metadata.json"];
  }
  if (!context.client_secret) {
    return [];
  }
  const metadata = await fetch(new URL("/.well-known/oauth-protected-resource/mcp", url));
  const issuer = (await metadata.json()).authorization_servers[0];
  return ["--oauth-client-id", context.client_id, "--oauth-issuer", issuer];
}

// callTools calls each tool that guard offers, unless the scenario wants something particular.
async function callTools(agent, tools) {
  if (context.toolCalls) {
    for (const call of context.toolCalls) {
      // Guard refuses one of these, and the suite's checks show which arrived.
      await agent.call(call.name, call.arguments).catch((error) => console.error(error.message));
    }
  } else if (scenario === "json-schema-2020-12-preservation") {
    const schema = tools.find((tool) => tool.name === "json_schema_2020_12_tool").inputSchema;
    await agent.call("json_schema_echo", { schema });
  } else if (scenario !== "json-schema-ref-no-deref") {
    const callAnother = () => agent.call("test_mrtr_unrelated", {});
    for (const tool of tools) {
      await agent.call(tool.name, example(tool.inputSchema), callAnother);
    }
  }
}

async function readOthers(agent) {
  const { resources } = await agent.ask("resources/list");
  await agent.ask("resources/read", { uri: resources[0].uri });
  const { prompts } = await agent.ask("prompts/list");
  await agent.ask("prompts/get", { name: prompts[0].name });
}

async function useServer(flags) {
  ssx("scan", "--sign", "-o", "manifest.json", ...flags, url);
  const args = ["guard", ...flags, "manifest.json", url];
  const agent = new Agent(process.env.BINARY, args, options, process.env.MCP_CONFORMANCE_PROTOCOL_VERSION);
  try {
    await agent.connect();
    const { tools } = await agent.ask("tools/list");
    await callTools(agent, tools);
    if (scenario === "http-standard-headers") {
      await readOthers(agent);
    }
  } catch (error) {
    throw new Error(`${error.message}\n${await agent.close()}`);
  }
  await agent.close();
}

async function play() {
  const flags = await clientFlags();
  if (scenario === "auth/client-credentials-basic") {
    return useServer(flags);
  }
  for (let signIns = 0; ; signIns++) {
    try {
      return await useServer([]);
    } catch (error) {
      if (signIns === 2 || !error.message.includes("ssx login")) {
        throw error;
      }
    }
    ssx("login", "--timeout", "2m", ...flags, url);
  }
}

const failure = await play().catch((error) => error);
const expected = refusals[scenario];
if (expected ? !expected.test(failure?.message) : failure) {
  console.error(`driver: ${failure?.message ?? "ssx did not refuse"}`);
  process.exit(1);
}
console.log("done");
