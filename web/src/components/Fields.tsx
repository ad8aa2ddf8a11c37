import type { TargetedEvent } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

export const MILLIMETRES = /^mm(\s*(\/|per)\s*(px|pixel))?$/i;
export const YEARS = /^(y|yrs?|years?( old)?|años?|anos?|ans?|jahre?( alt)?)$/i;
export const PHOTO_TYPES = "image/*,.tif,.tiff,.heic,.heif,.avif,.dcm";

export function Choice<Value extends string>(props: {
  label: string;
  choices: Record<string, string>;
  value?: Value;
  onChange(value?: Value): void;
}) {
  return (
    <label>
      {props.label}
      <select
        value={props.value ?? ""}
        onChange={({ currentTarget }) =>
          props.onChange((currentTarget.value as Value) || undefined)
        }
      >
        {Object.entries(props.choices).map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

/** Text rather than `type=number`, which drops a decimal comma without a word in some locales. */
export function Quantity(props: {
  label: string;
  range: [number, number];
  /** What may follow the number. */
  units?: RegExp;
  placeholder?: string;
  /** Said of a number outside the range. */
  problem?: string;
  value?: number;
  onChange(value?: number): void;
}) {
  const [typed, setTyped] = useState(props.value?.toString() ?? "");
  const [invalid, setInvalid] = useState(false);
  const [least, most] = props.range;
  useEffect(() => {
    setTyped(props.value?.toString() ?? "");
    setInvalid(false);
  }, [props.value]);

  /** Text that is not a number in the range leaves the last value as it was. */
  function commit(text: string) {
    const [, digits, unit = ""] = text.trim().match(/^(\d*[.,]?\d+)\s*(.*)$/) ?? [];
    const number = Number(digits?.replace(",", "."));
    const isValid = number >= least && number <= most && (!unit || props.units?.test(unit));
    setInvalid(Boolean(text.trim()) && !isValid);
    if (!text.trim()) props.onChange(undefined);
    else if (isValid) props.onChange(number);
  }

  return (
    <label>
      {props.label}
      <input
        inputMode="decimal"
        autocomplete="off"
        value={typed}
        placeholder={props.placeholder}
        aria-invalid={invalid}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        onChange={({ currentTarget }) => commit(currentTarget.value)}
      />
      {invalid && (
        <span role="alert">
          {props.problem ??
            `Enter a number from ${least} to ${most}. Until then, ${props.value ?? "none"} is used.`}
        </span>
      )}
    </label>
  );
}

/** It passes on only whole, real dates. Any other gives way to `value` when focus leaves. */
export function DateField(props: {
  label: string;
  value: string;
  isOptional?: boolean;
  onChange(date: string): void;
}) {
  const [typed, setTyped] = useState<string>();
  return (
    <label>
      {props.label}
      <input
        type="date"
        min="1900-01-01"
        max="9999-12-31"
        value={typed ?? props.value}
        onInput={({ currentTarget: { value, validity } }) => {
          setTyped(value);
          if ((value || props.isOptional) && validity.valid) props.onChange(value);
        }}
        onBlur={() => setTyped(undefined)}
      />
    </label>
  );
}

export function Text(props: {
  label: string;
  value: string;
  lines?: number;
  type?: "password";
  onInput(value: string): void;
}) {
  const { label, value, lines, type, onInput } = props;
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: either branch is one
    <label>
      {label}
      {lines ? (
        <textarea
          rows={lines}
          value={value}
          onInput={({ currentTarget }) => onInput(currentTarget.value)}
        />
      ) : (
        <input
          type={type as "password"}
          autocomplete="off"
          value={value}
          onInput={({ currentTarget }) => onInput(currentTarget.value)}
        />
      )}
    </label>
  );
}

/** A button that opens the file picker. */
export function Pick(props: {
  label: string;
  accept?: string;
  disabled?: boolean;
  onFile(file: File): void;
}) {
  const input = useRef<HTMLInputElement>(null);
  function picked({ currentTarget }: TargetedEvent<HTMLInputElement>) {
    if (currentTarget.files?.[0]) props.onFile(currentTarget.files[0]);
    currentTarget.value = ""; // so that the same file can be chosen again
  }
  return (
    <>
      <button type="button" disabled={props.disabled} onClick={() => input.current?.click()}>
        {props.label}
      </button>
      <input
        ref={input}
        type="file"
        accept={props.accept ?? PHOTO_TYPES}
        hidden
        onChange={picked}
      />
    </>
  );
}

/** Any number of the choices. */
export function Checks(props: {
  label: string;
  choices: readonly string[];
  values: readonly string[];
  onChange(values: string[]): void;
}) {
  const { label, choices, values, onChange } = props;
  const toggle = (changed: string) =>
    onChange(choices.filter((choice) => values.includes(choice) !== (choice === changed)));
  return (
    <fieldset class="checks">
      <legend>{label}</legend>
      {choices.map((choice) => (
        <label key={choice}>
          <input
            type="checkbox"
            checked={values.includes(choice)}
            onChange={() => toggle(choice)}
          />
          {choice}
        </label>
      ))}
    </fieldset>
  );
}

export const asChoices = (names: readonly string[]) =>
  Object.fromEntries(names.map((name) => [name, name]));
