import { demoTeams } from "./demo/teams.ts";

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
