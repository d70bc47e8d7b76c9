// Works out what a job did, from its text and from the tables that the log lists for it.
import { copiedParent, opaqueParent } from "#catalog/lineage/derivation.ts";
import { isWildcard } from "#catalog/lineage/name-matching.ts";
import type { Column } from "#catalog/model/facts.ts";
import type { Job } from "#catalog/model/jobs.ts";
import { fullName, type TableRef } from "#catalog/model/names.ts";
import type { Join, PatternKind, Read } from "#catalog/usage/pattern.ts";
import type { Plan, Step } from "#catalog/usage/writer/step.ts";
import { parentsOf } from "../lineage/from-analysis.ts";
import { analyseSql } from "../sql/analyse.ts";
import type { ColumnName, SqlAnalysis, StatementAnalysis, TableName } from "../sql/analysis.ts";
import { redactSql } from "../sql/redact.ts";
import { nameResolver } from "./job-names.ts";
import type { KnownTables } from "./known-tables.ts";
import { accountOf, ReadSet, UNKNOWN_COLUMNS } from "./read-set.ts";

/** Older references cap the tables that the log lists for one job. */
const LISTED_TABLES_CAP = 50;

const KINDS_BY_STATEMENT_TYPE: [RegExp, PatternKind][] = [
  [/^(ALTER|GRANT|REVOKE)|POLIC|INDEX/, "alter"],
  [/^DROP/, "drop"],
  [/^CREATE.*VIEW$/, "create-view"],
  [/^CREATE_SNAPSHOT/, "copy"],
  [/^CREATE_(EXTERNAL_)?TABLE(_AS_SELECT)?$/, "create-table"],
  [/^SELECT$/, "query"],
  [/^INSERT$/, "insert"],
  [/^UPDATE$/, "update"],
  [/^DELETE$/, "delete"],
  [/^MERGE$/, "merge"],
  [/^TRUNCATE/, "truncate"],
  [/^LOAD/, "load"],
  [/^EXPORT/, "export"],
];

/** The parts of a job that decide what it did. */
type Deed = Pick<Job, "project" | "type" | "statementType" | "outcome" | "sql" | "reads" | "destination">;

interface Reading {
  job: Deed;
  known: KnownTables;
  resolve(name: TableName): TableRef[];
  /** There is a text, and it hides no view that the job may have read. */
  isTextWhole: boolean;
  /** The text calls something whose reads only the log can tell. */
  hasGap: boolean;
  query: Step["query"];
}

export interface PlanOptions {
  /** The key of the text's shape. */
  shape?: string;
  /** The columns of temporary tables, by their names in lower case. */
  temporaryColumns?: Map<string, Column[] | undefined>;
}

export function planOf(job: Deed, known: KnownTables, { shape, temporaryColumns }: PlanOptions): Plan {
  const meaningsOf = nameResolver(job, known);
  const columnsOf = (name: TableName) => {
    const [table = name, rival] = meaningsOf(name);
    const isTemporary = table.dataset === "" || known.isTemporary(table);
    if (isTemporary) return temporaryColumns?.get(table.table.toLowerCase());
    return rival ? undefined : known.columnsOf(table);
  };
  const analysis =
    job.sql === undefined ? undefined : analyseSql(job.sql, { defaultProject: job.project, columnsOf });
  const error = analysis?.errors[0]?.message;
  // In a text that did not parse or run, a forgotten or stray quote may have turned a literal into names.
  // All that is taken from such a text is which of the catalog's tables it names.
  const isSuspect = error !== undefined || job.outcome === "failed";
  const resolve = (name: TableName) => meaningsOf(name).filter((table) => !isSuspect || known.assetOf(table));
  const sql = job.sql === undefined || isSuspect ? undefined : redactSql(job.sql);
  const gaps = analysis?.gaps.filter(({ reason }) => reason !== "unresolved-table") ?? [];
  const reading: Reading = {
    job,
    known,
    resolve,
    isTextWhole: analysis !== undefined && !error && gaps.every(({ reason }) => reason === "function"),
    hasGap: !analysis || error !== undefined || gaps.length > 0,
    query: sql !== undefined && shape !== undefined ? { shape, sql } : undefined,
  };

  const statements = (analysis ? lastingStatements(analysis) : []).map((each) =>
    isSuspect ? atTableLevel(each) : each,
  );
  const steps = statements.slice(0, -1).map((statement) => stepOf(reading, statement, [], undefined));
  const isAccountedFor = accountOf(steps.flatMap(({ reads }) => reads));
  const listed = job.reads.filter((table) => isAccountedFor(table) !== "named");
  steps.push(stepOf(reading, statements.at(-1), listed, job.destination));
  return { project: job.project, steps, error: job.outcome === "failed" ? undefined : error };
}

/** Leaves out statements that only fill a temporary table or a variable for a later one. */
function lastingStatements({ statements }: SqlAnalysis): StatementAnalysis[] {
  const readLater = new Set<TableName>();
  const lasting = statements.toReversed().filter(({ kind, temporary, tables }, index) => {
    const isPreparation = index > 0 && (temporary || kind === "other");
    if (isPreparation && tables.every((table) => readLater.has(table))) return false;
    for (const table of tables) readLater.add(table);
    return true;
  });
  return lasting.reverse();
}

function atTableLevel(statement: StatementAnalysis): StatementAnalysis {
  const nothing = { columns: [], references: [], indirect: [], joins: [], filters: [] };
  return { ...statement, ...nothing, columnsComplete: false, opaqueTables: statement.tables };
}

