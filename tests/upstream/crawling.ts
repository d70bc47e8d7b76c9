import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished } from "vitest";
import { assetByName, crawledColumns, crawledFacts } from "#catalog/store";
import { sourceSettings } from "#crawler/configured-source.ts";
import { crawl } from "#crawler/crawl.ts";
import { emptyCatalog } from "#tests/support/catalog.ts";

export const configured = (settings) => sourceSettings(".").parse({ name: "app", ...settings });
export const opened = (settings) => configured(settings).open();
export const never = new AbortController().signal;

/** A new catalog with one source. `crawl(changes)` runs a whole crawl, and hides no secret itself. */
export async function catalogOf(
  settings,
  namespace = `${settings.type}://${settings.host}:${settings.port}`,
) {
  const catalog = await emptyCatalog();
  return {
    catalog,
    namespace,
    async crawl(changes = {}) {
      const options = { only: [], trigger: "command", signal: never, redact: (text) => text };
      return (await crawl(catalog, [configured({ ...settings, ...changes })], options))[0];
    },
    names: () =>
      catalog.db.$client.prepare("select name from assets where kind <> 'dataset' order by 1").pluck().all(),
    asset(name) {
      const asset = assetByName(catalog, namespace, name);
      return (
        asset && {
          ...asset,
          facts: crawledFacts(catalog, asset.id),
          columns: crawledColumns(catalog, asset.id),
        }
      );
    },
  };
}

/** `path type mode`, for short expectations. */
export const spelled = (columns) =>
  columns.map(({ path, type, mode }) => [path, type, mode].filter(Boolean).join(" "));

/** The server's certificate is its own authority, and is for 127.0.0.1 and not for `localhost`. */
export async function expectVerifiedTls({ settings, caFile }) {
  const diagnose = async (changes) => (await (await opened({ ...settings, ...changes })).diagnose())[0];
  expect(await diagnose({ caFile })).toMatchObject({ outcome: "ok" });
  expect(await diagnose({ ssl: "unverified" })).toMatchObject({ outcome: "ok" });
  expect((await diagnose({ caFile, host: "localhost" })).message).toMatch(/not trusted/);
}

/** A loopback socket that accepts connections, and says nothing but what `greet` writes. */
export async function silentServer(greet = undefined) {
  const sockets = [];
  const server = createServer((socket) => sockets.push(socket.on("error", () => {}).resume()));
  if (greet) server.on("connection", greet);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return { port: server.address().port, sockets };
}
