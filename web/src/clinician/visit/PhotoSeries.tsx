import { useEffect, useState } from "preact/hooks";
import { Choice } from "../../components/Fields";
import type { Frame } from "../../generated/core";
import type { Current } from "../../state/current";
import { getSource } from "../../state/images";
import { useAppState } from "../appState";

const BLINK_INTERVAL_MS = 600; // under the three flashes a second that WCAG allows
const ALIGNMENT_NOTES = { scale: "", lesion: "not to scale", none: "not aligned" };

const getFrameKey = ({ photo_id, matrix }: Frame) => `${photo_id} ${matrix}`;

/** By frame key, one at a time. An empty URL marks a photo that could not be rendered. */
function useFrameUrls(frames: Frame[], { record }: Current): Record<string, string> {
  const { engine } = useAppState().workspace;
  const [urls, setUrls] = useState<Record<string, string>>({});
  const next = frames.find((frame) => !(getFrameKey(frame) in urls));
  useEffect(() => {
    const image = next && record.images[next.photo_id];
    if (!next || !image) return;
    const abort = new AbortController();
    const values = { photo: getSource(image), matrix: next.matrix };
    engine
      .call("render_aligned_photo", values, { signal: abort.signal })
      .catch(() => "")
      .then(
        (url) => abort.signal.aborted || setUrls((all) => ({ ...all, [getFrameKey(next)]: url })),
      );
    return () => abort.abort();
  }, [next && getFrameKey(next)]);
  return urls;
}

function Overlay({ urls: [first, second] }: { urls: (string | undefined)[] }) {
  const [position, setPosition] = useState(50);
  const [isBlinking, setIsBlinking] = useState(false);
  useEffect(() => {
    if (!isBlinking) return;
    const timer = setInterval(() => setPosition((last) => (last ? 0 : 100)), BLINK_INTERVAL_MS);
    return () => clearInterval(timer);
  }, [isBlinking]);
  return (
    <>
      <div class="overlaid">
        {first && <img src={first} alt="The first of the two visits" />}
        {second && (
          <img
            src={second}
            alt="The second of the two visits"
            style={{ clipPath: `inset(0 0 0 ${position}%)` }}
          />
        )}
        {!isBlinking && <div class="divider" style={{ left: `${position}%` }} />}
      </div>
      <div class="overlaid-controls">
        <input
          type="range"
          aria-label="Slide between the two photos"
          value={position}
          onInput={({ currentTarget }) => {
            setIsBlinking(false);
            setPosition(currentTarget.valueAsNumber);
          }}
        />
        <button type="button" aria-pressed={isBlinking} onClick={() => setIsBlinking(!isBlinking)}>
          Blink
        </button>
      </div>
    </>
  );
}

/** A dated strip of the visits' aligned photos, and any two of them laid over each other. */
export function PhotoSeries(props: { frames: Frame[]; current: Current }) {
  const { record, lesion } = props.current;
  const frames = props.frames.filter(({ photo_id }) => photo_id in record.images);
  const urls = useFrameUrls(frames, props.current);
  const [leftId, setLeftId] = useState<string>();
  const [rightId, setRightId] = useState<string>();
  const findFrame = (id?: string) => frames.find(({ visit_id }) => visit_id === id);
  const [left, right] = [findFrame(leftId) ?? frames[0], findFrame(rightId) ?? frames.at(-1)];
  if (!left || !right || frames.length < 2) return null;
  const captions = Object.fromEntries(
    frames.map(({ visit_id, alignment }, index) => {
      const date = lesion.visits.find(({ id }) => id === visit_id)?.date || `Visit ${index + 1}`;
      return [visit_id, [date, ALIGNMENT_NOTES[alignment]].filter(Boolean).join(", ")];
    }),
  );
  return (
    <>
      <ol class="strip" aria-label="The visits' photos, earliest first">
        {frames.map((frame) => (
          <li key={frame.visit_id}>
            <img src={urls[getFrameKey(frame)] || undefined} alt="" />
            {captions[frame.visit_id]}
          </li>
        ))}
      </ol>
      <div>
        <div class="fields">
          <Choice
            label="On the left"
            choices={captions}
            value={left.visit_id}
            onChange={setLeftId}
          />
          <Choice
            label="On the right"
            choices={captions}
            value={right.visit_id}
            onChange={setRightId}
          />
        </div>
        <Overlay urls={[left, right].map((frame) => urls[getFrameKey(frame)])} />
      </div>
    </>
  );
}
