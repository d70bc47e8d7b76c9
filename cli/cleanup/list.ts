import { asSeenBy } from "#catalog/access";
import {
  type CleanupEvidence,
  candidateRows,
  candidatesWhere,
  evidenceAsJson,
  evidenceOnEach,
  queueFilter,
} from "#catalog/cleanup";
import { assetIdsOf } from "#catalog/model/asset.ts";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { countOf, formatMoney } from "#catalog/util/format.ts";
import { dayOf } from "#catalog/util/time.ts";
import type { GlobalOptions } from "../options.ts";
import { columns, printLongResult } from "../output.ts";
import { parseOptions } from "../parse-options.ts";
import { withCatalog } from "../workspace.ts";

export function list({ limit = -1, ...options }: GlobalOptions & { limit?: number }): Promise<void> {
  return withCatalog(options, (catalog) => {
    const { currency } = catalog.settings.cleanup.prices;
    const where = candidatesWhere(
      asSeenBy(catalog, ADMINISTRATOR),
      parseOptions(queueFilter, { ...options, show: "all" }),
    );
    const rows = candidateRows(catalog, where, limit);
    const saving = rows.reduce((sum, { cost }) => sum + cost, 0);

    return printLongResult(options, {
      head: { currency, saving },
      listName: "candidates",
      items: evidenceOnEach(asSeenBy(catalog, ADMINISTRATOR), assetIdsOf(rows)),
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
