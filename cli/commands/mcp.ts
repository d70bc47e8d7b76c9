import type { Command } from "commander";
import type { GlobalOptions } from "../options.ts";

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
  const { z } = await import("zod");
  const { serveOverStdio } = await import("#app/mcp/stdio.ts");
  const { ADMINISTRATOR, EMPLOYEE } = await import("#catalog/access/caller.ts");
  const { callerFor } = await import("#catalog/access/people.ts");
  const { emailAddress } = await import("#catalog/access/settings.ts");
  const { HeliosError } = await import("#catalog/model/errors.ts");
  const { servingIndex } = await import("#catalog/search/embedded/tables.ts");
  const { updateEmbeddedIndex } = await import("#catalog/search/embedded/update.ts");
  const { createLogger } = await import("../logger.ts");
  const { parseOptions } = await import("../parse-options.ts");
  const { withCatalog } = await import("../workspace.ts");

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
      return serveOverStdio({ catalog, identify, logger });
    },
    { need: isAdministrator ? "nothing" : "rules" },
  );
}
