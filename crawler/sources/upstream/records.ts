import type { Ref } from "#catalog/model/names.ts";
import type { InventoryRecord } from "#catalog/model/source.ts";

/** Whatever is known there and was not reported is gone. */
export const listedCompletely = ({ project, dataset, table }: Ref): InventoryRecord => ({
  type: "scope",
  scope: { project, dataset, table },
  outcome: "complete",
});

/** Whatever is known there keeps its facts, and becomes unreachable. */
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
