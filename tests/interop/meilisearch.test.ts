import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { company, describeAs, searchFor } from "#tests/faults/company.ts";
import { Ledger, more } from "#tests/faults/writers.ts";
import { canInstallServers, startMeilisearch } from "#tests/search/servers.ts";
import { projectWithExport, runJson, startHelios, tableResource, waitFor } from "#tests/support/helios.ts";

test.skipIf(!canInstallServers)("Meilisearch forgets what came after the backup", async () => {
  const server = await startMeilisearch();
  onTestFinished(() => server.stop());
  const cwd = projectWithExport(
    { tables: [tableResource("acme.shop.table_0")] },
    { search: { semantic: false, meilisearch: server.settings } },
  );
  const { url, key } = server.settings;
  const holds = async (word) => {
    const response = await fetch(`${url}/indexes/helios/search?q=${word}`, {
      headers: { authorization: `Bearer ${key}` },
    });
    return (await response.json()).hits?.length > 0;
  };
  async function describeAs(word) {
    writeFileSync(join(cwd, "edit.csv"), `name,description\nacme.shop.table_0,${word}\n`);
    await runJson(cwd, "curation", "import", "edit.csv");
  }
  await runJson(cwd, "crawl");
  const { file } = await runJson(cwd, "backup");
  await describeAs("zeppelin");
  expect(await holds("zeppelin")).toBe(true);
  await runJson(cwd, "restore", file);
  // This edit takes the position in the feed that Meilisearch has already seen.
  await describeAs("walrus");
  expect([await holds("zeppelin"), await holds("walrus")]).toEqual([false, true]);
});

test.skipIf(!canInstallServers)("edits and searches go on while Meilisearch stops and starts", async () => {
  const server = await startMeilisearch();
  onTestFinished(() => server.stop());
  const { cwd, data } = company({ search: { semantic: false, meilisearch: server.settings } });
  const portal = await startHelios({ cwd });
  onTestFinished(() => portal.stop());
  const servedBy = (engine) =>
    waitFor(async () => (await searchFor(portal, "busy")).engine === engine, engine, 60_000);
  await servedBy("meilisearch");

  const ledger = new Ledger();
  const stopWriting = ledger.startWriting(portal);
  for (const [word, step] of Object.entries({
    stopped: () => server.stop(),
    started: () => server.start(),
  })) {
    await Promise.all([step(), more(ledger, 200)]);
    expect((await describeAs(portal, "edited_5", word)).status).toBe(200);
    expect((await searchFor(portal, word)).names).toEqual(["edited_5"]);
  }
  await stopWriting();
  await servedBy("meilisearch");
  await ledger.check(portal, data);

  await server.stop();
  expect(await searchFor(portal, "started")).toMatchObject({
    names: ["edited_5"],
    notices: [expect.stringContaining("Meilisearch is not available")],
  });
});
