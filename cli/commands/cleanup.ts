import type { Command } from "commander";
import { apply } from "../cleanup/apply.ts";
import { list } from "../cleanup/list.ts";
import { plan } from "../cleanup/plan.ts";
import { restore } from "../cleanup/restore.ts";
import { wholeNumber } from "../options.ts";

const KEY_FILE = [
  "--key-file <file>",
  "a service account's key, instead of your own default credentials",
] as const;

const ACCEPT_UNSEEN_READERS = [
  "--accept-unseen-readers",
  "go ahead where the audit log could not be checked, for this run only",
] as const;

export function register(program: Command): void {
  const cleanup = program
    .command("cleanup")
    .description("find unused tables, remove what was decided, and restore it");

  cleanup
    .command("list")
    .description("list the candidates with their evidence, dearest first")
    .option("--dataset <name>", "only those in this dataset")
    .option("--owner <name>", "only this team's or person's")
    .option("--min-saving <amount>", "only those that cost at least this much a month")
    .option("--limit <n>", "at most this many", wholeNumber)
    .action(async (_, command: Command) => list(command.optsWithGlobals()));

  cleanup
    .command("plan")
    .description("crawl, then write a drop script and a restore script for what is ready")
    .option("--out <dir>", "where to write them", ".")
    .option(...ACCEPT_UNSEEN_READERS)
    .option(...KEY_FILE)
    .action(async (_, command: Command) => plan(command.optsWithGlobals()));

  cleanup
    .command("apply")
    .description("crawl, then back up and drop what is ready, with your own credentials")
    .option("--confirm <phrase>", "the confirmation, for use without a terminal")
    .option(...ACCEPT_UNSEEN_READERS)
    .option(...KEY_FILE)
    .action(async (_, command: Command) => apply(command.optsWithGlobals()));

  cleanup
    .command("restore")
    .description("put removed assets back from their backups")
    .argument("<name...>")
    .option("--snapshot <name>", "the snapshot of an earlier removal, instead of the latest")
    .option(...KEY_FILE)
    .action(async (names: string[], _, command: Command) => restore(names, command.optsWithGlobals()));
}
