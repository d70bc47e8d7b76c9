import { useState } from "react";
import { useApi } from "#app/use-api.ts";
import type { SourceDraft, SourceForm, SourceTest } from "#catalog/sources";
import { type FormValues, settingsOf, valuesOf } from "./form-values.ts";

export const sourceCall = (name: string) => `/sources/${encodeURIComponent(name)}`;

/** What is typed for a source, and the test of exactly those settings. */
export function useSourceDraft(form: SourceForm, initial: Omit<SourceDraft, "type">) {
  const api = useApi();
  const [values, setValues] = useState<FormValues>({
    ...valuesOf(form.fields, initial.settings),
    name: initial.name,
  });
  const [schedule, setSchedule] = useState(initial.schedule);
  const [tested, setTested] = useState<{ values: FormValues; result: SourceTest }>();
  const draft = { name: values.name ?? "", type: form.type, settings: settingsOf(form.fields, values) };

  async function runTest(): Promise<SourceTest | undefined> {
    setTested(undefined);
    const answer = await api.send<SourceTest>("POST", "/source-tests", draft);
    if (!answer.ok) return undefined;
    setTested({ values, result: answer.body });
    return answer.body;
  }

  return {
    form,
    api,
    draft,
    values,
    setValue: (key: string, value: string) => setValues((others) => ({ ...others, [key]: value })),
    schedule,
    setSchedule,
    runTest,
    test: tested?.values === values ? tested.result : undefined,
    /** A fault stays until its own field is changed. */
    faults: tested?.result.faults.filter(({ field }) => tested.values[field] === values[field]) ?? [],
  };
}

export type DraftState = ReturnType<typeof useSourceDraft>;
