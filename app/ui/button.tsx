import { Link, type LinkProps } from "@remix-run/react";
import clsx from "clsx";
import type { ComponentProps } from "react";

const VARIANTS = {
  primary: "border-transparent bg-accent text-on-accent hover:brightness-90",
  secondary: "border-line-strong bg-surface hover:bg-sunken",
  quiet: "border-transparent text-muted hover:bg-sunken hover:text-ink",
  danger: "border-bad/40 bg-surface text-bad hover:bg-bad-soft",
};

export interface ButtonLook {
  variant?: keyof typeof VARIANTS;
  small?: boolean;
  className?: string;
}

export function buttonClass({ variant = "secondary", small, className }: ButtonLook): string {
  return clsx(
    "inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md border font-medium disabled:opacity-50 [&>svg]:size-3.5",
    small ? "h-7 px-2 text-xs" : "h-8 px-3 text-[13px]",
    VARIANTS[variant],
    className,
  );
}

export function Button({ variant, small, className, ...props }: ButtonLook & ComponentProps<"button">) {
  return <button type="button" {...props} className={buttonClass({ variant, small, className })} />;
}

export function ButtonLink({ variant, small, className, ...props }: ButtonLook & LinkProps) {
  return <Link {...props} className={buttonClass({ variant, small, className })} />;
}
