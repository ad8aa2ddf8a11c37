import { useState } from "preact/hooks";
import { DateField, Pick, Text } from "../../components/Fields";
import type { OpenRecord } from "../../state/caseStore";
import { getSource } from "../../state/images";
import { useAppState } from "../appState";
import { Picture } from "../Picture";
import { OverviewComparison } from "../visit/OverviewComparison";

/** Photos of parts of the body, kept with the patient. Any two can be compared. */
export function Overviews({ record }: { record: OpenRecord }) {
  const { workspace, commands } = useAppState();
  const [comparedIds, setComparedIds] = useState<string[]>([]);
  const overviews = record.patient.overviews.toSorted((a, b) => a.date.localeCompare(b.date));
  const [before, after] = overviews.flatMap(({ id, date, photo }) => {
    const image = record.images[photo.id];
    return image && comparedIds.includes(id) ? { name: date, photo: getSource(image) } : [];
  });
  const toggle = (id: string) =>
    setComparedIds(
      comparedIds.includes(id)
        ? comparedIds.filter((each) => each !== id)
        : [...comparedIds.slice(-1), id],
    );

  return (
    <section class="card">
      <header>
        <h2>Overview photos</h2>
        <Pick label="Add an overview" onFile={commands.addOverview} />
      </header>
      <p class="small">
        Tick two of the same part of the body, in the same pose, to look for new moles.
      </p>
      <ul class="gallery">
        {overviews.map(({ id, date, description, photo }) => (
          <li key={id} class="fields wide">
            <Picture image={record.images[photo.id]} description={`Overview of ${date}`} />
            <Text
              label="Part of the body"
              value={description}
              onInput={(text) => commands.editOverview(id, { description: text })}
            />
            <DateField
              label="Taken on"
              value={date}
              onChange={(day) => commands.editOverview(id, { date: day })}
            />
            <div class="checks">
              <label>
                <input
                  type="checkbox"
                  checked={comparedIds.includes(id)}
                  onChange={() => toggle(id)}
                />
                Compare
              </label>
              <button type="button" class="link" onClick={() => commands.removeOverview(id)}>
                Remove
              </button>
            </div>
          </li>
        ))}
      </ul>
      {before && after && <OverviewComparison engine={workspace.engine} {...{ before, after }} />}
    </section>
  );
}
