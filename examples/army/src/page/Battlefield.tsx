import { Canvas, useFrame, useThree } from '@react-three/fiber';
import { useEffect, useMemo, useRef } from 'react';
import { DynamicDrawUsage, InstancedBufferAttribute, type InstancedMesh } from 'three';
import { MapControls } from 'three/addons/controls/MapControls.js';
import { type Instances, Picture } from '../battle/components.ts';
import { FRAGMENT_SHADER, HAZE, LOOKS, type Look, vertexShader } from './looks.ts';
import type { Show } from './show.ts';

/** The attributes' arrays are those that the simulation packs, so nothing is copied on the way to WebGL. */
function Crowd({ instances, look }: { instances: Instances; look: Look }) {
  const mesh = useRef<InstancedMesh>(null);
  const [geometry, matrices, tints] = useMemo(() => {
    const matrices = new InstancedBufferAttribute(instances.matrices, 16).setUsage(DynamicDrawUsage);
    const tints = new InstancedBufferAttribute(instances.tints, 1).setUsage(DynamicDrawUsage);
    return [look.shape().setAttribute('tint', tints), matrices, tints];
  }, [instances, look]);
  useEffect(() => () => geometry.dispose(), [geometry]);

  useFrame(() => {
    if (mesh.current) mesh.current.count = instances.count;
    for (const attribute of [matrices, tints]) {
      attribute.addUpdateRange(0, Math.max(1, instances.count) * attribute.itemSize);
      attribute.needsUpdate = true;
    }
  });
  return (
    <instancedMesh ref={mesh} args={[geometry, undefined, 0]} frustumCulled={false}>
      {/* As a prop, it would be copied once. */}
      <primitive object={matrices} attach="instanceMatrix" />
      <shaderMaterial vertexShader={vertexShader(look)} fragmentShader={FRAGMENT_SHADER} />
    </instancedMesh>
  );
}

/** Drag to move, and scroll or pinch to come closer. */
function Controls({ depth }: { depth: number }) {
  const camera = useThree((state) => state.camera);
  const canvas = useThree((state) => state.gl.domElement);
  useEffect(() => {
    const controls = new MapControls(camera, canvas);
    Object.assign(controls, {
      minDistance: 12,
      maxDistance: 6 * depth,
      maxPolarAngle: 1.35,
      maxTargetRadius: 2 * depth,
    });
    controls.target.set(-1.1 * depth, 0, 0);
    controls.update();
    return () => controls.dispose();
  }, [camera, canvas, depth]);
  return null;
}

export function Battlefield({ show: { world, depth } }: { show: Show }) {
  const picture = world.resource(Picture);
  return (
    <Canvas flat camera={{ up: [0, 0, 1], position: [-1.1 * depth - 95, -45, 62], fov: 50, near: 2, far: 12 * depth }}>
      <color attach="background" args={[HAZE]} />
      <gridHelper args={[8 * depth, Math.round(depth / 3), '#2b323c', '#232931']} rotation-x={Math.PI / 2} />
      <Crowd instances={picture.hulls} look={LOOKS.hulls} />
      <Crowd instances={picture.turrets} look={LOOKS.turrets} />
      <Crowd instances={picture.shots} look={LOOKS.shots} />
      <Controls depth={depth} />
    </Canvas>
  );
}
