import type { DeclaredNode } from "#catalog/model/declared.ts";
import { groupBy } from "#catalog/model/group-by.ts";
import type { RunReport } from "#catalog/model/health.ts";
import type { TableRef } from "#catalog/model/names.ts";
import { instant, type JsonObject, objects, texts } from "../shared/json.ts";
import { keyOf } from "./assets.ts";

interface ReadAsset {
  asset: JsonObject;
  node: DeclaredNode;
  inputs: TableRef[];
}

/** Each asset is a job of its own, so that one that failed is not hidden by another's success. */
function reportOf(
  { node, inputs }: ReadAsset,
  runId: unknown,
  result: Pick<RunReport, "at" | "startedAt" | "outcome">,
): RunReport {
  const job = { namespace: node.project, name: node.name };
  const outputs = node.relation ? [node.relation.ref] : [];
  return { type: "run", tool: "dagster", runId: `${runId}:${node.key}`, job, ...result, inputs, outputs };
}

/** Newest first. A materialization's time is a string of milliseconds, and one reported from outside has no run. */
export function materializationsOf(read: ReadAsset): RunReport[] {
  return objects(read.asset.assetMaterializations).flatMap(({ runId, timestamp }) => {
    const at = instant(timestamp);
    return at ? reportOf(read, runId || at, { at, outcome: "succeeded" }) : [];
  });
}

/** A run's times are seconds. Only an asset whose own step failed, before it was written, counts as failed. */
export function failuresIn(runs: JsonObject[], assets: ReadAsset[]): RunReport[] {
  const byStep = groupBy(
    assets.flatMap((read) => (texts(read.asset.opNames) ?? []).map((op) => [op as unknown, read] as const)),
  );
  const timeOf = (seconds: unknown) => (typeof seconds === "number" ? Math.round(seconds * 1000) : undefined);
  return runs.flatMap(({ runId, startTime, endTime, stepStats, assets: planned }) => {
    const at = timeOf(endTime);
    if (!at) return [];
    const plannedKeys = new Set(objects(planned).map(({ key }) => keyOf(key)));
    const failed = objects(stepStats).flatMap(
      ({ stepKey, status }) => (status === "FAILURE" && byStep.get(stepKey)) || [],
    );
    return [...new Set(failed)]
      .filter(
        ({ asset, node }) =>
          plannedKeys.has(node.key) &&
          !objects(asset.assetMaterializations).some((made) => made.runId === runId),
      )
      .map((read) => reportOf(read, runId, { at, startedAt: timeOf(startTime), outcome: "failed" }));
  });
}
