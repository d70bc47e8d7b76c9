import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { chromium } from "playwright-core";
import { tokenFor } from "./callers.ts";
import { ADMIN_TOKEN } from "./helios.ts";
import { findOnPath } from "./tools.ts";

// The headless shell comes first, as it does not draw a browser's own window for every session.
const executablePath =
  process.env.CHROMIUM_PATH ??
  findOnPath("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome");

/** Browser suites use `skipIf(!hasBrowser)`. */
export const hasBrowser = executablePath !== undefined;

export function launchBrowser() {
  return chromium.launch({
    executablePath,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
    ],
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
    // Animations are drawn by the processor here.
    reducedMotion: "reduce",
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

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
const PHONE = { width: 375, height: 800 };
/** Of axe's rules, those whose outcome a theme can change, and those that a width can. */
const THEME_RULES = ["color-contrast", "link-in-text-block"];
const WIDTH_RULES = ["scrollable-region-focusable", "button-name", "link-name", "summary-name", "label"];

async function seriousViolations(page, where, runOnly = undefined) {
  await page.evaluate("document.getAnimations().forEach((animation) => animation.cancel())");
  const run = (options) => globalThis.axe.run(options).then(({ violations }) => violations);
  return (await page.evaluate(run, { runOnly, resultTypes: ["violations"] }))
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${where}, ${id}: ${nodes[0].html.slice(0, 200)}`);
}

/** Each gives what axe finds serious or critical on the page as it stands, and leaves the page as it was. */
const PASSES = {
  light: (page) => seriousViolations(page, "light"),
  async dark(page) {
    await page.emulateMedia({ colorScheme: "dark" });
    const faults = await seriousViolations(page, "dark", THEME_RULES);
    await page.emulateMedia({ colorScheme: "light" });
    return faults;
  },
  async phone(page) {
    const viewport = page.viewportSize();
    await page.setViewportSize(PHONE);
    const faults = await seriousViolations(page, "phone", WIDTH_RULES);
    const overflowing = await page.$$eval("html, dialog[open]", (frames) =>
      frames.filter((it) => it.scrollWidth > it.clientWidth).map((it) => `phone, ${it.localName} overflows`),
    );
    await page.setViewportSize(viewport);
    return [...faults, ...overflowing];
  },
};

/** `screens.test.ts` asks this of every page, so other tests need it only for states that take work to reach. */
export async function screenFaults(page, passes = Object.keys(PASSES)) {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(`${AXE}; null`);
  const faults = [];
  for (const pass of passes) faults.push(...(await PASSES[pass](page)));
  return faults;
}
