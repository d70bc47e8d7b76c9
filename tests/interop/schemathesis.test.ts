import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { fuzzablePartOf } from "#tests/api/fuzzable.ts";
import { PERMISSIONS } from "#tests/portal/permissions.ts";
import { ADMIN_TOKEN, startHelios } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { findOnPath, installTool } from "#tests/support/tools.ts";

/** `HELIOS_FUZZ_SEED=7` makes a deep run of some minutes, which adds every boundary value of every field. */
const deepSeed = process.env.HELIOS_FUZZ_SEED;

// Not `positive_data_acceptance`: no schema can say that a name must mean a table, or that a day must not be past.
const CHECKS = [
  "not_a_server_error",
  "status_code_conformance",
  "content_type_conformance",
  "response_headers_conformance",
  "response_schema_conformance",
  "negative_data_rejection",
];

const ASSETS = ["raw_shop.orders", "hr.employees", "mart_people.headcount", "orrery-raw.raw_shop"];

// It may neither follow an address that it is sent to, nor try methods that the description does not hold.
const CONFIG = `max-redirects = 0
[phases.coverage]
unexpected-methods = []
[checks.negative_data_rejection]
expected-statuses = [400, 404, 413, 431]
`;

describe.skipIf(!findOnPath("micromamba"))("Schemathesis", () => {
  let portal;

  beforeAll(async () => {
    portal = await startHelios({ cwd: scratchFolder() });
  });
  afterAll(() => portal?.stop());

  /** Made-up names would find nothing, and leave most answers unchecked. */
  async function realValues() {
    const get = async (path) => (await portal.api(path)).body;
    const found = await Promise.all(
      ["family", "view", "dashboard", "external"].map((kind) => get(`search?q=kind:${kind}&limit=1`)),
    );
    const [candidate] = (await get("cleanup/candidates?limit=1")).items;
    const [from, to] = await Promise.all(ASSETS.slice(1, 3).map((name) => get(`assets/${name}`)));
    return {
      name: [candidate.name, ...ASSETS, ...found.flatMap(({ results }) => results.map(({ name }) => name))],
      owner: ["data-platform", "admin@example.com"],
      email: ["someone@example.com"],
      team: ["data-platform"],
      key: (await get("conventions?limit=1")).items.map(({ key }) => key),
      q: ["revenue"],
      id: [1],
      batch: [1],
      revision: [1],
      from: [from.id, from.datasetId],
      to: [to.id, to.datasetId],
    };
  }

  async function describeWithExamples() {
    const description = fuzzablePartOf((await portal.api("openapi.json")).body);
    const values = await realValues();
    for (const [path, calls] of Object.entries(description.paths)) {
      for (const [method, { parameters, requestBody }] of Object.entries(calls)) {
        for (const { name, schema } of parameters) schema.examples = values[name];
        const [, ...bodies] = PERMISSIONS[`${method.toUpperCase()} ${path}`];
        const examples = JSON.parse(JSON.stringify(bodies).replaceAll("acme.shop.orders", values.name[0]));
        for (const { schema } of Object.values(requestBody?.content ?? {})) schema.examples = examples;
      }
    }
    return description;
  }

  test("finds no server error, and no answer that differs from the description", {
    timeout: 1_800_000,
  }, async () => {
    const bin = installTool("schemathesis", { conda: ["python=3.13", "pip"], pip: ["schemathesis==4.32.5"] });
    const cwd = scratchFolder();
    const description = await describeWithExamples();
    writeFileSync(join(cwd, "openapi.json"), JSON.stringify(description));
    writeFileSync(join(cwd, "schemathesis.toml"), CONFIG);
    const options = {
      url: `${portal.url}api/v1`,
      header: `Authorization: Bearer ${ADMIN_TOKEN}`,
      checks: CHECKS.join(),
      phases: deepSeed ? "examples,coverage,fuzzing" : "examples,fuzzing",
      seed: deepSeed ?? 1,
      "max-examples": deepSeed ? 100 : 10,
      "generation-database": "none",
    };
    const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
    const { code = 0, stdout } = await promisify(execFile)(
      join(bin, "schemathesis"),
      ["run", "openapi.json", "--no-color", "--no-shrink", "--continue-on-failure", ...flags],
      { cwd, maxBuffer: 2 ** 26 },
    ).catch((failure) => failure);

    if (deepSeed) console.log(stdout);
    expect(code, stdout + portal.output.stderr).toBe(0);
    expect(stdout).toContain(`Tested: ${Object.values(description.paths).flatMap(Object.keys).length}`);
    expect(portal.output.stderr).not.toContain("request failed");
  });
});
