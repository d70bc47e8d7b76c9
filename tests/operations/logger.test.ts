import { join } from "node:path";
import { PassThrough, Writable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { loadConfig } from "#cli/config.ts";
import { createLogger } from "#cli/logger.ts";
import { projectWith } from "#tests/support/helios.ts";

const configFile = join(projectWith({ sources: [] }), "helios.yaml");

function lineOf(write, env = {}) {
  const output = new PassThrough();
  write(createLogger(loadConfig(configFile, env).redact, output));
  return JSON.parse(output.read());
}

test("a secret of any shape is taken out, and the line stays JSON", () => {
  const secrets = fc.oneof(
    fc.constant("8080"),
    fc.string({ unit: fc.constantFrom(...'"\\\n/%&é9Z'), minLength: 4 }),
  );
  fc.assert(
    fc.property(secrets, (secret) => {
      const details = { port: 8080, url: `x?key=${encodeURIComponent(secret)}` };
      const line = lineOf((logger) => logger.warn(details, `with ${secret}.`), { HELIOS_SOURCE_KEY: secret });
      expect(line).toMatchObject({
        severity: "WARNING",
        port: 8080,
        url: `x?key=$\{HELIOS_SOURCE_KEY}`,
        message: `with $\{HELIOS_SOURCE_KEY}.`,
      });
    }),
    { seed: 9, numRuns: 50 },
  );
});

test("an error is logged with its cause, and without what libraries hang on it", () => {
  const err = Object.assign(new Error("No answer", { cause: new Error("timed out") }), {
    code: "ETIMEDOUT",
    request: { headers: { authorization: "Bearer abc" } },
  });
  expect(lineOf((logger) => logger.error({ err }, "failed")).err).toEqual({
    type: "Error",
    message: "No answer: timed out",
    stack: expect.stringContaining("logger.test.ts"),
    code: "ETIMEDOUT",
  });
});

test("a reader that has stalled costs only so much memory", () => {
  const stalled = new Writable({ write() {} });
  const logger = createLogger((text) => text, stalled);
  for (let line = 0; line < 200; line++) logger.info("x".repeat(100_000));
  expect(stalled.writableLength).toBeLessThan(5_000_000);
});
