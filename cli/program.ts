import { Command } from "commander";
import { version } from "../package.json";
import { DEFAULT_CONFIG } from "./options.ts";

const COMMANDS = {
  start: () => import("./commands/start.ts"),
  crawl: () => import("./commands/crawl.ts"),
  sources: () => import("./commands/sources.ts"),
  search: () => import("./commands/search.ts"),
  show: () => import("./commands/show.ts"),
  lineage: () => import("./commands/lineage.ts"),
  impact: () => import("./commands/impact.ts"),
  "sql-lineage": () => import("./commands/sql-lineage.ts"),
  receive: () => import("./commands/receive.ts"),
  curation: () => import("./commands/curation.ts"),
  glossary: () => import("./commands/glossary.ts"),
  cleanup: () => import("./commands/cleanup.ts"),
  check: () => import("./commands/check.ts"),
  "write-back": () => import("./commands/write-back.ts"),
  export: () => import("./commands/export.ts"),
  doctor: () => import("./commands/doctor.ts"),
  backup: () => import("./commands/backup.ts"),
  restore: () => import("./commands/restore.ts"),
  mcp: () => import("./commands/mcp.ts"),
};

/** With only the command of that name, which keeps it quick to start. For help or a mistake, with them all. */
export async function loadProgram(name?: string): Promise<Command> {
  const program = new Command("helios")
    .description("A data catalog that shows what really is in your warehouse.")
    .version(version)
    .option("--config <file>", `the configuration (default: "${DEFAULT_CONFIG}")`)
    .option("--adopt", "make that file the catalog's own, whatever rules it changes")
    .option("--data <dir>", "the data folder", ".helios")
    .option("--json", "print results as JSON")
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();

  const asked = Object.entries(COMMANDS).filter(([command]) => command === name);
  for (const [, load] of asked.length > 0 ? asked : Object.entries(COMMANDS))
    (await load()).register(program);
  return program;
}
