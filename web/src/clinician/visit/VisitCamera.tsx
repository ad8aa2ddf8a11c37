import { useRef, useState } from "preact/hooks";
import { Camera } from "../../components/Camera";
import { Icon } from "../../components/Icon";
import type { Current } from "../../state/current";
import { usePicture } from "../../viewer/usePicture";
import { useAppState } from "../appState";

const WORDS = {
  shoot: "Take the photo",
  noCamera: "The camera did not start. Use Add a visit instead.",
};

function GhostCamera({ current, onFile }: { current: Current; onFile(file: File): void }) {
  const ghostUrl = usePicture(useAppState().workspace.engine, current.image, true);
  return <Camera words={WORDS} {...{ ghostUrl, onFile }} />;
}

/** Adds a visit from the live camera, with the photo on screen as a ghost over the picture. */
export function VisitCamera({ current }: { current: Current }) {
  const { commands } = useAppState();
  const dialog = useRef<HTMLDialogElement>(null);
  const [isOpen, setIsOpen] = useState(false);

  function open() {
    setIsOpen(true);
    dialog.current?.showModal();
  }

  function addVisit(file: File) {
    dialog.current?.close();
    commands.addVisit(file);
  }

  if (!navigator.mediaDevices || !current.image) return null;
  return (
    <>
      <button type="button" class="link" onClick={open}>
        <Icon name="camera" /> Repeat this photo
      </button>
      <dialog
        ref={dialog}
        class="card"
        aria-label="Repeat this photo"
        onClose={() => setIsOpen(false)}
      >
        <p>Line the lesion up with its faint last photo. The new photo starts a new visit.</p>
        {isOpen && <GhostCamera current={current} onFile={addVisit} />}
        <button type="button" onClick={() => dialog.current?.close()}>
          Cancel
        </button>
      </dialog>
    </>
  );
}
