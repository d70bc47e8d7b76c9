// Generates a warehouse from stories whose ending is known. It knows nothing of how verdicts are reached.
import { auditRow } from "#tests/support/fake-bigquery/audit-log.ts";
import { seededRandom } from "#tests/support/generated-warehouse.ts";

const DAY = 86_400_000;
const PROJECTS = ["data", "reports"];
const ACCOUNTS = ["ana@example.com", "bo@example.com", "app@data.iam.gserviceaccount.com"];
const ETL = "etl@data.iam.gserviceaccount.com";

class World {
  tables = [];
  jobs = [];
  /** Reads that no job log of these projects has. */
  auditRows = [];
  /** Full name to whether anyone needs it. */
  needed = new Map();

  constructor(random, now, prefix) {
    Object.assign(this, { random, now, prefix, count: 0 });
  }

  at = (daysAgo) => this.now - daysAgo * DAY - this.random.between(1, 3_600_000);
  recently = () => this.random.between(1, 85);

  add(
    isNeeded,
    { age = this.random.between(780, 1500), over = undefined, dataset = "main", suffix = "_t" } = {},
  ) {
    const tableId = `${this.prefix}n${++this.count}${suffix}`;
    const datasetId = `${dataset}${this.prefix}`;
    const name = `data.${datasetId}.${tableId}`;
    this.tables.push({
      tableReference: { projectId: "data", datasetId, tableId },
      type: over ? "VIEW" : "TABLE",
      view: over && { query: `SELECT id FROM \`${over.name}\``, useLegacySql: false },
      schema: { fields: [{ name: "id", type: "STRING" }] },
      location: dataset === "europe" ? "EU" : "US",
      creationTime: String(this.at(age)),
      numBytes: String(this.random.between(1, 1e12)),
    });
    this.needed.set(name, isNeeded);
    return { name, base: over?.base ?? { project_id: "data", dataset_id: datasetId, table_id: tableId } };
  }

  run(daysAgo, row) {
    const defaults = {
      project_id: "data",
      location: "US",
      user_email: this.random.pick(ACCOUNTS),
      job_type: "QUERY",
      state: "DONE",
    };
    this.jobs.push({
      ...defaults,
      job_id: `${this.prefix}j${this.jobs.length}`,
      creation_time: new Date(this.at(daysAgo)).toISOString(),
      ...row,
    });
  }

  read(table, daysAgo, row = {}) {
    const query = `SELECT id FROM \`${table.name}\` WHERE id = '${this.random.between(1, 1e6)}'`;
    this.run(daysAgo, { statement_type: "SELECT", query, referenced_tables: [table.base], ...row });
  }

  /** In the last four weeks, which is as far as Cloud Logging is asked. */
  readElsewhere({ base }, facts = {}) {
    const at = new Date(this.at(this.random.between(0, 26))).toISOString();
    this.auditRows.push(auditRow(Object.values(base).join("."), at, facts));
  }

  build(target, source, daysAgo) {
    const query = `CREATE OR REPLACE TABLE \`${target.name}\` AS SELECT id FROM \`${source.name}\``;
    this.run(daysAgo, {
      user_email: ETL,
      statement_type: "CREATE_TABLE_AS_SELECT",
      query,
      referenced_tables: [source.base],
      destination_table: target.base,
    });
  }

  /** Tables each rebuilt from the one before. Returns them all. */
  chain(isNeeded) {
    const links = Array.from({ length: this.random.between(2, 4) }, () => this.add(isNeeded));
    for (const [index, link] of links.slice(1).entries())
      for (const day of [1, 8, 100]) this.build(link, links[index], day);
    return links;
  }

  /** One reader who comes every `period` days, give or take, and last came `last` days ago. */
  visits(table, period, last, jitter, rowOn = (_day) => ({})) {
    const user_email = this.random.pick(ACCOUNTS);
    for (let day = last; day < 750; day += period) {
      const late = day === last ? 0 : this.random.between(-jitter, jitter);
      this.read(table, day + late, { user_email, ...rowOn(day) });
    }
  }

