// What `screens.test.ts` opens for each page route. A route that is not listed here fails that test.
// After an address may come a button that leads to one more screen, and text that shows once it has.

const TABLE = "assets/orrery-analytics.core.fct_orders";

/** On the demo, as its administrator. */
export const ON_THE_DEMO = {
  _index: [[""]],
  $: [["nowhere"]],
  manual: [["manual"]],
  "sign-in": [["sign-in?token=from-an-earlier-start"]],
  "search._index": [["search?q=revenue"], ["search?q=zzqqzz"]],
  "search.unanswered": [["search/unanswered"]],
  browse: [["browse"], ["browse?domain=finance", "Edit", "on each line"]],
  domains: [["domains"]],
  lineage: [["lineage?filter=mart_finance"], ["lineage?filter=mart_finance&view=list"]],

  "assets.$name._index": [
    [TABLE, "Deprecate", "Use instead"],
    ["assets/mart_sales.product_performance", /^Choose tags/, "Cancel"],
    ["assets/orrery-analytics.mart_sales"],
  ],
  "assets.$name.lineage": [[`${TABLE}/lineage?column=net_revenue`], [`${TABLE}/lineage?view=list`]],
  "assets.$name.impact": [[`${TABLE}/impact`]],
  "assets.$name.usage": [[`${TABLE}/usage`]],
  "assets.$name.quality": [["assets/core.fct_shipments/quality"]],
  "assets.$name.access": [["assets/core.dim_customers/access"]],
  "assets.$name.cleanup": [["assets/raw_app.debug_logs/cleanup"]],
  "assets.$name.history": [[`${TABLE}/history`]],

  "glossary._index": [["glossary"]],
  "glossary.spreadsheet": [["glossary/spreadsheet"]],
  "glossary.new": [["glossary/new"]],
  "glossary.$id._index": [["glossary/1"]],
  "glossary.$id.edit": [["glossary/1/edit"]],

  "my-data": [["my-data"]],
  inbox: [["inbox"]],
  following: [["following"]],
  deliveries: [["deliveries"]],
  stewardship: [["stewardship?dataset=orrery-analytics.mart_sales"], ["stewardship?view=teams"]],
  "owners.$owner": [["owners/finance", "Hand over", "Co-owners stay"]],
  "bulk-edit": [["bulk-edit"]],
  announcements: [["announcements", "New announcement", "Cancel"]],
  sensitivity: [["sensitivity?kind=personal&filter=customers", "Tag as pii", "in this list?"]],

  "cleanup._index": [["cleanup?filter=backup"]],
  "cleanup.reviews": [["cleanup/reviews"]],
  "cleanup_.reviews.$id": [["cleanup/reviews/1"], ["cleanup/reviews/2", /^Keep/, "Why keep it?"]],
  "cleanup.questions": [["cleanup/questions"]],
  "cleanup.removals": [["cleanup/removals"]],

  "health._index": [["health"]],
  "health.pipelines": [["health/pipelines?filter=ad"]],
  "health.drift": [["health/drift"]],
  "health.conventions": [["health/conventions"]],
  "health.cost": [["health/cost"]],
  crawls: [["crawls"]],

  "admin._index": [["admin"]],
  "admin.teams": [["admin/teams"]],
  "admin.restrictions": [["admin/restrictions"]],
  "admin.tokens": [["admin/tokens", /^Revoke/, "refused at once"]],
  "admin.changes": [["admin/changes"]],
};

/** What the demo lacks: a warehouse to write to, an added source, and an onboarded event. */
export const ON_A_CONNECTED_CATALOG = {
  "write-back": [["write-back"]],
  "admin.sources": [["admin/sources", "Remove events", "history are kept"]],
  "admin.setup": [["admin/setup"]],
  "admin_.sources.new": [["admin/sources/new"]],
  "admin_.sources.$source.edit": [["admin/sources/events/edit"]],
  "onboarding._index": [["onboarding"]],
  "onboarding.new": [["onboarding/new"]],
  "onboarding.$id._index": [["onboarding/1", "Retire", "goes to a cleanup review"]],
  "onboarding.$id.edit": [["onboarding/1/edit", "Next", "Submit version 2"]],
};
