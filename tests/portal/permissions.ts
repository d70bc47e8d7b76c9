// Who may use each way into the portal. `permissions.test.ts` fails for any that is not listed here.
//
// open     anyone at all, even when sign-in is required
// reader   anyone who is signed in, and guests of a portal without sign-in
// viewer   anyone who is signed in
// owner    owners of the asset or term, stewards and administrators
//
// After the role come valid requests, since input may be checked before the role: a body, or `?query`.

const TABLE = "acme.shop.orders";
const TERM = { name: "Churn", definition: "Leaving." };
const email = "someone@example.com";

const each = (role, ...keys) => Object.fromEntries(keys.map((key) => [key, [role]]));

export const PERMISSIONS = {
  ...each("open", "server GET /healthz", "server GET /static", "server GET /logo", "server GET /sign-in"),
  ...each("open", "server GET /sign-in/start", "server GET /sign-in/callback", "server POST /sign-out"),
  "page sign-in": ["open"],
  ...each("reader", "server GET /", "server GET /api/v1", "server POST /view-as/stop"),
  ...each("reader", "GET /openapi.json", "GET /me", "page root", "page _index", "page $"),
  "page manual": ["reader"],

  // Programs
  ...each("reader", "server GET /mcp", "server POST /mcp", "server GET /metrics", "GET /platform"),

  // Inventory and crawls
  ...each("reader", "GET /assets/{name}/relationships", "GET /assets/{name}/definitions"),
  ...each("reader", "GET /overview", "GET /assets/{name}/columns", "GET /assets/{name}/sizes"),
  ...each("reader", "page browse", "page assets.$name", "page assets.$name._index"),
  ...each("reader", "page assets.$name.access", "page assets.$name.history", "page crawls"),
  ...each(
    "reader",
    "GET /assets",
    "GET /assets/{name}",
    "GET /assets/{name}/access",
    "GET /assets/{name}/history",
  ),
  ...each("reader", "GET /datasets", "GET /datasets/{name}/assets", "GET /sources", "GET /crawls"),
  ...each("reader", "GET /held-sources"),
  "POST /crawls": ["admin", {}],

  // Sources that are added in the portal
  ...each("admin", "GET /source-types", "GET /source-export", "POST /own-catalog"),
  ...each("admin", "GET /sources/{source}", "PATCH /sources/{source}", "DELETE /sources/{source}"),
  ...each("admin", "GET /added-sources", "page admin.sources", "page admin_.sources.new"),
  ...each("admin", "page admin.setup", "GET /admin/setup"),
  "POST /source-options": ["admin", { name: "shop", type: "none" }],
  "page admin_.sources.$source.edit": ["admin"],
  "POST /source-tests": ["admin", { name: "shop", type: "none" }],
  "POST /source-previews": ["admin", { name: "shop", type: "none" }],
  "POST /sources": ["admin", { name: "shop", type: "none" }],

  // Declared state
  ...each("reader", "page health.drift", "GET /drift", "GET /assets/{name}/declarations"),
  "PUT /sources/{source}/artifacts/{file}": ["steward", {}],

  // Conventions and cost
  ...each(
    "reader",
    "page health.conventions",
    "page health.cost",
    "GET /conventions",
    "GET /cost",
    "GET /cost/advice",
  ),
  "PUT /conventions/{key}/waiver": ["steward", { reason: "Agreed" }],
  "DELETE /conventions/{key}/waiver": ["steward"],

  // Search, lineage and usage
  "GET /search": ["reader", "?q=orders"],
  "GET /search/unanswered": ["steward"],
  "DELETE /search/unanswered": ["steward", "?q=orders"],
  "page search._index": ["reader", "?q=orders"],
  "page search.unanswered": ["steward"],
  ...each("reader", "page lineage", "page assets.$name.lineage", "page assets.$name.impact"),
  ...each("reader", "GET /assets/{name}/lineage", "GET /assets/{name}/lineage/graph", "GET /lineage/map"),
  ...each("reader", "GET /assets/{name}/impact", "GET /assets/{name}/impact.csv"),
  "GET /assets/{name}/lineage/edges": ["reader"],
  "GET /lineage/evidence": ["reader", "?from=1&to=2"],
  "GET /lineage/flow": ["reader", "?from=1&to=2"],
  "POST /impact/branch": ["viewer", { project: "shop", nodes: [] }],
  "GET /lineage/gaps": ["admin"],
  ...each("reader", "page assets.$name.usage", "GET /assets/{name}/usage", "GET /usage/most-used"),
  "GET /usage/coverage": ["steward"],

  // Health
  ...each("reader", "page health._index", "page health.pipelines", "page assets.$name.quality"),
  ...each("reader", "GET /health", "GET /alerts", "GET /pipelines", "GET /assets/{name}/quality"),
  "GET /assets/{name}/trouble": ["reader"],
  "POST /lineage": ["steward", { eventTime: "2026-01-01T00:00:00Z", job: { namespace: "a", name: "b" } }],
  "POST /lineage/batch": ["steward", []],
  "POST /great-expectations": ["steward", {}],

  // Curation
  ...each("reader", "page announcements", "page stewardship", "page owners.$owner"),
  ...each(
    "reader",
    "GET /assets/{name}/edits",
    "GET /assets/{name}/suggestions",
    "GET /tags",
    "GET /announcements",
  ),
  ...each("reader", "GET /curation/export", "GET /stewardship", "GET /owners", "GET /owners/{owner}"),
  ...each("reader", "GET /stewardship/assets", "GET /stewardship/datasets", "GET /stewardship/owners"),
  ...each("reader", "GET /teams", "GET /suggestions", "GET /me/suggestions"),
  ...each("viewer", "page my-data", "GET /my-data"),
  "POST /drafts/check": ["viewer", { description: "Some words" }],
  "POST /assets/{name}/suggestions": ["viewer", { description: "Better words" }],
  "POST /suggestions/{id}": ["owner", { decision: "decline" }],
  "PATCH /assets/{name}": [
    "owner",
    { tags: ["core"] },
    { columns: [{ path: "id", description: "The key" }] },
  ],
  "POST /edits/{id}/undo": ["owner"],
  // Each row then needs the right to edit its asset.
  "POST /curation/import": ["viewer", `name,description\n`],
  "POST /announcements": ["steward", { title: "News" }],
  "PATCH /announcements/{id}": ["steward", { withdrawn: true }],
  // People may also hand over what they own themselves.
  "GET /owners/{owner}/hand-over": ["steward"],
  "POST /owners/{owner}/hand-over": ["steward", { to: ["finance"] }],
  "POST /suggested-owners": ["steward", { assets: [{ name: TABLE, owner: "owner@example.com" }] }],
  "PUT /service-accounts/{email}": ["steward", { team: null }],

  // Domains
  ...each("reader", "page domains", "GET /domains", "GET /domains/{domain}", "GET /suggested-domains"),
  "GET /stewardship/domains": ["reader"],
  "POST /domains": ["steward", { name: "Sales" }],
  "PATCH /domains/{domain}": ["owner", { description: "Money." }],
  "DELETE /domains/{domain}": ["steward"],

  // Glossary, sensitive data and write-back
  ...each("reader", "page glossary._index", "page glossary.$id._index"),
  ...each("reader", "GET /terms", "GET /terms/{id}", "GET /terms/{id}/edits"),
  "page glossary.$id.edit": ["owner"],
  "PATCH /terms/{id}": ["owner", { definition: "Going away." }],
  "POST /terms/{id}/edits/{revision}/undo": ["owner"],
  "GET /glossary/export": ["reader"],
  "POST /glossary/import": ["viewer", "term,definition\n"],
  "page glossary.new": ["steward"],
  "POST /terms": ["steward", TERM],
  ...each("steward", "page sensitivity", "GET /sensitivity/findings"),
  "POST /sensitivity/decisions": ["steward", { kind: "personal", decision: "dismiss", matching: {} }],
  ...each("steward", "page write-back", "GET /write-back", "GET /write-back/writes"),
  "POST /write-back": ["steward", { assets: [{ name: TABLE, fingerprint: "0" }] }],

  // Cleanup
  ...each("reader", "page cleanup._index", "page cleanup.removals", "page assets.$name.cleanup"),
  ...each(
    "reader",
    "GET /cleanup",
    "GET /cleanup/candidates",
    "GET /cleanup/advice",
    "GET /cleanup/removals",
  ),
  ...each("reader", "GET /cleanup/advice/only-refreshed", "GET /cleanup/advice/expiring"),
  ...each("reader", "GET /cleanup/removals/pending", "GET /cleanup/removals/done"),
  "GET /assets/{name}/cleanup": ["reader"],
  ...each("viewer", "page cleanup.questions", "GET /cleanup/questions", "GET /cleanup/questions/answered"),
  "POST /assets/{name}/cleanup/answer": ["owner", { answer: "keep", revision: 0 }],
  ...each("steward", "page cleanup.reviews", "page cleanup_.reviews.$id"),
  ...each(
    "steward",
    "GET /cleanup/reviews",
    "GET /cleanup/reviews/{id}",
    "GET /cleanup/reviews/{id}/minutes",
  ),
  ...each("steward", "POST /cleanup/reviews/{id}/finish", "DELETE /cleanup/decisions/{batch}"),
  "POST /cleanup/reviews": ["steward", {}],
  "POST /cleanup/decisions": ["steward", { decision: "defer", assets: [{ name: TABLE, revision: 0 }] }],
  "POST /assets/{name}/cleanup/acknowledge": ["steward", { accounts: [email] }],
  "PUT /assets/{name}/hold": ["steward", { reason: "Audit" }],
  "DELETE /assets/{name}/hold": ["steward"],

  // Onboarding. Who may copy which source is tested with a source, in tests/onboarding.
  ...each("reader", "page onboarding._index", "page onboarding.new", "page onboarding.$id._index"),
  ...each(
    "reader",
    "GET /upstream",
    "GET /definitions",
    "GET /definitions/{id}",
    "GET /definitions/{id}/versions",
  ),
  ...each("viewer", "page onboarding.$id.edit", "GET /upstream/{name}/draft", "GET /definitions/{id}/draft"),
  ...each("viewer", "POST /definitions", "POST /definitions/preview", "POST /definitions/{id}/calls"),
  ...each("viewer", "POST /definitions/{id}/versions", "POST /definitions/{id}/versions/preview"),
  "POST /definitions/{id}/event-schema/preview": ["viewer", { schema: "{}" }],
  "POST /definitions/{id}/retirement": ["viewer", { reason: "Closed" }],

  // Following and notifications
  "GET /assets/{name}/follow": ["reader"],
  ...each(
    "viewer",
    "page following",
    "GET /following",
    "PUT /assets/{name}/follow",
    "DELETE /assets/{name}/follow",
  ),
  ...each("viewer", "page inbox", "GET /inbox"),
  "POST /inbox/read": ["viewer", { id: 1 }],
  ...each("steward", "page deliveries", "GET /deliveries"),
  "POST /deliveries/retry": ["steward", {}],

  // Administration
  ...each("admin", "page admin", "page admin._index", "page admin.teams", "page admin.tokens"),
  ...each("admin", "page admin.restrictions", "page admin.changes", "server POST /view-as"),
  ...each("admin", "GET /admin/people", "GET /admin/teams", "GET /admin/tokens", "GET /admin/restrictions"),
  ...each("admin", "PUT /admin/teams/{team}/members/{email}", "DELETE /admin/teams/{team}/members/{email}"),
  ...each(
    "admin",
    "GET /admin/changes",
    "DELETE /admin/tokens/{name}",
    "DELETE /admin/restrictions/{pattern}",
  ),
  "POST /admin/people/{email}/account": ["admin", { holder: "same-person" }],
  "PATCH /admin/people/{email}": ["admin", { role: "admin" }],
  "POST /admin/teams": ["admin", { email, team: "finance" }],
  "POST /admin/tokens": ["admin", { name: "b" }],
  "POST /admin/restrictions": ["admin", { pattern: "b" }],
  "PATCH /admin/restrictions/{pattern}": ["admin", { teams: [] }],
};
