import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { hasBrowser, launchBrowser, openSession } from "#tests/support/browser.ts";
import { tokenFor } from "#tests/support/callers.ts";
import {
  projectWithExport,
  runHelios,
  startPortal,
  tableResource,
  waitFor,
  writeExport,
} from "#tests/support/helios.ts";
import { startMailServer, startWebhook } from "#tests/support/receivers.ts";

const HOSTILE = "<img src=x onerror=alert(1)>";

/** A portal on which a viewer follows `orders`; `changeColumns` crawls from another process. */
async function followedWarehouse(config = {}) {
  const cwd = projectWithExport({ tables: [tableResource("acme.shop.orders", ["id", "total"])] }, config);
  async function start() {
    const portal = await startPortal({ cwd });
    onTestFinished(() => portal.stop());
    return portal;
  }
  const portal = await start();
  await portal.api("assets/orders/follow", { method: "PUT", token: await tokenFor(portal, "viewer") });
  async function changeColumns(...columns) {
    writeExport(join(cwd, "export"), { tables: [tableResource("acme.shop.orders", columns)] });
    expect((await runHelios(["crawl"], { cwd })).code).toBe(0);
  }
  return { portal, start, changeColumns };
}

test("a crawl's news reaches mailbox and webhook, though the portal is killed while sending", async () => {
  let isAnswering = false;
  const webhook = await startWebhook((response) => isAnswering && response.end());
  const mail = await startMailServer();
  onTestFinished(() => Promise.all([webhook.close(), mail.close()]));
  const { portal, start, changeColumns } = await followedWarehouse({
    notifications: { email: mail.settings, channels: [{ name: "all", type: "webhook", url: webhook.url }] },
  });

  await changeColumns("id");
  await waitFor(() => webhook.posts.length > 0 && mail.mails.length > 0, "the first attempts");
  await portal.stop("SIGKILL");
  isAnswering = true;
  await start();
  await waitFor(() => webhook.posts.length === 2, "the second attempt");

  const [first, second] = webhook.posts;
  expect(second.body).toMatchObject({
    title: "The columns of acme.shop.orders changed",
    text: "Removed: total.",
  });
  expect(second.headers["idempotency-key"]).toBe(first.headers["idempotency-key"]);
  expect(mail.mails[0].recipients).toEqual(["viewer@example.com"]);
  expect(mail.mails[0].text).toContain(`${portal.url}assets/acme.shop.orders/history`);
});

test.skipIf(!hasBrowser)(
  "the inbox shows it, and until it is read stewards see who was not reached",
  async () => {
    const [browser, { portal, changeColumns }] = await Promise.all([launchBrowser(), followedWarehouse()]);
    onTestFinished(() => browser.close());
    await changeColumns("id", "total", HOSTILE);

    const steward = await openSession(browser, portal, { as: "steward" });
    await steward.visit("deliveries");
    await steward.page.getByRole("row", { name: /viewer@example.com E-mail is not configured/ }).waitFor();

    const { page, visit, errors } = await openSession(browser, portal, { as: "viewer" });
    await visit("");
    await page.getByRole("link", { name: "Inbox, 1 unread" }).click();
    await page.getByText(`Added: ${HOSTILE}.`).waitFor();
    await page.getByRole("link", { name: "The columns of acme.shop.orders changed" }).click();
    await page.getByRole("link", { name: "Inbox", exact: true }).waitFor();
    expect((await portal.api("deliveries")).body.items).toEqual([]);

    await visit("following");
    await page.getByRole("button", { name: "Following" }).click();
    await page.getByText("You follow nothing yet").waitFor();
    expect(errors).toEqual([]);
  },
);
