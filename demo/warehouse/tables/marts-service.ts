import { PEOPLE } from "../company.ts";
import { withDefaults } from "../table-spec.ts";

const SUPPORT = withDefaults({ writer: "dbt", type: "view", every: "month", owner: PEOPLE.robin }, [
  {
    name: "mart_support.daily_ticket_volume",
    description: "Tickets opened each day by topic, and how quickly they were answered.",
    popularity: 4,
    select: `
      opened_date
      topic
      COUNT(*) AS tickets :: INT64
      AVG(minutes_to_first_reply) AS average_minutes_to_reply :: FLOAT64
      COUNTIF(minutes_to_first_reply > 240) AS sla_breaches :: INT64 -- Not answered within four hours.`,
    from: "{core.fct_tickets}\nGROUP BY 1, 2",
  },
  {
    name: "mart_support.customer_satisfaction",
    description: "Share of rated tickets that scored 4 or 5 (CSAT), by month and contact channel.",
    popularity: 3,
    select: `
      DATE_TRUNC(opened_date, MONTH) AS month :: DATE
      channel
      COUNTIF(satisfaction_score >= 4) / COUNT(*) AS csat :: FLOAT64
      COUNT(*) AS responses :: INT64`,
    from: `
      {core.fct_tickets}
      WHERE satisfaction_score IS NOT NULL
      GROUP BY 1, 2`,
  },
  {
    name: "mart_support.agent_scorecard",
    popularity: 2,
    select: `
      agent_name
      COUNT(hours_to_solve) AS tickets_solved :: INT64
      AVG(satisfaction_score) AS average_score :: FLOAT64`,
    from: "{core.fct_tickets}\nGROUP BY 1",
  },
]);

const OPERATIONS = withDefaults({ writer: "dbt", every: "week", owner: PEOPLE.pelican }, [
  {
    name: "mart_operations.delivery_performance",
    description: "Late parcels, transit time and postage for each carrier and warehouse.",
    every: "day",
    rows: 21_000,
    popularity: 4,
    select: `
      ship_date
      carrier
      warehouse
      COUNT(*) AS parcels :: INT64
      COUNTIF(is_late) AS late_parcels :: INT64
      AVG(days_in_transit) AS average_days_in_transit :: FLOAT64
      SUM(postage) AS shipping_cost :: NUMERIC`,
    from: "{core.fct_shipments}\nGROUP BY 1, 2, 3",
  },
  {
    name: "mart_operations.stock_levels",
    description: "The latest stock count of each product, and what it is worth.",
    rows: 5_200,
    popularity: 3,
    select: `
      i.warehouse
      p.product_name
      i.counted_on
      i.units_available
      i.units_available * p.unit_cost AS stock_value :: NUMERIC -- At cost, in US dollars.`,
    from: `
      {core.fct_inventory} AS i
      JOIN {core.dim_products} AS p USING (product_id)
      WHERE p.is_active
      QUALIFY ROW_NUMBER() OVER (PARTITION BY product_id, i.warehouse ORDER BY i.counted_on DESC) = 1`,
  },
  {
    name: "mart_operations.supplier_quality",
    description: "Tasting scores and roasted volume of each supplier's beans.",
    type: "view",
    every: "month",
    owner: PEOPLE.plover,
    popularity: 2,
    select: `
      supplier_name
      AVG(cupping_score) AS average_cupping_score :: FLOAT64
      SUM(roasted_kg) AS roasted_kg :: FLOAT64`,
    from: "{core.fct_roast_batches}\nGROUP BY 1",
  },
  {
    name: "mart_operations.packaging_waste",
    description: "Packaging sent to each country, for the yearly recycling declaration.",
    every: "month",
    rows: 130,
    owner: PEOPLE.plover,
    select: `
      EXTRACT(YEAR FROM s.ship_date) AS year :: INT64
      o.country
      SUM(s.packaging_grams) / 1000 AS packaging_kg :: FLOAT64`,
    from: `
      {core.fct_shipments} AS s
      JOIN {core.fct_orders} AS o USING (order_id)
      GROUP BY 1, 2`,
  },
]);

export const SERVICE_MARTS = [...SUPPORT, ...OPERATIONS];
