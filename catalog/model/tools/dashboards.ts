// The BI tools.
import { knownByJobs, type ReaderMatch, type Tool, uuid } from "./tool.ts";

const TABLEAU_COMMENT = /\/\*[\s{]*"tableau-query-origins"([^*]*)\*\/[\s;]*$/;
const TABLEAU_WORKBOOK = /"workbook-luid": ?"([^"]*)"/;

export const tableau = {
  title: "Tableau",
  hasSource: true,
  reportsRuns: false,
  declares: {
    resources: {
      workbook: { title: "workbook", role: "dashboard" },
      datasource: { title: "data source", role: "dashboard" },
    },
    projectTitle: "Project",
    codeTitle: "Custom SQL",
    opensNodes: true,
    hasGlobalKeys: false,
  },
  marks: {
    labels: [],
    byComment(text): ReaderMatch | undefined {
      const tags = TABLEAU_COMMENT.exec(text)?.[1];
      if (tags === undefined) return undefined;
      const origin = uuid(TABLEAU_WORKBOOK.exec(tags)?.[1]);
      // A workbook's query that names no viewer is the server refreshing it.
      const trigger = tags.includes('"user-luid"') ? "person" : origin ? "schedule" : "unknown";
      return { kind: "dashboard", origin, trigger };
    },
    account: /tableau/,
    names: { noun: "workbook" },
  },
} satisfies Tool;

const DASHBOARD: ReaderMatch = { kind: "dashboard" };
const signedWith = (comment: RegExp) => (text: string) => (comment.test(text) ? DASHBOARD : undefined);

export const lookerStudio = knownByJobs("Looker Studio", {
  labels: ["requestor", "looker_studio_report_id"],
  byLabels: ({ requestor, looker_studio_report_id: report }) =>
    requestor === "looker_studio" ? { ...DASHBOARD, origin: uuid(report) } : undefined,
  names: { noun: "report", link: "https://lookerstudio.google.com/reporting/{id}" },
});

export const looker = knownByJobs("Looker", {
  labels: ["looker-context-instance_slug"],
  byLabels: (labels) => (labels["looker-context-instance_slug"] === undefined ? undefined : DASHBOARD),
  byComment: signedWith(/^\s*-- Looker Query Context/),
  account: /looker/,
});

export const connectedSheets = knownByJobs("Connected Sheets", {
  labels: ["sheets_trigger"],
  byLabels({ sheets_trigger: cause }) {
    if (cause === undefined) return undefined;
    return {
      ...DASHBOARD,
      trigger: cause === "schedule" ? "schedule" : cause === "user" ? "person" : "unknown",
    };
  },
});

export const metabase = knownByJobs("Metabase", {
  labels: [],
  byComment: signedWith(/^\s*-- Metabase/),
  account: /metabase/,
});

export const redash = knownByJobs("Redash", {
  labels: [],
  byComment: signedWith(/^\s*\/\* (Username|query_id|Query ID): .*Query Hash: /),
  account: /redash/,
});

export const powerBi = knownByJobs("Power BI", { labels: [], account: /power-?bi/ });
export const superset = knownByJobs("Superset", { labels: [], account: /superset/ });
export const lightdash = knownByJobs("Lightdash", { labels: [], account: /lightdash/ });
export const grafana = knownByJobs("Grafana", { labels: [], account: /grafana/ });
