// Uses a server with the TypeScript SDK, and prints what it got.
// Usage: node client.mjs MAJOR COMMAND...
import { connect } from "./connect.mjs";

const [major, ...command] = process.argv.slice(2);
const { client, version } = await connect(major, command);

// call returns a tool's structured result, or else its text, or the words of the error.
async function call(name, args = {}) {
  try {
    const result = await client.callTool({ name, arguments: args });
    return result.structuredContent ?? result.content[0].text;
  } catch (error) {
    return error.message;
  }
}

const got = {
  version,
  tools: (await client.listTools()).tools.map((tool) => tool.name).sort(),
  add: await call("add", { a: 2, b: 3 }),
  primes: await call("primes"),
  form: await call("form"),
  link: await call("link"),
  prompt: (await client.getPrompt({ name: "greet" })).messages[0].content.text,
  resource: (await client.readResource({ uri: "note://1" })).contents[0].text,
  quit: await call("quit"),
  addAfterRestart: await call("add", { a: 2, b: 3 }),
};
await client.close();
console.log(JSON.stringify(got));
