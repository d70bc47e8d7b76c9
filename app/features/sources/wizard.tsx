import { useNavigate } from "@remix-run/react";
import { ArrowLeft, ArrowRight, PlugZap } from "lucide-react";
import { useEffect, useState } from "react";
import { withParams } from "#app/paths.ts";
import { Button, ButtonLink, FormError, Working } from "#app/ui/index.ts";
import { useApi } from "#app/use-api.ts";
import type { SourceForm, SourcePreview } from "#catalog/sources";
import { Preview } from "./preview.tsx";
import { SchedulePicker, USUAL_SCHEDULE } from "./schedule-picker.tsx";
import { isNameTaken, SettingsFields } from "./settings-fields.tsx";
import { SourceSteps, StepForm } from "./steps.tsx";
import { TestResult } from "./test-result.tsx";
import { type DraftState, useSourceDraft } from "./use-draft.ts";

interface WizardContext {
  variables: string[];
  takenNames: string[];
  timeZone: string;
}

interface StepProps extends WizardContext {
  state: DraftState;
  goTo(step: keyof typeof STEPS): void;
}

const STEPS = { Connection: ConnectionStep, Preview: PreviewStep, Schedule: ScheduleStep };

/** The steps after the choice of a type. Going back keeps what was typed. */
export function SourceWizard({ form, ...surroundings }: WizardContext & { form: SourceForm }) {
  const name = surroundings.takenNames.includes(form.type) ? "" : form.type;
  const state = useSourceDraft(form, { name, schedule: USUAL_SCHEDULE, settings: {} });
  const [step, goTo] = useState<keyof typeof STEPS>("Connection");
  const Step = STEPS[step];
  return (
    <>
      <SourceSteps current={step} />
      <Step {...surroundings} state={state} goTo={goTo} />
    </>
  );
}

function BackButton(props: { onClick(): void; disabled?: boolean }) {
  return (
    <Button variant="quiet" {...props}>
      <ArrowLeft aria-hidden /> Back
    </Button>
  );
}

function ConnectionStep({ state, variables, takenNames, goTo }: StepProps): JSX.Element {
  const { form, api, test, runTest } = state;
  const isBlocked = api.busy || isNameTaken(state, takenNames);
  return (
    <StepForm
      type={form.type}
      title={`Connect to ${form.title}`}
      description={form.summary}
      onSubmit={() => (test?.ok ? goTo("Preview") : runTest())}
      buttons={
        <>
          <ButtonLink variant="quiet" to="/admin/sources/new">
            <ArrowLeft aria-hidden /> Back
          </ButtonLink>
          <Button type="submit" variant="primary" disabled={isBlocked}>
            {test?.ok ? (
              <>
                Continue <ArrowRight aria-hidden />
              </>
            ) : (
              <>
                <PlugZap aria-hidden /> Test connection
              </>
            )}
          </Button>
        </>
      }
    >
      <SettingsFields state={state} variables={variables} takenNames={takenNames} />
      <TestResult state={state} />
    </StepForm>
  );
}

function PreviewStep({ state: { draft }, goTo }: StepProps): JSX.Element {
  const { send, error } = useApi();
  const [preview, setPreview] = useState<SourcePreview>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the draft cannot change during this step
  useEffect(() => {
    void send<SourcePreview>("POST", "/source-previews", draft).then(
      (answer) => answer.ok && setPreview(answer.body),
    );
  }, []);
  return (
    <StepForm
      type={draft.type}
      title={`What is in ${draft.name}`}
      description="A first look with these settings. Nothing has been stored."
      onSubmit={() => goTo("Schedule")}
      buttons={
        <>
          <BackButton onClick={() => goTo("Connection")} />
          <Button type="submit" variant="primary">
            Continue <ArrowRight aria-hidden />
          </Button>
        </>
      }
    >
      {preview ? (
        <Preview preview={preview} />
      ) : error ? (
        <FormError error={error} />
      ) : (
        <Working boxed>Reading the source. This takes at most 30 seconds.</Working>
      )}
    </StepForm>
  );
}

function ScheduleStep({ state: { draft, schedule, setSchedule }, timeZone, goTo }: StepProps): JSX.Element {
  const { send, busy, error } = useApi();
  const navigate = useNavigate();
  async function add() {
    const answer = await send<{ name: string }>("POST", "/sources", { ...draft, schedule });
    if (answer.ok) navigate(withParams("", { added: answer.body.name }), { replace: true });
  }
  return (
    <StepForm
      type={draft.type}
      title="How often should Helios crawl it?"
      description="The first crawl starts as soon as the source is added."
      onSubmit={add}
      buttons={
        <>
          <BackButton disabled={busy} onClick={() => goTo("Preview")} />
          <Button type="submit" variant="primary" disabled={busy}>
            {busy ? "Adding…" : "Add source and crawl"}
          </Button>
        </>
      }
    >
      <SchedulePicker schedule={schedule} timeZone={timeZone} onChange={setSchedule} />
      {<FormError error={error} />}
    </StepForm>
  );
}
