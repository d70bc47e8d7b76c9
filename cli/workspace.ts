import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Catalog, closeCatalog, openCatalog } from "#catalog/catalog.ts";
import { HeliosError } from "#catalog/model/errors.ts";
import { type Config, defaultConfig, loadConfig } from "./config.ts";
import { DEFAULT_CONFIG, type GlobalOptions } from "./options.ts";

/** A configuration and the data folder that goes with it. */
export interface Workspace {
  configFile: string | undefined;
  dataFolder: string;
}

/** Where `start` keeps the configuration that it makes up for `--project` or the demo. */
export const generatedConfigIn = (dataFolder: string) => join(dataFolder, "generated.yaml");
export const demoFolderIn = (dataFolder: string) => join(dataFolder, "demo");

const hasCatalog = (dataFolder: string) => existsSync(join(dataFolder, "helios.db"));

export function ownConfigFile({ config }: GlobalOptions): string | undefined {
  return config ?? (existsSync(DEFAULT_CONFIG) ? DEFAULT_CONFIG : undefined);
}

/** Without a configuration file, commands carry on with whatever `start` set up: a project, or the demo. */
export function findWorkspace(options: GlobalOptions): Workspace {
  const data = resolve(options.data);
  const configFile = ownConfigFile(options);
  if (configFile) return { configFile, dataFolder: data };
  const dataFolder = !hasCatalog(data) && hasCatalog(demoFolderIn(data)) ? demoFolderIn(data) : data;
  const generated = generatedConfigIn(dataFolder);
  return { configFile: existsSync(generated) ? generated : undefined, dataFolder };
}

export function requireConfig({ configFile }: Workspace): Config {
  if (configFile) return loadConfig(configFile);
  throw new HeliosError(
    "configuration",
    `There is no ${DEFAULT_CONFIG} here. Write one, name another with --config, or try "helios start" for a demo.`,
  );
}

/** Opens the catalog for the length of one command. `create` is for commands that fill it from its sources. */
export async function withCatalog<T>(
  options: GlobalOptions,
  work: (catalog: Catalog, config: Config) => T | Promise<T>,
  { create = false } = {},
): Promise<T> {
  const workspace = findWorkspace(options);
  const config = create || workspace.configFile ? requireConfig(workspace) : defaultConfig();
  if (!create && !hasCatalog(workspace.dataFolder)) {
    throw new HeliosError(
      "not-found",
      `There is no catalog in ${workspace.dataFolder} yet. Run "helios crawl" first.`,
    );
  }
  const catalog = await openCatalog(workspace.dataFolder, config);
  try {
    return await work(catalog, config);
  } finally {
    closeCatalog(catalog);
  }
}
