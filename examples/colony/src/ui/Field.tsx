import { useResource, useWorld } from 'hookwright/react';
import { type PointerEvent, useEffect, useRef } from 'react';
import { press } from '../game/orders.ts';
import { resize, Scene } from '../view/scene.ts';

/** Where Pixi's canvas is shown. */
export function Field() {
  const world = useWorld();
  const scene = useResource(Scene, (whole) => whole);
  const field = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = field.current as HTMLDivElement;
    const resizes = new ResizeObserver(() => resize(scene, element.getBoundingClientRect()));
    element.append(scene.pixi.canvas);
    resizes.observe(element);
    resizes.observe(document.body);
    return () => resizes.disconnect();
  }, [scene]);

  function onPointerDown({ clientX, clientY, button }: PointerEvent): void {
    if (button === 0) press(world, scene.camera.toLocal({ x: clientX, y: clientY }));
  }

  return <div className="field" ref={field} onPointerDown={onPointerDown} />;
}
