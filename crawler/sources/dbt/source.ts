import { resolve } from "node:path";
import type { Source, SourceRecord } from "#catalog/model/source.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { countOf } from "#catalog/util/format.ts";
import { matchesAny } from "#catalog/util/patterns.ts";
import { type CallOptions, shownUrl } from "../shared/http.ts";
import { type JsonObject, objects } from "../shared/json.ts";
import { atUrl, inFolder, keepUpload, readArtifacts } from "./artifact-readers.ts";
import type { Artifacts } from "./artifacts.ts";
import { declarationsOf, type Naming } from "./declarations.ts";
import type { DbtSettings } from "./index.ts";
import { Manifest } from "./manifest.ts";
import { freshnessIn, runsIn, testResultsIn } from "./results.ts";

export function* recordsOf(
  manifestJson: JsonObject,
  artifacts: Artifacts,
  naming: Naming,
  runUrl?: string,
): Generator<SourceRecord> {
  const {
    "catalog.json": catalog = {},
    "run_results.json": results = {},
    "sources.json": sources = {},
  } = artifacts;
  const manifest = new Manifest(manifestJson);
  const declarations = declarationsOf(manifest, catalog, naming);
  const nodes = new Map(declarations.map(({ node }) => [node.key, node]));
  const runs = runsIn(results, nodes, runUrl);

  for (const declaration of declarations) {
    const run = runs.get(declaration.node.key);
    const builtAt = run?.outcome === "succeeded" ? run.at : undefined;
    yield { type: "declaration", ...declaration, builtAt };
  }
  yield { type: "all-declared" };
  yield* runs.values();
  yield* testResultsIn(results, nodes, runUrl);
  yield* freshnessIn(sources, nodes, runUrl);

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

const AWAITING_UPLOAD = "No manifest.json has been uploaded yet.";

/** People name the manifest itself as often as its folder. */
const folderOf = (place: string) => place.replace(/(?<=^|[\\/])manifest\.json(\.gz)?(?=$|\?)/, "");

export function openDbt(
  { path, url, token, namespace, unmanaged, runUrl }: DbtSettings,
  configFolder: string,
): Source {
  if (path && url)
    throw new HeliosError("configuration", "A dbt source takes a path or a url, and not both.");
  const folder = path && resolve(configFolder, folderOf(path));
  const place = url ? shownUrl(new URL(folderOf(url))) : folder;
  const naming = { namespace, isUnmanaged: matchesAny(unmanaged, { ignoreCase: true }) };

  async function read(uploadFolder: string, calling: CallOptions) {
    const artifacts = await readArtifacts(
      url ? atUrl(folderOf(url), token, calling) : inFolder(folder ?? uploadFolder),
    );
    const manifest = artifacts["manifest.json"];
    if (manifest || !place) return { manifest, artifacts };
    const hint = url ? "Check the address and the token." : "It is in dbt's target folder, after any run.";
    throw new HeliosError("not-found", `There is no manifest.json, plain or gzipped, in ${place}. ${hint}`);
  }

  return {
    covers: () => false,
    async *inventory(context) {
      const { manifest, artifacts } = await read(context.uploadFolder, context);
      if (manifest) yield* recordsOf(manifest, artifacts, naming, runUrl);
      else yield { type: "problem", problem: { subject: "Uploads", message: AWAITING_UPLOAD, notice: true } };
    },
    receive: place ? undefined : keepUpload,
    async diagnose() {
      if (!place) return [{ subject: "artifacts", outcome: "ok", message: "They are taken by upload." }];
      const { manifest = {}, artifacts } = await read("", {});
      const project = new Manifest(manifest);
      const [models, sources] = ["model", "source"].map((type) => countOf(project.ofType(type).length, type));
      const message = `${project.project} (${project.adapter}) has ${models} and ${sources}. Found ${Object.keys(artifacts).join(", ")}.`;
      return [{ subject: "artifacts", outcome: "ok", message }];
    },
  };
}
