// A request for every page, API call and MCP tool.
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { PERMISSIONS } from "#tests/portal/permissions.ts";
import { addressOf, listEntrances } from "#tests/support/entrances.ts";
import { ADMIN_TOKEN } from "#tests/support/helios.ts";
import { furnish } from "./furnish.ts";

const NOT_TIMED = [
  // These start a crawl or end the portal.
  /^(POST|PUT|PATCH|DELETE) \/(crawls|source|own-catalog)/,
  // These need a warehouse to write to, an ingestion tool or an identity provider.
  /^POST .*\/(write-back|calls|account)$/,
  // This is the page for addresses that lead nowhere.
  /^page \$$/,
];

/** The views of a page that its plain address does not show. */
const VARIANTS = {
  "page browse": ["filter=order"],
  "page stewardship": ["view=unowned", "view=datasets", "view=teams", "view=people"],
  "page cleanup._index": ["filter=order", "owner=finance"],
};

/** A table with lineage and readers, or else the one that is named, with its dataset. */
export function subjectsIn(dataFolder, chosen = undefined) {
  const db = new Sqlite(join(dataFolder, "helios.db"), { readonly: true });
  const one = (sql) => db.prepare(sql).pluck().get();
  const name =
    chosen ??
    one(`select a.name from assets a join lineage_nodes n on n.node = a.id
    join derivation_parents p on p.name_id = n.name_id join verdicts v on v.asset_id = a.id
    where v.verdict = 'used' and a.kind = 'table' and a.dataset not like '%people%' and a.id < 10000
    group by a.id order by count(*) desc limit 1`);
  const edge = db.prepare("select from_dataset_id as a, to_dataset_id as b from dataset_flows").get();
  db.close();
  return { name, dataset: name.slice(0, name.lastIndexOf(".")), flow: `from=${edge.a}&to=${edge.b}` };
}

/** Each has a `label`, a `method`, and `prepare()`, which readies the catalog and gives what `senderTo` sends. */
export async function requestsFor(portal, token, subjects) {
  const { name, dataset, flow } = subjects;
  const furnished = await furnish(portal, token, subjects);
  const values = { name, owner: "finance", email: "someone@example.com", source: "warehouse" };
  const entrances = (await listEntrances()).filter(
    ({ key }) => /^(page|[A-Z])/.test(key) && !NOT_TIMED.some((pattern) => pattern.test(key)),
  );
  async function prepare({ key, method, path, upload }, variant) {
    const fitting = (await furnished.find(([suits]) => suits.test(key))?.[1]()) ?? {};
    const [role, usual] = PERMISSIONS[key];
    const sample = fitting.body ?? usual;
    const isQuery = typeof sample === "string" && sample.startsWith("?");
    const query = variant ?? fitting.query ?? (key.includes("/flow") ? flow : isQuery ? sample.slice(1) : "");
    const isText = upload && typeof sample === "string";
    const body = method === "GET" || isQuery ? undefined : isText ? sample : JSON.stringify(sample ?? {});
    const own = { ...values, name: key.includes("/datasets/") ? dataset : name, ...fitting };
    return { address: addressOf({ path }, own, query), role, method, body };
  }
  const requests = entrances.flatMap((entrance) =>
    [undefined, ...(VARIANTS[entrance.key] ?? [])].map((variant) => ({
      label: variant ? `${entrance.key}?${variant}` : entrance.key,
      method: entrance.method,
      prepare: () => prepare(entrance, variant),
    })),
  );
  const ofDataset = {
    label: "page of a dataset",
    method: "GET",
    prepare: () => ({ address: `assets/${dataset}` }),
  };
  const tools = Object.entries({
    search_assets: { query: "customer orders" },
    get_asset: { name },
    get_lineage: { name, direction: "down" },
    get_impact: { name },
    get_usage: { name },
    suggest_description: { name, description: "Better words" },
  }).map(([tool, input]) => ({
    label: `mcp ${tool}`,
    method: "POST",
    prepare: () => ({
      address: "mcp",
      method: "POST",
      body: JSON.stringify({
        jsonrpc: "2.0",
        id: 1,
        method: "tools/call",
        params: { name: tool, arguments: input },
      }),
    }),
  }));
  // Reads come first, so that they find the catalog as it was crawled.
  return [ofDataset, ...requests, ...tools].sort((a, b) => (b.method === "GET") - (a.method === "GET"));
}

/** Returns a function that sends a request with this token, unless it takes an administrator. A refusal throws. */
export function senderTo(portal, token) {
  return async ({ address, method = "GET", body = undefined, role = undefined }) => {
    const headers = {
      authorization: `Bearer ${role === "admin" ? ADMIN_TOKEN : token}`,
      accept: address === "mcp" ? "application/json, text/event-stream" : "*/*",
      "content-type": "application/json",
    };
    const response = await fetch(portal.url + address, { method, body, headers, redirect: "manual" });
    if (response.status >= 400)
      throw new Error(
        `${method} ${address} answered ${response.status}: ${(await response.text()).slice(0, 300)}`,
      );
    await response.body?.pipeTo(new WritableStream());
  };
}
