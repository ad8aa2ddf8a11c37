import { useState } from "preact/hooks";
import { Camera } from "../components/Camera";
import { Pick } from "../components/Fields";
import { useAsync } from "../components/useAsync";
import { useFailureReport } from "../embedding/useHost";
import type { Engine } from "../engine/engine";
import { RefusalError } from "../engine/transport";
import { MAX_PHOTO_COUNT } from "../generated/vocabulary.json";
import { drawCopy, getCopy } from "../state/images";
import { createPhoto, type Lesion, type Photo } from "../state/record";
import type { Catalogue } from "./catalogue";
import { useGuide } from "./context";
import { addPhoto, getLatestVisit, removePhoto } from "./edits";
import { Picture, usePhotoUrl } from "./Picture";

type Role = "close_up" | "overview";

/** The core's one check of focus, light and distance, for a live frame and for a photo alike. */
async function checkPhoto(engine: Engine, photo: Blob, words: Catalogue, signal?: AbortSignal) {
  const { isUsable, codes } = await engine.call("find_flaws", { photo }, { signal }).then(
    (flaws) => ({ isUsable: true, codes: flaws }),
    (error) =>
      error instanceof RefusalError
        ? { isUsable: false, codes: [error.result.refusal.code] }
        : Promise.reject(error),
  );
  return {
    isUsable,
    hints: codes.flatMap((code) => (words.core as Record<string, string>)[code] ?? []),
  };
}

function Quality({ photo }: { photo: Photo }) {
  const { engine, words, record } = useGuide();
  const image = record.images[photo.id];
  const source = image?.file ?? image?.copy?.jpeg;
  const { value, error } = useAsync(
    (signal) => source && checkPhoto(engine, source, words, signal),
    [source],
  );
  const { usable, unusable, anyway, checking, failed } = words.photo;
  const sentences =
    value && (value.isUsable ? [usable, ...value.hints] : [unusable, ...value.hints, anyway]);
  return (
    <p role="status" data-status={value && (value.isUsable ? "ok" : "refused")}>
      {sentences?.join(" ") ?? (error ? failed : checking)}
    </p>
  );
}

function PhotoGroup({ lesion, role }: { lesion: Lesion; role: Role }) {
  const { engine, words, edit } = useGuide();
  const reportFailure = useFailureReport();
  const [isLive, setIsLive] = useState(false);
  const [notice, setNotice] = useState<{ text: string; isRefusal?: boolean }>();
  const visit = getLatestVisit(lesion);
  const hasRole = (photo: Photo) => photo.role === role;
  const earlier = lesion.visits.slice(0, -1).findLast(({ photos }) => photos.some(hasRole));
  const ghostUrl = usePhotoUrl(earlier?.photos.find(hasRole));
  const isFull = visit.photos.length >= MAX_PHOTO_COUNT;
  const { title, tips } = words.photo[role];

  /** A file that cannot be decoded is not added: nothing of it could be handed over. */
  async function add(file: File) {
    setIsLive(false);
    setNotice({ text: words.photo.checking });
    try {
      const image = { name: file.name, file };
      const copy = await getCopy(image, engine).catch(() => drawCopy(file));
      if (!copy) {
        const { hints } = await checkPhoto(engine, file, words);
        return setNotice({ text: [words.photo.unusable, ...hints].join(" "), isRefusal: true });
      }
      const photo = { ...createPhoto(), role };
      edit((patient) => addPhoto(patient, visit.id, photo), { [photo.id]: { ...image, copy } });
      setNotice(undefined);
    } catch {
      setNotice({ text: words.photo.failed });
      reportFailure("The analysis engine stopped.");
    }
  }

  const getHint = async (frame: Blob, signal: AbortSignal) =>
    (await checkPhoto(engine, frame, words, signal)).hints[0] ?? words.photo.hold;

  return (
    <section class="card" aria-label={title}>
      <h3>{title}</h3>
      <p class="small">{isLive && ghostUrl ? words.photo.ghost : tips}</p>
      {visit.photos.filter(hasRole).map((photo) => (
        <div key={photo.id} class="taken">
          <Picture photo={photo} />
          <div>
            {role === "close_up" && <Quality photo={photo} />}
            <button
              type="button"
              class="link"
              onClick={() => edit((p) => removePhoto(p, visit.id, photo.id))}
            >
              {words.photo.remove}
            </button>
          </div>
        </div>
      ))}
      <p role="status" data-status={notice?.isRefusal ? "refused" : undefined}>
        {notice?.text}
      </p>
      {isLive && (
        <Camera
          words={words.photo}
          ghostUrl={ghostUrl}
          getHint={role === "close_up" ? getHint : undefined}
          onFile={add}
        />
      )}
      <div class="actions">
        <Pick label={words.photo.choose} disabled={isFull} onFile={add} />
        <button
          type="button"
          disabled={isFull}
          aria-pressed={isLive}
          onClick={() => setIsLive(!isLive)}
        >
          {words.photo.camera}
        </button>
      </div>
    </section>
  );
}

export function Photos({ lesion }: { lesion: Lesion }) {
  return (
    <>
      {(["close_up", "overview"] as const).map((role) => (
        <PhotoGroup key={role} {...{ lesion, role }} />
      ))}
    </>
  );
}
