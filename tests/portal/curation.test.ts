import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { hasBrowser, launchBrowser, openSession, screenFaults } from "#tests/support/browser.ts";
import { projectWithExport, startPortal, tableResource, waitFor } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";

const WORDS = "aardvark bassoon cumulus dirigible espresso fjord gazebo harpoon isotope juniper".split(" ");
const COLUMNS = WORDS.map((_, index) => `c${index}`);
const NASTY = `<img src=x onerror="window.hit=1"><script>window.hit=1</script> [a](javascript:window.hit=1) <!channel>`;

const OWNER = { email: "olga@example.com", teams: ["sales"] };
const sales = { labels: { team: "sales" } };
const plain = [
  "contested",
  "suggested",
  "retired",
  "successor",
  "imported",
  "offline",
  "shared",
  "previewed",
  "tagged",
];
const tables = [
  tableResource("acme.shop.wide", COLUMNS, sales),
  ...plain.map((name) => tableResource(`acme.shop.${name}`, ["id"], sales)),
  tableResource("acme.shop.sourced", ["id"], { description: "As crawled", ...sales }),
  ...["one", "two"].map((name) => tableResource(`acme.queue.${name}`)),
  tableResource("acme.odd.nasty", [{ name: "id", type: "STRING", description: NASTY }], {
    description: NASTY,
    labels: { owner: "<b onclick=alert(1)>" },
  }),
];

