import { z } from "zod";
import {
  addTerm,
  editTerm,
  listTermEdits,
  listTerms,
  newTerm,
  readTerm,
  termChanges,
  termsQuery,
  undoTermEdit,
} from "#catalog/glossary";
import { endpoint, idParam, paging } from "./endpoint.ts";

export const glossaryEndpoints = [
  endpoint("get", "/terms", {
    summary: "List the glossary's terms in alphabetical order",
    query: termsQuery.extend(paging.shape),
    handle: ({ catalog, query }) => listTerms(catalog, query),
  }),
  endpoint("post", "/terms", {
    summary: "Add a term",
    body: newTerm,
    names: ({ body }) => ({ owners: [body.owner] }),
    storesProse: true,
    status: 201,
    handle: ({ catalog, body }) => addTerm(catalog, body),
  }),
  endpoint("get", "/terms/{id}", {
    summary: "Describe a term",
    params: { id: idParam },
    handle: ({ catalog, params }) => readTerm(catalog, params.id),
  }),
  endpoint("patch", "/terms/{id}", {
    summary: "Edit, remove or restore a term. Absent fields stay",
    params: { id: idParam },
    storesProse: true,
    body: termChanges.extend({
      seen: z
        .int()
        .optional()
        .describe("The `revision` that was read. A field changed since is not overwritten"),
      overrules: z.int().optional().describe("A later `revision` that was read too, and may be overwritten"),
    }),
    names: ({ body }) => ({ owners: [body.owner] }),
    handle: ({ catalog, params, body: { seen, overrules, ...changes } }) =>
      editTerm(catalog, params.id, changes, { seen, overrules }),
  }),
  endpoint("get", "/terms/{id}/edits", {
    summary: "Who changed a term, newest first",
    params: { id: idParam },
    query: paging,
    handle: ({ catalog, params, query }) => listTermEdits(catalog, params.id, query),
  }),
  endpoint("post", "/terms/{id}/edits/{revision}/undo", {
    summary: "Undo an edit of a term whose values still stand",
    params: { id: idParam, revision: idParam },
    handle: ({ catalog, params }) => undoTermEdit(catalog, params.id, params.revision),
  }),
];
