import { useEffect, useState } from "preact/hooks";

const ROWS_PER_FRAME = 100;

/** How many rows to render. It grows to `rowCount` over several frames, so that none takes long. */
export function useRowLimit(rowCount: number): number {
  const [limit, setLimit] = useState(ROWS_PER_FRAME);
  useEffect(() => {
    if (limit < rowCount) setLimit(limit + ROWS_PER_FRAME);
    else if (!rowCount) setLimit(ROWS_PER_FRAME);
  }, [limit, rowCount]);
  return limit;
}