function stepOf(
  reading: Reading,
  statement: StatementAnalysis | undefined,
  listed: TableRef[],
  destination: TableRef | undefined,
): Step {
  const { job, known, resolve } = reading;
  const kind = kindOf(job, statement);
  const target = targetOf(reading, statement, destination);
  const reads = new ReadSet(known);
  const isCopy = job.type === "copy" || job.type === "extract";
  const unexplained = job.type === "query" && !reading.isTextWhole && job.outcome !== "failed";
  if (statement) for (const read of namedReads(reading, statement, unexplained)) reads.add(read);

  const parents = (statement ? parentsOf(statement) : []).flatMap((parent) => {
    const [table = parent.table.dataset === "" ? parent.table : undefined, rival] = resolve(parent.table);
    if (table && !rival) return { ...parent, table };
    return resolve(parent.table)
      .filter((guess) => job.reads.includes(guess))
      .map(opaqueParent);
  });
  const accountFor = accountOf(reads.all());
  const named = new Set(parents.map(({ table }) => fullName(table)));
  for (const table of listed) {
    const account = accountFor(table);
    if (account === "named" || named.has(fullName(table))) continue;
    // The log lists the table that DML changes among those that it reads.
    const isTarget = destination !== undefined && fullName(table) === fullName(destination);
    const isExplained = job.type !== "query" || account !== undefined || (isTarget && !unexplained);
    reads.add({ table, route: routeTo(table), unexplained: !isExplained, columns: UNKNOWN_COLUMNS });
    if (isCopy) parents.push(copiedParent(table));
    else if (known.isTemporary(table) || (reading.hasGap && !account && !isTarget))
      parents.push(opaqueParent(table));
  }

  const isTemporary = ({ table }: { table: TableRef }) => table.dataset === "" || known.isTemporary(table);
  const isUntold = reading.hasGap || reads.hasGap || parents.some(({ table }) => table.dataset === "");
  const isUnlisted =
    job.outcome === "cached" || job.outcome === "running" || job.reads.length >= LISTED_TABLES_CAP;
  return {
    kind,
    outcome: job.outcome,
    query: reading.query,
    reads: reads.all(),
    joins: statement ? joinsOf(reading, statement) : [],
    target,
    incomplete: isCopy ? job.reads.length === 0 : job.type === "query" && isUntold && isUnlisted,
    parents: parents.filter((parent) => !isTemporary(parent)),
    temporaries: parents.filter(isTemporary),
    replaces: replacesAll(kind, reading.query?.sql),
    columns: statement && !target ? columnsOfResult(statement) : undefined,
  };
}

function kindOf(
  { type, statementType = "SELECT" }: Deed,
  statement: StatementAnalysis | undefined,
): PatternKind {
  if (type !== "query") return type;
  if (statement && statement.kind !== "other") return statement.kind;
  return KINDS_BY_STATEMENT_TYPE.find(([pattern]) => pattern.test(statementType))?.[1] ?? "other";
}

function targetOf(
  { job, known, resolve }: Reading,
  statement: StatementAnalysis | undefined,
  destination: TableRef | undefined,
): TableRef | undefined {
  if (job.type === "extract" || statement?.inProcedure) return undefined;
  const written = statement?.target;
  // A script's destination is that of its last result, and a rename's is the old name.
  const goesByText = !destination || job.statementType === "SCRIPT" || statement?.kind === "rename";
  const target =
    goesByText && written ? (written.dataset === "" ? undefined : resolve(written)[0]) : destination;
  return target && !known.isTemporary(target) ? target : undefined;
}

const routeTo = ({ table }: TableRef) => (isWildcard(table) ? "wildcard" : "direct");

function* namedReads(
  { job, resolve }: Reading,
  statement: StatementAnalysis,
  unexplained: boolean,
): Generator<Read> {
  const pathsIn = (columns: ColumnName[], name: TableName) =>
    columns.filter(({ table }) => table === name).map(({ path }) => path);
  for (const name of statement.tables) {
    const columns = {
      used: pathsIn(statement.references, name),
      filtered: pathsIn(statement.filters, name),
      // A failed job used no column.
      complete: job.outcome === "failed" || !statement.opaqueTables.includes(name),
    };
    const tables = resolve(name);
    for (const table of tables) {
      yield { table, route: tables.length > 1 ? "guess" : routeTo(table), unexplained, columns };
    }
  }
}

function joinsOf({ known, resolve }: Reading, statement: StatementAnalysis): Join[] {
  const joins = new Map<string, Join>();
  for (const key of statement.joins) {
    const [a, b] =
      fullName(key.left.table) < fullName(key.right.table) ? [key.left, key.right] : [key.right, key.left];
    const [left, right, rival] = [...resolve(a.table), ...resolve(b.table)];
    if (
      !left ||
      !right ||
      rival ||
      a.table === b.table ||
      known.isTemporary(left) ||
      known.isTemporary(right)
    )
      continue;
    const pair = `${fullName(left)} ${fullName(right)}`;
    const join = joins.get(pair) ?? { left, right, keys: [] };
    joins.set(pair, join);
    if (!join.keys.some(([from, to]) => from === a.path && to === b.path)) join.keys.push([a.path, b.path]);
  }
  return [...joins.values()].map((join) => ({ ...join, keys: join.keys.sort() }));
}

function replacesAll(kind: PatternKind, sql: string | undefined): boolean {
  if (kind === "truncate") return true;
  return kind === "create-table" && sql !== undefined && !/\bIF\s+NOT\s+EXISTS\b/i.test(sql);
}

function columnsOfResult({ columns, columnsComplete }: StatementAnalysis): Column[] | undefined {
  if (!columnsComplete || columns.some(({ fromLiteral }) => fromLiteral)) return undefined;
  return columns.map(({ path, type = "UNKNOWN", mode }) => ({ path, type, mode }));
}
