// Scheduled readers. Most are the only thing that keeps their table in use.
import { HOUR, startOfDay } from "#catalog/util/time.ts";
import { type Cadence, isDue } from "../calendar.ts";
import { PEOPLE, PROJECTS, SERVICE_ACCOUNTS } from "../company.ts";
import type { Warehouse } from "../warehouse.ts";
import { tableauComment } from "./dashboards.ts";
import { type DailyJobs, type DemoJob, selectOf } from "./job.ts";

interface Routine {
  every: Cadence;
  hour: number;
  user: string;
  project?: string;
  sql: string;
  /** Exported to files by an EXTRACT job, which has no SQL of its own. */
  isExtract?: boolean;
  until?: string;
}

const { airflow, tableau } = SERVICE_ACCOUNTS;

const ROUTINES: Routine[] = [
  { every: "day", hour: 4, user: airflow, sql: "{mart_marketing.product_feed}", isExtract: true },
  { every: "week", hour: 23, user: airflow, sql: "{mart_marketing.winback_audience}", isExtract: true },
  {
    every: "day",
    hour: 5,
    user: airflow,
    sql: "{ml_features.recommendations_v1}",
    isExtract: true,
    until: "2025-09-18",
  },
  {
    every: "day",
    hour: 6,
    user: tableau,
    project: PROJECTS.bi,
    sql: `SELECT station, aired_at, session_id, medium, purchased
FROM {mart_marketing.tv_campaign_lift}
${tableauComment("TV campaign")}`,
  },
  {
    every: "quarter",
    hour: 10,
    user: PEOPLE.egret.email,
    sql: `
      SELECT country, region, tax_collected
      FROM {mart_finance.sales_tax_by_region}
      WHERE quarter = DATE_TRUNC(DATE_SUB(CURRENT_DATE(), INTERVAL 1 QUARTER), QUARTER)`,
  },
  {
    every: { yearOn: "03-10" },
    hour: 11,
    user: PEOPLE.finch.email,
    sql: `
      -- Sample for the auditors
      SELECT order_id, payment_id, payment_date, net_revenue, tax, amount_received
      FROM {mart_finance.audit_ledger}
      WHERE EXTRACT(YEAR FROM payment_date) = EXTRACT(YEAR FROM CURRENT_DATE()) - 1 AND RAND() < 0.001`,
  },
  {
    every: { yearOn: "09-10" },
    hour: 13,
    user: PEOPLE.plover.email,
    sql: `
      SELECT country, packaging_kg
      FROM {mart_operations.packaging_waste}
      WHERE year = EXTRACT(YEAR FROM CURRENT_DATE()) - 1`,
  },
  {
    every: "month",
    hour: 9,
    user: PEOPLE.owl.email,
    sql: `
      SELECT e.department, s.currency, SUM(s.annual_salary) / 12 AS monthly_payroll
      FROM {hr.salaries} AS s
      JOIN {hr.employees} AS e USING (employee_id)
      WHERE e.left_on IS NULL
      GROUP BY 1, 2`,
  },
  {
    every: "week",
    hour: 9,
    user: PEOPLE.finch.email,
    sql: "SELECT day, revenue FROM {mart_finance.revenue_report_old} ORDER BY day DESC LIMIT 7",
    until: "2025-11-17",
  },
];

export function routines(warehouse: Warehouse): DailyJobs {
  const prepared = ROUTINES.map((routine) => ({
    ...routine,
    query: warehouse.query(routine.sql),
    lastDay: routine.until ? startOfDay(routine.until) : Number.POSITIVE_INFINITY,
  }));
  return (day, random) =>
    prepared
      .filter(({ every, query, lastDay }) => query.validFrom <= day && day <= lastDay && isDue(every, day))
      .map(({ hour, user, project = PROJECTS.analytics, query, isExtract }): DemoJob => {
        const run = { at: day + hour * HOUR + random.between(0, 20_000), user, project };
        const select = selectOf(query, day, random);
        if (!isExtract) return { ...run, ...select };
        return { ...run, type: "EXTRACT", location: select.location, sources: select.reads };
      });
}
