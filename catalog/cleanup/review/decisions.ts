export const DECISIONS = ["keep", "drop", "ask", "defer"] as const;

/** How long a keep and a deferral last when no date is given. */
export const KEEP_DAYS = 180;
export const DEFER_DAYS = 30;
