import { countOf } from "#catalog/model/format.ts";
import type { SourceRecord } from "#catalog/model/source.ts";
import { type JsonObject, objects } from "../shared/json.ts";
import type { Artifacts } from "./artifacts.ts";
import { declarationsOf, type Naming } from "./declarations.ts";
import { Manifest } from "./manifest.ts";
import { freshnessIn, runsIn, testResultsIn } from "./results.ts";

export function* recordsOf(
  manifestJson: JsonObject,
  artifacts: Artifacts,
  naming: Naming,
): Generator<SourceRecord> {
  const {
    "catalog.json": catalog = {},
    "run_results.json": results = {},
    "sources.json": sources = {},
  } = artifacts;
  const manifest = new Manifest(manifestJson);
  const declarations = declarationsOf(manifest, catalog, naming);
  const nodes = new Map(declarations.map(({ node }) => [node.key, node]));
  const runs = runsIn(results, nodes);

  for (const declaration of declarations) {
    const run = runs.get(declaration.node.key);
    const builtAt = run?.outcome === "succeeded" ? run.at : undefined;
    yield { type: "declaration", ...declaration, builtAt };
  }
  yield { type: "all-declared" };
  yield* runs.values();
  yield* testResultsIn(results, nodes);
  yield* freshnessIn(sources, nodes);

  const strangers = objects(results.results).filter(
    ({ unique_id }) => !manifest.entries.has(String(unique_id)),
  );
  if (strangers.length > 0) {
    const failed = strangers.filter(({ status }) => /^(fail|error)$/i.test(String(status))).length;
    const among = failed > 0 ? `, ${countOf(failed, "failure")} among them` : "";
    const message = `Left out ${countOf(strangers.length, "result")} of nodes that the manifest lacks${among}. Give both files from the same run of dbt.`;
    yield { type: "problem", problem: { subject: "run_results.json", message, notice: true } };
  }
}