  /** A script that fills a dead table from `source` through a temporary one, which it returns. */
  script(source, daysAgo, unlogged = "") {
    const target = this.add(false);
    const id = `${this.prefix}s${this.count}`;
    const base = { project_id: "data", dataset_id: `_script${id}`, table_id: `rows_${id}` };
    const statements = [
      [`CREATE TEMP TABLE ${base.table_id} AS SELECT id FROM \`${source.name}\``, source.base, base],
      [`INSERT \`${target.name}\` (id) SELECT id FROM ${base.table_id}`, base, target.base],
    ];
    const creation_time = new Date(this.at(daysAgo)).toISOString();
    const text = [...statements.map(([query]) => query), unlogged].join(";\n");
    this.run(daysAgo, { job_id: id, statement_type: "SCRIPT", query: text, creation_time });
    for (const [query, from, destination_table] of statements)
      this.run(daysAgo, {
        parent_job_id: id,
        query,
        referenced_tables: [from],
        destination_table,
        creation_time,
      });
    return { name: Object.values(base).join("."), base };
  }
}

const NEEDED = {
  direct: (w) => w.read(w.add(true), w.recently()),
  viewOnly: (w) => w.read(w.add(true, { over: w.add(true, { over: w.add(true) }) }), w.recently()),
  cached: (w) =>
    w.read(w.add(true, { over: w.add(true) }), w.recently(), { cache_hit: true, referenced_tables: [] }),
  textless: (w) => w.read(w.add(true, { over: w.add(true) }), w.recently(), { query: null }),
  crossProject: (w) => w.read(w.add(true), w.recently(), { project_id: "reports" }),
  extractOnly: (w) => w.run(w.recently(), { job_type: "EXTRACT", source_tables: [w.add(true).base] }),
  wildcard(w) {
    const { name, base } = w.add(true, { suffix: "_part" });
    const star = (text) => text.replace(/part$/, "*");
    w.read({ name: star(name), base: { ...base, table_id: star(base.table_id) } }, w.recently());
  },
  quarterly: (w) => w.visits(w.add(true), 91, w.random.between(1, 104), 5),
  yearly: (w) => w.visits(w.add(true), 365, w.random.between(1, 365), 10),
  yearlyUnderNewAccounts: (w) =>
    w.visits(w.add(true), 365, w.random.between(100, 365), 10, (day) => ({
      user_email: `owner${day}@example.com`,
    })),
  everyFewMonths: (w) => w.visits(w.add(true), w.random.pick([122, 152, 182]), w.random.between(95, 120), 3),
  unloggedStatement(w) {
    const table = w.add(true);
    w.script(table, w.recently(), `SELECT id FROM \`${table.name}\``);
  },
  temporaryReadOutside(w) {
    const day = w.recently() + 1;
    w.read(w.script(w.add(true), day), day - 0.5);
  },
  cachedUnderAnotherProject(w) {
    const name = w.add(true).name.replace("data.", "");
    w.read({ name }, w.recently(), { project_id: "reports", cache_hit: true, referenced_tables: [] });
  },
  underUncrawledView(w) {
    const table = w.add(true);
    w.add(true, { over: table });
    const query = `SELECT id FROM partner.reports.v JOIN \`${table.name}\` USING (id)`;
    w.read(table, w.recently(), { query });
  },
  yearlyUnderUncrawledView(w) {
    const { base } = w.add(true, { over: w.add(true) });
    w.visits({ name: "partner.reports.v", base }, 365, w.random.between(100, 365), 10);
  },
  chainWithReader: (w) => w.read(w.chain(true).at(-1), w.recently()),
  chainWithYearlyReader: (w) => w.visits(w.chain(true).at(-1), 365, w.random.between(100, 360), 10),
  feedsElsewhere: (w) =>
    w.build(
      { name: "partner.inbox.t", base: { project_id: "partner", dataset_id: "inbox", table_id: "t" } },
      w.add(true),
      w.recently(),
    ),
  brandNew: (w) => w.add(true, { age: w.recently() }),
  // Its reader came while the log of its region was down.
  readDuringGap: (w) => w.add(true, { dataset: "europe" }),
};

const NEEDED_ELSEWHERE = {
  spark: (w) => w.readElsewhere(w.add(true)),
  preview: (w) => w.readElsewhere(w.add(true), { reason: "TABLEDATA_LIST_REQUEST" }),
  otherProject: (w) => w.readElsewhere(w.add(true), { project_id: "bi" }),
  unnamedSubscriberOfView: (w) =>
    w.readElsewhere(w.add(true, { over: w.add(true) }), { project_id: "partner", user_email: undefined }),
  endOfChain: (w) => w.readElsewhere(w.chain(true).at(-1)),
};

