// Verdicts on unused tables, reviews, removals and restores.

export { listExpiring, listOnlyRefreshed, readAdvice } from "./advice.ts";
export {
  addToLog,
  type Case,
  CRAWL_ACTOR,
  caseOf,
  casesIn,
  isAnnouncedDrop,
  moveCase,
  openCase,
  saveCase,
} from "./cases.ts";
export { currentVerdictOf, storedVerdict } from "./current-verdict.ts";
export { type CleanupEvidence, evidenceAsJson, evidenceOnEach, locationOf } from "./evidence.ts";
export { holdInput, placeHold, releaseHold } from "./holds.ts";
export { candidateRows, candidatesWhere, listCandidates, queueFilter } from "./queue.ts";
export { applyRemovals } from "./removal/apply.ts";
export { archiveBackup, archiveBackupsOf, saveBackup } from "./removal/backups.ts";
export { followEdits, markRemoved } from "./removal/follow-up.ts";
export type { RemovalOutcome, Removers } from "./removal/operation.ts";
export { planScripts } from "./removal/plan.ts";
export { type PendingRemoval, pendingRemovals } from "./removal/readiness.ts";
export { restoreAssets } from "./removal/restore.ts";
export { readRemovals } from "./removal/savings.ts";
export { describeLastRead } from "./removal/unseen-readers.ts";
export { announceCases, liftDeprecation } from "./review/announce.ts";
export { acknowledge, acknowledgementInput, decide, decisionInput, undoDecision } from "./review/decide.ts";
export { minutesAsCsv, minutesAsMarkdown } from "./review/minutes.ts";
export { cancelledByKeeping, readCase } from "./review/options.ts";
export { answerInput, answerQuestion, listAnswered, listQuestions } from "./review/questions.ts";
export {
  createSession,
  finishSession,
  listSessions,
  openSession,
  readSession,
  resumeSession,
  sessionInput,
} from "./review/sessions.ts";
export { readCostSummary, type Share } from "./summary.ts";
export { lastJudgedAt, updateCleanup } from "./update.ts";
export type { GroupKind } from "./verdicts/groups.ts";
