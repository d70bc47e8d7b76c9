import { expect, test } from "vitest";
import { endpoints } from "#app/api/endpoints.ts";
import { describeApi } from "#app/api/openapi.ts";
import { fuzzablePartOf } from "./fuzzable.ts";

const description = JSON.parse(JSON.stringify(describeApi("/api/v1")));

function callsIn({ paths }) {
  return Object.entries(paths).flatMap(([path, calls]) =>
    Object.entries(calls).map(([method, call]) => ({ key: `${method.toUpperCase()} ${path}`, ...call })),
  );
}

const calls = callsIn(description);
const keysOf = (found) => found.map(({ key }) => key);
const resolve = (schema) => description.components.schemas[schema?.$ref?.split("/").at(-1)] ?? schema;
const contentOf = ({ responses }) => Object.values(responses)[0].content;
const answerOf = (call) => resolve(contentOf(call)["application/json"]?.schema);
const fieldsOf = (key) => Object.keys(answerOf(calls.find((call) => call.key === key)).properties);

test("every call is described once, under an id of its own", () => {
  const ids = calls.map(({ operationId }) => operationId);
  expect(new Set(ids).size).toBe(endpoints.length);
  expect(ids).toEqual(
    expect.arrayContaining(["getAssets", "getAsset", "getAssetLineage", "patchAdminPerson"]),
  );
});

test("every call says what it answers (run `npm run api:generate` for a new one)", () => {
  expect(keysOf(calls.filter((call) => !Object.values(contentOf(call))[0].schema))).toEqual([]);
  const isEmptyRead = (call) =>
    call.key.startsWith("GET") && answerOf(call)?.type === "object" && !answerOf(call).properties;
  expect(keysOf(calls.filter(isEmptyRead))).toEqual([]);
});

test.each([
  ["GET /search", "total results next"],
  ["GET /assets", "total items next"],
  ["GET /assets/{name}", "name kind status description owners tags columns shards cleanup"],
  ["GET /assets/{name}/lineage", "nodes edges truncated"],
])("%s answers with %s", (key, fields) => {
  expect(fieldsOf(key)).toEqual(expect.arrayContaining(fields.split(" ")));
});

test("every list is paged by limit, cursor and next", () => {
  const rankings = ["GET /usage/most-used", "GET /tags", "GET /owners", "GET /suggested-domains"];
  const isPaged = ({ parameters, key }) => {
    const names = parameters.map(({ name }) => name);
    return names.includes("limit") && names.includes("cursor") && fieldsOf(key).includes("next");
  };
  const lists = calls.filter((call) => call.key.startsWith("GET") && answerOf(call)?.properties?.items);
  expect(keysOf(lists.filter((call) => !isPaged(call))).sort()).toEqual(rankings.sort());
  expect(keysOf(calls.filter(({ parameters }) => parameters.some(({ name }) => name === "page")))).toEqual(
    [],
  );
  expect(JSON.stringify(description)).not.toContain("pageCount");
});

test("no pattern needs Unicode classes, which the regular expressions of many clients lack", () => {
  expect(JSON.stringify(description)).not.toMatch(/\\p\{/i);
});

test("a fuzzer is given no call that takes a source's settings, nor any new one that writes", () => {
  const added = { "/probes": { post: { operationId: "postProbes", tags: ["Assets"] } } };
  const given = callsIn(fuzzablePartOf({ paths: { ...description.paths, ...added } }));
  expect(keysOf(given)).toContain("PATCH /assets/{name}");
  expect(keysOf(given).filter((key) => /^(?!GET).* \/(source|probes|own-catalog)/.test(key))).toEqual([]);
});
