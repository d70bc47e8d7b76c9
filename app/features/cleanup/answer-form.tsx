import { useFetcher } from "@remix-run/react";
import { FormError } from "#app/ui/banner.tsx";
import { Button } from "#app/ui/button.tsx";
import { Labelled } from "#app/ui/form.tsx";
import { DraftWarning } from "#app/ui/restricted-names.tsx";
import { type CallsOff, CallsOffWarning } from "./decision-form.tsx";

interface Props {
  name: string;
  revision: number;
  keepCallsOff: CallsOff;
  /** Its drop is decided, so the one answer left is to keep it. */
  isDropped?: boolean;
}

/** An owner's word on whether an asset is still needed. */
export function AnswerForm({ name, revision, keepCallsOff, isDropped }: Props) {
  const fetcher = useFetcher();
  return (
    <fetcher.Form method="post" action="/cleanup/questions" className="space-y-2">
      <input type="hidden" name="name" value={name} />
      <input type="hidden" name="revision" value={revision} />
      <fieldset disabled={fetcher.state !== "idle"} className="flex min-w-0 flex-wrap items-end gap-2">
        <CallsOffWarning {...keepCallsOff} />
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
      <FormError result={fetcher.data} />
    </fetcher.Form>
  );
}
