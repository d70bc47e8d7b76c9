import { z } from "zod";
import {
  acknowledge,
  acknowledgementInput,
  answerInput,
  answerQuestion,
  createSession,
  decide,
  decisionInput,
  evidenceAsJson,
  finishSession,
  holdInput,
  listAnswered,
  listCandidates,
  listExpiring,
  listOnlyRefreshed,
  listQuestions,
  listSessions,
  minutesAsCsv,
  minutesAsMarkdown,
  placeHold,
  queueFilter,
  readAdvice,
  readCase,
  readCostSummary,
  readRemovals,
  readSession,
  releaseHold,
  sessionInput,
  undoDecision,
} from "#catalog/cleanup";
import { sliceOf } from "#catalog/util/paging.ts";
import { endpoint, idParam, paging } from "./endpoint.ts";

export const cleanupEndpoints = [
  endpoint("get", "/cleanup", {
    summary: "Monthly cost by verdict and dataset, and the saving on offer",
    handle: ({ catalog }) => readCostSummary(catalog),
  }),
  endpoint("get", "/cleanup/candidates", {
    summary: "The queue of candidates, dearest first",
    query: queueFilter.extend(paging.shape),
    handle: ({ catalog, query }) => listCandidates(catalog, query),
  }),
  endpoint("get", "/cleanup/advice", {
    summary: "The largest savings that need a choice, with a lifetime for each scratch dataset that has none",
    handle: ({ catalog }) => readAdvice(catalog),
  }),
  endpoint("get", "/cleanup/advice/only-refreshed", {
    summary: "List the assets that only dashboards' refreshes keep alive, dearest first",
    query: paging,
    handle: ({ catalog, query }) => listOnlyRefreshed(catalog, query),
  }),
  endpoint("get", "/cleanup/advice/expiring", {
    summary: "List the tables that are about to expire, soonest first",
    query: paging,
    handle: ({ catalog, query }) => listExpiring(catalog, query),
  }),
  endpoint("get", "/cleanup/removals", {
    summary: "How many removals are under way and done, with estimated and confirmed savings",
    handle({ catalog }) {
      const { pending, done, ...totals } = readRemovals(catalog);
      return { ...totals, pendingCount: pending.total, doneCount: done.total };
    },
  }),
  endpoint("get", "/cleanup/removals/pending", {
    summary: "List the drops under way, with what holds each up",
    query: paging,
    handle: ({ catalog, query }) => readRemovals(catalog, query).pending,
  }),
  endpoint("get", "/cleanup/removals/done", {
    summary: "List the removals that were carried out, with their savings",
    query: paging,
    handle: ({ catalog, query }) => readRemovals(catalog, query).done,
  }),
  endpoint("post", "/cleanup/decisions", {
    summary: "Keep, drop, ask about or defer one or more assets",
    body: decisionInput,
    storesProse: true,
    handle: ({ catalog, body }) => decide(catalog, body),
  }),
  endpoint("delete", "/cleanup/decisions/{batch}", {
    summary: "Undo a decision, and bring back what it called off",
    params: { batch: idParam },
    handle: ({ catalog, params }) => undoDecision(catalog, params.batch),
  }),
  endpoint("get", "/cleanup/questions", {
    summary: "Open questions to owners",
    query: paging,
    handle: ({ catalog, query }) => sliceOf(listQuestions(catalog), query),
  }),
  endpoint("get", "/cleanup/questions/answered", {
    summary: "The drops that owners agreed to, and can still take back",
    query: paging,
    handle: ({ catalog, query }) => sliceOf(listAnswered(catalog), query),
  }),
  endpoint("get", "/cleanup/reviews", {
    summary: "List review sessions",
    query: paging,
    handle: ({ catalog, query }) => listSessions(catalog, query),
  }),
  endpoint("post", "/cleanup/reviews", {
    summary: "Build an agenda from the queue",
    body: sessionInput,
    storesProse: true,
    status: 201,
    handle: ({ catalog, body }) => createSession(catalog, body),
  }),
  endpoint("get", "/cleanup/reviews/{id}", {
    summary: "A session's agenda and decisions",
    params: { id: idParam },
    handle: ({ catalog, params }) => readSession(catalog, params.id),
  }),
  endpoint("post", "/cleanup/reviews/{id}/finish", {
    summary: "Finish a session: announce its drops and send its questions",
    params: { id: idParam },
    handle: ({ catalog, params }) => finishSession(catalog, params.id),
  }),
  endpoint("get", "/cleanup/reviews/{id}/minutes", {
    summary: "A session's minutes, as Markdown or CSV",
    params: { id: idParam },
    download: ["text/markdown", "text/csv"],
    query: z.object({ format: z.enum(["md", "csv"]).default("md") }),
    handle({ catalog, params, query: { format }, response }) {
      const session = readSession(catalog, params.id);
      response
        .attachment(`review-${session.id}.${format}`)
        .send(format === "csv" ? minutesAsCsv(session) : minutesAsMarkdown(session));
    },
  }),
  endpoint("get", "/assets/{name}/cleanup", {
    summary: "An asset's verdict, evidence and decisions",
    handle: ({ catalog, params }) => evidenceAsJson(readCase(catalog, params.name)),
  }),
  endpoint("post", "/assets/{name}/cleanup/answer", {
    summary: "Answer whether an asset is still needed, or keep one whose removal is announced",
    body: answerInput,
    storesProse: true,
    handle: ({ catalog, params, body }) => answerQuestion(catalog, params.name, body),
  }),
  endpoint("post", "/assets/{name}/cleanup/acknowledge", {
    summary: "Acknowledge accounts that have access but never show in the log",
    body: acknowledgementInput,
    handle: ({ catalog, params, body }) => acknowledge(catalog, params.name, body),
  }),
  endpoint("put", "/assets/{name}/hold", {
    summary: "Place a legal hold on an asset or dataset",
    body: holdInput,
    storesProse: true,
    handle: ({ catalog, params, body }) => placeHold(catalog, params.name, body),
  }),
  endpoint("delete", "/assets/{name}/hold", {
    summary: "Release a legal hold",
    handle: ({ catalog, params }) => releaseHold(catalog, params.name),
  }),
];
