import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { stringify } from "yaml";
import { HeliosError } from "#catalog/model/errors.ts";
import { dayOf } from "#catalog/model/time.ts";
import { demoConfig } from "./demo-config.ts";
import type { GlobalOptions } from "./options.ts";
import { demoFolderIn, generatedConfigIn, ownConfigFile, type Workspace } from "./workspace.ts";

/** Without a configuration, writes one into the data folder, where later commands and crawls find it. */
export function prepareWorkspace(
  options: GlobalOptions & { project?: string[] },
): Workspace & { configFile: string } {
  const data = resolve(options.data);
  const configFile = ownConfigFile(options);
  if (configFile && options.project) {
    throw new HeliosError(
      "configuration",
      `--project is for starting with no configuration. Add the project to ${configFile} instead.`,
    );
  }
  if (configFile) return { configFile, dataFolder: data };
  if (!options.project) return generate(demoFolderIn(data), demoConfig);
  return generate(data, {
    sources: [{ name: "warehouse", type: "bigquery", projects: options.project, schedule: "0 */6 * * *" }],
  });
}

function generate(dataFolder: string, config: object) {
  const configFile = generatedConfigIn(dataFolder);
  mkdirSync(dataFolder, { recursive: true, mode: 0o700 });
  writeFileSync(
    configFile,
    `# Rewritten by every "helios start". To change it, copy it to helios.yaml.\n${stringify(config)}`,
  );
  return { configFile, dataFolder };
}

/** The demo's job log ends today, so its export is written again each day. Returns whether it was. */
export async function refreshDemoExport(dataFolder: string): Promise<boolean> {
  const stamp = join(dataFolder, "export-day");
  const today = dayOf(Date.now());
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === today) return false;
  console.log("Generating the demo company's warehouse…");
  const { writeDemoExport } = await import("#crawler/demo/write-demo.ts");
  await writeDemoExport(join(dataFolder, "export"));
  writeFileSync(stamp, today);
  return true;
}
