import { useLoaderData, useNavigate } from "@remix-run/react";
import { PlugZap } from "lucide-react";
import { useState } from "react";
import { Button, ButtonLink, Page, PageHeader } from "#app/ui/index.ts";
import { readAddedSource, readSourceChoices } from "#catalog/sources";
import { HeliosError } from "#catalog/util/errors.ts";
import { pageTitle } from "../features/shell/shell-data.ts";
import { SchedulePicker } from "../features/sources/schedule-picker.tsx";
import { SettingsFields } from "../features/sources/settings-fields.tsx";
import { StepForm } from "../features/sources/steps.tsx";
import { TestResult } from "../features/sources/test-result.tsx";
import { sourceCall, useSourceDraft } from "../features/sources/use-draft.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, sources, param }) => {
  const source = readAddedSource(catalog, sources, param("source"));
  const { types, variables, timeZone } = readSourceChoices(catalog, sources);
  const form = types.find(({ type }) => type === source.type);
  if (!form)
    throw new HeliosError("not-found", `This version of Helios has no source of type ${source.type}.`);
  return { source, form, variables, timeZone };
});

export const meta = pageTitle(({ params }) => `Edit ${params.source}`);

export default function EditSource() {
  const { source, form, variables, timeZone } = useLoaderData<typeof loader>();
  const state = useSourceDraft(form, source);
  const { api, draft, schedule } = state;
  const navigate = useNavigate();
  const [opened] = useState({ schedule, settings: draft.settings });
  async function save() {
    const answer = await api.send("PATCH", sourceCall(source.name), {
      ...(schedule !== opened.schedule && { schedule }),
      settings: draft.settings,
      basedOn: opened.settings,
    });
    if (answer.ok) navigate("/admin/sources");
  }
  return (
    <Page narrow>
      <PageHeader parent={{ to: "/admin/sources", label: "Sources" }} title={`Edit ${source.name}`} />
      <StepForm
        type={form.type}
        title={form.title}
        description="New settings are tested before they are saved, and then crawled. What they no longer cover becomes out of scope."
        onSubmit={save}
        buttons={
          <>
            <ButtonLink variant="quiet" to="/admin/sources">
              Cancel
            </ButtonLink>
            <Button disabled={api.busy} onClick={state.runTest}>
              <PlugZap aria-hidden /> Test connection
            </Button>
            <Button type="submit" variant="primary" disabled={api.busy}>
              Save
            </Button>
          </>
        }
      >
        <SettingsFields state={state} variables={variables} />
        <h3 className="border-t pt-5 font-semibold text-[13px]">Schedule</h3>
        <SchedulePicker schedule={schedule} timeZone={timeZone} onChange={state.setSchedule} />
        <TestResult state={state} />
      </StepForm>
    </Page>
  );
}