describe.skipIf(!hasBrowser)("curating in the browser", () => {
  let portal;
  let browser;
  beforeAll(async () => {
    [portal, browser] = await Promise.all([
      startPortal({ cwd: projectWithExport({ tables }) }),
      launchBrowser(),
    ]);
  });
  afterAll(() => Promise.all([browser?.close(), portal?.stop()]));

  async function sessionAs(options) {
    const session = await openSession(browser, portal, options);
    onTestFinished(session.close);
    const button = (name) => session.page.getByRole("button", { name, exact: true });
    return { ...session, button, see: (text) => session.page.getByText(text).first().waitFor() };
  }
  const stored = async (name) => (await portal.api(`assets/${name}`)).body;
  const patch = (name, body) => portal.api(`assets/${name}`, { method: "PATCH", body });
  const untilStored = (name, check) =>
    waitFor(async () => check(await stored(name)), `the edit of ${name}`, 30_000);

  test("tags are picked from the suggestions or typed, and Escape closes the list before the editor", async () => {
    await patch("tagged", { tags: ["gold", "golden", "goldfish"] });
    const { page, visit, button, errors } = await sessionAs({ admin: true });
    await visit("assets/acme.shop.tagged");
    await button("Edit tags for acme.shop.tagged").click();
    await button("Remove gold").click();
    await button("Remove golden").click();
    await page.getByRole("combobox", { name: "Tags" }).focus();
    await page.keyboard.press("Backspace");

    await page.keyboard.type("goldf");
    await page.getByRole("option", { name: "golden" }).waitFor({ state: "hidden" });
    await page.getByRole("option", { name: "goldfish" }).waitFor();
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await button("Remove goldfish").waitFor();
    await page.keyboard.type("new,go");
    await page.getByRole("option", { name: "golden" }).click();
    await page.keyboard.type("g");
    await page.getByRole("option", { name: "gold", exact: true }).waitFor();
    await page.keyboard.press("Escape");
    await page.getByRole("listbox").waitFor({ state: "hidden" });
    await page.keyboard.type("o");
    await page.getByRole("option", { name: "gold", exact: true }).waitFor();
    await button("Save").click();
    await untilStored("tagged", ({ tags }) => tags.toSorted().join() === "go,golden,goldfish,new");
    expect(errors).toEqual([]);
  });

  test("someone signs in, documents ten columns by keyboard, and finds them by search straight away", async () => {
    const { page, visit, errors, button, see } = await sessionAs({ admin: true });
    await visit("assets/acme.shop.wide");
    const first = button("Describe c0");
    while (!(await first.evaluate((it) => it === document.activeElement))) await page.keyboard.press("Tab");
    const answered = [];
    page.on(
      "response",
      (response) => response.request().method() === "PATCH" && answered.push(response.status()),
    );

    await page.keyboard.press("Enter");
    for (const word of WORDS) await page.keyboard.type(`The **${word}** count\n`);
    await waitFor(() => answered.length === 10, "ten saves", 30_000);
    expect(answered).toEqual(WORDS.map(() => 200));
    for (const word of WORDS)
      expect((await portal.api(`search?q=${word}`)).body.results[0].name).toBe("acme.shop.wide");
    expect((await stored("wide")).columns.map((it) => it.description)).toEqual(
      WORDS.map((word) => `The **${word}** count`),
    );

    await page.locator("strong", { hasText: "juniper" }).waitFor();
    await visit("search?q=gazebo");
    await see("c6");
    expect(errors).toEqual([]);
  });

  test("of two concurrent edits neither is lost, and the history undoes the later", async () => {
    const { page, visit, button, see, errors } = await sessionAs({ as: OWNER });
    await visit("assets/acme.shop.contested");
    await button("Describe acme.shop.contested").click();
    await page.keyboard.type("Mine");
    await patch("contested", { description: "Their words" });
    await page.keyboard.press("Control+Enter");
    await see("Someone else saved this while you were writing");
    await see("Their words");
    expect(await page.getByRole("textbox", { name: /^Description/ }).inputValue()).toBe("Mine");
    expect(await screenFaults(page)).toEqual([]);

    await button("Save mine over theirs").click();
    await untilStored("contested", ({ description }) => description === "Mine");
    await page.getByRole("link", { name: "History" }).click();
    await button("Undo").first().click();
    await untilStored("contested", ({ description }) => description === "Their words");
    expect(errors).toEqual([]);
  });

  test("saving over a colleague's description keeps their tag, and lists take both people's changes", async () => {
    await patch("shared", { tags: ["old", "kept"] });
    const { page, visit, button, see, errors } = await sessionAs({ as: OWNER });
    await visit("assets/acme.shop.shared");
    await patch("shared", { columns: [{ path: "id", description: "Their words", tags: ["pii"] }] });
    await button("Describe id").click();
    await page.keyboard.type("Mine\n");
    await see("Someone else saved this while you were writing");
    await button("Save mine over theirs").click();
    await untilStored("shared", ({ columns: [id] }) => id.description === "Mine");
    expect((await stored("shared")).columns[0].tags).toEqual(["pii"]);

    await button("Edit the description of id").click();
    await patch("shared", { columns: [{ path: "id", description: "Theirs again", tags: ["pii", "key"] }] });
    await page.getByLabel("Tags of id").fill("mine");
    await button("Save").click();
    await untilStored("shared", ({ columns: [id] }) => id.tags.includes("mine"));
    expect((await stored("shared")).columns[0]).toMatchObject({
      description: "Theirs again",
      tags: ["pii", "key", "mine"],
    });

    await button("Edit tags for acme.shop.shared").click();
    await patch("shared", { tags: ["old", "kept", "theirs"] });
    await button("Remove old").click();
    await button("Save").click();
    await untilStored("shared", ({ tags }) => tags.join() === "kept,theirs");
    expect(errors).toEqual([]);
  });

  test("changing a deprecation's note keeps the date that a colleague set meanwhile", async () => {
    await patch("previewed", { deprecation: { note: "Old", date: "2090-01-01" } });
    const { page, visit, button, see } = await sessionAs({ as: OWNER });
    await visit("assets/acme.shop.previewed");
    await button("Change").click();
    await patch("previewed", { deprecation: { note: "Old", date: "2091-01-01" } });
    await page.getByLabel("Why").fill("Mine");
    const reloaded = page.getByText(/from .*2091/).waitFor();
    await button("Save").click();
    await Promise.all([see("Someone else has changed the deprecation"), reloaded]);
    await button("Save").click();
    await untilStored("previewed", ({ deprecation }) => deprecation.note === "Mine");
    expect((await stored("previewed")).deprecation.date).toBe("2091-01-01");
  });

  test("an import that a colleague's edit has overtaken is previewed again", async () => {
    const { page, visit, button, see } = await sessionAs({ as: OWNER });
    await visit("bulk-edit");
    const buffer = Buffer.from("table,column_name,comment\npreviewed,,Mine\npreviewed,id,\n");
    await page.getByLabel("Choose a CSV file").setInputFiles({ name: "a.csv", mimeType: "text/csv", buffer });
    await see("1 change in 2 rows");
    await patch("previewed", { columns: [{ path: "id", description: "Their words" }] });
    await button("Apply 1 change").click();
    await see("has changed since the preview");
    await see("Their words");
    expect((await stored("previewed")).description).toBeNull();
    expect(await screenFaults(page)).toEqual([]);
    await button("Apply 2 changes").click();
    await see("Applied 2 changes");
  });

  test("what was typed survives a lost connection and a visit to another page", async () => {
    const { page, visit, button, see } = await sessionAs({ as: OWNER });
    await visit("assets/acme.shop.offline");
    await button("Describe id").click();
    await page.keyboard.type("Worth keeping");
    await page.context().setOffline(true);
    await page.keyboard.press("Enter");
    await see("Helios did not answer");
    await page.context().setOffline(false);
    await page.getByRole("link", { name: "History" }).click();
    await see("Edits in Helios");
    await page.getByRole("link", { name: "Overview" }).click();
    await page.getByLabel("Tags of id").fill("key");
    await button("Save").click();
    await untilStored(
      "offline",
      ({ columns: [id] }) => id.description === "Worth keeping" && id.tags[0] === "key",
    );
  });

  test("a save that is answered after its page was left does not come back as a draft", async () => {
    const { page, visit, button, see } = await sessionAs({ as: OWNER });
    await visit("assets/acme.shop.successor");
    const held = new Promise((resolve) => page.route(/brief=true/, resolve));
    await button("Describe id").click();
    await page.keyboard.type("Slow to save\n");
    await page.getByRole("link", { name: "History" }).click();
    await see("Nobody has edited this yet");
    await (await held).continue();
    await see("Slow to save");
    await page.getByRole("link", { name: "Overview" }).click();
    await button("Edit the description of id").waitFor();
    expect(await page.getByRole("textbox", { name: "Description of id" }).count()).toBe(0);
  });

  test("the source's text stays visible under an edit, and can be restored", async () => {
    await patch("sourced", { description: "Ours" });
    const { page, visit, button, see } = await sessionAs({ as: OWNER });
    await visit("assets/acme.shop.sourced");
    await page.getByText("The source's text", { exact: true }).click();
    await see("As crawled");
    await button("Use the source's text").click();
    await untilStored("sourced", ({ description }) => description === "As crawled");
  });

  test("a guest only reads, a viewer suggests, and an owner accepts from My data", async () => {
    const guest = await sessionAs({});
    await guest.visit("assets/acme.shop.suggested");
    expect(
      await guest.page
        .getByRole("button", { name: /Edit|Describe|Choose|Suggest|Deprecate|Certify/ })
        .count(),
    ).toBe(0);

    const viewer = await sessionAs({ as: "viewer" });
    await viewer.visit("assets/acme.shop.suggested");
    await viewer.button("Suggest a description for acme.shop.suggested").click();
    await viewer.page.keyboard.type("A better wording");
    await viewer.button("Send suggestion").click();
    await viewer.see("Waiting");
    expect((await stored("suggested")).description).toBeNull();

    const owner = await sessionAs({ as: OWNER });
    await owner.visit("my-data");
    await owner.see("A better wording");
    await owner.button("Accept").click();
    await untilStored("suggested", ({ description }) => description === "A better wording");
    expect([...viewer.errors, ...owner.errors]).toEqual([]);
  });

  test("a deprecation's banner comes before everything, also without JavaScript", async () => {
    const { page, visit, button, see } = await sessionAs({ as: OWNER });
    await visit("assets/acme.shop.retired");
    await button("Deprecate").click();
    const dialog = page.getByRole("dialog");
    await dialog.getByLabel("Use instead").fill("successor");
    await dialog.getByLabel("May be removed from").fill("2099-03-01");
    await dialog.getByRole("button", { name: "Deprecate" }).click();
    await see("1 March 2099");

    const reader = await sessionAs({ javaScriptEnabled: false });
    await reader.visit("assets/acme.shop.retired");
    expect(await reader.page.getByRole("main").innerText()).toMatch(
      /^Deprecated.*1 March 2099\s+Use acme.shop.successor instead/,
    );
  });

  test("a steward works down the queue in place, names an owner and hands over", async () => {
    const { page, visit, button, see, errors } = await sessionAs({ as: "steward" });
    await visit("stewardship?dataset=acme.queue");
    await button("Describe acme.queue.two").click();
    await page.keyboard.type("Second\nFirst\n");
    await see("2 of 2 assets");
    await see("Second");

    await page.getByRole("link", { name: /^Unowned/ }).click();
    await button("Choose owners for acme.queue.one").click();
    await page.keyboard.type("leaver@example.com\n");
    await button("Use it as typed").click();
    await untilStored("one", ({ owners }) => owners.length === 1);
    await visit("owners/leaver%40example.com");
    await button("Hand over").click();
    await page.getByRole("combobox", { name: "New owners" }).waitFor();
    await page.keyboard.type("heir@example.com\n");
    await button("Use it as typed").click();
    await see("Handed over 1 asset");
    expect(await stored("one")).toMatchObject({ description: "First", owners: ["heir@example.com"] });
    expect(errors).toEqual([]);
  });

  test("a file is downloaded, changed, previewed and applied, and a bad one names its rows", async () => {
    const { page, visit, button, see, errors } = await sessionAs({ as: "steward" });
    await visit("bulk-edit?name=acme.shop");
    const [download] = await Promise.all([page.waitForEvent("download"), button("Export CSV").click()]);
    const csv = readFileSync(await download.path(), "utf8");
    const file = join(scratchFolder(), "edited.csv");
    const choose = (text) => {
      writeFileSync(file, text);
      return page.getByLabel("Choose a CSV file").setInputFiles(file);
    };

    await choose("name,tags\nnowhere,x\n");
    await see('Row 2: Nothing in the catalog is named "nowhere"');
    await choose(csv.replace("acme.shop.imported,,table,", "$&From a spreadsheet"));
    await see("From a spreadsheet");
    expect((await stored("imported")).description).toBeNull();
    expect(await screenFaults(page)).toEqual([]);
    await button("Apply 1 change").click();
    await see("Applied 1 change");
    expect((await stored("imported")).description).toBe("From a spreadsheet");
    expect(errors).toEqual([]);
  });

  test("script, HTML and javascript: links stay text on every curation screen", async () => {
    const post = (path, body) => portal.api(path, { method: "POST", body });
    const answers = [
      await patch("nasty", {
        description: `${NASTY}!`,
        tags: ["<script>window.hit=1</script>"],
        deprecation: { note: NASTY },
      }),
      await post("assets/nasty/suggestions", { column: "id", description: `${NASTY}?`, note: NASTY }),
      await post("announcements", { title: NASTY, body: NASTY }),
    ];
    expect(answers.map(({ status }) => status)).toEqual([200, 201, 201]);
    const { page, visit, errors } = await sessionAs({ admin: true });
    const owner = `owners/${encodeURIComponent("<b onclick=alert(1)>")}`;
    const asset = "assets/acme.odd.nasty";
    const views = ["all", "suggestions", "teams"].map((view) => `stewardship?view=${view}`);
    for (const path of ["", asset, `${asset}/history`, owner, "announcements", "my-data", ...views]) {
      await visit(path);
      expect(await page.getByRole("main").textContent(), path).toMatch(/<script>|<b onclick/);
      expect(
        await page.locator('main :is(script, [onerror], [onclick], [href^="javascript"])').count(),
        path,
      ).toBe(0);
      expect(await page.evaluate("window.hit"), path).toBeUndefined();
    }
    expect(errors).toEqual([]);
  });
});
