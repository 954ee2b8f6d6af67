import type { RefObject } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { useSize } from './parts.tsx';

const SPARE_ROWS = 4;

interface Window {
  readonly first: number;
  readonly end: number;
  readonly width: number;
  readonly onScroll: () => void;
}

/** Which rows of a long list are in sight, so that only those are drawn. It scrolls to keep `current` among them. */
export function useWindow(
  scroller: RefObject<HTMLElement | null>,
  rows: { count: number; height: number; current: number; head?: number },
): Window {
  const { count, height, current, head = 0 } = rows;
  const size = useSize(scroller);
  const [top, setTop] = useState(0);
  // A scroll is told of a frame later, when another tab may have taken the list's place.
  const onScroll = (): void => setTop(scroller.current?.scrollTop ?? 0);
  useLayoutEffect(() => {
    const element = scroller.current!;
    const [y, room] = [current * height, size.height - head];
    if (y < element.scrollTop || y + 2 * height > element.scrollTop + room)
      element.scrollTop = y + height - 0.7 * room;
    onScroll();
  }, [current, count, size.height]);
  return {
    first: Math.max(0, Math.floor(top / height) - SPARE_ROWS),
    end: Math.min(count, Math.ceil((top + size.height) / height) + SPARE_ROWS),
    width: size.width,
    onScroll,
  };
}
