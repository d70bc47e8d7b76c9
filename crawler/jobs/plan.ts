import type { Column } from "#catalog/model/facts.ts";
import type { Read } from "#catalog/model/job-pattern.ts";
import { fullName, type TableRef } from "#catalog/model/names.ts";
import { isWildcard } from "#catalog/store";
import type { JobPlan, JobStep } from "#catalog/usage";
import { analyseSql } from "../sql/analyse.ts";
import type { SqlAnalysis, StatementAnalysis, TableName } from "../sql/analysis.ts";
import { redactSql } from "../sql/redact.ts";
import { nameResolver } from "./job-names.ts";
import { isDbtBackup, type KnownTables } from "./known-tables.ts";
import { explainerFor } from "./read-set.ts";
import { type JobAction, loggedReadsOf, type StepInput, stepOf } from "./step.ts";

interface JobPlanOptions {
  /** The key of the text's shape. */
  shape?: string;
  /** The columns of temporary tables, by their names in lower case. */
  temporaryColumns?: Map<string, Column[] | undefined>;
}

export function jobPlanOf(
  job: JobAction,
  known: KnownTables,
  { shape, temporaryColumns }: JobPlanOptions,
): JobPlan {
  const meaningsOf = nameResolver(job, known);
  const columnsOf = (name: TableName) => {
    const [table = name, rival] = meaningsOf(name);
    const isTemporary = table.dataset === "" || known.isTemporary(table);
    if (isTemporary) return temporaryColumns?.get(table.table.toLowerCase());
    return rival ? undefined : known.lookups.columnsOf(table);
  };
  // The default project need not be the one in which the job ran, and the log lists no routines to tell by.
  const routineOf = (name: TableName) => {
    const own = known.lookups.routineOf(name);
    if (own || name.project !== job.project) return own;
    const [other, rival] = known.inOtherProjects(name);
    return other && !rival ? known.lookups.routineOf(other) : undefined;
  };
  const resultColumns = job.destination && columnsOf(job.destination);
  const analysis =
    job.sql === undefined
      ? undefined
      : analyseSql(job.sql, { defaultProject: job.project, columnsOf, routineOf, resultColumns });
  const error = analysis?.errors[0]?.message;
  // In SQL that did not parse or run, a stray quote may have turned a literal, which may be personal data, into names.
  // So only names of the catalog's own tables are taken from it.
  const isSuspect = error !== undefined || job.outcome === "failed";
  const resolve = (name: TableName) => meaningsOf(name).filter((table) => !isSuspect || known.assetOf(table));
  const sql = job.sql === undefined || isSuspect ? undefined : redactSql(job.sql);
  const gaps = analysis?.gaps.filter(({ reason }) => reason !== "unresolved-table") ?? [];
  const reading: StepInput = {
    job,
    known,
    resolve,
    isTextWhole: analysis !== undefined && !error && gaps.every(({ reason }) => reason === "function"),
    hasGap: !analysis || error !== undefined || gaps.length > 0,
    query: sql !== undefined && shape !== undefined ? { shape, sql } : undefined,
  };

  const statements = (analysis ? persistentStatements(analysis) : []).map((each) =>
    isSuspect ? atTableLevel(each) : each,
  );
  const isScript = job.statementType === "SCRIPT" || statements.length > 1;
  const steps = isScript
    ? stepsOfScript(reading, statements)
    : [stepOf(reading, statements[0], loggedReadsOf(job), job.destination)];
  const isBlind = passesUnknownView(reading, steps);
  for (const step of steps) {
    if (isBlind) step.reads = step.reads.map((read) => ({ ...read, unexplained: true }));
    if (sql !== undefined) step.through = analysis?.temporaryTables;
  }
  return { project: job.project, steps, error: job.outcome === "failed" ? undefined : error };
}

/**
 * The log lists tables but never views, so a name that is in neither the log nor the catalog must be an uncrawled view.
 */
function passesUnknownView({ job, known }: StepInput, steps: JobStep[]): boolean {
  if (job.outcome !== "done" || job.reads.length === 0) return false;
  const listed = new Set(loggedReadsOf(job).map((table) => fullName(table).toLowerCase()));
  const isUnknown = ({ table }: Read) =>
    !listed.has(fullName(table).toLowerCase()) &&
    !isWildcard(table) &&
    !known.isTemporary(table) &&
    !known.assetOf(table);
  return steps.some(({ reads }) => reads.some(isUnknown));
}

/** If only the log lists a table, we cannot tell which statement read it, so that read is taken to build nothing. */
function stepsOfScript(reading: StepInput, statements: StatementAnalysis[]): JobStep[] {
  // A script's destination is that of its last result.
  const result = statements.at(-1)?.kind === "query" ? statements.at(-1) : undefined;
  const steps = statements.map((statement) =>
    stepOf(reading, statement, [], statement === result ? reading.job.destination : undefined),
  );
  const isAccountedFor = explainerFor(steps.flatMap(({ reads }) => reads));
  const targets = new Set(steps.flatMap(({ target }) => (target ? fullName(target) : [])));
  // The log lists a DML target among the reads. If part of the text was not analysed, that part may really have read
  // it.
  const isOnlyWritten = (table: TableRef) => reading.isTextWhole && targets.has(fullName(table));
  const listed = loggedReadsOf(reading.job).filter(
    (table) => isAccountedFor(table) !== "named" && !isOnlyWritten(table),
  );
  if (listed.length > 0 || steps.length === 0) steps.unshift(stepOf(reading, undefined, listed, undefined));
  return steps;
}

/** Leaves out statements that only fill a temporary table or a variable for a later one, or only set a table aside. */
function persistentStatements({ statements }: SqlAnalysis): StatementAnalysis[] {
  const readLater = new Set<TableName>();
  // A condition, which looks like a variable here, may decide whether another table is written.
  const hasOneTarget = new Set(statements.flatMap(({ target }) => target ?? [])).size <= 1;
  const lasting = statements.toReversed().filter(({ kind, temporary, tables, target }, index) => {
    if (kind === "rename" && target && isDbtBackup(target)) return false;
    const isPreparation = index > 0 && (temporary || (kind === "other" && hasOneTarget));
    if (isPreparation && tables.every((table) => readLater.has(table))) return false;
    for (const table of tables) readLater.add(table);
    return true;
  });
  return lasting.reverse();
}

function atTableLevel(statement: StatementAnalysis): StatementAnalysis {
  const nothing = {
    columns: [],
    references: [],
    required: [],
    unnested: [],
    indirect: [],
    keys: [],
    joins: [],
    filters: [],
  };
  return { ...statement, ...nothing, columnsComplete: false, opaqueTables: statement.tables };
}
