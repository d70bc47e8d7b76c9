import { useEffect, useRef } from "react";
import { Banner } from "#app/ui/index.ts";
import type { SettingField } from "#catalog/sources";
import { OptionPicker } from "./option-picker.tsx";
import { SettingInput } from "./setting-input.tsx";
import type { DraftState } from "./use-draft.ts";

const NAME: SettingField = {
  key: "name",
  kind: "text",
  title: "Name",
  description: "What Helios calls this source. It cannot be changed later.",
  required: true,
};

interface Props {
  state: DraftState;
  variables: string[];
  /** Given for a new source, whose name is asked for. */
  takenNames?: string[];
}

export const isNameTaken = ({ draft }: DraftState, takenNames: string[]) =>
  takenNames.includes(draft.name.trim());

export function SettingsFields({ state, variables, takenNames }: Props) {
  const { form, values, setValue, faults, test } = state;
  const fields = takenNames ? [NAME, ...form.fields] : form.fields;
  const advanced = fields.filter((field) => field.advanced);
  const hadAdvanced = useRef(advanced.some(({ key }) => values[key]));
  const container = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (!test?.faults.length) return;
    const faulty = [...(container.current?.querySelectorAll<HTMLElement>("[aria-invalid=true]") ?? [])];
    for (const control of faulty) control.closest("details")?.setAttribute("open", "");
    faulty[0]?.focus();
  }, [test]);

  const faultOf = (key: string) =>
    key === NAME.key && isNameTaken(state, takenNames ?? [])
      ? "is that of another source"
      : faults.find(({ field }) => field === key)?.message;
  const grid = (shown: SettingField[]) => (
    <div className="grid gap-x-5 gap-y-4 sm:grid-cols-2">
      {shown.map((field) => (
        <SettingInput
          key={field.key}
          field={field}
          value={values[field.key] ?? ""}
          fault={faultOf(field.key)}
          variables={variables}
          onChange={(value) => setValue(field.key, value)}
        >
          {field.listable && <OptionPicker field={field} state={state} />}
        </SettingInput>
      ))}
    </div>
  );

  return (
    <div ref={container} className="space-y-5">
      <VariablesNote form={form} hasVariables={variables.length > 0} />
      {takenNames && grid([NAME])}
      {grid(form.fields.filter((field) => !field.advanced))}
      <details open={hadAdvanced.current} className="space-y-4">
        <summary className="font-medium text-[13px] text-muted hover:text-ink">Advanced settings</summary>
        {grid(advanced)}
      </details>
      {faults
        .filter(({ field }) => !fields.some(({ key }) => key === field))
        .map(({ field, message }) => (
          <Banner key={field} tone="bad" title={`${field} ${message}.`} />
        ))}
    </div>
  );
}

/** Comes before the fields, since a missing variable means a restart and a form to fill in again. */
function VariablesNote({ form, hasVariables }: { form: DraftState["form"]; hasVariables: boolean }) {
  const field = form.fields.find(({ kind, advanced }) => kind === "variable" && !advanced);
  if (!field) return null;
  const name = `HELIOS_SOURCE_${form.type}_${field.key}`.replace(/\W/g, "_").toUpperCase();
  const title = "Secrets and paths come from the environment, and are never stored";
  const steps = (
    <>
      To offer one here, start Helios with a variable whose name begins with <code>HELIOS_SOURCE_</code>:
      <code className="wrap-anywhere mt-2 block rounded-md border bg-surface px-3 py-2 text-ink text-xs">
        {name}='{field.path ? "/absolute/path" : "…"}' helios start
      </code>
    </>
  );
  if (!hasVariables) return <Banner title={title}>{steps}</Banner>;
  return (
    <details className="rounded-lg bg-sunken px-4 py-2.5 text-[13px] text-muted">
      <summary>{title}</summary>
      <div className="mt-2">{steps}</div>
    </details>
  );
}
