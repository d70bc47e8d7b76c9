import { appendFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { loadConfig } from "#cli/config.ts";
import { ADMIN_TOKEN, runHelios, startHelios } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { company, numbered, rowsIn } from "./company.ts";

const MIB = 2 ** 20;
const env = { NODE_OPTIONS: "--max-old-space-size=256" };

function fileWith(content) {
  const file = join(scratchFolder(), "file");
  writeFileSync(file, content);
  return file;
}

const teamOf = (count) =>
  `sources: []\nteams:\n- name: all\n  members: [${numbered("p", count).map((name) => `${name}@example.com`)}]`;

test("a configuration is refused before it can fill the memory", () => {
  const huge = fileWith("");
  truncateSync(huge, 3_000 * MIB);
  expect(() => loadConfig(huge)).toThrow("limit of 1 MB");
  expect(() => loadConfig(fileWith(`a: ${"[".repeat(900_000)}`))).toThrow("50 levels");
  expect(() => loadConfig(fileWith(numbered("key", 70_000).join(": 1\n")))).toThrow("10,000 entries");
  expect(loadConfig(fileWith(teamOf(10_000))).teams[0].members).toHaveLength(10_000);
});

test("a crawl names the lines and files that are too much for it, and stores the rest", async () => {
  const sources = [
    { name: "warehouse", type: "bigquery-export", path: "export" },
    { name: "models", type: "dbt", path: "." },
  ];
  const { cwd, data } = company({ sources });
  appendFileSync(join(cwd, "export", "tables.ndjson"), `[${"[],".repeat(10 * MIB)}[]]\n`);
  truncateSync(join(cwd, "export", "coverage.json"), 3_000 * MIB);
  writeFileSync(join(cwd, "manifest.json.gz"), gzipSync("[".repeat(30 * MIB)));

  const { code, stderr } = await runHelios(["crawl"], { cwd, env });
  expect(code).toBe(3);
  expect(stderr).toMatch(/tables.ndjson, line \d+.*4,194,304 values/);
  expect(stderr).toMatch(/coverage.json.*larger than 64/);
  expect(stderr).toMatch(/manifest.json.gz is nested over 200 levels/);
  expect(rowsIn(data, "select status from assets where short_name = 'busy'")).toEqual([["present"]]);
});

test("an artifact within its limit that does not fit in memory fails its crawl or upload, and no more", async () => {
  const sources = [
    { name: "warehouse", type: "bigquery-export", path: "export" },
    { name: "models", type: "dbt", path: "." },
    { name: "uploaded", type: "dbt" },
  ];
  const { cwd } = company({ sources });
  const manifest = gzipSync(`[${"{},".repeat(3_000_000)}{}]`);
  writeFileSync(join(cwd, "manifest.json.gz"), manifest);
  const portal = await startHelios({ cwd, env: { NODE_OPTIONS: "--max-old-space-size=128" } });
  onTestFinished(() => portal.stop());
  const outOfMemory = expect.stringContaining("ran out of memory at Node's limit of");

  const upload = await fetch(`${portal.url}api/v1/sources/uploaded/artifacts/manifest.json`, {
    method: "PUT",
    headers: { authorization: `Bearer ${ADMIN_TOKEN}` },
    body: manifest,
  });
  expect([upload.status, await upload.text()]).toEqual([413, outOfMemory]);
  expect((await portal.api("crawls?source=models")).body.items).toMatchObject([
    { outcome: "failed", problems: [{ message: outOfMemory }] },
  ]);
  expect((await portal.api("assets/busy")).body.status).toBe("present");
});

test.each([[[]], [["--ndjson"]]])("sql-lineage %j stops reading a text that has no end", async (options) => {
  const file = fileWith("");
  truncateSync(file, 3_000 * MIB);
  const { code, stderr } = await runHelios(["sql-lineage", file, ...options], { env });
  expect([code, stderr]).toEqual([1, expect.stringContaining("limit of 16,000,000 characters")]);
});
