import { useId } from "preact/hooks";

/** One of a few answers. */
export function Radios<Value extends string>(props: {
  legend: string;
  choices: Record<Value, string>;
  value: Value | null;
  onChange(value: Value): void;
}) {
  const name = useId();
  return (
    <fieldset class="options">
      <legend>{props.legend}</legend>
      {(Object.keys(props.choices) as Value[]).map((value) => (
        <label key={value}>
          <input
            type="radio"
            name={name}
            checked={value === props.value}
            onChange={() => props.onChange(value)}
          />
          {props.choices[value]}
        </label>
      ))}
    </fieldset>
  );
}
