import { fork } from "node:child_process";
import type { Diagnosis } from "#catalog/model/source.ts";
import type { SourceDraft, SourcePreview, SourceSetup } from "#catalog/sources";
import { HeliosError } from "#catalog/util/errors.ts";
import { packageFile } from "#db/package-file.ts";

const DEADLINE_SECONDS = 30;
const MAX_AT_ONCE = 4;

export interface Probe {
  task: "test" | "preview" | "options";
  draft: SourceDraft;
}

/** Runs each test and preview as `helios probe` in a child process, so that no driver loads into the portal. */
export function probeInChildProcess(
  dataFolder: string,
  stopping: AbortSignal,
): Pick<SourceSetup, "test" | "preview" | "listOptions"> {
  let running = 0;

  /** Resolves to the child's answer, or to why there is none. */
  async function ask<Answer>(probe: Probe): Promise<Answer | string> {
    if (running >= MAX_AT_ONCE)
      throw new HeliosError("rate-limited", "Other sources are being tested. Try again in a moment.");
    running++;
    const deadline = AbortSignal.timeout(DEADLINE_SECONDS * 1000);
    // What a driver prints is not redacted, so it goes nowhere.
    const child = fork(packageFile("build/cli/main.js"), ["probe", "--data", dataFolder], {
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      signal: AbortSignal.any([deadline, stopping]),
      killSignal: "SIGKILL",
    });
    try {
      return await new Promise((resolve) => {
        const giveUp = () =>
          resolve(
            deadline.aborted
              ? `There was no answer within ${DEADLINE_SECONDS} seconds. Check the address, and that a firewall lets Helios through.`
              : "The attempt ended without an answer. Try again.",
          );
        child.once("message", (answer) => resolve(answer as Answer));
        child.on("error", giveUp).on("close", giveUp).send(probe);
      });
    } finally {
      child.kill("SIGKILL");
      running--;
    }
  }

  return {
    async test(draft) {
      const answer = await ask<Diagnosis[]>({ task: "test", draft });
      return typeof answer === "string"
        ? [{ subject: "connection", outcome: "failed", message: answer }]
        : answer;
    },
    async listOptions(draft) {
      const answer = await ask<string[]>({ task: "options", draft });
      if (typeof answer === "string") throw new HeliosError("invalid", answer);
      return answer;
    },
    async preview(draft) {
      const answer = await ask<SourcePreview>({ task: "preview", draft });
      if (typeof answer !== "string") return answer;
      return { found: [], truncated: false, problems: [{ subject: draft.name, message: answer }] };
    },
  };
}
