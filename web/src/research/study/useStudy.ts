import { useMemo } from "preact/hooks";
import type { Engine } from "../../engine/engine";
import { StudyStore } from "./studyStore";

export const useStudy = (engine: Engine) => useMemo(() => new StudyStore(engine), [engine]);
