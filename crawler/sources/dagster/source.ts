import { countOf } from "#catalog/model/format.ts";
import type { Problem, Source } from "#catalog/model/source.ts";
import { DagsterApi } from "./api.ts";
import { nodeOf } from "./assets.ts";
import type { DagsterSettings } from "./index.ts";
import { failuresIn, materializationsOf } from "./runs.ts";

const notLoaded = (location: string): Problem => ({
  subject: `Code location ${location}`,
  message: "It has not loaded in Dagster, so its assets stay as they were.",
});

export function openDagster(settings: DagsterSettings): Source {
  return {
    covers: () => false,
    async *inventory(context) {
      const api = new DagsterApi(settings, context);
      const { unloaded } = await api.workspace();
      const found = (await api.assets()).map((asset) => ({ asset, node: nodeOf(asset, settings) }));
      const tables = new Map(found.map(({ node }) => [node.key, node.relation?.ref]));
      // Another location's dependency on an unloaded one shows as a bare stub, which must not replace the asset.
      const assets = found
        .filter(({ node }) => unloaded.length === 0 || node.relation)
        .map((it) => ({ ...it, inputs: it.node.parents.flatMap((key) => tables.get(key) ?? []) }));

      for (const read of assets) {
        const runs = materializationsOf(read);
        yield { type: "declaration", node: read.node, builtAt: runs[0]?.at };
        yield* runs;
      }
      yield* failuresIn(await api.failedRuns(), assets);

      for (const location of unloaded) yield { type: "problem", problem: notLoaded(location) };
      if (unloaded.length === 0) yield { type: "all-declared" };

      const tableless = found.filter(({ node }) => !node.relation).length;
      if (tableless === 0) return;
      const message = `No table is named for ${countOf(tableless, "asset")}, so lineage passes through without a page. Set dagster/table_name in an asset's metadata to give it one.`;
      yield { type: "problem", problem: { subject: "Assets", message, notice: true } };
    },
    async diagnose() {
      const api = new DagsterApi(settings, {});
      const { version, unloaded } = await api.workspace();
      const message = `Dagster ${version} has ${countOf((await api.assetKeys()).length, "asset")}.`;
      return [
        { subject: "connection", outcome: "ok", message },
        ...unloaded.map((location) => ({ ...notLoaded(location), outcome: "warning" as const })),
      ];
    },
  };
}
