import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Fold } from "../components/Fold";
import { useAsync } from "../components/useAsync";
import type { Host } from "./host";
import type { Shared } from "./protocol";

interface Props {
  host: Host;
  words: Record<
    | "open"
    | "title"
    | "to"
    | "pixels"
    | "photo"
    | "exactly"
    | "failed"
    | "cancel"
    | "send"
    | "done"
    | "noPixels"
    | "doneWithoutPixels",
    string
  >;
  prepare(pixels: boolean): Promise<Shared>;
  hasImagesByDefault?: boolean;
  /** What goes, in plain words. */
  children: ComponentChildren;
}

const withoutPixels = (key: string, value: unknown) =>
  (key === "image" || key === "data") && typeof value === "string" ? "JPEG" : value;

/** The only way by which a host page learns anything. What is sent is what was shown. */
export function ShareDialog({ host, words, prepare, hasImagesByDefault = false, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [opened, setOpened] = useState(0);
  const [pixels, setPixels] = useState(hasImagesByDefault);
  const [message, setMessage] = useState("");
  const { value: shared, error } = useAsync(
    () => (opened ? prepare(pixels) : undefined),
    [opened, pixels],
  );
  useEffect(() => {
    if (error) host.tell({ dermalens: "error", message: "The share could not be prepared." });
  }, [error]);
  const images =
    shared &&
    [shared.case, ...shared.case.other_lesions]
      .flatMap(({ visits }) => visits)
      .flatMap(({ photos }) => photos.flatMap(({ image }) => image ?? []));

  function open() {
    setOpened(opened + 1);
    setPixels(hasImagesByDefault);
    setMessage("");
    dialog.current?.showModal();
  }

  function share(content: Shared) {
    host.tell({ dermalens: "share", shared: content });
    dialog.current?.close();
    setMessage(images?.length ? words.done : words.doneWithoutPixels);
  }

  return (
    <>
      <button type="button" onClick={open}>
        {words.open}
      </button>
      <p role="status">{message}</p>
      <dialog ref={dialog} class="card" aria-label={words.title}>
        <h2>{words.title}</h2>
        <p>
          {words.to} <strong>{host.origin}</strong>
        </p>
        {opened > 0 && children}
        <label class="tick">
          <input type="checkbox" checked={pixels} onChange={() => setPixels(!pixels)} />{" "}
          {words.pixels}
        </label>
        {images?.length === 0 && <p class="action">{words.noPixels}</p>}
        {images?.map((image) => (
          <img key={image} src={image} alt={words.photo} />
        ))}
        <Fold title={words.exactly}>
          <pre>{JSON.stringify(shared, withoutPixels, 1)}</pre>
        </Fold>
        {error && <p role="alert">{words.failed}</p>}
        <div class="actions">
          <button type="button" onClick={() => dialog.current?.close()}>
            {words.cancel}
          </button>
          <button
            type="button"
            class="primary"
            disabled={!shared}
            onClick={() => shared && share(shared)}
          >
            {words.send}
          </button>
        </div>
      </dialog>
    </>
  );
}
