import type { Engine } from "../engine/engine";
import { serialiseCase } from "../state/caseFile";
import type { RecordContent } from "../state/caseStore";
import type { Shared } from "./protocol";

export async function prepareShare(
  record: Pick<RecordContent, "patient" | "images">,
  engine: Engine,
  { visitIds, ...contents }: { lesionId?: string; visitIds: string[]; withImages: boolean },
): Promise<Shared> {
  const file = await serialiseCase(record, engine, contents);
  const fhir = await engine.call("export_fhir", { file, visit_ids: visitIds, with_media: true });
  return { case: JSON.parse(await file.text()), fhir };
}
