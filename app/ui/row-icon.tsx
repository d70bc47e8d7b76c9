export type IconName =
  | "braces"
  | "camera"
  | "chart-column"
  | "clock"
  | "cloud-download"
  | "corner-down-right"
  | "corner-left-up"
  | "database"
  | "eye"
  | "folder"
  | "layers"
  | "pencil"
  | "radio"
  | "rows-3"
  | "scan-eye"
  | "server"
  | "square-function"
  | "table-2"
  | "trending-up"
  | "user"
  | "users";

interface RowIconProps {
  name: IconName;
  /** Without one, screen readers pass over it. */
  label?: string;
  className: string;
}

/** An icon as one masked element, for rows that repeat: lucide's components cost the server ten times as much. */
export function RowIcon({ name, label, className }: RowIconProps) {
  const meaning = label && { role: "img", "aria-label": label };
  return <span {...meaning} data-icon={name} className={`row-icon ${className}`} />;
}
