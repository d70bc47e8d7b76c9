import {
  groupOf,
  type Location,
  PEOPLE,
  type Person,
  PROJECTS,
  SERVICE_ACCOUNTS,
  type Team,
} from "./company.ts";

export interface Dataset {
  project: string;
  name: string;
  location: Location;
  description?: string;
  team?: Team;
  /** Set on personal datasets, which nobody else reads. */
  owner?: Person;
  /** Only its team, and the accounts granted below, may read it. */
  restricted?: boolean;
  readers: string[];
  writers: string[];
  authorizedViews?: string[];
  physicalBilling?: boolean;
  tableExpirationDays?: number;
}

const { loader, replication, analyticsExport, dbt, airflow, scheduler, looker, tableau, modelServing } =
  SERVICE_ACCOUNTS;
const analysts = groupOf("analysts");

const kind =
  (project: string, readers: string[], writers: string[]) =>
  (name: string, team?: Team, description?: string, more?: Partial<Dataset>): Dataset => ({
    project,
    name,
    location: "US",
    team,
    description,
    readers,
    writers,
    ...more,
  });

const raw = kind(PROJECTS.raw, [dbt, airflow, scheduler, analysts], [loader]);
const modelled = kind(PROJECTS.analytics, [analysts, looker, tableau], [dbt, airflow, scheduler]);
const shared = kind(PROJECTS.analytics, [], [analysts, airflow, scheduler]);

function personal(name: string, owner: Person): Dataset {
  return { project: PROJECTS.analytics, name, location: "US", owner, readers: [], writers: [] };
}

export const DATASETS: Dataset[] = [
  raw("raw_shop", "data-platform", "Live replica of the shop's Postgres database. Amounts are in cents.", {
    writers: [replication],
  }),
  raw("raw_billing", "data-platform", "Subscriptions, invoices and payouts from the payment provider."),
  raw("raw_ga4", "product", "Google Analytics 4 export for the website and the app, one table a day.", {
    writers: [analyticsExport],
    physicalBilling: true,
  }),
  raw("raw_app", "product", "Records sent by the mobile app's backend.", { writers: [replication] }),
  raw("raw_ads", "marketing", "Campaigns and spend from the advertising platforms."),
  raw("raw_email", "marketing", "Newsletters and their opens and clicks, from the mailing service."),
  raw("raw_helpdesk", "support", "Tickets and satisfaction surveys from the help desk."),
  raw("raw_logistics", "operations", "Stock, roasting and parcels, from the warehouse system."),
  raw("raw_sheets", "finance", "Spreadsheets and files that teams keep by hand."),
  raw("raw_universal_analytics", undefined, "Web analytics from before the move to GA4."),
  raw("raw_hris", "people", "Export of the HR system. Confidential.", {
    location: "EU",
    restricted: true,
    readers: [dbt],
  }),
  raw("raw_wholesale", "operations", "Orders from cafés and offices, kept in the EU.", { location: "EU" }),

  modelled("staging", "data-platform", "One view for each raw table, renamed and typed. For models only."),
  modelled("core", "data-platform", "The company's tested facts and dimensions. Start here."),
  modelled("mart_finance", "finance", "Revenue, margin and recurring revenue, as reported to the board."),
  modelled("mart_sales", "finance", "What sells, where and to whom."),
  modelled("mart_marketing", "marketing", "Campaign results, acquisition cost and audiences."),
  modelled("mart_product", "product", "How people use the website and the app."),
  modelled("mart_support", "support", "Ticket volumes, response times and customer satisfaction."),
  modelled("mart_operations", "operations", "Stock, roasting and delivery."),
  modelled("mart_wholesale", "operations", "Sales to cafés and offices in Europe.", { location: "EU" }),
  modelled("mart_people", "people", "Workforce figures that anyone may see.", { location: "EU" }),
  modelled("hr", "people", "Employees, pay and reviews. Confidential: People team only.", {
    location: "EU",
    restricted: true,
    readers: [],
    writers: [dbt],
    authorizedViews: ["mart_people.headcount"],
  }),
  modelled("ml_features", "product", "Inputs and outputs of machine-learning models.", {
    readers: [analysts, modelServing],
  }),

  shared("experiments", "product", "Results of A/B tests. Tables expire after 120 days.", {
    tableExpirationDays: 120,
  }),
  shared("archive", "data-platform", "Backups and retired tables.", { physicalBilling: true }),
  shared("scratch", undefined, "Anything temporary. Please tidy up after yourself."),
  shared("tmp_migration"),

  personal("sandbox_finch", PEOPLE.finch),
  personal("sandbox_magpie", PEOPLE.magpie),
  personal("sandbox_puffin", PEOPLE.puffin),
  personal("sandbox_pelican", PEOPLE.pelican),
  personal("sandbox_dodo", PEOPLE.dodo),
  personal("sandbox_auk", PEOPLE.auk),
  personal("sandbox_heron", PEOPLE.heron),
];
