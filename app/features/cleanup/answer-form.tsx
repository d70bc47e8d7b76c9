import { ApiForm, Button, DraftWarning, type Fields, FormError, Labelled } from "#app/ui/index.ts";
import { assetCall, useApi } from "#app/use-api.ts";
import { type Cancellations, CancellationWarning } from "./decision-form.tsx";

interface Props {
  name: string;
  revision: number;
  keepCallsOff: Cancellations;
  /** Its drop is already decided, so the only answer left is to keep it. */
  isDropped?: boolean;
}

/** The form in which an owner says whether an asset is still needed. */
export function AnswerForm({ name, revision, keepCallsOff, isDropped }: Props) {
  const { send, pending, error } = useApi();
  const save = ({ answer, reason }: Fields) =>
    send("POST", assetCall(name, "/cleanup/answer"), {
      answer,
      reason,
      revision,
      callsOff: keepCallsOff.count,
    });
  return (
    <ApiForm onSubmit={save} className="space-y-2">
      <fieldset disabled={pending} className="flex min-w-0 flex-wrap items-end gap-2">
        <CancellationWarning {...keepCallsOff} />
        <Labelled label="Why it is needed" className="min-w-40 flex-1">
          <input name="reason" required maxLength={1000} className="field w-full" />
        </Labelled>
        <Button type="submit" name="answer" value="keep">
          {isDropped ? "Keep it after all" : "Keep it"}
        </Button>
        {!isDropped && (
          <Button type="submit" name="answer" value="drop" formNoValidate variant="danger">
            It can go
          </Button>
        )}
      </fieldset>
      <input type="hidden" name="about" value={name} />
      <DraftWarning />
      <FormError error={error} />
    </ApiForm>
  );
}
