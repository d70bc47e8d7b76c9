import { once } from "node:events";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { startJobs } from "#catalog/background";
import { GUEST } from "#catalog/model/caller.ts";
import { searchJobs, updateAssetVectors } from "#catalog/search";
import { modelOf } from "#catalog/search/meaning/model.ts";
import { cacheFolder, downloadModel } from "#catalog/search/meaning/model-files.ts";
import { table } from "#tests/support/catalog.ts";
import { waitFor } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { markedIn, searchableForTest, shortNames } from "./support.ts";

const records = ["hr.salaries", "city.taxi_trips", "city.trees", "web.pages", "web.wares"].map((name) =>
  table(`acme.${name}`),
);
const modelFolder = cacheFolder();
const hasModel = await downloadModel(modelFolder).then(
  () => true,
  () => false,
);

async function withMeaning(search = {}, settings = {}) {
  const made = await searchableForTest(records, { search: { semantic: true, ...search }, ...settings });
  onTestFinished(() => modelOf(made.catalog).stop());
  return made;
}

/** Stands in for the model hub, with an empty cache. Returns the paths that were asked for. */
async function useHub(answer) {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    answer(response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${server.address().port}`);
  vi.stubEnv("XDG_CACHE_HOME", scratchFolder());
  return asked;
}

afterEach(() => vi.unstubAllEnvs());

describe.skipIf(!hasModel)("with the model", () => {
  test("a question finds a table that shares no word with it, once that has a vector", async () => {
    const access = { restricted: [{ datasets: ["hr"] }] };
    const { catalog, ask, find, crawl } = await withMeaning({}, { access });
    const described = (description) => crawl([...records, table("acme.hr.t1", { description })]);
    const question = "who quit their job";
    await described("Employees that resigned, with the date of leaving");
    const counts = [];
    await updateAssetVectors(catalog, { agrees: (count) => counts.push(count) > 0 });
    expect((await find(question))[0]).toBe("hr.t1");
    expect(shortNames(await ask(question, { caller: GUEST }))).not.toContain("hr.t1");
    expect(await find(`${question} -resigned`)).not.toContain("hr.t1");

    await described("Rainfall by the hour");
    await updateAssetVectors(catalog, { agrees: (count) => counts.push(count) > 0 });
    expect(await find(question)).not.toContain("hr.t1");
    expect(counts).toEqual([records.length + 1, 1]);
  });

  test("finds by meaning and shows through which word, for those who may see it", async () => {
    const access = { restricted: [{ datasets: ["hr"] }] };
    const { notices, ask, find, crawl } = await withMeaning({}, { access });
    expect(notices).toEqual([]);
    const wages = await ask("wages");
    expect(wages).toMatchObject({ relatedWords: ["salaries"], corrections: [] });
    expect(shortNames(wages)).toEqual(["hr.salaries"]);
    expect(markedIn(wages.results[0].why.name)).toEqual(["salaries"]);
    expect((await find("cab rides"))[0]).toBe("city.taxi_trips");
    expect(await ask("wages", { caller: GUEST })).toMatchObject({ total: 0, relatedWords: [] });
    for (const query of ['"wages"', "xqzzyv"]) expect(await find(query)).toEqual([]);

    await crawl([...records, table("acme.hr.earnings")]);
    expect(await find("wages")).toContain("hr.earnings");
  });

  test("spells related words and corrections as the caller's results do, not as a hidden table does", async () => {
    const { ask, crawl } = await withMeaning({}, { access: { restricted: [{ datasets: ["hr"] }] } });
    await crawl([...records, table("acme.open.salary")]);
    expect((await ask("wages", { caller: GUEST })).relatedWords).toEqual(["salary"]);
    expect((await ask("salaires", { caller: GUEST })).corrections).toEqual([
      { typed: "salaires", used: "salary" },
    ]);
  });

  test("reads it from a folder without asking the hub", async () => {
    const asked = await useHub((response) => response.end());
    const { find } = await withMeaning({ modelFolder });
    expect([await find("wages"), asked]).toEqual([["hr.salaries"], []]);
  });
});

describe("without the model", () => {
  async function expectWordsOnly({ notices, ask }, cause) {
    expect(notices).toMatchObject([{ notice: true, message: expect.stringContaining(cause) }]);
    expect(await ask("salary")).toMatchObject({ total: 1, notices: [expect.stringContaining("words only")] });
  }

  test.for([
    ["answered 403", (response) => response.writeHead(403).end()],
    ["sent a damaged tokenizer.json", (response) => response.end("<html>Sign in to the proxy</html>")],
    ["could not be reached", (response) => response.destroy()],
  ])("searches by words when the hub %s, and keeps nothing", async ([cause, answer]) => {
    await useHub(answer);
    await expectWordsOnly(await withMeaning(), cause);
    expect(readdirSync(process.env.XDG_CACHE_HOME)).toEqual([]);
  });

  test("names what a model folder lacks, or that its files are not a model", async () => {
    const folder = scratchFolder();
    await expectWordsOnly(await withMeaning({ modelFolder: folder }), "has no tokenizer.json");
    mkdirSync(join(folder, "onnx"));
    for (const file of ["tokenizer.json", "onnx/model_quantized.onnx"])
      writeFileSync(join(folder, file), "x");
    await expectWordsOnly(await withMeaning({ modelFolder: folder }), "could not be run");
  });

  test("neither searches nor stopping wait for a download", async () => {
    let hangs = false;
    const asked = await useHub((response) => hangs || response.writeHead(503).end());
    const { catalog, find } = await withMeaning();
    hangs = true;
    catalog.now = () => Date.now() + 3_600_000;
    const stop = startJobs(
      catalog,
      searchJobs(catalog, () => {}),
      { warn() {} },
    );
    await waitFor(() => asked.length === 2, "a second try");
    expect(await find("salary")).toEqual(["hr.salaries"]);
    await stop();
  });
});
