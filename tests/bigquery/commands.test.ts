import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hang, status } from "#tests/support/fake-bigquery/faults.ts";
import { projectWith, runHelios } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import {
  catalogUnderTest,
  crawledWarehouse,
  exportSource,
  fakeWith,
  killMidway,
  projectOn,
  smallWarehouse,
} from "./support.ts";

describe("helios crawl", () => {
  test("ends, in part, although a call never does", async () => {
    const fake = await fakeWith(smallWarehouse());
    fake.inject(hang, { name: "acme.shop.orders" });
    const { code, stderr } = await runHelios(["crawl"], {
      cwd: projectOn(fake, { timeoutSeconds: 2, retries: 0 }),
    });
    expect(code).toBe(3);
    expect(stderr).toContain("acme.shop.orders: BigQuery did not answer");
  });
});

describe("credentials that are", () => {
  // Each case fails before any request. With these settings Google's library asks no metadata address either.
  async function run(command, settings, prepare = (_folder) => {}) {
    const cwd = projectWith({ sources: [{ name: "w", type: "bigquery", projects: ["acme"], ...settings }] });
    prepare(cwd);
    const unset = {
      GOOGLE_APPLICATION_CREDENTIALS: "",
      CLOUDSDK_CONFIG: "",
      BIGQUERY_EMULATOR_HOST: undefined,
    };
    const env = { ...unset, METADATA_SERVER_DETECTION: "none", HOME: scratchFolder() };
    const { code, stdout, stderr } = await runHelios([command], { cwd, env });
    expect(code).toBe(1);
    expect(stdout + stderr).not.toMatch(/^\s+at /m);
    return stdout + stderr;
  }

  test.each(["crawl", "doctor"])("absent get one message from %s", async (command) => {
    const output = await run(command, {});
    expect(output.match(/No Google credentials were found. Run "gcloud auth/g)).toHaveLength(1);
  });

  test("in a missing file name the file", async () => {
    expect(await run("doctor", { keyFile: "key.json" })).toMatch(/key.json cannot be read \(ENOENT\)/);
  });

  test.each([
    ['{"private_key": hunter2}', "key.json is not JSON"],
    ['{"private_key": "hunter2"}', "client_email"],
  ])("damaged are not quoted: %s", async (key, message) => {
    const output = await run("doctor", { keyFile: "key.json" }, (cwd) =>
      writeFileSync(join(cwd, "key.json"), key),
    );
    expect(output).toContain(message);
    expect(output).not.toContain("hunter2");
  });
});

describe("helios export", () => {
  /** A warehouse that has been exported once, and a catalog that has crawled the export. */
  async function exportedWarehouse() {
    const live = await crawledWarehouse();
    const cwd = projectOn(live.fake);
    const folder = join(cwd, "out");
    const offline = await catalogUnderTest();
    const again = async (settings = {}) => {
      const result = await runHelios(["export", "out"], { cwd: projectOn(live.fake, settings, cwd) });
      return { ...result, run: await offline.crawl(exportSource(folder)) };
    };
    const first = await again();
    return { live, fake: live.fake, cwd, folder, offline, again, first };
  }

  test("writes what a live crawl stores, with no query, and follows deletions", async () => {
    const { live, fake, offline, first, again } = await exportedWarehouse();
    expect(first).toMatchObject({ code: 0, stdout: "Exported 8 tables in 4 datasets to out.\n" });
    expect(offline.contents()).toEqual(live.contents());
    expect(fake.callsTo("jobs.query")).toEqual([]);

    fake.warehouse.drop("acme.hr");
    await again({ exclude: ["europe"] });
    expect(offline.absent()).toEqual({
      "acme.hr": "missing",
      "acme.hr.people": "missing",
      "acme.europe": "out-of-scope",
      "acme.europe.visits": "out-of-scope",
    });
  });

  test("notes what it could not read, so that it is never taken for deleted", async () => {
    const { fake, offline, again } = await exportedWarehouse();
    fake.inject(status(403, "accessDenied"), { method: "datasets.list", name: "other" });
    fake.inject(status(500), { name: "acme.shop.orders" });
    expect(await again()).toMatchObject({ code: 3, run: { outcome: "partial" } });
    expect(Object.values(offline.absent())).toEqual(Array(3).fill("unreachable"));

    fake.reset();
    fake.forbidden.add("other.misc");
    const { run } = await again();
    expect(run.problems.at(-1)).toMatchObject({
      subject: "other.misc",
      message: expect.stringContaining("403"),
    });
    expect(offline.absent()).toEqual({ "other.misc": "unreachable", "other.misc.notes": "unreachable" });
  });

  test("into a new folder calls a dataset deleted only if it sees the whole project", async () => {
    const { fake, folder, offline, again } = await exportedWarehouse();
    fake.forbidden.add("acme.hr");
    rmSync(folder, { recursive: true });
    await again();
    await again();
    expect(offline.absent()).toEqual({ "acme.hr": "unreachable", "acme.hr.people": "unreachable" });

    fake.warehouse.drop("acme.hr");
    await again({ jobLog: {} });
    expect(offline.absent()).toEqual({ "acme.hr": "missing", "acme.hr.people": "missing" });
  });

  test("leaves the earlier export as it was when it fails or is killed", async () => {
    const { fake, cwd, folder, offline, again } = await exportedWarehouse();
    const files = readdirSync(folder);
    const tables = readFileSync(join(folder, "tables.ndjson.gz"));
    fake.inject(status(403, "quotaExceeded"), { method: "tables.get", after: 3 });
    expect(await again()).toMatchObject({ code: 1, stderr: expect.stringContaining("Nothing was exported") });
    expect(readdirSync(folder)).toEqual(files);
    fake.reset();

    await killMidway(fake, ["export", "out"], cwd, 3);
    expect(readFileSync(join(folder, "tables.ndjson.gz"))).toEqual(tables);
    expect(await offline.crawl(exportSource(folder))).toMatchObject({ outcome: "complete", tables: 8 });
  });

  test("needs no configuration with --project, and overwrites no file of anyone else's", async () => {
    const fake = await fakeWith(smallWarehouse());
    const options = { cwd: scratchFolder(), env: { BIGQUERY_EMULATOR_HOST: fake.url } };
    const { stdout } = await runHelios(["export", "out", "--json", "--project", "other"], options);
    expect(JSON.parse(stdout)).toMatchObject({ tables: 1, datasets: 1, jobs: 0 });

    writeFileSync(join(options.cwd, "tables.ndjson"), "mine");
    const refusal = await runHelios(["export", ".", "--project", "other"], options);
    expect(refusal).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("not written by this command"),
    });
    expect(existsSync(join(options.cwd, "tables.ndjson.gz"))).toBe(false);
    expect((await runHelios(["export", "out", "--project", "My Project"], options)).code).toBe(2);
  });
});
