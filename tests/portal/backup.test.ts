import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import Sqlite from "better-sqlite3";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import {
  projectWithExport,
  runHelios,
  runJson,
  startHelios,
  tableResource,
  waitFor,
} from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";

const tables = Array.from({ length: 50 }, (_, index) => tableResource(`acme.shop.table_${index}`));
const patch = (portal, description) =>
  portal.api("assets/table_0", { method: "PATCH", body: { description } });

test("a backup under edits and crawls is one moment, and a restore after a crash brings back just that", async () => {
  const sources = [{ name: "warehouse", type: "bigquery-export", path: "export", schedule: "* * * * * *" }];
  const cwd = projectWithExport({ tables }, { sources });
  const data = join(cwd, ".helios");
  const portal = await startHelios({ cwd, waitForCrawl: false });
  onTestFinished(() => portal.stop());
  await waitFor(async () => (await patch(portal, "Edit 1")).status === 200, "the first crawl");
  const upload = join(data, "uploads", "analytics", "manifest.json");
  mkdirSync(join(upload, ".."), { recursive: true });
  writeFileSync(upload, "first");

  await portal.api("admin/tokens", { method: "POST", body: { name: "leaked" } });

  let acknowledged = 1;
  let file;
  const backingUp = runJson(cwd, "backup").then((result) => {
    file = result.file;
  });
  const editing = waitFor(
    async () => (await patch(portal, `Edit ${++acknowledged}`)) && file,
    "the backup",
    60_000,
  );
  await Promise.all([backingUp, editing]);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readdirSync(join(data, "backups"))).toHaveLength(1);

  await patch(portal, "Zeppelin");
  await portal.api("admin/tokens/leaked", { method: "DELETE" });
  writeFileSync(upload, "second");
  expect(await runHelios(["restore", file], { cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Stop it, and then restore"),
  });
  await portal.stop("SIGKILL");
  expect(existsSync(join(data, "helios.db-wal"))).toBe(true);

  // A crawl that has lost its portal takes a moment to end.
  await waitFor(async () => (await runHelios(["restore", file], { cwd })).code === 0, "the restore", 60_000);
  expect(readdirSync(data).filter((name) => /-wal|-shm|\.part/.test(name))).toEqual([]);
  expect(readFileSync(upload, "utf8")).toBe("first");
  const db = new Sqlite(join(data, "helios.db"));
  const edits = db.prepare("select count(*) from edits").pluck().get();
  expect(db.prepare("select name from api_tokens").all()).toEqual([]);
  db.close();
  expect((await runJson(cwd, "show", "table_0")).description).toBe(`Edit ${edits}`);
  expect((await runJson(cwd, "search", "zeppelin")).total).toBe(0);

  const replaced = join(
    data,
    readdirSync(data).find((name) => name.startsWith("replaced-")),
  );
  expect((await runJson(cwd, "show", "table_0", "--data", replaced)).description).toBe("Zeppelin");
  expect(readFileSync(join(replaced, "uploads", "analytics", "manifest.json"), "utf8")).toBe("second");
});

describe("with a backup at hand", () => {
  const cwd = projectWithExport({ tables });
  const database = join(cwd, ".helios", "helios.db");
  let backup;
  beforeAll(async () => {
    await runJson(cwd, "crawl");
    backup = readFileSync((await runJson(cwd, "backup", "good.tar.gz")).file);
  });
  const flipped = (bytes, at) => Buffer.from(bytes).fill(bytes[at] ^ 1, at, at + 1);

  test.each([
    ["cut short", () => backup.subarray(0, -5)],
    ["with one wrong bit", () => flipped(backup, backup.length >> 1)],
    ["with a wrong checksum", () => flipped(backup, backup.length - 6)],
    ["that is empty", () => ""],
    ["that is something else, zipped", () => gzipSync("name,description\n".repeat(99))],
  ])("a file %s changes nothing", async (_, bytes) => {
    const before = readFileSync(database);
    writeFileSync(join(cwd, "bad.tar.gz"), bytes());
    expect(await runHelios(["restore", "bad.tar.gz"], { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(
        /^helios: Cannot restore bad.tar.gz, so nothing was changed. It is .*\n$/,
      ),
    });
    expect(readFileSync(database).equals(before)).toBe(true);
    expect(readdirSync(join(cwd, ".helios")).filter((name) => /replaced|part/.test(name))).toEqual([]);
  });

  test("--keep removes only its own older backups, and no file is ever overwritten", async () => {
    const folder = scratchFolder();
    const others = ["before-upgrade-20200101T000000.000Z.tar.gz", "helios-mine.tar.gz"];
    // The last is another catalog's.
    for (const name of [...others, "helios-20200101T000000.000Z.tar.gz"])
      writeFileSync(join(folder, name), "");
    const { file: oldest } = await runJson(cwd, "backup", folder);
    await runJson(cwd, "backup", folder);
    expect((await runJson(cwd, "backup", folder, "--keep", "2")).removed).toEqual([oldest]);
    expect(readdirSync(folder)).toHaveLength(5);
    expect((await runHelios(["backup", "good.tar.gz"], { cwd })).stderr).toContain("exists already");
  });

  test("a damaged database gives no backup and costs no old one, and a restore mends it", async () => {
    const data = scratchFolder();
    await runJson(cwd, "restore", "good.tar.gz", "--data", data);
    await runJson(cwd, "backup", "--data", data);
    const db = new Sqlite(join(data, "helios.db"));
    const page = db.prepare("select rootpage from sqlite_schema where name = 'assets'").pluck().get();
    db.close();
    const damaged = readFileSync(join(data, "helios.db")).fill(7, (page - 1) * 4096, page * 4096);
    writeFileSync(join(data, "helios.db"), damaged);
    const kept = readdirSync(join(data, "backups"));
    expect((await runHelios(["backup", "--keep", "1", "--data", data], { cwd })).stderr).toContain(
      "is damaged",
    );
    expect(readdirSync(join(data, "backups"))).toEqual(kept);

    const { replaced } = await runJson(cwd, "restore", "good.tar.gz", "--data", data);
    expect(readFileSync(join(replaced, "helios.db")).equals(damaged)).toBe(true);
    expect((await runJson(cwd, "show", "table_7", "--data", data)).name).toBe("acme.shop.table_7");
  });

  test("a catalog that was set up in the portal comes back as that, and never in the demo's place", async () => {
    const home = scratchFolder();
    const source = join(home, ".helios");
    const sources = [{ name: "warehouse", type: "bigquery-export", path: join(cwd, "export") }];
    mkdirSync(source);
    writeFileSync(join(source, "generated.yaml"), JSON.stringify({ sources, search: { semantic: false } }));
    writeFileSync(join(source, "set-up-in-portal"), "");
    await runJson(home, "crawl");
    const own = (await runJson(home, "backup")).file;
    writeFileSync(join(source, "generated.yaml"), "sources: []\ndemo: true");
    rmSync(join(source, "set-up-in-portal"));
    const demo = (await runJson(home, "backup")).file;

    const elsewhere = scratchFolder();
    const data = join(elsewhere, ".helios");
    expect((await runJson(elsewhere, "restore", demo)).dataFolder).toBe(join(data, "demo"));
    expect((await runJson(elsewhere, "restore", own)).dataFolder).toBe(data);
    const portal = await startHelios({ cwd: elsewhere });
    onTestFinished(() => portal.stop());
    expect((await portal.api("assets")).body.total).toBe(50);
  });
});
