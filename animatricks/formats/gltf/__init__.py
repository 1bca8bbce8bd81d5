"""glTF 2.0, as .glb, .gltf and .vrm."""
