// node three_mixer.mjs MODEL FIRST-CLIP SECOND-CLIP FRAMES. Prints the CPU seconds for one character, as JSON.
// Each frame crossfades the two clips, works out every joint in the world, and keeps its rotation. There is no IK.
import { readFileSync } from "node:fs";

const modules = new URL("../../tests/node/node_modules/three/", import.meta.url);
const { AnimationMixer, Texture } = await import(new URL("build/three.module.js", modules));
const { GLTFLoader } = await import(new URL("examples/jsm/loaders/GLTFLoader.js", modules));
const [model, first, second, frames] = process.argv.slice(2);

const loader = new GLTFLoader().register(() => ({ name: "EXT_texture_webp", loadTexture: async () => new Texture() }));
const gltf = await loader.parseAsync(new Uint8Array(readFileSync(model)).buffer, "");
const bones = [];
gltf.scene.traverse((node) => node.isBone && bones.push(node));
const mixer = new AnimationMixer(gltf.scene);
const [a, b] = [first, second].map((name) => mixer.clipAction(gltf.animations.find((clip) => clip.name === name)).play());
const keys = new Float32Array(4 * bones.length * frames);

function seconds() {
  const start = process.cpuUsage();
  for (let frame = 0; frame < frames; frame++) {
    b.weight = frame / frames;
    a.weight = 1 - b.weight;
    mixer.update(1 / 30);
    gltf.scene.updateMatrixWorld(true);
    bones.forEach((bone, index) => bone.quaternion.toArray(keys, 4 * (frame * bones.length + index)));
  }
  const used = process.cpuUsage(start);
  return (used.user + used.system) / 1e6;
}

console.log(JSON.stringify({ play: Math.min(...Array.from({ length: 10 }, seconds)) }));
