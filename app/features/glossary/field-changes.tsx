import { FIELD_TEXT, type FieldChange } from "#catalog/model/terms.ts";
import { BeforeAfter } from "../curation/before-after.tsx";

export function FieldChanges({ changes }: { changes: FieldChange[] }) {
  return changes.map(({ field, before, after }) => (
    <div key={field} className="mt-2 grid gap-x-3 text-[13px] sm:grid-cols-[7rem_minmax(0,1fr)]">
      <span className="text-muted">{FIELD_TEXT[field].label}</span>
      <BeforeAfter before={before} after={after} />
    </div>
  ));
}
