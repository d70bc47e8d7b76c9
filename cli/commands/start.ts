import type { Command } from "commander";
import { wholeNumber } from "../options.ts";

export function register(program: Command): void {
  program
    .command("start")
    .description("serve the portal and run the schedules; with no configuration, start a demo")
    .option("--port <n>", "the port to listen on (default: 3000)", wholeNumber)
    .option("--host <host>", "the address to listen on (default: 127.0.0.1)")
    .option("--base-path <path>", "serve under a sub-path, such as /catalog")
    .option("--project <id...>", "crawl these BigQuery projects, with no configuration")
    .option("--demo", "start the demo, even if a catalog of real data was set up from it")
    .option("--no-open", "do not open the portal in a browser")
    .action(async (_, command: Command) => {
      // Express reads this as it loads. The build would replace it where it is spelled out.
      Object.assign(process.env, { NODE_ENV: "production" });
      const { serve } = await import("../serve.ts");
      await serve(command.optsWithGlobals());
    });
}
