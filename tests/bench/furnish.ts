// Makes what no crawl of a warehouse does, so that every request finds something to work on.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { startFakeRegistry } from "#tests/support/fake-schema-registry.ts";
import { startHelios } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { writeProject } from "./generated-dbt.ts";

const EVENT = {
  type: "record",
  name: "Click",
  fields: Array.from({ length: 50 }, (_, at) => ({ name: `field_${at}`, type: "string" })),
};

/** What `startFurnished` needs in the configuration. */
export const FURNISHED_SETTINGS = { conventions: { preset: "staging-core-marts" } };

/** Starts the portal, and adds a schema registry and a dbt project to its sources. */
export async function startFurnished(cwd) {
  const registry = await startFakeRegistry();
  registry.register("clicks-value", EVENT);
  const { type, password, ...settings } = registry.settings;
  const portal = await startHelios({ cwd, env: { HELIOS_SOURCE_EVENTS: password } });
  const call = callerOf(portal);
  await call("POST sources", {
    name: "events",
    type,
    settings: { ...settings, password: "HELIOS_SOURCE_EVENTS" },
  });
  await call("POST sources", { name: "models", type: "dbt", settings: {} });
  const folder = scratchFolder();
  writeProject(folder, 100);
  const manifest = JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8"));
  await call("PUT sources/models/artifacts/manifest.json", manifest);
  await portal.crawled();
  return { ...portal, stop: () => portal.stop().finally(registry.stop) };
}

function callerOf(portal, token = undefined) {
  return async (request, body = undefined) => {
    const [method, path] = request.split(" ");
    const answer = await portal.api(path, { method, body, token });
    if (answer.status >= 400) throw new Error(`${request} answered ${answer.status}: ${answer.body.detail}`);
    return answer.body;
  };
}

/**
 * Pairs of the requests that it suits, and a function that readies the catalog for one of them. That gives the
 * parameters, `query` or `body` that stand in for the permission table's samples.
 */
export async function furnish(portal, token, subjects) {
  const pairs = forAccess(callerOf(portal), subjects);
  for (const set of [forCuration, forCleanup, forOnboarding, forChecks])
    pairs.push(...(await set(callerOf(portal, token), subjects)));
  return pairs;
}

const fresh = (word) => `${word}_${Math.round(performance.now() * 1000)}`;

async function forCuration(call, { name, dataset }) {
  const { id } = await call("POST terms", { name: "Benchmark", definition: "A word." });
  await call("POST domains", { name: "Core", datasets: [dataset] });
  const unowned = (await call("GET stewardship/assets?queue=unowned&limit=100")).items;
  async function termEdit() {
    await call(`PATCH terms/${id}`, { definition: fresh("Words") });
    return { id, revision: (await call(`GET terms/${id}/edits`)).items[0].revision };
  }
  async function assetEdit() {
    await call(`PATCH assets/${name}`, { description: fresh("Words") });
    return { id: (await call(`GET assets/${name}/edits`)).items[0].id };
  }
  return [
    [/terms.*undo/, termEdit],
    [/glossary|terms/, () => ({ id })],
    [/edits.*undo/, assetEdit],
    [/\{domain\}/, () => ({ domain: "Core" })],
    [/hand-over/, () => ({ owner: "fleet" })],
    [/suggested-owners/, () => ({ body: { assets: unowned.map(({ name }) => ({ name })) } })],
  ];
}

async function forCleanup(call) {
  const review = await call("POST cleanup/reviews", {});
  async function decisionOf(decision) {
    const [{ name, revision }] = (await call("GET cleanup/candidates")).items;
    return { decision, reason: "Nobody reads it", assets: [{ name, revision }] };
  }
  async function decided(decision) {
    const body = await decisionOf(decision);
    const [{ name }] = body.assets;
    await call(`PATCH assets/${name}`, { owners: ["someone@example.com"] });
    const { batch } = await call("POST cleanup/decisions", body);
    return { name, batch };
  }
  async function question() {
    const { name } = await decided("ask");
    const [{ revision }] = (await call("GET cleanup/questions")).items;
    return { name, body: { answer: "keep", reason: "Read at the year's end", revision } };
  }
  async function fullReview() {
    const { id } = await call("POST cleanup/reviews", {});
    const { agenda } = await call(`GET cleanup/reviews/${id}`);
    const assets = agenda.map(({ name, revision }) => ({ name, revision }));
    await call("POST cleanup/decisions", { decision: "drop", reason: "Unread", sessionId: id, assets });
    return { id };
  }
  return [
    [/reviews.*finish/, fullReview],
    [/reviews/, () => ({ id: review.id })],
    [/POST \/cleanup\/decisions/, async () => ({ body: await decisionOf("defer") })],
    [/DELETE \/cleanup\/decisions/, () => decided("defer")],
    [/cleanup\/answer$/, question],
    [/cleanup\/acknowledge/, () => decided("drop")],
  ];
}

async function forOnboarding(call) {
  const [{ name: source }] = (await call("GET upstream")).items;
  const { content } = await call(`GET upstream/${encodeURIComponent(source)}/draft`);
  const version = { ...content, owner: "someone@example.com" };
  const definition = () => ({
    ...version,
    source,
    destination: `acme.staging.${fresh("stg_clicks")}`,
    rawTable: `acme.raw.${fresh("clicks")}`,
  });
  const { id } = await call("POST definitions", definition());
  async function nextVersion() {
    const seen = (await call(`GET definitions/${id}/versions`)).items[0].version;
    return { id, body: { ...version, description: fresh("Words"), seen } };
  }
  return [
    [/upstream\/\{name\}/, () => ({ name: source })],
    [/POST \/definitions(\/preview)?$/, () => ({ body: definition() })],
    [/POST .*\/versions/, nextVersion],
    [/event-schema/, () => ({ id, body: { schema: JSON.stringify(EVENT) } })],
    [/definitions\/\{id\}|onboarding\.\$id/, () => ({ id })],
    [/\{source\}|\$source/, () => ({ source: "events" })],
  ];
}

function forAccess(call, { dataset }) {
  const restriction = { pattern: dataset, teams: ["finance"] };
  async function restricted() {
    await call("POST admin/restrictions", restriction);
    return { pattern: dataset, body: { teams: ["finance", "fleet"] } };
  }
  async function token() {
    const name = fresh("token");
    await call("POST admin/tokens", { name });
    return { name };
  }
  return [
    [/DELETE \/admin\/tokens/, token],
    [/POST \/admin\/restrictions/, () => ({ body: restriction })],
    [/restrictions\/\{pattern\}/, restricted],
  ];
}

async function forChecks(call, { name }) {
  const [edge] = (await call(`GET assets/${name}/lineage/graph`)).edges;
  const [{ key }] = (await call("GET conventions")).items;
  const validation = {
    suite_name: "nightly",
    meta: { run_id: { run_time: new Date().toISOString() } },
    results: [{ success: false, expectation_config: { type: "unique", kwargs: { column: "id" } } }],
  };
  return [
    [/lineage\/evidence/, () => ({ query: `from=${edge.from}&to=${edge.to}` })],
    [/waiver/, () => ({ key })],
    [/great-expectations/, () => ({ query: `table=${name}`, body: validation })],
  ];
}
