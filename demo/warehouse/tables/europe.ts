// Everything in the EU region. A query cannot span regions, so these tables read only each other.
import { PEOPLE } from "../company.ts";
import { withDefaults } from "../table-spec.ts";

const WORKFORCE = withDefaults({ writer: "load", every: "week", since: "2024-04-08", owner: PEOPLE.owl }, [
  {
    name: "raw_hris.workers",
    description: "Current and former employees.",
    rows: 460,
    columns: `
      id INT64! -- The staff number.
      legal_name STRING @identity
      work_email STRING @contact
      national_id STRING @identity -- Social security or tax number.
      department STRING
      job_title STRING
      office STRING
      hired_on DATE
      left_on DATE`,
  },
  {
    name: "raw_hris.compensation",
    description: "Each change to an employee's pay.",
    rows: 1_900,
    columns: `
      worker_id INT64
      effective_on DATE
      base_pay NUMERIC @financial
      bonus_percent NUMERIC @financial
      currency STRING
      iban STRING @financial`,
  },
  {
    name: "raw_hris.absences",
    description: "Holidays, sick days and parental leave.",
    rows: 14_000,
    popularity: 1,
    columns: `
      worker_id INT64
      absence_type STRING
      starts_on DATE
      days FLOAT64`,
  },
  {
    name: "hr.employees",
    description: "One row for each employee, past and present.",
    writer: "dbt",
    rows: 460,
    key: "employee_id",
    popularity: 2,
    select: `
      id AS employee_id -- The staff number.
      department
      legal_name @identity
      work_email @contact
      job_title
      office
      hired_on -- First working day.
      left_on -- Empty for current staff.`,
    from: "{raw_hris.workers}",
  },
  {
    name: "hr.salaries",
    description: "The current salary and bonus of each employee.",
    writer: "dbt",
    rows: 390,
    key: "employee_id",
    references: { employee_id: "hr.employees" },
    labels: { contains_pii: "true" },
    popularity: 2,
    select: `
      worker_id AS employee_id
      currency
      effective_on -- When this salary began.
      base_pay AS annual_salary @financial -- Gross, for full-time hours.
      base_pay * bonus_percent / 100 AS target_bonus :: NUMERIC @financial -- Paid when goals are met.`,
    from: `
      {raw_hris.compensation}
      WHERE effective_on <= CURRENT_DATE()
      QUALIFY ROW_NUMBER() OVER (PARTITION BY worker_id ORDER BY effective_on DESC) = 1`,
  },
  {
    name: "hr.performance_reviews",
    description: "Outcomes of the half-yearly reviews.",
    every: "quarter",
    rows: 1_600,
    popularity: 1,
    columns: `
      employee_id INT64
      review_period STRING
      rating STRING @identity
      promotion_proposed BOOL`,
  },
  {
    name: "mart_people.headcount",
    description: "Staff in each department and office. An authorized view: it needs no access to HR data.",
    type: "view",
    writer: "dbt",
    every: "month",
    popularity: 2,
    select: `
      department
      office
      COUNT(*) AS headcount :: INT64 -- People employed today.`,
    from: `
      {hr.employees}
      WHERE left_on IS NULL
      GROUP BY 1, 2`,
  },
]);

const WHOLESALE = withDefaults({ writer: "load", every: "week", since: "2025-09-01", owner: PEOPLE.plover }, [
  {
    name: "raw_wholesale.accounts",
    description: "Cafés, offices and grocers that buy in bulk.",
    rows: 2_300,
    columns: `
      id INT64!
      company_name STRING
      vat_number STRING
      country STRING
      segment STRING -- One of café, office, grocer.`,
  },
  {
    name: "raw_wholesale.orders",
    description: "Bulk orders, invoiced in euros.",
    rows: 88_000,
    columns: `
      id INT64!
      account_id INT64
      kilograms FLOAT64
      total_eur NUMERIC
      ordered_on DATE`,
  },
  {
    name: "mart_wholesale.account_revenue",
    description: "Business-to-business sales for each account and month. Not part of daily_revenue.",
    writer: "dbt",
    rows: 24_000,
    popularity: 3,
    select: `
      DATE_TRUNC(o.ordered_on, MONTH) AS month :: DATE
      a.segment
      a.company_name
      SUM(o.total_eur) AS revenue_eur :: NUMERIC -- Without VAT.
      SUM(o.kilograms) AS kilograms :: FLOAT64`,
    from: `
      {raw_wholesale.orders} AS o
      JOIN {raw_wholesale.accounts} AS a ON a.id = o.account_id
      GROUP BY 1, 2, 3`,
  },
]);

export const EUROPE = [...WORKFORCE, ...WHOLESALE];
