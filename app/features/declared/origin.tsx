import { type DeclaringTool, TOOL_TITLES } from "#catalog/model/declared.ts";

/** Says that the words beside it are kept in a tool, which is where to change them for good. */
export function FromTool({ tool }: { tool: DeclaringTool | undefined }) {
  return tool ? <span className="text-muted text-xs">from {TOOL_TITLES[tool]}</span> : null;
}
