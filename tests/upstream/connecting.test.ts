import { afterEach, describe, expect, test, vi } from "vitest";
import * as addresses from "#catalog/util/addresses.ts";
import { sourceTypes } from "#crawler/sources/registry.ts";
import { selectionOf } from "#crawler/sources/upstream/database-source.ts";
import { tlsFor } from "#crawler/sources/upstream/endpoint.ts";
import { freePort } from "#tests/search/servers.ts";
import { waitFor } from "#tests/support/helios.ts";
import { configured, opened, silentServer } from "./crawling.ts";

vi.mock("#catalog/util/addresses.ts", { spy: true });
afterEach(() => vi.mocked(addresses.isMetadataAddress).mockReset());

const ACCOUNT = { user: "reader", password: "secret-for-tests" };

const settingsFor = (type, port, seconds = 60) =>
  type === "schema-registry"
    ? { type, url: `http://127.0.0.1:${port}`, ...ACCOUNT, timeoutSeconds: seconds }
    : { type, host: "127.0.0.1", port, database: "shop", ...ACCOUNT, connectTimeoutSeconds: seconds };

describe.each(["postgres", "mysql", "mongodb", "schema-registry"])("%s", (type) => {
  async function failure(port, seconds = undefined) {
    const [{ outcome, message }] = await (await opened(settingsFor(type, port, seconds))).diagnose();
    expect(outcome).toBe("failed");
    expect(message).not.toContain(ACCOUNT.password);
    return message;
  }
  const allClosed = (sockets) =>
    waitFor(() => sockets.every(({ closed }) => closed), "the sockets to close", 30_000);

  test("says that nothing listens on a closed port", async () => {
    expect(await failure(await freePort())).toMatch(/127\.0\.0\.1:\d+: nothing listens there/);
  });

  test("gives up on a server that never answers, and hangs up", async () => {
    const { port, sockets } = await silentServer();
    expect(await failure(port, 0.3)).toMatch(/did not answer within 0.3 s/);
    await allClosed(sockets);
  });

  test("says that a port may be another kind of server's", async () => {
    const { port } = await silentServer((socket) => socket.end("220 mail.example ready\r\n"));
    expect(await failure(port)).toMatch(/Check that the port is this server's/);
  });

  test("stops waiting when the crawl is cancelled", async () => {
    const { port, sockets } = await silentServer();
    const cancel = new AbortController();
    const source = await opened(settingsFor(type, port));
    const first = source.inventory({ signal: cancel.signal, meter: { apiCalls: 0 } }).next();
    await waitFor(() => sockets.length > 0, "a connection");
    cancel.abort();
    await expect(first).rejects.toMatchObject({ name: "AbortError" });
  });

  test("does not connect to an address that the guard refuses", async () => {
    const { port, sockets } = await silentServer();
    vi.mocked(addresses.isMetadataAddress).mockReturnValue(true);
    expect(await failure(port, 1)).toMatch(/Helios does not connect to it/);
    expect(sockets).toEqual([]);
  });
});

test("the guard holds for BigQuery's endpoint too", async () => {
  const { port, sockets } = await silentServer();
  vi.mocked(addresses.isMetadataAddress).mockReturnValue(true);
  const source = await opened({ type: "bigquery", projects: ["acme"], endpoint: `http://127.0.0.1:${port}` });
  expect(await source.diagnose()).toMatchObject([{ message: expect.stringContaining("does not connect") }]);
  expect(sockets).toEqual([]);
});

test("the guard tells addresses apart", () => {
  const refused = ["169.254.0.1", "::ffff:169.254.0.1", "::ffff:a9fe:1", "fe80::1", "fd00:ec2::1"];
  expect(refused.filter(addresses.isMetadataAddress)).toEqual(refused);
  expect(["127.0.0.1", "192.0.2.1", "::1", "2001:db8::1"].filter(addresses.isMetadataAddress)).toEqual([]);
});

test("TLS is verified by default, except on loopback", async () => {
  const host = "db.example";
  expect(await tlsFor("192.0.2.1", { host })).toEqual({ rejectUnauthorized: true, servername: host });
  expect(await tlsFor("192.0.2.1", { host, ssl: "off" })).toBeUndefined();
  expect(await tlsFor("127.0.0.1", { host })).toBeUndefined();
});

test.each([
  "/run/postgresql",
  "db.example:5432",
  "postgres://me:hunter2@db.example",
  "a,b",
  "a/?authMechanism=X",
])("the settings refuse %s as a host, without repeating it", (host) => {
  const parse = () => configured({ type: "mongodb", host });
  expect(parse).toThrow(/name or IP address alone/);
  expect(parse).not.toThrow(host);
});

test("patterns name datasets or tables, with or without the database", () => {
  const covers = selectionOf({ include: ["sales", "shop.hr.staff.*"], exclude: ["*.*_old"] }, "shop");
  const names = [
    ["sales"],
    ["sales", "orders"],
    ["sales", "orders_old"],
    ["hr"],
    ["hr", "staff.v2"],
    ["hr", "pay"],
    ["x"],
  ];
  expect(names.map(([dataset, table]) => covers({ dataset, table }))).toEqual([
    true,
    true,
    false,
    true,
    true,
    false,
    false,
  ]);
});

test("every setting of every type describes itself", () => {
  const settings = sourceTypes.flatMap(({ settings }) => Object.entries(settings));
  expect(settings.filter(([, shape]) => !shape.meta()?.title || !shape.meta().description)).toEqual([]);
  for (const [key, shape] of settings) {
    expect([key, shape.meta().secret ?? false]).toEqual([key, /^(password|token|tokenSecret)$/.test(key)]);
    expect([key, shape.meta().path ?? false]).toEqual([key, /^path$|File$/.test(key)]);
  }
});
