import { groupOf, PEOPLE, SERVICE_ACCOUNTS, TEAMS, type Team } from "./warehouse/company.ts";

const { dbt, airflow, loader, replication, analyticsExport } = SERVICE_ACCOUNTS;

const DETAILS: Record<Team, { title: string; description: string; serviceAccounts?: string[] }> = {
  "data-platform": {
    title: "Data Platform",
    description: "Runs the warehouse, its loads and the core models.",
    serviceAccounts: [dbt, airflow, loader, replication],
  },
  finance: { title: "Finance", description: "Revenue, margin, tax and the monthly close." },
  marketing: { title: "Marketing", description: "Campaigns, newsletters and audiences." },
  product: { title: "Product", description: "The website and the app.", serviceAccounts: [analyticsExport] },
  support: { title: "Customer Support", description: "Answers customers, and counts how well." },
  operations: { title: "Operations", description: "Roasting, stock, delivery and wholesale." },
  people: { title: "People", description: "Hiring, pay and reviews." },
};

const demoTeams = TEAMS.map((name) => ({
  name,
  ...DETAILS[name],
  email: groupOf(name),
  chat: `https://chat.example.com/${name}`,
  members: Object.values(PEOPLE).flatMap(({ team, email, leftOn }) =>
    team === name && !leftOn ? email : [],
  ),
}));

export const demoConfig = {
  demo: true,
  platform: {
    tagline: "Find, understand and trust the data of a made-up shop.",
    links: [
      {
        title: "BigQuery console",
        url: "https://console.cloud.google.com/bigquery",
        description: "Run the queries that you find here",
      },
      {
        title: "Dashboards",
        url: "https://dashboards.example.com/",
        description: "Reports built on the marts",
      },
      { title: "Data handbook", url: "https://wiki.example.com/data", description: "How the platform works" },
    ],
    requestAccess: "https://helpdesk.example.com/new?subject=Access+to+{name}",
    ask: {
      title: "Ask the data team",
      url: "https://chat.example.com/data-help",
      description: "Questions are welcome in #data-help",
    },
  },
  teams: demoTeams,
  conventions: {
    preset: "staging-core-marts",
    rules: { "mart-without-core": "off", "source-freshness": "off" },
  },
  cost: { dailyLimitGiB: 4096 },
  sources: [
    { name: "demo", type: "bigquery-export", path: "./export" },
    { name: "analytics", type: "dbt", path: "./export/dbt" },
  ],
};
