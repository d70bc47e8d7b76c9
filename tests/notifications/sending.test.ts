import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { restrictDatasets } from "#catalog/administration";
import { openCatalog, startSending } from "#catalog/background";
import { payloadOf } from "#catalog/background/outbox/formats.ts";
import { waitAfter } from "#catalog/background/outbox/sender.ts";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { listUnreached, retryFailed } from "#catalog/notifications";
import { DAY } from "#catalog/util/time.ts";
import { waitFor } from "#tests/support/helios.ts";
import { startMailServer, startWebhook } from "#tests/support/receivers.ts";
import { ANA, BO, CY, company, deliveriesOf, person, team } from "./company.ts";

const PORTAL = "https://data.example.com/catalog/";
const HOSTILE =
  "<!channel> <https://evil.test|pay> *b* [x](javascript:alert(1)) <img src=x onerror=alert(1)> &amp;";

async function closingAfterTest(starting) {
  const receiver = await starting;
  onTestFinished(receiver.close);
  return receiver;
}

/** Starts sending; `until` waits for the deliveries of the notice `news` to have the given statuses. */
function sending(catalog) {
  const log = [];
  const stop = startSending(catalog, {
    portalUrl: PORTAL,
    logger: { warn: (...line) => log.push(line) },
    pollMs: 5,
  });
  onTestFinished(stop);
  const stateOf = ({ status, problem }) => (status === "waiting" && problem ? "retrying" : status);
  const states = () => deliveriesOf(catalog, "news").map(stateOf).join();
  return {
    log,
    until: (...wanted) => waitFor(() => states() === wanted.join(), `deliveries to be ${wanted}`, 30_000),
  };
}

function skipAhead(catalog, ms) {
  const { now } = catalog;
  catalog.now = () => now() + ms;
}

describe("e-mail", () => {
  test("arrives with its links, and hostile words stay text", async () => {
    const { mails, settings } = await closingAfterTest(startMailServer());
    const { catalog, send } = await company({
      notifications: { email: settings },
      platform: { name: 'Da"ta <x@evil.test>' },
    });
    await send({
      to: [team("finance")],
      title: "Café\r\nBcc: spy@evil.test",
      link: '/assets/a"onclick="x',
      items: [
        { title: HOSTILE, text: `${HOSTILE}\n.\nQUIT`, actions: [{ label: "Keep", link: "/keep?a=1&b=2" }] },
      ],
    });
    await sending(catalog).until("sent");

    const [mail] = mails;
    expect(mail).toMatchObject({ recipients: ["finance@example.com"], subject: "Café Bcc: spy@evil.test" });
    expect(mail.from.value).toEqual([{ name: 'Da"ta <x@evil.test>', address: "helios@example.com" }]);
    expect(mail.headers.has("bcc")).toBe(false);
    expect(mail.text).toContain(`${HOSTILE}\n.\nQUIT\nKeep\n${PORTAL}keep?a=1&b=2`);
    expect(new Set(mail.html.match(/(?<=<)\w+/g))).toEqual(
      new Set(["div", "p", "strong", "a", "br", "small"]),
    );
    expect(mail.html.match(/(?<=<a )[^>]*/g)).toEqual(
      ["assets/a%22onclick=%22x", "keep?a=1&amp;b=2", "following"].map((path) => `href="${PORTAL}${path}"`),
    );
  });

  test("is tried again after a passing refusal, and after a final one when a steward asks", async () => {
    const codes = { [ANA]: 451, [BO]: 550 };
    const { mails, settings } = await closingAfterTest(
      startMailServer({ refuse: (address) => codes[address] }),
    );
    const { catalog, send } = await company({ notifications: { email: settings } });
    await send({ to: [ANA, BO, CY].map(person) });
    const { until } = sending(catalog);
    await until("retrying", "failed", "sent");
    expect(listUnreached(asSeenBy(catalog, ADMINISTRATOR)).items).toContainEqual(
      expect.objectContaining({ recipient: BO, problem: expect.stringContaining("550") }),
    );

    Object.assign(codes, { [ANA]: undefined, [BO]: undefined });
    skipAhead(catalog, 5_000);
    await until("sent", "failed", "sent");
    expect(await retryFailed(asSeenBy(catalog, ADMINISTRATOR), BO)).toEqual({ queued: 1 });
    await until("sent", "sent", "sent");
    expect(mails.flatMap(({ recipients }) => recipients)).toEqual([CY, ANA, BO]);
  });

  test("signs in to the server, and keeps a refused password out of sight", async () => {
    const onAuth = ({ password }, _, done) =>
      password === "right" ? done(null, { user: 1 }) : done(new Error(`Bad ${password}`));
    const { settings } = await closingAfterTest(
      startMailServer({ authOptional: false, allowInsecureAuth: true, onAuth }),
    );
    for (const [password, outcome] of [
      ["right", "sent"],
      ["hunter2", "retrying"],
    ]) {
      const { catalog, send } = await company({
        notifications: { email: { ...settings, user: "helios", password } },
      });
      await send({ to: [person(ANA)] });
      const { until, log } = sending(catalog);
      await until(outcome);
      expect(JSON.stringify([log, deliveriesOf(catalog, "news")])).not.toContain(password);
    }
  });

  test.each([
    ["offers no encryption", { disabledCommands: ["STARTTLS"] }],
    ["has a certificate that nobody vouches for", {}],
  ])("is by default not sent to a server that %s", async (_, options) => {
    const { mails, settings } = await closingAfterTest(startMailServer(options));
    const { catalog, send } = await company({
      notifications: { email: { ...settings, security: undefined } },
    });
    await send({ to: [person(ANA)] });
    await sending(catalog).until("retrying");
    expect(mails).toEqual([]);
    expect(deliveriesOf(catalog, "news")[0].problem).toContain("encrypted");
  });
});

