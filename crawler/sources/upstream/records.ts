import type { Ref } from "#catalog/model/names.ts";
import type { InventoryRecord } from "#catalog/model/source.ts";

/** Marks a scope as fully listed: anything known in it that was not reported becomes missing. */
export const listedCompletely = ({ project, dataset, table }: Ref): InventoryRecord => ({
  type: "scope",
  scope: { project, dataset, table },
  outcome: "complete",
});

/** Marks a scope as unreadable: anything known in it keeps its facts and becomes unreachable. */
export function unreadable({ project, dataset, table }: Ref, message: string): InventoryRecord[] {
  return [
    { type: "scope", scope: { project, dataset, table }, outcome: "failed" },
    { type: "problem", problem: { subject: table ? `${dataset}.${table}` : dataset, message } },
  ];
}

export const notice = (subject: string, message: string): InventoryRecord => ({
  type: "problem",
  problem: { subject, message, notice: true },
});
