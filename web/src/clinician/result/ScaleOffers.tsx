import { useState } from "preact/hooks";
import { MILLIMETRES, Quantity } from "../../components/Fields";
import { useAsync } from "../../components/useAsync";
import type { ScaleProposal } from "../../generated/core";
import { getSource } from "../../state/images";
import type { PhotoImage } from "../../state/record";
import { useAppState } from "../appState";

const TEXTS = {
  ruler: {
    found: "The circled marks look like a ruler. Check the distance between them.",
    label: "From one mark to the next, mm",
  },
  disc: {
    found:
      "The outlined disc looks like a coin or a sticker. It must lie on the skin, beside the lesion.",
    label: "Its diameter, mm",
  },
};

function ScaleOffer(props: { proposal: ScaleProposal; onScale(scale: number): void }) {
  const { kind, pixels, picture } = props.proposal;
  const [millimetres, setMillimetres] = useState(props.proposal.millimetres ?? undefined);
  const confirmScale = () =>
    millimetres && props.onScale(Number((millimetres / pixels).toPrecision(4)));
  return (
    <figure class="scale-offer">
      <img src={picture} alt="" />
      <figcaption>{TEXTS[kind].found}</figcaption>
      <div class="fields">
        <Quantity
          label={TEXTS[kind].label}
          range={[0.05, 100]}
          units={MILLIMETRES}
          value={millimetres}
          onChange={setMillimetres}
        />
        <button type="button" onClick={confirmScale}>
          Use this scale
        </button>
      </div>
    </figure>
  );
}

/** The scales that the core finds in a photo. None is used until it is confirmed. */
export function ScaleOffers(props: {
  image: PhotoImage;
  chord: number[][];
  onScale(scale: number): void;
}) {
  const { engine } = useAppState().workspace;
  const [[x0 = 0, y0 = 0] = [], [x1 = 0, y1 = 0] = []] = props.chord;
  const photo = getSource(props.image);
  const lesion_centre = [(x0 + x1) / 2, (y0 + y1) / 2];
  const { value: proposals, error } = useAsync(
    (signal) => engine.call("find_scales", { photo, lesion_centre }, { signal }),
    [photo, ...lesion_centre],
  );
  if (proposals?.length) {
    return (
      <>
        {proposals.map((proposal) => (
          <ScaleOffer key={proposal.kind} proposal={proposal} onScale={props.onScale} />
        ))}
      </>
    );
  }
  const text = proposals
    ? "No ruler, coin or sticker was found in this photo."
    : "Looking for a ruler, a coin or a sticker.";
  return <p class="small">{error ?? text}</p>;
}
