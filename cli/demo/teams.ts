import { groupOf, PEOPLE, SERVICE_ACCOUNTS, TEAMS, type Team } from "#crawler/demo/company.ts";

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

/** The `teams` of the demo's configuration. */
export const demoTeams = TEAMS.map((name) => ({
  name,
  ...DETAILS[name],
  email: groupOf(name),
  chat: `https://chat.example.com/${name}`,
  members: Object.values(PEOPLE).flatMap(({ team, email, leftOn }) =>
    team === name && !leftOn ? email : [],
  ),
}));
