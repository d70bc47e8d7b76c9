import { Link } from "@remix-run/react";
import { BookOpen } from "lucide-react";
import { Markdown } from "#app/ui/index.ts";
import { termPath } from "#catalog/model/paths.ts";
import { TOOLS } from "#catalog/model/tools/registry.ts";
import type { RenderedAnswer } from "./present.server.ts";
import { TermFacts } from "./term-facts.tsx";

export function AnswerCards({ answers }: { answers: RenderedAnswer[] }) {
  return answers.map((term) => (
    <section
      key={"id" in term ? term.id : term.metric.key}
      aria-label={`${"id" in term ? "Glossary" : "Metric"}: ${term.name}`}
      className="space-y-3 rounded-lg border border-l-4 border-l-sun bg-surface p-4"
    >
      <header>
        <p className="flex items-center gap-1.5 text-muted text-xs">
          <BookOpen aria-hidden className="size-3.5" />
          {"id" in term
            ? "From the glossary"
            : `A metric of the ${TOOLS[term.metric.tool].title} project ${term.metric.project}`}
        </p>
        <h2 className="wrap-anywhere mt-1 font-semibold text-base">
          {"id" in term ? (
            <Link to={termPath(term.id)} prefetch="intent" className="hover:text-accent">
              {term.name}
            </Link>
          ) : (
            term.name
          )}{" "}
          <span className="ml-1 font-normal text-[13px] text-muted">{term.synonyms.join(" · ")}</span>
        </h2>
      </header>
      <div className="line-clamp-6 max-w-3xl">
        <Markdown {...term.rendered} />
      </div>
      <TermFacts term={term} />
    </section>
  ));
}
