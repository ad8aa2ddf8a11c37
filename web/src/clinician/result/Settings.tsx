import { useState } from "preact/hooks";
import { Choice, MILLIMETRES, Quantity, Text } from "../../components/Fields";
import { Fold } from "../../components/Fold";
import { useAsync } from "../../components/useAsync";
import { isFramed } from "../../embedding/host";
import type { Measurements } from "../../generated/core";
import { useAppState, useCommands } from "../appState";
import type { Editing } from "./Answer";
import { ScaleOffers } from "./ScaleOffers";

const MODALITIES = { dermoscopic: "Dermoscopic", clinical: "Clinical" };

function Profiles({
  image,
  onScale,
}: {
  image: Measurements["image"];
  onScale(scale: number): void;
}) {
  const { database } = useAppState().workspace;
  const [name, setName] = useState("");
  const [message, setMessage] = useState("");
  const { width, height, mm_per_pixel: scale } = image;
  const pixels: [number, number] = [Math.max(width, height), Math.min(width, height)];
  const { value: kept = [] } = useAsync(() => database.listProfiles(), [message]);
  const fitting = kept.filter((each) => `${each.pixels}` === `${pixels}`);

  const keep = (mm_per_pixel: number) =>
    database.writeProfile({ name: name.trim(), pixels, mm_per_pixel }).then(
      () => setMessage(`${name} is kept, for photos of this size at this magnification.`),
      (error: Error) => setMessage(`The profile was not kept: ${error.message || error.name}`),
    );

  return (
    <>
      {fitting.map((profile) => (
        <button key={profile.name} type="button" onClick={() => onScale(profile.mm_per_pixel)}>
          Use the scale of {profile.name}
        </button>
      ))}
      {scale && !isFramed && (
        <>
          <Text label="Name of this device" value={name} onInput={setName} />
          <button type="button" disabled={!name.trim()} onClick={() => keep(scale)}>
            Keep its scale
          </button>
        </>
      )}
      <p class="small" role="status">
        {message || "The Ruler tool sets the scale from a ruler in the photo."}
      </p>
    </>
  );
}

export function Settings({ measurements, current }: Editing & { measurements: Measurements }) {
  const [{ image }, { photo }] = [measurements, current];
  const commands = useCommands();
  const options = photo?.options ?? {};
  const onScale = (scale?: number) => commands.correctPhoto({ mm_per_pixel: scale });
  const scale = image.mm_per_pixel ? `${image.mm_per_pixel} mm per pixel` : "no scale";
  return (
    <Fold card title="Photo and scale" gist={`${MODALITIES[image.modality]}, ${scale}`}>
      <div class="fields">
        <Choice
          label="Kind of photo"
          choices={MODALITIES}
          value={options.modality ?? image.modality}
          onChange={(modality) => commands.correctPhoto({ modality })}
        />
        <Quantity
          label="Cancers in your clinic, %"
          range={[1, 99]}
          value={
            options.prevalence ? Number((options.prevalence * 100).toPrecision(10)) : undefined
          }
          units={/^%$/}
          onChange={(percentage) => commands.setPrevalence(percentage && percentage / 100)}
        />
        <Quantity
          label="Scale, mm per pixel"
          range={[0.0001, 10]}
          units={MILLIMETRES}
          value={options.mm_per_pixel ?? undefined}
          onChange={onScale}
        />
        <Profiles image={image} onScale={onScale} />
      </div>
      {!image.mm_per_pixel && current.image && (
        <ScaleOffers
          image={current.image}
          chord={measurements.lesion.longest_chord}
          onScale={onScale}
        />
      )}
    </Fold>
  );
}
