import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Command } from "commander";
import {
  applyRemovals,
  type CleanupEvidence,
  candidateRows,
  candidatesWhere,
  evidenceAsJson,
  evidenceOnEach,
  type PendingRemoval,
  planScripts,
  queueFilter,
  restoreAssets,
} from "#catalog/cleanup";
import { assetIdsOf } from "#catalog/model/asset.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { countOf, formatBytes, formatMoney } from "#catalog/util/format.ts";
import { dayOf } from "#catalog/util/time.ts";
import { fitIntoScripts, scriptsFor } from "#crawler/sources/bigquery/removal/scripts.ts";
import { EXIT, type GlobalOptions, wholeNumber } from "../options.ts";
import { columns, printable, printLongResult, printResult } from "../output.ts";
import { parseOptions } from "../parse-options.ts";
import {
  crawlAfterwards,
  describeAccepted,
  describeNotReady,
  describeOutcome,
  exitCodeFor,
  freshRemovals,
  type RemovalOptions,
  refusalsAmong,
  withConfiguredCatalog,
  withRemovers,
} from "../removals.ts";
import { asAdministrator, withCatalog } from "../workspace.ts";

function list({ limit = -1, ...options }: GlobalOptions & { limit?: number }): Promise<void> {
  return withCatalog(options, (catalog) => {
    const { currency } = catalog.settings.cleanup.prices;
    const where = candidatesWhere(
      asAdministrator(catalog),
      parseOptions(queueFilter, { ...options, show: "all" }),
    );
    const rows = candidateRows(catalog, where, limit);
    const saving = rows.reduce((sum, { cost }) => sum + cost, 0);

    return printLongResult(options, {
      head: { currency, saving },
      listName: "candidates",
      items: evidenceOnEach(asAdministrator(catalog), assetIdsOf(rows)),
      asJson: evidenceAsJson,
      describe: (evidence) => [
        `${evidence.asset.name}: ${evidence.verdict}, ${formatMoney(evidence.monthlyCost, currency)} a month`,
        ...columns(rowsOf(evidence), "  "),
        "",
      ],
      lastLine: `${countOf(rows.length, "candidate")}, ${formatMoney(saving, currency)} a month.`,
    });
  });
}

function rowsOf(evidence: CleanupEvidence): string[][] {
  const { lastRead, lastWriteAt, decision } = evidence;
  return [
    ["Last read", lastRead ? `${lastRead.day} by ${lastRead.by}` : "not in the log"],
    ["Last written", lastWriteAt ? dayOf(lastWriteAt) : "unknown"],
    ["Still written by", evidence.stillWrittenBy.join(", ")],
    ["Can be rebuilt", evidence.canBeRebuilt ? "yes" : "no"],
    ["Ask", evidence.whomToAsk.join(", ")],
    ["Observed", evidence.observed],
    ["Not observed", evidence.blindSpots.join(" ")],
    ["Granted, never seen", evidence.silentAccounts.join(", ")],
    ["Decision", decision.state === "open" ? "" : `${decision.state}, by ${decision.decidedBy}`],
  ].filter(([, value]) => value);
}

function plan(options: GlobalOptions & RemovalOptions & { out: string }): Promise<void> {
  return withConfiguredCatalog(options, async (catalog, config) => {
    const { ready, ...notReady } = await freshRemovals(catalog, config, options);
    const planned = await planScripts(asAdministrator(catalog), ready);
    const now = catalog.now();
    const { drops, leftOut: overflow } = fitIntoScripts(planned.drops, now);
    const leftOut = [...planned.leftOut, ...overflow];
    // Dated, so that a new plan never overwrites the restore script of one that has run.
    const stamp = new Date(now).toISOString().replace(/\W/g, "").slice(0, 15);

    const scripts = scriptsFor(drops, now).flatMap(({ location, ...pair }) =>
      Object.entries(pair).map(([kind, sql]) => {
        const file = join(options.out, `${kind}-${location.toLowerCase().replace(/\W/g, "-")}-${stamp}.sql`);
        mkdirSync(options.out, { recursive: true });
        writeFileSync(file, sql, { flag: "wx" });
        return { kind, location, file, sql };
      }),
    );
    printResult(options, { scripts, leftOut, ...notReady }, () => [
      ...describeNotReady(notReady),
      ...describeAccepted(ready),
      ...leftOut.map(describeOutcome("Planned")),
      ...(scripts.length > 0
        ? scripts.map(({ file }) => `Wrote ${file}`)
        : ["Nothing is ready to be removed by a script."]),
    ]);
    process.exitCode = exitCodeFor([
      ...drops.map(({ asset }) => ({ name: asset })),
      ...refusalsAmong(notReady),
    ]);
  });
}

