import type { ComponentChildren, JSX } from 'preact';
import { printable } from '../../printable.ts';

export interface Option<T> {
  value: T;
  label: ComponentChildren;
  count?: number;
  hint?: string;
}

interface ChoiceProps<T> {
  label: string;
  options: Option<T>[];
  value: T;
  onChange(value: T): void;
  look?: 'segments' | 'tabs';
}

export function Choice<T>({ label, options, value, onChange, look = 'segments' }: ChoiceProps<T>): JSX.Element {
  return (
    <div class={look} role="group" aria-label={label}>
      {options.map((option) => (
        <button aria-pressed={option.value === value} title={option.hint} onClick={() => onChange(option.value)}>
          {option.label}
          {'count' in option && <span class="count">{option.count}</span>}
        </button>
      ))}
    </div>
  );
}

export function Menu({ label, options, value, onChange }: ChoiceProps<string>): JSX.Element {
  return (
    <select aria-label={label} value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
      {options.map((option) => (
        <option value={option.value}>{option.label}</option>
      ))}
    </select>
  );
}

/** A sentence, with its `code` set as such. */
export function Prose({ text }: { text: string }): JSX.Element {
  const parts = printable(text).split(/`(`[^`]*`|[^`]+)`/);
  return <>{parts.map((part, i) => (i % 2 === 1 ? <code>{part}</code> : part))}</>;
}

export const classes = (...names: (string | false | undefined)[]): string => names.filter(Boolean).join(' ');
