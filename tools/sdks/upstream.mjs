import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync } from "node:fs";
import { createConnection } from "node:net";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

// These ports lie below those that the system hands out, so no connection takes one during a restart.
let nextPort = 23100;

// run returns a command's output, and throws if it fails.
export function run([program, ...args]) {
  return promisify(execFile)(program, args, { timeout: 60_000 });
}

await run([process.env.BINARY, "keygen"]);

// An Upstream is a server with a signed manifest. One on HTTP is started again whenever it exits.
export class Upstream {
  #dir = resolve(mkdtempSync("pair-"));
  #pidFile = join(this.#dir, "pid");
  #child;
  #testEnded = false;

  audit = join(this.#dir, "audit.jsonl");
  // guard is the command that a client runs.
  guard;

  // signed takes a command whose last word is the transport. The server ends with the test.
  static async signed(t, command) {
    const upstream = new Upstream();
    const source = command.at(-1) === "stdio" ? upstream.#onStdio(command) : await upstream.#onHTTP(t, command);
    const manifest = join(upstream.#dir, "manifest.json");
    await run([process.env.BINARY, "scan", "--sign", "-o", manifest, ...source]);
    upstream.guard = [process.env.BINARY, "guard", "--audit", upstream.audit, manifest, ...source];
    return upstream;
  }

  // kill returns once the server is gone, and before the next one is ready.
  async kill() {
    const pid = this.#child?.pid ?? Number(readFileSync(this.#pidFile, "utf8"));
    process.kill(pid, "SIGKILL");
    while (isRunning(pid)) {
      await sleep(10);
    }
  }

  #onStdio(command) {
    return ["--", "sh", "-c", 'echo $$ >"$0" && exec "$@"', this.#pidFile, ...command];
  }

  async #onHTTP(t, command) {
    const port = nextPort++;
    this.#keepRunning(command, port);
    t.after(() => {
      this.#testEnded = true;
      this.#child.kill("SIGKILL");
    });
    while (!(await isListening(port))) {
      await sleep(20, undefined, { signal: t.signal });
    }
    return [`http://127.0.0.1:${port}/${command.at(-1) === "sse" ? "sse" : "mcp"}`];
  }

  async #keepRunning([program, ...args], port) {
    while (!this.#testEnded) {
      this.#child = spawn(program, args, { env: { ...process.env, PORT: port }, stdio: "ignore" });
      await once(this.#child, "exit");
    }
  }
}

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

async function isListening(port) {
  const socket = createConnection(port, "127.0.0.1");
  try {
    await once(socket, "connect");
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
