import { z } from "zod";
import { addTerm, editTerm, undoTermEdit } from "#catalog/curation/glossary/edit.ts";
import { newTerm, termChanges } from "#catalog/curation/glossary/input.ts";
import { listTermEdits, listTerms, readTerm, termsQuery } from "#catalog/curation/glossary/terms.ts";
import { cursorParam, endpoint } from "./endpoint.ts";

export const glossaryEndpoints = [
  endpoint({
    method: "get",
    path: "/terms",
    summary: "List the glossary's terms in alphabetical order",
    query: termsQuery,
    handle: ({ catalog, caller, query }) => listTerms(catalog, caller, query),
  }),
  endpoint({
    method: "post",
    path: "/terms",
    summary: "Add a term",
    body: newTerm,
    status: 201,
    handle: ({ catalog, caller, body }) => addTerm(catalog, caller, body),
  }),
  endpoint({
    method: "get",
    path: "/terms/{id}",
    summary: "Describe a term",
    handle: ({ catalog, caller, params }) => readTerm(catalog, caller, Number(params.id)),
  }),
  endpoint({
    method: "patch",
    path: "/terms/{id}",
    summary: "Edit, remove or restore a term. Absent fields stay",
    body: termChanges.extend({
      seen: z
        .int()
        .optional()
        .describe("The `revision` that was read. A field changed since is not overwritten"),
    }),
    handle: ({ catalog, caller, params, body: { seen, ...changes } }) =>
      editTerm(catalog, caller, Number(params.id), changes, { seen }),
  }),
  endpoint({
    method: "get",
    path: "/terms/{id}/edits",
    summary: "Who changed a term, newest first",
    query: z.object({ cursor: cursorParam }),
    handle: ({ catalog, caller, params, query }) =>
      listTermEdits(catalog, caller, Number(params.id), query.cursor),
  }),
  endpoint({
    method: "post",
    path: "/terms/{id}/edits/{revision}/undo",
    summary: "Undo an edit of a term whose values still stand",
    handle: ({ catalog, caller, params }) =>
      undoTermEdit(catalog, caller, Number(params.id), Number(params.revision)),
  }),
];
