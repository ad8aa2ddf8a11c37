import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";

interface Props {
  isBusy: boolean;
  class?: string;
  "aria-live"?: "polite";
  children: ComponentChildren;
}

/** An update never makes it shorter, so the controls below do not move up under a finger. */
export function Reserved({ isBusy, children, ...attributes }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const hasSettled = useRef(false);
  hasSettled.current ||= !isBusy;
  // The element still has the last render's content here.
  if (isBusy && hasSettled.current && element.current) {
    element.current.style.minHeight = `${element.current.offsetHeight}px`;
  }
  const release = () => element.current?.style.removeProperty("min-height");
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions lint/a11y/useKeyWithClickEvents: it only notices a fold inside
    <div ref={element} {...attributes} aria-busy={isBusy} onClick={release}>
      {children}
    </div>
  );
}
