// Spend, and advice on lowering it.

export { listCostAdvice, updateCostAdvice } from "./advice.ts";
export { dailySpend, readSpend, updateSpend } from "./spend.ts";
