import { STATUS_LABELS, STATUSES, tally } from "#catalog/model/decisions.ts";
import { BYTE_ORDER_MARK, toCsv } from "#catalog/util/csv.ts";
import { countOf, formatMoney } from "#catalog/util/format.ts";
import { escapeMarkdown } from "#catalog/util/markdown-text.ts";
import { dayOf } from "#catalog/util/time.ts";
import type { ReviewDetail } from "./sessions.ts";

const dayOrBlank = (time: number | null | undefined) => (time ? dayOf(time) : "");

export function minutesAsCsv({ agenda, currency }: ReviewDetail): string {
  const header = [
    "name",
    "decision",
    "reason",
    "decided_by",
    "decided_on",
    "review_on",
    `monthly_cost_${currency.toLowerCase()}`,
  ];
  const rows = agenda.map(({ name, cost, status, outcome, note }) => [
    name,
    status,
    outcome?.reason ?? note,
    outcome?.by,
    dayOrBlank(outcome?.at),
    dayOrBlank(outcome?.until),
    Number(cost.toFixed(2)),
  ]);
  return BYTE_ORDER_MARK + toCsv([header, ...rows]);
}

export function minutesAsMarkdown({
  title,
  scope,
  createdAt,
  createdBy,
  closedAt,
  currency,
  agenda,
}: ReviewDetail): string {
  const sections = STATUSES.flatMap((status) => {
    const { items, cost: total } = tally(agenda, status);
    if (items.length === 0) return [];
    const rows = items.map(({ name, cost, outcome, note }) =>
      [
        name,
        formatMoney(cost, currency),
        outcome?.reason ?? note ?? "",
        outcome?.by ?? "",
        dayOrBlank(outcome?.until),
      ].map(escapeMarkdown),
    );
    const table = [
      ["Asset", "Monthly cost", "Reason", "By", "Review on"],
      ["---", "---:", "---", "---", "---"],
      ...rows,
    ];
    return [
      "",
      `## ${STATUS_LABELS[status]}: ${countOf(items.length, "asset")}, ${formatMoney(total, currency)} a month`,
      "",
      ...table.map((cells) => `| ${cells.join(" | ")} |`),
    ];
  });
  const state = closedAt ? `finished on ${dayOf(closedAt)}` : "not finished yet";
  return [
    `# ${escapeMarkdown(title)}`,
    "",
    `Started on ${dayOf(createdAt)} by ${escapeMarkdown(createdBy)}, and ${state}.`,
    ...(scope ? ["", `Filter: ${escapeMarkdown(scope)}.`] : []),
    ...sections,
    "",
  ].join("\n");
}
