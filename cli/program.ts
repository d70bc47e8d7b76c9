import { Command } from "commander";
import { version } from "../package.json";
import * as backup from "./commands/backup.ts";
import * as check from "./commands/check.ts";
import * as cleanup from "./commands/cleanup.ts";
import * as crawl from "./commands/crawl.ts";
import * as curation from "./commands/curation.ts";
import * as doctor from "./commands/doctor.ts";
import * as exportCommand from "./commands/export.ts";
import * as lineage from "./commands/lineage.ts";
import * as mcp from "./commands/mcp.ts";
import * as receive from "./commands/receive.ts";
import * as search from "./commands/search.ts";
import * as show from "./commands/show.ts";
import * as sources from "./commands/sources.ts";
import * as sqlLineage from "./commands/sql-lineage.ts";
import * as start from "./commands/start.ts";
import * as writeBack from "./commands/write-back.ts";
import { DEFAULT_CONFIG } from "./options.ts";

export const program = new Command("helios")
  .description("A data catalog that shows what really is in your warehouse.")
  .version(version)
  .option("--config <file>", `the configuration (default: "${DEFAULT_CONFIG}")`)
  .option("--adopt", "make that file the catalog's own, whatever rules it changes")
  .option("--data <dir>", "the data folder", ".helios")
  .option("--json", "print results as JSON")
  .configureHelp({ showGlobalOptions: true })
  .exitOverride();

// Each command loads its own code only when it runs, which keeps the others quick to start.
const commands = [
  start,
  crawl,
  sources,
  search,
  show,
  lineage,
  sqlLineage,
  receive,
  curation,
  cleanup,
  check,
  writeBack,
  exportCommand,
  doctor,
  backup,
  mcp,
];
for (const command of commands) command.register(program);
