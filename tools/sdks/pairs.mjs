// Puts guard between each client and each server. Every server has the same tools, and every client takes
// the same steps and prints what it got.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { connect } from "./connect.mjs";
import { Upstream, run } from "./upstream.mjs";

const clients = {
  "TypeScript 1.x": ["node", "client.mjs", "1"],
  "TypeScript 2.x": ["node", "client.mjs", "2"],
  "go-sdk": ["./gosdk", "client", "2026-07-28"],
  "go-sdk at 2025-11-25": ["./gosdk", "client", "2025-11-25"],
};
const servers = {
  "TypeScript 1.x": ["node", "server1.mjs"],
  "TypeScript 2.x": ["node", "server2.mjs"],
  "go-sdk": ["./gosdk", "server"],
};
const everything = ["node", "node_modules/@modelcontextprotocol/server-everything/dist/index.js"];

// check holds what a client printed to what it should have got.
function check({ form, link, quit, ...rest }, client, server, transport) {
  const modernClient = client === "TypeScript 2.x" || client === "go-sdk";
  const modernServer = server !== "TypeScript 1.x";
  const primes = [2, 3, 5];
  assert.deepEqual(rest, {
    version: modernClient ? "2026-07-28" : "2025-11-25",
    tools: ["add", "form", "link", "primes", "quit"],
    add: { sum: 5 },
    // Only the modern protocol lets a structured result be an array.
    primes: modernClient && modernServer ? primes : { result: primes },
    prompt: "Hello.",
    resource: "A note.",
    addAfterRestart: { sum: 5 },
  });
  assert.match(quit, /may have run/);

  // A server without sessions cannot ask an older client, with or without guard, and says so itself.
  const cannotAsk = modernServer && transport === "http" && !modernClient;
  const answer = cannotAsk ? /input (request )?['"]q['"]/ : /^accept$/;
  assert.match(form, answer);
  assert.match(link, answer);
}

describe("guard", { concurrency: 2, timeout: 300_000 }, () => {
  for (const [server, command] of Object.entries(servers)) {
    for (const transport of ["stdio", "http"]) {
      for (const [client, clientCommand] of Object.entries(clients)) {
        test(`between ${client} and ${server} over ${transport}`, async (t) => {
          const upstream = await Upstream.signed(t, [...command, transport]);
          const { stdout, stderr } = await run([...clientCommand, ...upstream.guard]);
          check(JSON.parse(stdout), client, server, transport);
          assert.doesNotMatch(stderr, /withholds|refuses/);
        });
      }
    }
  }

  for (const transport of ["stdio", "streamableHttp", "sse"]) {
    for (const major of ["1", "2"]) {
      test(`between TypeScript ${major}.x and server-everything over ${transport}, through a restart`, async (t) => {
        const upstream = await Upstream.signed(t, [...everything, transport]);
        const { client } = await connect(major, upstream.guard);
        t.after(() => client.close());

        const before = await useEverything(client);
        assert.equal(before.sum, "The sum of 2 and 3 is 5.");
        assert.ok(before.tools.length >= 13, `only ${before.tools}`);
        await upstream.kill();
        assert.deepEqual(await useEverything(client), before);
        assert.doesNotMatch(readFileSync(upstream.audit, "utf8"), /"decision":"(withhold|refuse)"/);
      });
    }
  }
});

async function useEverything(client) {
  const sum = await client.callTool({ name: "get-sum", arguments: { a: 2, b: 3 } });
  const weather = await client.callTool({ name: "get-structured-content", arguments: { location: "Chicago" } });
  const { tools } = await client.listTools();
  return {
    sum: sum.content[0].text,
    weather: weather.structuredContent.temperature,
    tools: tools.map((tool) => tool.name),
    prompt: (await client.getPrompt({ name: "simple-prompt" })).messages,
  };
}
