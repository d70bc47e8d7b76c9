import { useState } from "react";
import { Button, ErrorLine } from "#app/ui/index.ts";
import { useApi } from "#app/use-api.ts";
import type { SettingField } from "#catalog/sources";
import type { DraftState } from "./use-draft.ts";

/** Asks the source what a list could hold, and lets each be ticked. */
export function OptionPicker({ field, state }: { field: SettingField; state: DraftState }) {
  const { send, busy, error } = useApi();
  const [options, setOptions] = useState<string[]>();
  const { draft, values, setValue } = state;
  const chosen = (values[field.key] ?? "").split(/[\s,]+/).filter(Boolean);
  const noun = field.title.toLowerCase();

  async function find() {
    const settings = { ...draft.settings, [field.key]: ["*"] };
    const answer = await send<{ options: string[] }>("POST", "/source-options", {
      ...draft,
      name: "new",
      settings,
    });
    setOptions(answer.ok ? answer.body.options : undefined);
  }

  const toggle = (option: string) =>
    setValue(
      field.key,
      (chosen.includes(option) ? chosen.filter((it) => it !== option) : [...chosen, option]).join("\n"),
    );

  return (
    <div className="space-y-2 text-[13px]">
      <Button small disabled={busy} onClick={find}>
        {busy ? "Looking…" : `Find my ${noun}`}
      </Button>
      <ErrorLine error={error} />
      {options?.length === 0 && <p className="text-muted">These credentials see no {noun}.</p>}
      {options && options.length > 0 && (
        <fieldset
          aria-label={`${field.title} found`}
          className="max-h-48 overflow-y-auto rounded-md border p-2"
        >
          {options.map((option) => (
            <label key={option} className="flex items-center gap-2 py-1 font-mono">
              <input type="checkbox" checked={chosen.includes(option)} onChange={() => toggle(option)} />
              {option}
            </label>
          ))}
        </fieldset>
      )}
    </div>
  );
}
