// node play.js FILE.glb < {"roles": [...], "times": [...], "boxes": true}
// Plays the file in three.js. For each character and time, prints the world positions of those roles and, when
// asked, the bounding box of the deformed meshes.
import { readFileSync } from "node:fs";
import { AnimationMixer, Box3, LoopOnce, Texture, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const { roles, times, boxes } = JSON.parse(readFileSync(0, "utf8"));

// Node cannot decode images. Taking the WebP plugin's name replaces that plugin, which would try to.
const loader = new GLTFLoader().register(() => ({ name: "EXT_texture_webp", loadTexture: async () => new Texture() }));
const gltf = await loader.parseAsync(new Uint8Array(readFileSync(process.argv[2])).buffer, "");

const characters = [];
gltf.scene.traverse((top) => {
  if (top.userData.kind !== "character") return;
  const joints = new Map();
  top.traverse((node) => roles.includes(node.userData.role) && joints.set(node.userData.role, node));
  const positions = Object.fromEntries([...joints.keys()].map((role) => [role, []]));
  // The loader renames nodes to make them unique, and keeps the file's name in userData.
  characters.push({ top, joints, name: top.userData.name, result: { positions, boxes: [] } });
});

const mixer = new AnimationMixer(gltf.scene);
const action = mixer.clipAction(gltf.animations[0]).setLoop(LoopOnce);
action.clampWhenFinished = true;
for (const time of times) {
  action.reset().play();
  mixer.setTime(time);
  gltf.scene.updateMatrixWorld(true);
  for (const { top, joints, result } of characters) {
    for (const [role, joint] of joints) result.positions[role].push(joint.getWorldPosition(new Vector3()).toArray());
    if (!boxes) continue;
    const box = new Box3().setFromObject(top, true);
    result.boxes.push([box.min.toArray(), box.max.toArray()]);
  }
}
console.log(JSON.stringify(Object.fromEntries(characters.map(({ name, result }) => [name, result]))));
