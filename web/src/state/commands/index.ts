/** Every way in which the page's state changes. Buttons and shortcuts call the same commands. */
import type { Workspace } from "../workspace";
import { createEditCommands } from "./edits";
import { createRecordCommands } from "./records";

export const createCommands = (workspace: Workspace) => ({
  ...createRecordCommands(workspace),
  ...createEditCommands(workspace),
});

export type Commands = ReturnType<typeof createCommands>;
