// A request for every page, API call and MCP tool.
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { PERMISSIONS } from "#tests/portal/permissions.ts";
import { addressOf, listEntrances } from "#tests/support/entrances.ts";
import { ADMIN_TOKEN } from "#tests/support/helios.ts";

/** These start a crawl, contact a host or end the portal. */
const NOT_TIMED = /^(POST|PUT|PATCH|DELETE) \/(crawls|source|own-catalog)/;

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

/** Makes what no crawl does. Returns, by the requests that they suit, what stands in for the table's samples. */
export async function furnish(portal, token, { name }) {
  const call = async (path, body) => (await portal.api(path, { token, body, method: body && "POST" })).body;
  const term = await call("terms", { name: `Term ${Date.now()}`, definition: "A word." });
  const review = await call("cleanup/reviews", {});
  const [candidate] = (await call("cleanup/candidates")).items;
  const [edge] = (await call(`assets/${name}/lineage/graph`)).edges;
  return [
    [/glossary|terms/, { id: term.id }],
    [/reviews/, { id: review.id }],
    [
      /POST \/cleanup\/decisions/,
      { body: { decision: "defer", assets: [{ name: candidate.name, revision: candidate.revision }] } },
    ],
    [/hand-over/, { owner: "fleet" }],
    [/lineage\/evidence/, { query: `from=${edge.from}&to=${edge.to}` }],
  ];
}

export async function requestsFor({ name, dataset, flow }, furnished) {
  const values = { name, owner: "finance", email: "someone@example.com", source: "warehouse" };
  const entrances = (await listEntrances()).filter(
    ({ key }) => /^(page|[A-Z])/.test(key) && !NOT_TIMED.test(key),
  );
  const requests = entrances.flatMap(({ key, method, path, upload }) => {
    const [, fitting = {}] = furnished.find(([suits]) => suits.test(key)) ?? [];
    const [role, usual] = PERMISSIONS[key];
    const sample = fitting.body ?? usual;
    const isQuery = typeof sample === "string" && sample.startsWith("?");
    const query = fitting.query ?? (key.includes("/flow") ? flow : isQuery ? sample.slice(1) : "");
    const body =
      method === "GET" || isQuery ? undefined : upload ? String(sample) : JSON.stringify(sample ?? {});
    const own = { ...values, name: key.includes("/datasets/") ? dataset : name, ...fitting };
    return [query, ...(VARIANTS[key] ?? [])].map((search, index) => ({
      label: index > 0 ? `${key}?${search}` : key,
      address: addressOf({ path }, own, search),
      role,
      method,
      body,
    }));
  });
  const ofDataset = {
    label: "page of a dataset",
    address: `assets/${dataset}`,
    role: "reader",
    method: "GET",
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
    address: "mcp",
    role: "viewer",
    method: "POST",
    body: JSON.stringify({
      jsonrpc: "2.0",
      id: 1,
      method: "tools/call",
      params: { name: tool, arguments: input },
    }),
  }));
  // Reads come first, so that they find the catalog as it was crawled.
  return [ofDataset, ...requests, ...tools].sort((a, b) => (b.method === "GET") - (a.method === "GET"));
}

/** Returns a function that sends a request with this token, unless it takes an administrator, and gives its status. */
export function senderTo(portal, token) {
  return async ({ address, method = "GET", body = undefined, role = undefined }) => {
    const headers = {
      authorization: `Bearer ${role === "admin" ? ADMIN_TOKEN : token}`,
      accept: address === "mcp" ? "application/json, text/event-stream" : "*/*",
      "content-type": "application/json",
    };
    const response = await fetch(portal.url + address, { method, body, headers, redirect: "manual" });
    await response.body?.pipeTo(new WritableStream());
    if (response.status >= 500) throw new Error(`${address} answered ${response.status}`);
    return response.status;
  };
}
