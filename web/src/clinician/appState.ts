import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Commands } from "../state/commands";
import type { Workspace } from "../state/workspace";

export interface AppState {
  workspace: Workspace;
  commands: Commands;
}

export const AppStateContext = createContext<AppState | undefined>(undefined);

export const useAppState = () => useContext(AppStateContext) as AppState;
export const useCommands = () => useAppState().commands;
