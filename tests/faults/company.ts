import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { DAY } from "#catalog/util/time.ts";
import { projectWithExport, tableResource } from "#tests/support/helios.ts";

const daysAgo = (days) => new Date(Date.now() - days * DAY);
const longAgo = String(daysAgo(800).getTime());

export const numbered = (prefix, count) => Array.from({ length: count }, (_, at) => `${prefix}_${at}`);

export const EDITED = numbered("edited", 6);
export const IMPORTED = numbered("imported", 20);
export const UNUSED = numbered("unused", 3);

/** The changing tables get another column in each `version`, and have views, so that a crawl has work to do. */
function tablesAt(version, changing) {
  const lasting = ["busy", ...EDITED, ...IMPORTED, ...UNUSED].map((name) =>
    tableResource(`acme.shop.${name}`, ["id"], { creationTime: longAgo, lastModifiedTime: longAgo }),
  );
  const others = numbered("changing", changing).flatMap((name, at) => {
    const columns = ["id", `added_${version}`];
    const view = { query: `SELECT * FROM acme.lake.${name}`, useLegacySql: false };
    return [
      tableResource(`acme.lake.${name}`, columns),
      tableResource(`acme.lake.view_${at}`, columns, { view }),
    ];
  });
  return [...lasting, ...others];
}

/** A project whose job log shows that nothing but `busy` is read. `change` gives its warehouse a new version. */
export function company({ changing = 0, ...config } = {}) {
  const read = {
    job_id: "read",
    creation_time: daysAgo(1),
    project_id: "acme",
    location: "US",
    user_email: "ana@example.com",
    job_type: "QUERY",
    statement_type: "SELECT",
    state: "DONE",
    query: "SELECT id FROM acme.shop.busy",
    referenced_tables: [{ project_id: "acme", dataset_id: "shop", table_id: "busy" }],
  };
  const coverage = [{ project: "acme", location: "US", from: daysAgo(750), to: daysAgo(0) }];
  const cwd = projectWithExport({ tables: tablesAt(0, changing), jobs: [read], coverage }, config);
  let version = 0;
  function change() {
    const file = join(cwd, "export", "tables.ndjson");
    const lines = tablesAt(++version, changing).map((table) => JSON.stringify(table));
    writeFileSync(`${file}.new`, lines.join("\n"));
    renameSync(`${file}.new`, file);
    return `added_${version}`;
  }
  return { cwd, data: join(cwd, ".helios"), change };
}

/** The connection is closed at once, as an open one would spare the next start its recovery. */
export function rowsIn(data, sql, ...values) {
  const db = new Sqlite(join(data, "helios.db"), { readonly: true });
  try {
    return db.prepare(sql).raw().all(values);
  } finally {
    db.close();
  }
}

export const integrityOf = (data) => rowsIn(data, "pragma integrity_check").join();

export const describeAs = (portal, name, description) =>
  portal.api(`assets/${name}`, { method: "PATCH", body: { description } });

export async function searchFor(portal, word) {
  const { body } = await portal.api(`search?q="${word}"&limit=50`);
  return { ...body, names: body.results.map(({ name }) => name.split(".").at(-1)).sort() };
}
