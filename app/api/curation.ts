import { z } from "zod";
import { changesInput } from "#catalog/curation/changes.ts";
import { editAsset } from "#catalog/curation/edit.ts";
import { listEdits, undoEdit } from "#catalog/curation/history.ts";
import { answerWithAsset, revisionsIn } from "./asset-answer.ts";
import { cursorParam, endpoint, limitParam } from "./endpoint.ts";

export const curationEndpoints = [
  endpoint({
    method: "patch",
    path: "/assets/{name}",
    summary: "Edit an asset or its columns. Absent fields stay, and null withdraws an edit. Honours If-Match",
    body: changesInput,
    async handle(call) {
      const { catalog, caller, params, body, request } = call;
      await editAsset(catalog, caller, params.name, body, { onlyAt: revisionsIn(request.get("If-Match")) });
      answerWithAsset(call);
    },
  }),
  endpoint({
    method: "get",
    path: "/assets/{name}/edits",
    summary: "Who changed what, newest first",
    query: z.object({ limit: limitParam(100, 1_000), cursor: cursorParam }),
    handle: ({ catalog, caller, params, query }) => listEdits(catalog, caller, params.name, query),
  }),
  endpoint({
    method: "post",
    path: "/edits/{id}/undo",
    summary: "Undo an edit whose value still stands",
    handle: ({ catalog, caller, params }) => undoEdit(catalog, caller, Number(params.id)),
  }),
];
