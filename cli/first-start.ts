import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { stringify } from "yaml";
import { HeliosError } from "#catalog/util/errors.ts";
import { dayOf } from "#catalog/util/time.ts";
import { hasCatalog } from "#db/connection.ts";
import { demoConfig } from "#demo/config.ts";
import type { GlobalOptions } from "./options.ts";
import {
  demoFolderIn,
  forgetGeneratedConfig,
  generatedConfigIn,
  ownCatalogMarkIn,
  ownConfigFile,
  type Workspace,
} from "./workspace.ts";

type StartedWorkspace = Workspace & { configFile: string; isDemo: boolean };

/** Without a configuration, writes one into the data folder, where later commands and crawls find it. */
export function prepareWorkspace(
  options: GlobalOptions & { project?: string[]; demo?: boolean },
): StartedWorkspace {
  const data = resolve(options.data);
  const configFile = ownConfigFile(options);
  const { project, demo } = options;
  if (configFile && project) {
    throw new HeliosError(
      "configuration",
      `--project is for starting with no configuration. Add the project to ${configFile} instead.`,
    );
  }
  if (demo && (configFile || project))
    throw new HeliosError("configuration", `--demo cannot be combined with ${configFile ?? "--project"}.`);
  if (configFile) {
    forgetGeneratedConfig({ configFile, dataFolder: data });
    return { configFile, dataFolder: data, isDemo: false };
  }
  if (project) {
    refuseCatalogOfFile(data);
    const sources = [{ name: "warehouse", type: "bigquery", projects: project, schedule: "0 */6 * * *" }];
    return { ...generate(data, { sources }), isDemo: false };
  }
  if (!demo && existsSync(ownCatalogMarkIn(data)))
    return { configFile: generatedConfigIn(data), dataFolder: data, isDemo: false };
  return { ...generate(demoFolderIn(data), demoConfig), isDemo: true };
}

/** From now on, `start` with no option serves this data folder and not the demo. */
export function keepOwnCatalog(options: GlobalOptions): void {
  const data = resolve(options.data);
  refuseCatalogOfFile(data);
  if (!existsSync(generatedConfigIn(data))) generate(data, { sources: [] });
  writeFileSync(ownCatalogMarkIn(data), "");
}

/** Served without its file, the catalog would lose that file's sources and restrictions. */
function refuseCatalogOfFile(data: string): void {
  if (!hasCatalog(data) || existsSync(generatedConfigIn(data))) return;
  throw new HeliosError(
    "conflict",
    `${data} holds a catalog that was made from a configuration file. Start Helios with that --config, or with another --data.`,
  );
}

function generate(dataFolder: string, config: object) {
  const configFile = generatedConfigIn(dataFolder);
  mkdirSync(dataFolder, { recursive: true, mode: 0o700 });
  writeFileSync(
    configFile,
    `# Written by "helios start". To change it, copy it to helios.yaml.\n${stringify(config)}`,
  );
  return { configFile, dataFolder };
}

/** The demo's job log ends today, so its export is written again each day. Returns whether it was. */
export async function refreshDemoExport(dataFolder: string): Promise<boolean> {
  const stamp = join(dataFolder, "export-day");
  const today = dayOf(Date.now());
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === today) return false;
  console.log("Generating the demo company's warehouse…");
  const { writeDemoExport } = await import("#demo/warehouse/write-demo.ts");
  await writeDemoExport(join(dataFolder, "export"));
  writeFileSync(stamp, today);
  return true;
}
