// node joints.js FILE.fbx|FILE.glb < {"reader": "three" | "babylon", "times": [...]}
// Plays the file. Prints, for each node's name, where it is in the world at each time, in the reader's own units.
import { readFileSync } from "node:fs";

const { reader, times } = JSON.parse(readFileSync(0, "utf8"));
const bytes = new Uint8Array(readFileSync(process.argv[2]));
const suffix = process.argv[2].slice(-4);

// Each gives a function from a time to [name, position] pairs.
async function three() {
  const { AnimationMixer, LoadingManager, LoopOnce, Texture, Vector3 } = await import("three");
  let scene, animations;
  if (suffix === ".fbx") {
    const { FBXLoader } = await import("three/addons/loaders/FBXLoader.js");
    globalThis.window = { URL }; // for embedded pictures, which Node cannot decode
    const manager = new LoadingManager().addHandler(/./, { setPath() {}, load: () => new Texture() });
    scene = new FBXLoader(manager).parse(bytes.buffer, "");
    animations = scene.animations;
  } else {
    const { GLTFLoader } = await import("three/addons/loaders/GLTFLoader.js");
    const loader = new GLTFLoader().register(() => ({ name: "EXT_texture_webp", loadTexture: async () => new Texture() }));
    ({ scene, animations } = await loader.parseAsync(bytes.buffer, ""));
  }
  const mixer = new AnimationMixer(scene);
  const action = mixer.clipAction(animations[0]).setLoop(LoopOnce);
  action.clampWhenFinished = true;
  return (time) => {
    action.reset().play();
    mixer.setTime(time);
    const found = [];
    scene.traverse((node) => {
      const name = node.userData.originalName ?? node.userData.name;
      // The FBX loader copies a bone, below itself, for each further skin.
      if (name && !(node.isBone && node.ID && node.ID === node.parent?.ID))
        found.push([name, node.getWorldPosition(new Vector3()).toArray()]);
    });
    return found;
  };
}

async function babylon() {
  const { NullEngine } = await import("@babylonjs/core/Engines/nullEngine.js");
  const { Scene } = await import("@babylonjs/core/scene.js");
  const { AppendSceneAsync } = await import("@babylonjs/core/Loading/sceneLoader.js");
  const { Logger } = await import("@babylonjs/core/Misc/logger.js");
  await import("@babylonjs/core/Materials/standardMaterial.js");
  await import(suffix === ".fbx" ? "@babylonjs/loaders/FBX/index.js" : "@babylonjs/loaders/glTF/2.0/glTFLoader.js");
  Logger.LogLevels = Logger.ErrorLogLevel;
  const scene = new Scene(new NullEngine());
  scene.useRightHandedSystem = true;
  const source = `data:;base64,${Buffer.from(bytes).toString("base64")}`;
  await AppendSceneAsync(source, scene, { pluginExtension: suffix, pluginOptions: { gltf: { skipMaterials: true } } });
  const [group] = scene.animationGroups;
  group.start().pause();
  return (time) => {
    group.goToFrame(time * group.targetedAnimations[0].animation.framePerSecond);
    return scene.transformNodes.map((node) => [node.name, node.computeWorldMatrix(true).getTranslation().asArray()]);
  };
}

const at = await { three, babylon }[reader]();
const frames = times.map(at);
console.log(JSON.stringify({ names: frames[0].map(([name]) => name), places: frames.map((all) => all.map(([, p]) => p)) }));
process.exit(0);
