import { once } from "node:events";
import { request } from "node:http";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, test } from "vitest";
import { company } from "#tests/faults/company.ts";
import { ADMIN_TOKEN, startHelios } from "#tests/support/helios.ts";

const MIB = 2 ** 20;
const AUTHORIZED = { authorization: `Bearer ${ADMIN_TOKEN}` };
const GZIPPED = { "content-encoding": "gzip" };

let portal;
beforeAll(async () => {
  portal = await startHelios({ cwd: company().cwd, env: { NODE_OPTIONS: "--max-old-space-size=256" } });
});
afterAll(() => portal.stop());

async function send(call, body, headers = {}) {
  const [method, path] = call.split(" ");
  const response = await fetch(portal.url + path, { method, body, headers: { ...AUTHORIZED, ...headers } });
  return `${response.status} ${await response.text()}`;
}

function begin(call, headers) {
  const [method, path] = call.split(" ");
  return request(portal.url + path, { method, headers: { ...AUTHORIZED, ...headers } }).on("error", () => {});
}

const EDIT = "PATCH api/v1/assets/busy";
const EVENT = "POST api/v1/lineage";
const IMPORT = "POST api/v1/curation/import";

const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
const listOf = (item, count) => `[${`${item},`.repeat(count - 1)}${item}]`;
const eventWith = (rest) => `{"eventTime":"2026-01-01T00:00:00Z","job":{"namespace":"n","name":"j"},${rest}}`;
const bomb = (mebibytes) => Buffer.concat(Array(mebibytes).fill(gzipSync(Buffer.alloc(MIB, " "))));

test.each([
  ["a body at its limit", EDIT, () => "{}".padEnd(MIB), /^200/],
  ["a body past it", EDIT, () => "{}".padEnd(MIB + 1), /^413.*1(\.0)? MiB/],
  ["an event at its limit", EVENT, () => eventWith('"x":1').padEnd(16 * MIB), /^200/],
  ["JSON as deep as allowed", EVENT, () => eventWith(`"x":${nested(199)}`), /^200/],
  ["brackets in text", EVENT, () => eventWith(`"x":"\\"${"[".repeat(300)}"`), /^200/],
  ["deeper JSON", EVENT, () => nested(8 * MIB), /^413.*200 levels/],
  ["a deep MCP message", "POST mcp", () => nested(MIB / 2), /^413.*200 levels/],
  ["as many values as allowed", EVENT, () => eventWith(`"x":${listOf("{}", MIB / 2 - 9)}`), /^200/],
  ["more values", EVENT, () => listOf("{}", 5 * MIB), /^413.*1,048,576 values/],
  ["a million wrong items", EVENT, () => eventWith(`"inputs":${listOf(1, 1e6)}`), /^400.*inputs/],
  ["a row of separators", IMPORT, () => `name,tags\n${",".repeat(30 * MIB)}`, /^400.*longer than 1 MB/],
  ["more rows than this heap holds", IMPORT, () => `name,tags\n${"busy,a\n".repeat(200_000)}`, /^413.*rows/],
  ["a line of quotes", IMPORT, () => '"'.repeat(30 * MIB), /^400.*no header/],
])("%s", async (_, call, body, answer) => {
  expect(await send(call, body())).toMatch(answer);
});

test("a compressed body counts as unpacked", async () => {
  expect(await send(EVENT, gzipSync(eventWith('"x":1')), GZIPPED)).toMatch(/^200/);
  for (const call of [EDIT, "POST mcp", EVENT, IMPORT])
    expect(await send(call, bomb(900), GZIPPED), call).toMatch(/^413/);
});

test("a body that is too large is refused before it has all been sent", async () => {
  for (const headers of [{ "content-length": 1e12 }, { "transfer-encoding": "chunked" }]) {
    const unfinished = begin(EDIT, headers);
    unfinished.write(" ".repeat(2 * MIB));
    expect((await once(unfinished, "response"))[0].statusCode).toBe(413);
    unfinished.destroy();
  }
});

test("large bodies take turns, and those that are broken off give theirs up", async () => {
  const sheet = "name,description\nbusy,Read daily";
  const stalled = [begin(IMPORT, GZIPPED), begin(IMPORT, GZIPPED)];
  for (const upload of stalled)
    await new Promise((sent) => upload.write(gzipSync(sheet).subarray(0, 20), sent));
  expect(await send(IMPORT, sheet)).toMatch(/^200/);

  let answer;
  const waiting = send(IMPORT, gzipSync(sheet), GZIPPED).then((text) => {
    answer = text;
  });
  await send(IMPORT, sheet);
  expect(answer).toBeUndefined();
  for (const upload of stalled.reverse()) upload.destroy();
  await waiting;
  expect(answer).toMatch(/^200/);
});

test("the longest search fits in an address, in any script", async () => {
  expect(await send(`GET api/v1/search?q=${"表".repeat(2_000)}`)).toMatch(/^200/);
  expect(await send(`GET api/v1/search?q=${"a".repeat(2_001)}`)).toMatch(/^400.*2,000 characters/);
  expect(await send("GET api/v1/me", undefined, { cookie: "a".repeat(65_536) })).toMatch(/^431/);
});
