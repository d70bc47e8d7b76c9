// ZetaSQL, Google's own SQL engine, in a process of its own; see run-googlesql.py.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { installTool } from "#tests/support/tools.ts";

export const installZetaSql = () =>
  installTool("zetasql", { conda: ["python=3.13", "pip"], pip: ["zetasql==0.1.5"] });

export function startZetaSql() {
  const child = spawn(join(installZetaSql(), "python"), [join(import.meta.dirname, "run-googlesql.py")], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async ask(request) {
      child.stdin.write(`${JSON.stringify(request)}\n`);
      const answer = JSON.parse((await lines.next()).value);
      if (answer.error) throw new Error(answer.error);
      return answer;
    },
    stop: () => child.kill(),
  };
}

/** The first column of each query's rows. */
export function runInZetaSql(queries) {
  const engine = startZetaSql();
  return engine.ask(queries).finally(engine.stop);
}
