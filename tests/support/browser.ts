import { createRequire } from "node:module";
import { chromium } from "playwright-core";
import { tokenFor } from "./callers.ts";
import { ADMIN_TOKEN } from "./helios.ts";
import { findOnPath } from "./tools.ts";

const executablePath =
  process.env.CHROMIUM_PATH ?? findOnPath("chromium", "chromium-browser", "google-chrome");

/** Browser suites use `skipIf(!hasBrowser)`. */
export const hasBrowser = executablePath !== undefined;

export function launchBrowser() {
  return chromium.launch({
    executablePath,
    args: ["--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });
}

/**
 * A fresh browser session on the portal. `visit` waits until the page's controls respond, and `errors`
 * collects script errors and policy violations, which a test should end by expecting to be empty.
 * `as` makes it someone's session; it takes what `callerWith` takes.
 */
export async function openSession(
  browser,
  portal,
  { admin = false, as = undefined, ...contextOptions } = {},
) {
  const context = await browser.newContext({
    viewport: { width: 1360, height: 900 },
    extraHTTPHeaders: as && { authorization: `Bearer ${await tokenFor(portal, as)}` },
    ...contextOptions,
  });
  const page = await context.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => {
    const isRefusal = /the server responded with a status of 4/.test(message.text());
    if (message.type() === "error" && !isRefusal) errors.push(message.text());
  });

  async function visit(path) {
    const response = await page.goto(`${portal.url}${path}`);
    if (contextOptions.javaScriptEnabled !== false)
      await page.waitForSelector("html[data-ready]", { state: "attached" });
    return response;
  }
  if (admin) await visit(`sign-in?token=${ADMIN_TOKEN}`);
  return { page, visit, errors, close: () => context.close() };
}

/** What axe finds serious or critical on the page. */
export async function accessibilityFaults(page) {
  await page.evaluate(createRequire(import.meta.url)("axe-core").source);
  const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`);
}
