# An animal's lengths are in trunks, from hip to shoulder. docs/animals.md explains each key.
format: 1
creatures:
  human: {about: A person., figure: human, height: 1.75, stance: stand}

  animal:
    about: Anything on four legs.
    figure: quadruped
    stance: four_stand
    gaits: [four_walk, four_trot, four_canter, four_gallop]

  dog:
    is: animal
    about: A Labrador.
    height: 0.83
    gaits: &springing [four_walk, four_trot, four_canter, four_rotary_gallop]
    coats: ["#d2a868", "#2a2522", "#5a3a26", "#e0c79a"]
    shape: {legs: 0.98, arch: 0, hoof: 0.5, chest: [0.2, 0.54], waist: 0.66, bone: 1.1, neck: [0.38, 44, 0.15],
            head: [0.5, 8, 0.135], muzzle: [0.44, 0.52], ears: [0.25, 0.075, 172], tail: [0.68, -32, 42, 0.042]}

  cat:
    is: animal
    about: A house cat.
    height: 0.36
    gaits: *springing
    coats: ["#77767a", "#26242a", "#c98a45", "#e6e0d6"]
    shape: {legs: 0.82, arch: 0.45, hoof: 0.45, chest: [0.17, 0.43], waist: 0.92, bone: 1.0, neck: [0.26, 32, 0.12],
            head: [0.31, 6, 0.135], muzzle: [0.22, 0.45], ears: [0.16, 0.06, 18], tail: [0.95, -25, 120, 0.036]}

  horse:
    is: animal
    about: A riding horse.
    height: 2.05
    coats: ["#7a4524", "#a0602c", "#3a2a22", "#b9b4ac"]
    hair: "#1e1714"
    shape: {legs: 1.1, arch: -0.35, hoof: 1, chest: [0.235, 0.62], waist: 0.84, bone: 1.1, neck: [0.68, 46, 0.19],
            head: [0.56, 42, 0.118], muzzle: [0.55, 0.6], ears: [0.15, 0.032, 10], tail: [0.85, -42, -58, 0.045],
            brush: 1.0, mane: 0.065}

  deer:
    is: animal
    about: A red deer hind.
    height: 1.42
    coats: ["#a9703f", "#96633a", "#b98551", "#7f5433"]
    belly: "#e2d3b8"
    shape: {legs: 1.2, arch: 0.2, hoof: 0.95, chest: [0.19, 0.52], waist: 0.8, bone: 0.8, neck: [0.56, 56, 0.125],
            head: [0.42, 16, 0.1], muzzle: [0.5, 0.48], ears: [0.24, 0.05, 46], tail: [0.2, -45, -30, 0.04], brush: 0.4}

  stag:
    is: deer
    height: 1.95
    shape: {legs: 1.2, arch: 0.2, hoof: 0.95, chest: [0.21, 0.56], waist: 0.78, bone: 0.85, neck: [0.54, 56, 0.15],
            head: [0.42, 16, 0.1], muzzle: [0.5, 0.48], ears: [0.2, 0.045, 60], tail: [0.2, -45, -30, 0.04], antlers: 0.6}

  tiger:
    is: animal
    about: A tiger.
    height: 1.15
    gaits: [tiger_walk, four_trot, four_canter, four_rotary_gallop]
    coats: ["#d9822b", "#cf7424", "#e0953f"]
    belly: "#efe6d4"
    hair: "#1d1512"
    shape: {legs: 0.8, arch: -0.1, hoof: 0.4, chest: [0.18, 0.46], waist: 0.88, bone: 1.3, neck: [0.3, 16, 0.15],
            head: [0.38, 10, 0.14], muzzle: [0.32, 0.55], ears: [0.09, 0.045, 30], tail: [0.9, -62, 85, 0.032], stripes: 13}