const DEAD = {
  neverRead: (w) => w.add(false),
  readOnceLongAgo: (w) => w.read(w.add(false), w.random.between(95, 750)),
  weeklyReaderLeft: (w) => w.visits(w.add(false), 7, w.random.between(400, 700), 0),
  monthlyReaderLeft: (w) => w.visits(w.add(false), 30, w.random.between(100, 500), 1),
  quarterlyReaderLeft: (w) => w.visits(w.add(false), 91, w.random.between(180, 500), 3),
  unreadView: (w) => w.add(false, { over: w.add(false) }),
  deadChain: (w) => w.chain(false),
  deadScript: (w) => w.script(w.add(false), w.recently()),
  cycle(w) {
    const links = w.chain(false);
    w.build(links[0], links.at(-1), 2);
  },
  replacedNightly(w) {
    const table = w.add(false, { age: 1 });
    for (const day of [1, 2, 200]) w.build(table, table, day);
  },
  onlyTested(w) {
    const table = w.add(false);
    w.read(table, w.recently(), {
      user_email: ETL,
      query: `/* {"app": "dbt", "node_id": "test.data.unique"} */ SELECT id FROM \`${table.name}\``,
    });
  },
};

/** One self-contained slice of a warehouse. Slices with different prefixes can be joined into a large one. */
export function knownTruth({ seed, now, assets, prefix = "", hasOutsideReaders = false }) {
  const random = seededRandom(seed);
  const world = new World(random, now, prefix);
  const stories = [NEEDED, hasOutsideReaders ? NEEDED_ELSEWHERE : {}, DEAD].flatMap(Object.values);
  for (let index = 0; world.tables.length < assets; index++) (stories[index] ?? random.pick(stories))(world);

  const iso = (daysAgo) => new Date(now - daysAgo * DAY).toISOString();
  const gapAt = random.between(10, 80);
  const oldGapAt = random.between(752, 758);
  const spans = {
    US: [
      [760, oldGapAt + 1],
      [oldGapAt, 0],
    ],
    EU: [
      [760, gapAt + 1],
      [gapAt, 0],
    ],
  };
  const coverage = PROJECTS.flatMap((project) =>
    Object.entries(spans).flatMap(([location, pairs]) =>
      pairs.map(([from, to]) => ({ project, location, from: iso(from), to: iso(to) })),
    ),
  );
  const datasets = [
    ["main", "US"],
    ["europe", "EU"],
  ].map(([name, location]) => ({
    datasetReference: { projectId: "data", datasetId: name + prefix },
    location,
  }));
  const { tables, jobs, auditRows, needed } = world;
  return { tables, jobs, auditRows, needed, coverage, datasets };
}

/** Ten jobs a day in the last months that read no table, which make the log of `data` a steady one. */
export const steadyJobs = (now) =>
  Array.from({ length: 1500 }, (_, index) => ({
    project_id: "data",
    location: "US",
    user_email: ETL,
    query: "SELECT 1",
    creation_time: new Date(now - ((index + 1) * DAY) / 10).toISOString(),
  }));

/** The warehouse as an honest export showed it at an earlier time. */
export const asOf = (time, { jobs, coverage, tables, datasets }) => ({
  tables,
  datasets,
  jobs: jobs.filter((job) => Date.parse(job.creation_time) < time),
  coverage: coverage
    .filter(({ from }) => Date.parse(from) < time)
    .map((span) => ({ ...span, to: new Date(Math.min(Date.parse(span.to), time)).toISOString() })),
});

/** Ways to lose the jobs of some of the last 18 days, each as a test for the jobs that are left. */
export function lossesOf({ seed, now }) {
  const random = seededRandom(seed);
  const outside = (from, to) => (job) => {
    const daysAgo = (now - Date.parse(job.creation_time)) / DAY;
    return daysAgo > from || daysAgo < to;
  };
  const holeEnd = random.between(1, 12);
  return {
    "cut short": outside(random.between(2, 18), 0),
    "with a hole": outside(holeEnd + random.between(2, 6), holeEnd),
    "with a hole in its last days": outside(2.9, 0.2),
  };
}
