#!/usr/bin/env node
import { CommanderError } from "commander";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { EXIT } from "./options.ts";
import { printable } from "./output.ts";
import { loadProgram } from "./program.ts";

// A reader that has seen enough, such as `head`, closes the pipe.
process.stdout.on("error", (error) => process.exit(error.code === "EPIPE" ? 0 : EXIT.failed));

try {
  const program = await loadProgram(process.argv[2]);
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT.usage;
  } else {
    console.error(process.env.HELIOS_DEBUG ? error : printable(`helios: ${messageOf(error)}`));
    const isUsage = error instanceof HeliosError && error.code === "configuration";
    process.exitCode = isUsage ? EXIT.usage : EXIT.failed;
  }
}
