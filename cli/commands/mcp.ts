import type { Command } from "commander";
import { z } from "zod";
import { serveOverStdio } from "#app/mcp/stdio.ts";
import { asSeenBy, callerFor } from "#catalog/access";
import { ADMINISTRATOR, EMPLOYEE } from "#catalog/model/caller.ts";
import { emailAddress } from "#catalog/model/settings/access.ts";
import { servingIndex, updateEmbeddedIndex } from "#catalog/search";
import { HeliosError } from "#catalog/util/errors.ts";
import { createLogger } from "../logger.ts";
import type { GlobalOptions } from "../options.ts";
import { parseOptions } from "../parse-options.ts";
import { withCatalog } from "../workspace.ts";

interface Options extends GlobalOptions {
  as?: string;
}

export function register(program: Command): void {
  program
    .command("mcp")
    .description("answer an AI assistant over MCP, on standard input and output")
    .option(
      "--as <email>",
      `see and suggest as this person, or as "administrator" (default: an employee in no team)`,
    )
    .action((_, command: Command) => run(command.optsWithGlobals()));
}

async function run(options: Options): Promise<void> {
  const isAdministrator = options.as === ADMINISTRATOR.id;
  const { as: email } = parseOptions(
    z.object({ as: emailAddress.optional() }),
    isAdministrator ? {} : options,
  );
  await withCatalog(
    options,
    (catalog, config) => {
      function identify() {
        if (isAdministrator) return ADMINISTRATOR;
        const caller = email ? callerFor(catalog, email) : EMPLOYEE;
        if (caller.role === "guest") throw new HeliosError("forbidden", `${email} is deactivated.`);
        return caller;
      }
      const logger = createLogger(config.redact);
      // Not awaited: a client gives a server only seconds to start, and searches say that it is being built.
      if (!servingIndex(catalog))
        updateEmbeddedIndex(catalog).catch((err) => logger.warn({ err }, "indexing failed"));
      return serveOverStdio({
        catalog: () => asSeenBy(catalog, identify()),
        title: catalog.settings.platform.name,
        logger,
      });
    },
    { need: isAdministrator ? "nothing" : "rules" },
  );
}
