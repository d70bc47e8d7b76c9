import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadConfig } from "#cli/config.ts";
import { scratchFolder } from "#tests/support/scratch.ts";

const SOURCE = "sources:\n  - { name: offline, type: bigquery-export, path: ./export }\n";
const variable = (name) => `$\{${name}}`;

function load(contents, env = {}) {
  const file = join(scratchFolder(), "helios.yaml");
  writeFileSync(file, contents);
  return loadConfig(file, env);
}

test("only sources are required", () => {
  expect(load(SOURCE)).toMatchObject({
    platform: { name: "Helios" },
    search: { semantic: true },
    server: { host: "127.0.0.1" },
  });
});

test.each([
  ["a byte-order mark and CRLF", `\uFEFF${SOURCE.replaceAll("\n", "\r\n")}`],
  ["keys with nothing under them", `platform:\n  links:\n  # - none yet\nsearch:\n${SOURCE}`],
  ["no-break spaces", SOURCE.replaceAll(" ", "\u00a0")],
  ["a document marker", `---\n${SOURCE}`],
])("a file with %s reads as a clean one", (_, contents) => {
  expect(load(contents)).toMatchObject({ sources: [{ name: "offline" }], platform: { links: [] } });
});

test.each([
  ["", "line 1: sources is required."],
  [
    "sources:\n  - name: a\n    type: bigquery\n    projects: a, b\n",
    "line 4: sources[0].projects must be a list.",
  ],
  [`${SOURCE}platfrom:\n  name: x\n`, "line 3: platfrom is not a known setting."],
  [
    "sources:\n  - name: a\n    type: bigquery-export\n    pth: x\n",
    "line 4: sources[0].pth is not a known setting.",
  ],
  ["sources:\n  - name: a\n    type: bigquery-export\n", "line 2: sources[0].path is required."],
  ["sources:\n  - name: a\n    type: oracle\n", "line 3: sources[0].type must be one of bigquery"],
  [SOURCE.replace(" }", ", schedule: hourly }"), "line 2: sources[0].schedule must be a cron schedule"],
  [SOURCE + SOURCE.slice("sources:\n".length), "line 3: sources[1].name repeats another source's name."],
  [`${SOURCE}search:\n  semantic: maybe\n`, "line 4: search.semantic must be true or false."],
  [
    `${SOURCE}platform:\n  links:\n    - { title: x, url: "javascript:alert(1)" }\n`,
    "line 5: platform.links[0].url must be an address",
  ],
  [`${SOURCE}platform:\n\tname: x\n`, "line 4: this is not valid YAML. Tabs"],
  [`${SOURCE}platform:\n  name: ${variable("NOPE")}\n`, "line 4: the environment variable NOPE is not set."],
  [`${SOURCE}teams:\n  - name: "a\\ud83d"\n`, "line 4: this text must not hold half of a character"],
  [Buffer.from(`\uFEFF${SOURCE}`, "utf16le"), "is not UTF-8 text"],
])("a fault is named with its key and line (%#)", (contents, message) => {
  expect(() => load(contents)).toThrow(message);
});

test("a value that can mean only one thing is taken as meant", () => {
  const text = `sources:\n  - { name: a, type: bigquery, projects: acme }\nsearch:\n  semantic: no\ncleanup:\n  windowDays: ${variable("DAYS")}\n`;
  expect(load(text, { DAYS: "60" })).toMatchObject({
    search: { semantic: false },
    cleanup: { windowDays: 60 },
  });
});

test("values from the environment are filled in, and can be taken out of any text again", () => {
  const config = load(`${SOURCE}platform:\n  name: Shop ${variable("SECRET")}\n`, { SECRET: "p@ss: word" });
  expect(config.platform.name).toBe("Shop p@ss: word");
  expect(config.redact("p@ss: word and p%40ss%3A%20word")).toBe(
    `${variable("SECRET")} and ${variable("SECRET")}`,
  );
});
