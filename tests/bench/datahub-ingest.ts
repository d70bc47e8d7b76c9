import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

// The command ends by asking PyPI for a newer version, and has no setting against that.
const DATAHUB = `
import atexit, resource
from datahub.upgrade import upgrade
upgrade.check_upgrade_post = lambda **_: None
def report():
    usage = resource.getrusage(resource.RUSAGE_SELF)
    print(f"\\nusage {usage.ru_utime + usage.ru_stime} {usage.ru_maxrss}")
atexit.register(report)
from datahub.entrypoints import main
main()`;

/** Times `datahub ingest` of one source into a file, which must then hold the text `expected`. */
export function timeDataHub(bin, cwd, source, expected) {
  const recipe = { source, sink: { type: "file", config: { filename: "out.json" } } };
  writeFileSync(join(cwd, "recipe.yaml"), JSON.stringify(recipe));
  const startedAt = performance.now();
  const output = execFileSync(
    join(bin, "python"),
    ["-c", DATAHUB, "ingest", "-c", "recipe.yaml", "--no-spinner", "--no-progress"],
    {
      cwd,
      env: { ...process.env, DATAHUB_TELEMETRY_ENABLED: "false", DO_NOT_TRACK: "1" },
      stdio: "pipe",
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    },
  );
  const seconds = (performance.now() - startedAt) / 1000;
  if (!readFileSync(join(cwd, "out.json")).includes(expected))
    throw new Error(`DataHub did not write ${expected}`);
  const [cpuSeconds, kibibytes] = /^usage (.*)$/m.exec(output)[1].split(" ").map(Number);
  return { seconds, cpuSeconds, megabytes: (kibibytes * 1024) / 1e6 };
}
