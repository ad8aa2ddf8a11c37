import { useState } from "preact/hooks";
import { encode } from "uqr";
import { Pick, Text } from "../../components/Fields";
import { Icon } from "../../components/Icon";
import { save } from "../../components/save";
import { generateKey } from "../../engine/encryption";
import { readKeyFile } from "../../state/keyring";
import { useAppState } from "../appState";

function QrCode({ text }: { text: string }) {
  const { data, size } = encode(text, { ecc: "M", border: 4 });
  const squares = data.flatMap((row, y) =>
    row.map((isDark, x) => (isDark ? `M${x},${y}h1v1h-1z` : "")),
  );
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label="The link as a QR code">
      <rect width={size} height={size} fill="#fff" />
      <path d={squares.join("")} fill="#000" />
    </svg>
  );
}

function PatientLink({ recipient }: { recipient: string }) {
  const [reference, setReference] = useState("");
  const link = new URL(`?mode=patient&recipient=${recipient}`, location.href);
  link.hash =
    reference.trim() && `${new URLSearchParams({ reference: reference.trim().slice(0, 200) })}`;
  return (
    <>
      <p>
        Public key: <code>{recipient}</code>
      </p>
      <div class="fields">
        <Text label="For one patient: their reference" value={reference} onInput={setReference} />
        <button type="button" onClick={() => print()}>
          <Icon name="print" /> Print the code
        </button>
      </div>
      <div class="handout">
        <h3>Send photos of your skin to your clinic</h3>
        <p>
          Point your phone’s camera at this code, or open the link. Only your clinic can open what
          you send.
        </p>
        {reference && (
          <p>
            This code is for <bdi>{reference}</bdi>.
          </p>
        )}
        <QrCode text={link.href} />
        <code>{link.href}</code>
      </div>
    </>
  );
}

export function ClinicKey() {
  const { workspace, commands } = useAppState();
  const [failure, setFailure] = useState("");
  const recipient = workspace.keyring.recipient.value;

  async function run(work: () => Promise<unknown>) {
    setFailure("");
    await work().catch((error: Error) => setFailure(error.message));
  }

  const createKey = () =>
    run(async () => {
      const key = await generateKey();
      save(`# public key: ${key.recipient}\n${key.secret}\n`, "dermalens-clinic-key.txt");
      await commands.addKey(key.secret);
    });

  const loadKey = (file: File) =>
    run(async () => {
      if (!(await commands.addKey(await readKeyFile(file))))
        throw new Error(`${file.name} holds no clinic key.`);
    });

  return (
    <section class="card">
      <h2>Clinic key</h2>
      <p class="small">
        Patients and colleagues lock referrals with its public half. The secret half is saved as a
        file, and is kept nowhere else: back it up, because nothing else opens those referrals.
      </p>
      <div class="actions">
        <Pick label="Load your key file" accept="" onFile={loadKey} />
        <button type="button" onClick={createKey}>
          Make and save a new key
        </button>
      </div>
      {failure && <p role="alert">{failure}</p>}
      {recipient && <PatientLink recipient={recipient} />}
    </section>
  );
}
