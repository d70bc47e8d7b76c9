import { assetCall, useApi } from "#app/use-api.ts";
import type { Changes } from "#catalog/model/changes.ts";
import { useShell } from "../shell/shell-data.ts";

export interface Editable {
  name: string;
  revision: number;
  canEdit: boolean;
}

/** Editors edit, anyone else who is signed in suggests, and guests only read. */
export function useEdit(asset: Editable) {
  const api = useApi();
  const { caller } = useShell();
  const mode = asset.canEdit ? "edit" : caller.role === "guest" ? "read" : "suggest";
  return {
    ...api,
    mode,
    edit: (changes: Changes, seen = asset.revision) =>
      api.send<{ revision: number }>("PATCH", assetCall(asset.name, `?brief=true&seen=${seen}`), changes),
    suggest: (suggestion: object) => api.send("POST", assetCall(asset.name, "/suggestions"), suggestion),
  } as const;
}
