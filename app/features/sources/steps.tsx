import { type ReactNode, useEffect, useRef } from "react";
import { Steps } from "#app/ui/index.ts";
import { TypeIcon } from "./type-picker.tsx";

const STEPS = ["Type", "Connection", "Preview", "Schedule"] as const;

/** Without `current`, every step is done. */
export function SourceSteps({ current }: { current?: (typeof STEPS)[number] }) {
  return <Steps steps={STEPS} current={current ? STEPS.indexOf(current) : STEPS.length} />;
}

interface StepFormProps {
  type: string;
  title: string;
  description: string;
  /** The Back button, followed by those that go on. */
  buttons: ReactNode;
  onSubmit(): void;
  children: ReactNode;
}

/** Takes the focus as it appears, so that a keyboard or screen reader starts at the new step. */
export function StepForm({ type, title, description, buttons, onSubmit, children }: StepFormProps) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), []);
  return (
    <form
      aria-label={title}
      className="rounded-lg border bg-surface"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      <header className="flex items-center gap-3 border-b px-5 py-4">
        <TypeIcon type={type} />
        <div className="min-w-0">
          <h2
            ref={heading}
            tabIndex={-1}
            className="wrap-anywhere scroll-mt-64 font-semibold text-base outline-none"
          >
            {title}
          </h2>
          <p className="text-[13px] text-muted">{description}</p>
        </div>
      </header>
      <div className="space-y-5 p-5">{children}</div>
      <footer className="flex flex-wrap justify-end gap-2 border-t px-5 py-3 *:first:mr-auto">
        {buttons}
      </footer>
    </form>
  );
}
