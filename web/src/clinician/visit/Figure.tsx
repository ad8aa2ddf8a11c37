import { Swatch } from "../../viewer/LayerBar";

export function Figure({ url, caption }: { url?: string; caption: string }) {
  return (
    <figure>
      <img src={url} alt="" />
      <figcaption>{caption}</figcaption>
    </figure>
  );
}

export function Legend({ legend = {} }: { legend?: Record<string, string> }) {
  return (
    <ul class="legend">
      {Object.entries(legend).map(([name, colour]) => (
        <li key={name}>
          <Swatch colour={colour} /> {name}
        </li>
      ))}
    </ul>
  );
}
