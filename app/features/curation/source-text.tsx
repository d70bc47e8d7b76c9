import { Button } from "#app/ui/button.tsx";
import { ErrorLine } from "#app/ui/form.tsx";
import { changesAt } from "#catalog/curation/changes-at.ts";
import type { Override } from "#catalog/model/asset.ts";
import { type Editable, useEdit } from "./use-edit.ts";

interface SourceTextProps extends Override {
  asset: Editable;
  column: string | undefined;
  ours: string;
}

/** What the source says under an edit. It is folded away unless it has changed and the reader can act on that. */
export function SourceText({ asset, column, ours, sourceText, sourceChanged }: SourceTextProps) {
  const { edit, busy, error } = useEdit(asset);
  const describe = (description: string | null) => () => edit(changesAt(column, { description }));
  if (sourceText === ours) return null;
  return (
    <details open={sourceChanged && asset.canEdit} className="text-xs">
      <summary className={sourceChanged ? "w-fit font-medium text-warn" : "w-fit text-muted hover:text-ink"}>
        {sourceChanged ? "The source's text has changed since this was written" : "The source's text"}
      </summary>
      <div className="mt-1 space-y-2 border-l-2 pl-3">
        <p className="wrap-anywhere whitespace-pre-line text-[13px] text-muted">{sourceText}</p>
        {asset.canEdit && (
          <div className="flex flex-wrap gap-2">
            <Button small disabled={busy} onClick={describe(null)}>
              Use the source's text
            </Button>
            {sourceChanged && (
              <Button small disabled={busy} onClick={describe(ours)}>
                Keep ours
              </Button>
            )}
          </div>
        )}
        <ErrorLine error={error} />
      </div>
    </details>
  );
}
