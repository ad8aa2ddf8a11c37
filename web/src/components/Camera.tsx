import { useEffect, useRef, useState } from "preact/hooks";

const HINT_SIDE = 512;
const HINT_INTERVAL_MS = 400;

interface Props {
  words: { shoot: string; noCamera: string };
  /** The last photo, drawn faintly over the picture, so that the new one is framed alike. */
  ghostUrl?: string;
  /** From a small copy of the picture to a sentence on how to improve it. */
  getHint?(frame: Blob, signal: AbortSignal): Promise<string | undefined>;
  onFile(file: File): void;
}

function captureFrame(video: HTMLVideoElement, maxSide = Infinity): Promise<Blob | null> {
  const scale = Math.min(1, maxSide / Math.max(video.videoWidth, video.videoHeight));
  const size = { width: video.videoWidth * scale, height: video.videoHeight * scale };
  const canvas = Object.assign(document.createElement("canvas"), size);
  canvas.getContext("2d")?.drawImage(video, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.95));
}

export function Camera({ words, ghostUrl, getHint, onFile }: Props) {
  const video = useRef<HTMLVideoElement>(null);
  const [hint, setHint] = useState("");

  useEffect(() => {
    const abort = new AbortController();
    const { signal } = abort;
    async function runCamera(element: HTMLVideoElement) {
      const constraints = { facingMode: "environment", width: { ideal: 4096 } };
      const stream = await navigator.mediaDevices.getUserMedia({ video: constraints });
      const stop = () => stream.getTracks().map((track) => track.stop());
      if (signal.aborted) return stop();
      signal.addEventListener("abort", stop);
      element.srcObject = stream;
      await element.play();
      while (getHint && !signal.aborted) {
        const frame = await captureFrame(element, HINT_SIDE);
        const text = frame && (await getHint(frame, signal).catch(() => undefined));
        if (text) setHint(text);
        await new Promise((resolve) => setTimeout(resolve, HINT_INTERVAL_MS));
      }
    }
    video.current?.scrollIntoView({ block: "center" });
    runCamera(video.current as HTMLVideoElement).catch(() => setHint(words.noCamera));
    return () => abort.abort();
  }, []);

  async function shoot() {
    const frame = await captureFrame(video.current as HTMLVideoElement);
    if (frame) onFile(new File([frame], "photo.jpg", { type: frame.type }));
  }

  return (
    <>
      <div class="frame">
        <video ref={video} muted playsInline />
        {ghostUrl && <img class="ghost" src={ghostUrl} alt="" />}
        <button type="button" class="primary" onClick={shoot}>
          {words.shoot}
        </button>
      </div>
      <p class="notice" role="status">
        {hint}
      </p>
    </>
  );
}
