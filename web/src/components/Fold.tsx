import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

interface Props {
  title: string;
  /** What can be seen without opening it. */
  gist?: ComponentChildren;
  card?: boolean;
  /** Opens it when it first becomes true. */
  isOpen?: boolean;
  children: ComponentChildren;
}

/** One click away. Its content is not built until then. */
export function Fold({ title, gist, card, isOpen, children }: Props) {
  const [open, setOpen] = useState(Boolean(isOpen));
  const [wasOpened, setWasOpened] = useState(isOpen);
  if (isOpen && !wasOpened) {
    setWasOpened(true);
    setOpen(true);
  }
  return (
    <details
      class={card ? "card fold" : "fold"}
      open={open}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>
        <strong>{title}</strong> <span class="small">{gist}</span>
      </summary>
      {open && <div class="folded">{children}</div>}
    </details>
  );
}
