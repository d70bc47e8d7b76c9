import { useBeforeUnload, useBlocker, useNavigate } from "@remix-run/react";
import { type FormEvent, useEffect, useRef, useState } from "react";
import { Button, ButtonLink, FormError, Steps } from "#app/ui/index.ts";
import { useApi } from "#app/use-api.ts";
import { definitionPath } from "#catalog/model/paths.ts";
import { ColumnsStep } from "./columns-step.tsx";
import { DestinationStep } from "./destination-step.tsx";
import { type Preview, ReviewStep } from "./review-step.tsx";
import { type Draft, faultsIn, requestFor, wizardStateFrom } from "./state.ts";

export const STEPS = ["Table or event", "Owner and destination", "Columns", "Review"];
const [DESTINATION, COLUMNS, REVIEW] = [1, 2, 3];

/** Asks before a link or the window's closing throws away what was typed. */
function useLossGuard() {
  const hasUnsaved = useRef(false);
  useBeforeUnload((event) => hasUnsaved.current && event.preventDefault());
  const blocker = useBlocker(
    () => hasUnsaved.current && !window.confirm("Leave without submitting? What you typed is lost."),
  );
  useEffect(() => blocker.reset?.(), [blocker]);
  return hasUnsaved;
}

export function OnboardingWizard(props: { draft: Draft }) {
  // Keep the version that was first loaded, so that submitting names it even if the page reloads its data.
  const [draft] = useState(props.draft);
  const [plan, setPlan] = useState(() => wizardStateFrom(draft));
  const [step, setStep] = useState(draft.existing ? COLUMNS : DESTINATION);
  const [preview, setPreview] = useState<Preview>();
  const { send, busy, error } = useApi();
  const navigate = useNavigate();
  const hasUnsaved = useLossGuard();

  const isReady =
    step === COLUMNS
      ? plan.rows.some(({ isTaken }) => isTaken) && faultsIn(draft, plan.rows).size === 0
      : step !== REVIEW || !(preview && "compatible" in preview) || preview.compatible;

  async function goOn(event: FormEvent) {
    event.preventDefault();
    if (busy || !isReady) return;
    // The first step is validated with the suggested columns, since errors in edited ones cannot be fixed on that step.
    const { path, body } = requestFor(
      draft,
      step === DESTINATION ? { ...plan, rows: wizardStateFrom(draft).rows.slice(0, 1) } : plan,
    );
    if (step === DESTINATION && draft.existing) return setStep(COLUMNS);
    if (step === REVIEW) {
      const answer = await send<{ id: number }>("POST", path, body);
      if (!answer.ok) return;
      hasUnsaved.current = false;
      return navigate(definitionPath(answer.body.id));
    }
    const answer = await send<Preview>("POST", `${path}/preview`, body);
    if (!answer.ok) return;
    setPreview(answer.body);
    setStep(step + 1);
    window.scrollTo(0, 0);
  }

  const stepProps = {
    draft,
    plan,
    change(part: Partial<typeof plan>) {
      hasUnsaved.current = true;
      setPlan({ ...plan, ...part });
    },
  };
  return (
    <form onSubmit={goOn} className="space-y-4">
      <Steps steps={STEPS} current={step} />
      {step === DESTINATION && <DestinationStep {...stepProps} />}
      {step === COLUMNS && <ColumnsStep {...stepProps} />}
      {step === REVIEW && preview && <ReviewStep {...stepProps} preview={preview} />}
      <div className="sticky bottom-0 space-y-2 border-t bg-page py-3">
        {<FormError error={error} />}
        <div className="flex gap-2">
          {step > DESTINATION ? (
            <Button onClick={() => setStep(step - 1)}>Back</Button>
          ) : (
            <ButtonLink to={draft.existing ? definitionPath(draft.existing.id) : "/onboarding/new"}>
              Back
            </ButtonLink>
          )}
          <Button type="submit" variant="primary" disabled={busy || !isReady}>
            {step < REVIEW
              ? "Next"
              : draft.existing
                ? `Submit version ${draft.existing.version + 1}`
                : "Submit"}
          </Button>
        </div>
      </div>
    </form>
  );
}
