import { useState } from "preact/hooks";
import { Pick, Text } from "../../components/Fields";
import { readKeyFile } from "../../state/keyring";
import { useAppState } from "../appState";

export function Unlock() {
  const { workspace, commands } = useAppState();
  const [secret, setSecret] = useState("");
  const locked = [...workspace.imports.entries.value.values()].filter(
    ({ isLocked }) => isLocked,
  ).length;
  if (!locked) return null;
  function submit(event: Event) {
    event.preventDefault();
    commands.addKey(secret.trim());
    setSecret("");
  }
  return (
    <form class="card" onSubmit={submit}>
      <h2>Locked referrals: {locked}</h2>
      <div class="fields wide">
        <Text label="Passphrase or clinic key" type="password" value={secret} onInput={setSecret} />
      </div>
      <div class="actions">
        <button type="submit" class="primary" disabled={!secret.trim()}>
          Unlock
        </button>
        <Pick
          label="Use a key file"
          accept=""
          onFile={async (file) => commands.addKey(await readKeyFile(file))}
        />
      </div>
    </form>
  );
}
