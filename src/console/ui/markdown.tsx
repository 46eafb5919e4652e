import "./markdown.css";
import { memo, type ReactNode } from "react";
import { onDemand } from "./on-demand.tsx";

const Plain = ({ text }: { text: string }): ReactNode => <p className="markdown-plain">{text}</p>;
const Rendered = onDemand(() => import("./markdown-rendered.tsx"), Plain);

export const loadMarkdown = Rendered.load;

/** Parsing more than this would hold up the page. */
const MAX_PARSED_CHARS = 20_000;

/** Text from a person or an agent. It is readable at once, and formatted when the parser has loaded. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  const View = text.length > MAX_PARSED_CHARS ? Plain : Rendered;
  return (
    <div className="markdown">
      <View text={text} />
    </div>
  );
});