describe("channels", () => {
  const SECRET = "/hooks/T0/very-secret";
  const withChannel = (type, { url }, more = {}) =>
    company({ notifications: { channels: [{ name: "data", type, url: `${url}${SECRET}` }] }, ...more });

  async function posted(type) {
    const webhook = await closingAfterTest(startWebhook());
    const { catalog, send } = await withChannel(type, webhook);
    await send({ title: HOSTILE, text: HOSTILE, link: "/inbox" });
    await sending(catalog).until("sent");
    return webhook.posts[0].body;
  }

  test("Slack gets literal text elements, and an escaped fallback", async () => {
    const { text, blocks } = await posted("slack");
    expect(text).toMatch(/^&lt;!channel&gt; [^<>]*&amp;amp;$/);
    const elements = [
      { type: "link", text: HOSTILE, url: `${PORTAL}inbox`, style: { bold: true } },
      { type: "text", text: `\n${HOSTILE}` },
    ];
    expect(blocks).toEqual([{ type: "rich_text", elements: [{ type: "rich_text_section", elements }] }]);
  });

  test("Teams gets an Adaptive Card of text runs", async () => {
    const inlines = [
      { type: "TextRun", text: HOSTILE, selectAction: { type: "Action.OpenUrl", url: `${PORTAL}inbox` } },
      { type: "TextRun", text: `\n${HOSTILE}` },
    ];
    const content = { type: "AdaptiveCard", body: [{ type: "RichTextBlock", inlines }] };
    expect(await posted("teams")).toMatchObject({
      type: "message",
      attachments: [{ contentType: "application/vnd.microsoft.card.adaptive", content }],
    });
  });

  test("a webhook gets the plain fields", async () => {
    expect(await posted("webhook")).toEqual({
      title: HOSTILE,
      text: HOSTILE,
      url: `${PORTAL}inbox`,
      actions: [],
      items: [],
      more: 0,
    });
  });

  test("a chat message fits the receiver's limit, and says how much it leaves out", () => {
    const line = fc.record({
      title: fc.string({ unit: "binary", minLength: 1, maxLength: 125, size: "max" }),
      text: fc.string({ unit: "binary", maxLength: 200, size: "max" }),
    });
    const property = fc.property(fc.array(line, { minLength: 11, maxLength: 50 }), (items) => {
      const payload = payloadOf("slack", { title: "News", items, more: 7 }, { name: "Helios", url: PORTAL });
      const shown = JSON.parse(payload).blocks.length - 2;
      expect(Buffer.byteLength(payload)).toBeLessThanOrEqual(12_000);
      expect(payload).toContain(`And ${items.length + 7 - shown} more.`);
    });
    fc.assert(property, { seed: 5, numRuns: 30 });
  });

  test("a failing channel is given up after twelve attempts, and its address shows nowhere", async () => {
    const webhook = await closingAfterTest(
      startWebhook((response, { url }) => response.writeHead(503).end(url)),
    );
    const { catalog, send } = await withChannel("webhook", webhook);
    await send({});
    let days = 0;
    catalog.now = () => Date.now() + days++ * DAY;
    const { until, log } = sending(catalog);
    await until("failed");
    expect(webhook.posts).toHaveLength(12);
    expect(new Set(webhook.posts.map(({ headers }) => headers["idempotency-key"])).size).toBe(1);
    expect(JSON.stringify(log) + catalog.db.$client.serialize().toString("latin1")).not.toContain(
      "very-secret",
    );
  });

  test("the wait grows, heeds the receiver and has a ceiling", () => {
    expect([1, 2, 3, 11].map((attempts) => waitAfter(attempts, {}) / 1_000)).toEqual([5, 20, 80, 21_600]);
    expect(waitAfter(1, { waitMs: 30_000 })).toBe(30_000);
  });

  test("a redirect is not followed", async () => {
    const webhook = await closingAfterTest(
      startWebhook((response) => response.writeHead(307, { location: "/elsewhere" }).end()),
    );
    const { catalog, send } = await withChannel("webhook", webhook);
    await send({});
    await sending(catalog).until("failed");
    expect(webhook.posts.map(({ path }) => path)).toEqual([SECRET]);
  });

  test("a channel that hangs holds up no e-mail", async () => {
    const { settings } = await closingAfterTest(startMailServer());
    const webhook = await startWebhook(() => {});
    const channels = [{ name: "data", type: "webhook", url: webhook.url }];
    const { catalog, send } = await company({ notifications: { email: settings, channels } });
    await send({ to: [person(ANA)] });
    await sending(catalog).until("waiting", "sent");
    await webhook.close();
  });

  test("what was restricted while it waited is not sent", async () => {
    const webhook = await closingAfterTest(startWebhook());
    const { catalog, send, orders } = await withChannel("slack", webhook);
    await send({ assetIds: [orders] });
    await restrictDatasets(asSeenBy(catalog, ADMINISTRATOR), { pattern: "shop", teams: ["finance"] });
    await sending(catalog).until("unreachable");
    expect(webhook.posts).toEqual([]);
  });

  test("a note that names restricted data is left out", async () => {
    const webhook = await closingAfterTest(startWebhook());
    const { catalog, send, orders, inboxOf } = await withChannel("webhook", webhook);
    await send({ to: [team("finance")], assetIds: [orders], text: "Use hr.salaries instead." });
    await sending(catalog).until("sent", "unreachable");
    const texts = [webhook.posts[0].body, ...inboxOf(BO), ...inboxOf(ANA)].map(({ text }) => text);
    expect(texts.map((text) => text.includes("salaries"))).toEqual([false, false, true]);
  });

  test("two portals on one data folder send a message once", async () => {
    const webhook = await closingAfterTest(startWebhook((response) => setTimeout(() => response.end(), 100)));
    const { catalog, send } = await withChannel("webhook", webhook);
    await send({});
    sending(await openCatalog(catalog.dataFolder, catalog.settings));
    await sending(catalog).until("sent");
    expect(webhook.posts).toHaveLength(1);
  });

  test("the demo sends nothing, not even what was queued before it became one", async () => {
    const webhook = await closingAfterTest(startWebhook());
    const { catalog, send } = await withChannel("webhook", webhook);
    await send({});
    catalog.settings.demo = true;
    await send({ to: [person(ANA)] });
    await sending(catalog).until("unreachable", "unreachable");
    expect(webhook.posts).toEqual([]);
  });
});
