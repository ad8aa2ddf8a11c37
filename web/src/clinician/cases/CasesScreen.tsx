import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Text } from "../../components/Fields";
import type { Selection } from "../../state/selection";
import type { ListedRow } from "../../state/worklist";
import type { Rows } from "../useRows";
import { Backup } from "./Backup";
import { ClinicKey } from "./ClinicKey";
import { KeptCases } from "./KeptCases";
import { Audit, AwaitedHistology, Recalls } from "./Outcomes";
import { Unlock } from "./Unlock";
import { Worklist } from "./Worklist";

/** So that "ab 12-34" finds "AB1234". */
const normalise = (text: string) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

export function CasesScreen(props: {
  rows: Rows;
  onOpen(selection: Selection): void;
  children: ComponentChildren;
}) {
  const { onOpen } = props;
  const [query, setQuery] = useState("");
  const { listed, archived } = props.rows;
  const rows = [...listed, ...archived];
  const isMatch = ({ title }: ListedRow) => !query || normalise(title).includes(normalise(query));
  return (
    <main class="research">
      <Unlock />
      {rows.length > 1 && (
        <div class="fields search">
          <Text label="Search by reference" value={query} onInput={setQuery} />
          {query && <p role="status">Found: {rows.filter(isMatch).length}</p>}
        </div>
      )}
      <Worklist rows={listed} shownRows={listed.filter(isMatch)} onOpen={onOpen} />
      <Recalls {...{ rows, onOpen }} />
      <AwaitedHistology {...{ rows, onOpen }} />
      <Audit {...{ rows, onOpen }} />
      <KeptCases rows={archived.filter(isMatch)} onOpen={onOpen} />
      <Backup />
      <ClinicKey />
      {props.children}
    </main>
  );
}
