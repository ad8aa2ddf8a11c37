const PATHS = {
  lock: "M6 11h12v9H6zM8.5 11V7.5a3.5 3.5 0 0 1 7 0V11",
  image: "M4 5h16v14H4zM4 16l5-5 4 4 2.5-2.5L20 17M15.5 9h.01",
  camera: "M3.5 8h4L9 5.5h6L16.5 8h4v11h-17zM12 10a3.2 3.2 0 1 0 .01 0",
  alert: "M12 4 2.8 19.5h18.4zM12 10v4.5M12 17h.01",
  info: "M12 3a9 9 0 1 0 .01 0M12 11v5.5M12 7.7h.01",
  plus: "M12 6v12M6 12h12",
  minus: "M6 12h12",
  fit: "M4.5 9V4.5H9M15 4.5h4.5V9M19.5 15v4.5H15M9 19.5H4.5V15",
  undo: "M9 6 4.5 10.5 9 15M5 10.5h9a4.5 4.5 0 0 1 0 9h-2",
  redo: "M15 6l4.5 4.5L15 15M19 10.5h-9a4.5 4.5 0 0 0 0 9h2",
  print: "M7 9V4h10v5M7 17H4V9h16v8h-3M7 14h10v6H7z",
  save: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 19.5h14",
};

export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
