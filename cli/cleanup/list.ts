import { ADMINISTRATOR } from "#catalog/access/caller.ts";
import { type Evidence, evidenceAsJson, evidenceOn } from "#catalog/cleanup/evidence.ts";
import { candidateRows, candidatesWhere, queueFilter } from "#catalog/cleanup/queue.ts";
import { countOf, formatMoney } from "#catalog/model/format.ts";
import { dayOf } from "#catalog/model/time.ts";
import type { GlobalOptions } from "../options.ts";
import { columns, printResult } from "../output.ts";
import { parseOptions } from "../parse-options.ts";
import { withCatalog } from "../workspace.ts";

export function list({ limit = -1, ...options }: GlobalOptions & { limit?: number }): Promise<void> {
  return withCatalog(options, (catalog) => {
    const { currency } = catalog.settings.cleanup.prices;
    const where = candidatesWhere(
      catalog,
      ADMINISTRATOR,
      parseOptions(queueFilter, { ...options, show: "all" }),
    );
    const candidates = evidenceOn(
      catalog,
      ADMINISTRATOR,
      candidateRows(catalog, where, limit).map(({ assetId }) => assetId),
    );
    const saving = candidates.reduce((sum, { monthlyCost }) => sum + monthlyCost, 0);

    printResult(options, { currency, saving, candidates: candidates.map(evidenceAsJson) }, () => [
      ...candidates.flatMap((evidence) => [
        `${evidence.asset.name}: ${evidence.verdict}, ${formatMoney(evidence.monthlyCost, currency)} a month`,
        ...columns(rowsOf(evidence), "  "),
        "",
      ]),
      `${countOf(candidates.length, "candidate")}, ${formatMoney(saving, currency)} a month.`,
    ]);
  });
}

function rowsOf(evidence: Evidence): string[][] {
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
