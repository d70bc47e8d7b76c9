/** A suite that skips itself for want of data or a tool must not pass for green in CI. */
export default class NoSkipsInCi {
  onTestRunEnd(modules) {
    if (process.env.CI !== "true") return;
    for (const module of modules) {
      for (const test of module.children.allTests("skipped")) {
        console.error(`Skipped under CI=true: ${test.fullName}`);
        process.exitCode = 1;
      }
    }
  }
}