function apply(options: GlobalOptions & RemovalOptions & { confirm?: string }): Promise<void> {
  return withConfiguredCatalog(options, async (catalog, config) => {
    const { ready, ...notReady } = await freshRemovals(catalog, config, options);
    if (ready.length > 0) await requireConfirmation(ready, options.confirm);
    const outcomes = await withRemovers(config, options.keyFile, (removers) =>
      applyRemovals(asAdministrator(catalog), ready, removers, (outcome) =>
        console.error(printable(describeOutcome("Removed")(outcome))),
      ),
    );
    const removed = outcomes.filter(({ problem }) => !problem);
    if (removed.length > 0) await crawlAfterwards(catalog, config);

    printResult(options, { outcomes, ...notReady }, () => [
      ...describeNotReady(notReady),
      ready.length === 0
        ? "Nothing is ready to be removed."
        : `Removed ${removed.length} of ${countOf(ready.length, "asset")}. To undo: helios cleanup restore NAME`,
    ]);
    process.exitCode = exitCodeFor([...outcomes, ...refusalsAmong(notReady)]);
  });
}

async function requireConfirmation(ready: PendingRemoval[], given: string | undefined): Promise<void> {
  const phrase = `drop ${ready.length}`;
  const rows = ready.map(({ asset, decision }) => [
    asset.name,
    asset.kind === "family" ? countOf(asset.shardCount, "shard") : asset.kind,
    formatBytes(asset.sizeBytes ?? 0),
    `decided by ${decision.decidedBy}`,
  ]);
  const lines = [
    "These will be backed up and then dropped:",
    ...columns(rows, "  "),
    ...describeAccepted(ready),
  ];
  console.error(printable(lines.join("\n")));
  const typed = given ?? (await ask(`Type "${phrase}" to go ahead: `));
  if (typed.trim() !== phrase)
    throw new HeliosError("invalid", `Nothing was removed: the confirmation is "${phrase}".`);
}

async function ask(question: string): Promise<string> {
  process.stderr.write(question);
  const lines = createInterface({ input: process.stdin });
  const { value = "" } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return value;
}

function restore(
  names: string[],
  options: GlobalOptions & { keyFile?: string; snapshot?: string },
): Promise<void> {
  return withConfiguredCatalog(options, async (catalog, config) => {
    const outcomes = await withRemovers(config, options.keyFile, (removers) =>
      restoreAssets(asAdministrator(catalog), names, removers, options.snapshot),
    );
    printResult(options, { outcomes }, () =>
      outcomes.flatMap((outcome) => [
        describeOutcome(outcome.differences.length > 0 ? "Restored, but not as it was" : "Restored")(outcome),
        ...outcome.differences.map((difference) => `  ${difference}`),
        ...outcome.otherSnapshots.map((name) => `  Another backup of it: --snapshot ${name}`),
      ]),
    );
    if (outcomes.some(({ problem }) => !problem)) await crawlAfterwards(catalog, config);
    const isWhole = outcomes.every(({ differences }) => differences.length === 0);
    process.exitCode = isWhole ? exitCodeFor(outcomes) : EXIT.partial;
  });
}

const KEY_FILE = [
  "--key-file <file>",
  "a service account's key, instead of your own default credentials",
] as const;

const ACCEPT_UNSEEN_READERS = [
  "--accept-unseen-readers",
  "go ahead where the audit log could not be checked, for this run only",
] as const;

export function register(program: Command): void {
  const cleanup = program
    .command("cleanup")
    .description("find unused tables, remove what was decided, and restore it");

  cleanup
    .command("list")
    .description("list the candidates with their evidence, dearest first")
    .option("--domain <name>", "only those in this domain")
    .option("--dataset <name>", "only those in this dataset")
    .option("--owner <name>", "only this team's or person's")
    .option("--min-saving <amount>", "only those that cost at least this much a month")
    .option("--limit <n>", "at most this many", wholeNumber)
    .action(async (_, command: Command) => list(command.optsWithGlobals()));

  cleanup
    .command("plan")
    .description("crawl, then write a drop script and a restore script for what is ready")
    .option("--out <dir>", "where to write them", ".")
    .option(...ACCEPT_UNSEEN_READERS)
    .option(...KEY_FILE)
    .action(async (_, command: Command) => plan(command.optsWithGlobals()));

  cleanup
    .command("apply")
    .description("crawl, then back up and drop what is ready, with your own credentials")
    .option("--confirm <phrase>", "the confirmation, for use without a terminal")
    .option(...ACCEPT_UNSEEN_READERS)
    .option(...KEY_FILE)
    .action(async (_, command: Command) => apply(command.optsWithGlobals()));

  cleanup
    .command("restore")
    .description("put removed assets back from their backups")
    .argument("<name...>")
    .option("--snapshot <name>", "the snapshot of an earlier removal, instead of the latest")
    .option(...KEY_FILE)
    .action(async (names: string[], _, command: Command) => restore(names, command.optsWithGlobals()));
}
