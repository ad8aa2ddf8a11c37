import { Fold } from "../../components/Fold";
import type { Checklist, Measurements, Span } from "../../generated/core";
import { Answers, type Editing } from "./Answer";

const range = ([least, most]: Span) => (least === most ? `${least}` : `${least} to ${most}`);

function term({ count, points }: Checklist["items"][number]): string {
  if (points) return `${count[0] === count[1] ? count[0] : `(${range(count)})`} × ${points}`;
  return count[0] === count[1] ? (count[0] ? "yes" : "no") : "unknown";
}

function Sheet({ name, list, ...editing }: Editing & { name: string; list: Checklist }) {
  if (!list.applies) {
    return (
      <p class="inapplicable">
        {list.title} <span class="small">{list.why_not}</span>
      </p>
    );
  }
  return (
    <Fold title={list.title} gist={editing.current.photoReview?.checklist_texts[name]}>
      <dl class="quantities">
        {list.items.map((item) => (
          <div key={item.label}>
            <dt>{item.label}</dt>
            <dd>{term(item)}</dd>
          </div>
        ))}
        <div class="sum">
          <dt>{list.rule}</dt>
          <dd>{range(list.score)}</dd>
        </div>
      </dl>
      <Answers names={[...new Set(list.items.flatMap(({ asks }) => asks))]} {...editing} />
    </Fold>
  );
}

export function Checklists({ measurements, ...editing }: Editing & { measurements: Measurements }) {
  const lists = Object.values(measurements.checklists);
  const count = (test: (list: Checklist) => unknown) => lists.filter(test).length;
  const gist = `${count((list) => list.positive)} of ${count((list) => list.applies)} positive, ${count((list) => list.confirmed)} confirmed`;
  return (
    <Fold card title="Checklists" gist={gist}>
      <p class="small">
        A score is a range while items are unknown. A checklist moves the advice only when it is
        positive on what you have set, or on a measured size.
      </p>
      {Object.entries(measurements.checklists).map(([name, list]) => (
        <Sheet key={name} {...{ name, list }} {...editing} />
      ))}
      {measurements.findings && <Answers names={["melanocytic"]} {...editing} />}
    </Fold>
  );
}
