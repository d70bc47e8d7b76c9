import { copiedParent, opaqueParent, type Parent } from "#catalog/model/derivation.ts";
import type { Column } from "#catalog/model/facts.ts";
import {
  type Join,
  KINDS_THAT_WRITE_NOTHING,
  type PatternKind,
  type Read,
} from "#catalog/model/job-pattern.ts";
import type { Job } from "#catalog/model/jobs.ts";
import { fullName, type TableRef } from "#catalog/model/names.ts";
import { isWildcard } from "#catalog/store";
import type { JobStep } from "#catalog/usage";
import { parentsOf } from "../lineage/from-analysis.ts";
import type { ColumnName, StatementAnalysis, TableName } from "../sql/analysis.ts";
import { isQueryResult, type KnownTables } from "./known-tables.ts";
import { explainerFor, ReadSet, UNKNOWN_COLUMNS } from "./read-set.ts";

/** Older BigQuery documentation says that the log lists at most this many tables for a job. */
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
export type JobAction = Pick<
  Job,
  "project" | "type" | "statementType" | "outcome" | "sql" | "reads" | "materializedViews" | "destination"
>;

export const loggedReadsOf = ({ reads, materializedViews = [] }: JobAction): TableRef[] => [
  ...reads,
  ...materializedViews,
];

export interface StepInput {
  job: JobAction;
  known: KnownTables;
  resolve(name: TableName): TableRef[];
  /** The job has SQL text, and no view that it read can be missing from the analysis. */
  isTextWhole: boolean;
  /** The SQL calls a routine, or the like, whose reads appear only in the log. */
  hasGap: boolean;
  query: JobStep["query"];
}

/** What one statement did. `listed` and `destination` are what the log says of it. */
export function stepOf(
  input: StepInput,
  statement: StatementAnalysis | undefined,
  listed: TableRef[],
  destination: TableRef | undefined,
): JobStep {
  const { job, known } = input;
  const kind = kindOf(job, statement);
  const target = targetOf(input, statement, destination);
  const unexplained = job.type === "query" && !input.isTextWhole && job.outcome !== "failed";
  const reads = new ReadSet(known);
  if (statement) for (const read of namedReads(input, statement, unexplained)) reads.add(read);
  const parents = statement ? namedParents(input, statement) : [];

  const accountFor = explainerFor(reads.all());
  const named = new Set(parents.map(({ table }) => fullName(table)));
  for (const table of listed) {
    const account = accountFor(table);
    if (account === "named" || named.has(fullName(table))) continue;
    // BigQuery answered from this materialized view instead of tables that the SQL names, so the SQL explains both.
    if (!unexplained && job.materializedViews?.some((view) => fullName(view) === fullName(table))) {
      reads.merge({ table, route: "direct", unexplained, columns: UNKNOWN_COLUMNS });
      continue;
    }
    // The log lists the table that DML changes among those that it reads.
    const isTarget = destination !== undefined && fullName(table) === fullName(destination);
    const isExplained = job.type !== "query" || account !== undefined || (isTarget && !unexplained);
    reads.add({ table, route: routeTo(table), unexplained: !isExplained, columns: UNKNOWN_COLUMNS });
    if (isCopy(job)) parents.push(copiedParent(table));
    else if (known.isTemporary(table) || (input.hasGap && !account && !isTarget))
      parents.push(opaqueParent(table));
  }

  const isTemporary = ({ table }: Parent) => table.dataset === "" || known.isTemporary(table);
  const isIncomplete = input.hasGap || reads.hasGap || parents.some(({ table }) => table.dataset === "");
  const temporaries = parents.filter(isTemporary);
  return {
    kind,
    outcome: job.outcome,
    query: input.query,
    reads: reads.all(),
    joins: statement ? joinsOf(input, statement) : [],
    target,
    incomplete: isIncomplete && mayListTooFew(job, kind),
    parents: parents.filter((parent) => !isTemporary(parent)),
    temporaries,
    strays: KINDS_THAT_WRITE_NOTHING.includes(kind) ? [] : untracedTemporariesAmong(input, temporaries),
    replaces: replacesAll(kind, input.query?.sql),
    columns: statement && !target ? columnsOfResult(statement) : undefined,
  };
}

/**
 * The temporary tables that were read without our seeing the job that filled them. Bare names are taken only from SQL
 * that is safe to store.
 */
function untracedTemporariesAmong({ query }: StepInput, temporaries: Parent[]): string[] {
  return temporaries.flatMap(({ table }) =>
    isQueryResult(table) || (table.dataset === "" && !query) ? [] : table.table.toLowerCase(),
  );
}

const isCopy = ({ type }: JobAction) => type === "copy" || type === "extract";

function mayListTooFew(job: JobAction, kind: PatternKind): boolean {
  const { type, outcome, reads, sql } = job;
  if (type !== "query") return isCopy(job) && reads.length === 0;
  if (outcome === "failed") return false;
  const saysNothing = kind === "query" && sql === undefined && reads.length === 0;
  return outcome !== "done" || saysNothing || reads.length >= LISTED_TABLES_CAP;
}

function namedParents({ job, resolve }: StepInput, statement: StatementAnalysis): Parent[] {
  return parentsOf(statement).flatMap((parent) => {
    const tables = resolve(parent.table);
    // It may be a script's temporary table.
    if (tables.length === 0) return parent.table.dataset === "" ? parent : [];
    if (tables.length > 1) return tables.filter((guess) => job.reads.includes(guess)).map(opaqueParent);
    return tables.map((table) => ({ ...parent, table }));
  });
}

function kindOf(
  { type, statementType = "SELECT" }: JobAction,
  statement: StatementAnalysis | undefined,
): PatternKind {
  if (type !== "query") return type;
  if (statement && statement.kind !== "other") return statement.kind;
  return KINDS_BY_STATEMENT_TYPE.find(([pattern]) => pattern.test(statementType))?.[1] ?? "other";
}

function targetOf(
  { job, known, resolve, query }: StepInput,
  statement: StatementAnalysis | undefined,
  destination: TableRef | undefined,
): TableRef | undefined {
  if (job.type === "extract" || statement?.inProcedure) return undefined;
  const written = statement?.target;
  const lasting = (target?: TableRef) => (target && !known.isTemporary(target) ? target : undefined);
  if (destination) {
    // A rename's target is the old name. The new one is taken only from SQL that is safe to store.
    const isRename = query && written && statement.kind === "rename";
    return lasting(isRename ? { ...destination, table: written.table } : destination);
  }
  return written?.dataset ? lasting(resolve(written)[0]) : undefined;
}

const routeTo = (table: TableRef) => (isWildcard(table) ? "wildcard" : "direct");

function* namedReads(
  { job, resolve }: StepInput,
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

function joinsOf({ known, resolve }: StepInput, statement: StatementAnalysis): Join[] {
  const lasting = (name: TableName) => {
    const [table, rival] = resolve(name);
    return table && !rival && !known.isTemporary(table) ? table : undefined;
  };
  const joins = new Map<string, Join>();
  for (const key of statement.joins) {
    const [a, b] =
      fullName(key.left.table) < fullName(key.right.table) ? [key.left, key.right] : [key.right, key.left];
    const [left, right] = [lasting(a.table), lasting(b.table)];
    if (!left || !right || a.table === b.table) continue;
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
