import { pointer } from "d3-selection";
import { useState } from "preact/hooks";
import type { BodyLocation, Point, Side } from "../generated/core";
import {
  BODY_VIEWS,
  type BodyView,
  computeCentre,
  describeRegion,
  formatPath,
  locatePin,
  type Region,
  VIEW_WIDTH,
} from "./bodyRegions";
import { Choice } from "./Fields";

export interface Pin {
  label: string;
  location: BodyLocation;
  isSelected: boolean;
}

interface Props {
  pins: Pin[];
  /** The titles of the views and the sides in a patient's language. There is then no list. */
  words?: Record<BodyView | Side, string>;
  onPin?(entries: ReturnType<typeof locatePin>): void;
}

/** A tap pins the selected lesion. The list of regions does the same for the keyboard. */
export function BodyMap({ pins, words, onPin }: Props) {
  const selected = pins.find(({ isSelected }) => isSelected)?.location;
  const [view, setView] = useState<BodyView>(selected?.view ?? "front");
  const { height, regions, labels } = BODY_VIEWS[view];
  const names = regions.map((region) => describeRegion(region));
  const pin = (region: Region, point: Point) => onPin?.(locatePin(view, region, point));
  const selectedIndex =
    selected?.view === view ? names.indexOf(selected.description.toLowerCase()) : -1;

  return (
    <div class="body-map">
      <fieldset class="segments" aria-label={words ? undefined : "View of the body"}>
        {(Object.keys(BODY_VIEWS) as BodyView[]).map((name) => {
          const count = pins.filter(({ location }) => location.view === name).length;
          return (
            <button
              key={name}
              type="button"
              aria-pressed={name === view}
              onClick={() => setView(name)}
            >
              {words?.[name] ?? BODY_VIEWS[name].title}
              {count > 0 && ` (${count})`}
            </button>
          );
        })}
      </fieldset>
      <svg viewBox={`0 0 ${VIEW_WIDTH} ${height}`} aria-hidden="true">
        {regions.map((region, index) => (
          // biome-ignore lint/a11y/noStaticElementInteractions: the list below serves the keys
          <path
            key={names[index]}
            data-region={names[index]}
            d={formatPath(region)}
            onClick={(event) => pin(region, pointer(event, event.currentTarget))}
          />
        ))}
        {labels.map(([text, x, y]) => (
          <text key={text} {...{ x, y }}>
            {words?.[text.split(" ")[0] as Side] ?? text}
          </text>
        ))}
        {pins.map(
          ({ label, location, isSelected }) =>
            location.view === view && (
              <g
                key={label}
                class={isSelected ? "pin selected" : "pin"}
                transform={`translate(${location.x * VIEW_WIDTH} ${location.y * height})`}
              >
                <circle r="7" />
                <text y="3">{label}</text>
              </g>
            ),
        )}
      </svg>
      {!words && (
        <div class="fields wide">
          <Choice
            label="Tap the map, or choose a region"
            choices={{
              ...Object.fromEntries(names.entries()),
              "": selected?.description ?? "Not pinned",
            }}
            value={selectedIndex < 0 ? undefined : `${selectedIndex}`}
            onChange={(index) => {
              const region = regions[Number(index)];
              if (region) pin(region, computeCentre(region));
            }}
          />
        </div>
      )}
    </div>
  );
}
