// Reads the suite's results, and fails unless each scenario passed or is a listed exception.
// Usage: node judge.mjs EXCEPTIONS FOLDER...   The suite's output for a folder is in FOLDER.log.
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";

const read = (path) => readFileSync(path, "utf8");
const [exceptionsFile, ...folders] = process.argv.slice(2);
const exceptions = read(exceptionsFile)
  .split("\n")
  .filter((line) => line !== "" && !line.startsWith("#"))
  .map((line) => line.split(/\s+/));

// excusedChecks returns the ids that may fail in a scenario.
function excusedChecks(scenario) {
  return exceptions.filter(([name]) => name === scenario).map(([, id]) => id);
}

// resultFolders maps each scenario to its folder, whose name ends in a time.
function resultFolders(folder) {
  const found = readdirSync(folder, { recursive: true }).filter((path) => basename(path) === "checks.json");
  return new Map(found.map(dirname).map((path) => [path.replace(/-\d{4}-\d\d-\d\dT.*/, ""), join(folder, path)]));
}

// problems lists what went wrong in a scenario. A warning is a missed SHOULD, and counts too.
function problems(results, excused) {
  if (!results || !existsSync(join(results, "stderr.txt"))) {
    return ["the scenario left no result"];
  }
  const checks = JSON.parse(read(join(results, "checks.json")));
  const failed = checks.filter((check) => check.status === "FAILURE" || check.status === "WARNING");
  const found = failed
    .filter((check) => !excused.includes(check.id))
    .map((check) => `${check.id}: ${check.errorMessage ?? check.description}`);
  for (const id of excused) {
    if (!failed.some((check) => check.id === id)) {
      found.push(`${id} does not fail, so take it off the exceptions`);
    }
  }
  if (!checks.some((check) => check.status === "SUCCESS")) {
    found.push("no check succeeded");
  }
  if (read(join(results, "stdout.txt")).trim() !== "done") {
    found.push("the driver did not finish");
  }
  if (found.length > 0) {
    found.push(...read(join(results, "stderr.txt")).trim().split("\n"));
  }
  return found;
}

// judge prints the outcome for one version of the protocol, and reports whether it is good.
function judge(folder) {
  const version = basename(folder);
  const log = read(folder + ".log");
  const started = [...log.matchAll(/^Starting scenario: (\S+)$/gm)].map((match) => match[1]);
  const scenarios = started.filter((scenario) => !excusedChecks(scenario).includes("*"));
  if (scenarios.length === 0) {
    console.log(`${version}: no scenario ran\n${log}`);
    return false;
  }
  const results = resultFolders(folder);
  let passed = 0;
  for (const scenario of scenarios) {
    const found = problems(results.get(scenario), excusedChecks(scenario));
    if (found.length === 0) {
      passed++;
    } else {
      console.log([`FAIL ${version} ${scenario}`, ...found].join("\n    "));
    }
  }
  const excused = scenarios.flatMap(excusedChecks).length;
  const leftOut = started.length - scenarios.length;
  console.log(`${version}: ${passed} of ${scenarios.length} scenarios pass (checks excused: ${excused}, extensions left out: ${leftOut})`);
  return passed === scenarios.length;
}

const outcomes = folders.map(judge);
process.exit(outcomes.length > 0 && outcomes.every(Boolean) ? 0 : 1);
