import { existsSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { asSeenBy } from "#catalog/access";
import { openCatalog } from "#catalog/background";
import { explainSqlWith } from "#catalog/lineage";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { type Catalog, closeCatalog } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { withAddedSources } from "#crawler/added/merge-sources.ts";
import { explainDerivation } from "#crawler/lineage/explain-derivation.ts";
import { EXTRA_FILES } from "#db/backup/names.ts";
import { hasCatalog } from "#db/connection.ts";
import { applyRules, type ConfigNeed, needsFile } from "./apply-rules.ts";
import { type Config, defaultConfig, loadConfig } from "./config.ts";
import { DEFAULT_CONFIG, type GlobalOptions } from "./options.ts";
import { requireSafeStorage } from "./storage.ts";

/** A configuration and the data folder that goes with it. */
export interface Workspace {
  configFile: string | undefined;
  dataFolder: string;
}

/** Where `start` keeps the configuration that it makes up when there is none. */
export const generatedConfigIn = (dataFolder: string) => join(dataFolder, EXTRA_FILES.generatedConfig);
export const demoFolderIn = (dataFolder: string) => join(dataFolder, "demo");

export function requireCatalog(dataFolder: string): void {
  if (hasCatalog(dataFolder)) return;
  throw new HeliosError("not-found", `There is no catalog in ${dataFolder} yet. Run "helios crawl" first.`);
}

/** Says that an administrator set this data folder up in the portal, which counts as its configuration. */
export const ownCatalogMarkIn = (dataFolder: string) => join(dataFolder, EXTRA_FILES.ownCatalogMark);

/** Once a catalog has its own file, the one that `start` generated must not be used in its place. */
export function forgetGeneratedConfig({ configFile, dataFolder }: Workspace): void {
  if (!configFile || basename(configFile) === EXTRA_FILES.generatedConfig) return;
  for (const file of [ownCatalogMarkIn(dataFolder), generatedConfigIn(dataFolder)].filter(existsSync))
    rmSync(file, { force: true });
}

export function ownConfigFile({ config }: GlobalOptions): string | undefined {
  return config ?? (existsSync(DEFAULT_CONFIG) ? DEFAULT_CONFIG : undefined);
}

/** Without a configuration file, commands carry on with whatever `start` set up: real data, or the demo. */
export function findWorkspace(options: GlobalOptions): Workspace {
  const data = resolve(options.data);
  const configFile = ownConfigFile(options);
  if (configFile) return { configFile, dataFolder: data };
  const dataFolder = !hasCatalog(data) && hasCatalog(demoFolderIn(data)) ? demoFolderIn(data) : data;
  const generated = generatedConfigIn(dataFolder);
  return { configFile: existsSync(generated) ? generated : undefined, dataFolder };
}

/** The configuration, joined by the sources that were added in the portal. It changes no rule. */
export async function requireConfig(workspace: Workspace): Promise<Config> {
  const config = requireConfigFile(workspace);
  return hasCatalog(workspace.dataFolder) ? inCatalog(workspace, config, (_, joined) => joined) : config;
}

function requireConfigFile({ configFile }: Workspace): Config {
  if (configFile) return loadConfig(configFile);
  throw new HeliosError(
    "configuration",
    `There is no ${DEFAULT_CONFIG} here. Write one, name another with --config, or try "helios start" for a demo.`,
  );
}

/** Whoever can run a command can read the data folder, so a command sees everything. */
export const asAdministrator = (catalog: Catalog) => asSeenBy(catalog, ADMINISTRATOR);

type Work<T> = (catalog: Catalog, config: Config) => T | Promise<T>;

/** Opens the catalog for the length of one command. `create` is for commands that fill it from its sources. */
export async function withCatalog<T>(
  options: GlobalOptions,
  work: Work<T>,
  { create = false, need = "nothing" }: { create?: boolean; need?: ConfigNeed } = {},
): Promise<T> {
  const workspace = findWorkspace(options);
  const config = needsFile(need) || workspace.configFile ? requireConfigFile(workspace) : defaultConfig();
  if (create) requireSafeStorage(workspace.dataFolder);
  else requireCatalog(workspace.dataFolder);
  return inCatalog(workspace, config, async (catalog, joined) => {
    const isApplied = await applyRules(catalog, config, { ...workspace, need, adopt: options.adopt });
    if (isApplied) forgetGeneratedConfig(workspace);
    return work(catalog, joined);
  });
}

async function inCatalog<T>({ dataFolder }: Workspace, config: Config, work: Work<T>): Promise<T> {
  const catalog = await openCatalog(dataFolder, config);
  explainSqlWith(catalog, explainDerivation);
  try {
    return await work(catalog, { ...config, sources: withAddedSources(catalog, config.sources) });
  } finally {
    closeCatalog(catalog);
  }
}
