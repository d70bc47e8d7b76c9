import clsx from "clsx";
import { CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { TONES, type Tone } from "./badge.tsx";
import { ErrorText } from "./form.tsx";

interface BannerProps {
  tone?: Tone;
  title: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
}

export function Banner({ tone = "info", title, action, children }: BannerProps) {
  const Icon = tone === "warn" || tone === "bad" ? TriangleAlert : tone === "good" ? CircleCheck : Info;
  return (
    <div
      role={tone === "bad" ? "alert" : "status"}
      className={clsx("flex flex-wrap items-start gap-3 rounded-lg px-4 py-3", TONES[tone])}
    >
      <Icon aria-hidden className="mt-0.5 size-4 shrink-0" />
      <div className="wrap-anywhere min-w-0 flex-1 basis-56">
        <p className="font-medium">{title}</p>
        {children && <div className="mt-0.5 text-ink">{children}</div>}
      </div>
      {action}
    </div>
  );
}

export function FormError({ error }: { error: string | undefined }) {
  return error && <Banner tone="bad" title={<ErrorText error={error} />} />;
}
