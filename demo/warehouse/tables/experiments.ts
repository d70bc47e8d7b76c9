import { DAY, dayOf, startOfDay } from "#catalog/util/time.ts";
import { PEOPLE } from "../company.ts";
import { cycle } from "../random.ts";
import type { TableSpec } from "../table-spec.ts";

const FIRST = startOfDay("2025-10-01");
const WEEK = 7 * DAY;
const SUBJECTS = [
  "sticky_basket",
  "free_shipping_banner",
  "taste_quiz",
  "one_tap_reorder",
  "grind_picker",
  "pause_instead_of_cancel",
  "gift_wrap_offer",
  "brew_reminder",
  "shorter_checkout",
  "roast_date_badge",
  "referral_reward",
];

/** One A/B test ends every week. Their dataset expires them, so some are always new and some about to go. */
export function experimentsBefore(today: number): TableSpec[] {
  return Array.from({ length: Math.max(0, Math.ceil((today - FIRST) / WEEK)) }, (_, index) => {
    const subject = cycle(SUBJECTS, index);
    const experiment = `ab${index + 101}_${subject}`;
    return {
      name: `experiments.${experiment}`,
      description: `Visits and purchases in each variant of the "${subject.replaceAll("_", " ")}" test.`,
      writer: "hand",
      every: "once",
      since: dayOf(FIRST + index * WEEK),
      owner: cycle([PEOPLE.puffin, PEOPLE.swift, PEOPLE.tern], index),
      rows: 900_000 + (index % 7) * 350_000,
      select: `
        a.variant
        s.session_id
        s.session_date
        s.purchased`,
      from: `
        {staging.stg_app__experiment_assignments} AS a
        JOIN {core.fct_sessions} AS s USING (user_pseudo_id)
        WHERE a.experiment = '${experiment}'`,
    };
  });
}
