# Changes of posture. docs/objects.md gives the keys. Lengths are in legs, with +x to the left and +z ahead.
format: 1
contact_clips:
  crouching_down:
    about: Onto the balls of the feet, with the hands on the thighs.
    keys:
      0.3: {feet: hold}
      0.55: {hips: {at: [0, 0.76, -0.17], turn: [24, 0, 0]}, trunk: [14, 0, 0], head: [-8, 0, 0]}
      0.8: {hands: &on-knee {in: right_thigh, at: [0, -0.1, 0.028], turn: [84, 0, 0]}}
      1.15: {hips: {at: [0, 0.3, -0.11], turn: [20, 0, 0]}, trunk: [24, 0, 0], head: [-24, 0, 0],
        feet: {turn: [34, -7, 0], knee: [-14, 0]}}
      1.5: {hips: {at: [0, 0.31, -0.1], turn: [15, 0, 0]}, trunk: [20, 0, 0], head: [-26, 0, 0], hands: *on-knee}

  rising_from_crouch:
    keys:
      0.3: {hips: {at: [0, 0.37, -0.11], turn: [28, 0, 0]}, trunk: [22, 0, 0], head: [-22, 0, 0]}
      0.55: {hands: *on-knee}
      0.75: {hips: {at: [0, 0.8, -0.14], turn: [24, 0, 0]}, trunk: [12, 0, 0], head: [-16, 0, 0], feet: stand}
      1.35: &standing {hips: stand, trunk: [2, 0, 0], head: [0, 0, 0], feet: stand, hands: stand}

  onto_one_knee:
    about: The right foot steps back and its knee comes down, while the left hand bears on the left thigh.
    keys:
      0.25: &unweighting {hips: {at: [0.05, 0.98, -0.01], turn: [5, 0, 0]}, trunk: [5, 0, 0], head: [12, 0, 0], right_foot: hold}
      0.8: &stepped-back {hips: {at: [0.05, 0.85, -0.16], turn: [18, -5, 0]}, trunk: [10, 0, 0], head: [4, 0, 0], rests: [],
        right_foot: {at: [-0.12, 0, -0.72], turn: [48, 0, 0], knee: [0, 0]}, right_hand: stand}
      1.05: &hand-to-knee {left_hand: &on-left-knee {in: left_thigh, at: [0, -0.17, 0.026], turn: [92, 0, 0]}}
      1.5: &one-knee {hips: {at: [0.02, 0.45, -0.2], turn: [16, 0, 0]}, trunk: [14, 0, 0], head: [-8, 0, 0],
        right_foot: {turn: [74, 0, 0]}, left_foot: {knee: [6, 0]}, rests: [right_knee]}

  kneeling_down:
    about: The same, and then the left knee.
    keys:
      0.25: *unweighting
      0.8: *stepped-back
      1.05: *hand-to-knee
      1.5: *one-knee
      1.7: {hips: {at: [-0.05, 0.45, -0.18], turn: [14, 0, 0]}, left_foot: hold, left_hand: *on-left-knee, right_hand: stand}
      2.05: {left_foot: {at: [0.17, 0.05, -0.45], turn: [50, 0, 0]}}
      2.35: {hips: {at: [-0.02, 0.45, -0.17], turn: [12, 0, 0]}, trunk: [8, 0, 0],
        left_foot: {at: [0.13, 0, -0.72], turn: [74, 0, 0], knee: [3, 0]}, rests: [left_knee, right_knee]}
      2.8: &kneeling {hips: {at: [0, 0.45, -0.15], turn: [4, 0, 0]}, trunk: [3, 0, 0], head: [0, 0, 0],
        hands: {in: right_thigh, at: [-0.03, 0.09, 0.035], turn: [82, 0, 12]}}

  kneeling_from_crouch:
    about: The knees tip forwards to the floor, and the hips rise over them.
    root: {at: [0, 0, 0.72]}
    keys:
      0.35: {hips: {at: [0, 0.3, 0.06], turn: [14, 0, 0]}, trunk: [18, 0, 0], head: [-10, 0, 0], rests: []}
      0.75: {hips: {at: [0, 0.29, 0.36], turn: [16, 0, 0]}, trunk: [12, 0, 0], feet: {turn: [74, -3, 0], knee: [-3, 0]},
        hands: {in: right_thigh, at: [-0.015, 0, 0.028], turn: [84, 0, 8]}, rests: [left_knee, right_knee]}
      1.45: {<<: *kneeling, hips: {in: end, at: [0, 0.45, -0.15], turn: [4, 0, 0]}}

  crouching_from_knees:
    root: {at: [0, 0, -0.72]}
    keys:
      0: {rests: [left_knee, right_knee]}
      0.65: {hips: {in: end, at: [0, 0.29, 0.36], turn: [18, 0, 0]}, trunk: [14, 0, 0], head: [-8, 0, 0], feet: hold,
        hands: {in: right_thigh, at: [-0.015, 0, 0.028], turn: [84, 0, 8]}, rests: [left_knee, right_knee]}
      0.95: {hips: {in: end, at: [0, 0.29, 0.06], turn: [20, 0, 0]}, rests: []}
      1.45: {hips: {in: end, at: [0, 0.31, -0.1], turn: [15, 0, 0]}, trunk: [20, 0, 0], head: [-26, 0, 0], hands: *on-knee,
        feet: {turn: [34, -7, 0], knee: [-14, 0]}}

  knee_up:
    about: From both knees to the right one.
    keys:
      0: {rests: [left_knee, right_knee]}
      0.25: {hips: {at: [-0.06, 0.45, -0.17], turn: [9, 0, 0]}, trunk: [6, 0, 0], left_foot: hold}
      0.6: {left_foot: {at: [0.2, 0.05, -0.42], turn: [48, 0, 0], knee: [10, 0]}, rests: [right_knee]}
      0.95: {left_foot: {at: [0.13, 0, 0], turn: [0, 7, 0], knee: [6, 0]}, right_hand: stand}
      1.1: {hips: {at: [0.02, 0.45, -0.18], turn: [16, 0, 0]}, trunk: [14, 0, 0], head: [-8, 0, 0], left_hand: *on-left-knee}

  rising_from_one_knee:
    about: It leans over the left foot and pushes on that thigh.
    keys:
      0: {rests: [right_knee]}
      0.25: {hips: {at: [0.04, 0.47, -0.15], turn: [28, 0, 0]}, trunk: [17, 0, 0], head: [-16, 0, 0], rests: [], right_hand: stand}
      0.65: {left_hand: *on-left-knee}
      0.8: {hips: {at: [0.06, 0.83, -0.12], turn: [24, -4, 0]}, trunk: [10, 0, 0], head: [-14, 0, 0], right_foot: {turn: [56, 0, 0]}}
      1.35: {hips: {at: [0.04, 0.97, -0.02], turn: [5, 0, 0]}, right_foot: stand, left_foot: hold}
      1.7: *standing

  sitting_from_one_knee:
    about: The right hand goes to the floor and takes the weight, the hips come down beside the heel, and that leg is drawn out.
    root: {at: [-0.3, 0, -0.52], turn: [0, 27, 0]}
    keys:
      0: {rests: [right_knee]}
      0.05: {right_foot: hold}
      0.4: {hips: {at: [-0.1, 0.33, -0.36], turn: [24, 8, 10]}, trunk: [24, -6, 18], head: [0, -20, -8], rests: [],
        right_foot: {at: [0.1, 0.035, -0.52], loose: true, knee: [0, 38]}}
      0.55: {right_hand: {at: [-0.6, 0, -0.36], turn: [0, -40, 0]}}
      0.95: {hips: {in: end, at: [0, 0, 0], turn: [-12, -4, 6]}, trunk: [28, 0, 8], head: [0, -6, -6], rests: [seat],
        right_foot: {at: [0.2, 0.025, -0.3], loose: true, knee: [10, 72]}, left_foot: {knee: [22, 0]}}
      1.3: {right_foot: {in: end, at: [-0.02, 0.05, 0.45], loose: true, knee: [0, 40]}, left_hand: *on-left-knee}
      1.7: {right_foot: {in: end, at: [-0.15, 0, 0.7], turn: [0, -8, 0], knee: [0, 10]}, left_foot: hold,
        hips: {in: end, turn: [-27, 0, 2]}, trunk: [32, 0, 2], head: [0, 0, 0]}

  hands_to_knees:
    keys:
      0: {rests: [seat]}
      0.3: {right_hand: &by-the-knee {at: [-0.34, 0.28, 0.14], turn: [5, 5, 10]}}
      0.75: &long-sitting {hips: {in: end, at: [0, 0, 0], turn: [-20, 0, 0]}, trunk: [38, 0, 0], head: [-14, 0, 0],
        hands: {in: right_thigh, at: [-0.005, -0.285, -0.018], turn: [152, 0, 4]}, rests: [seat]}

  one_knee_from_sitting:
    about: The right leg is tucked under the left, and the right hand pushes the hips up over that knee.
    root: {at: [0.03, 0, 0.6], turn: [0, -27, 0]}
    keys:
      0: {rests: [seat]}
      0.1: {right_foot: hold}
      0.5: {right_hand: {in: end, at: [-0.6, 0, -0.36], turn: [0, -40, 0]}, hips: {turn: [-20, 0, 5]}, trunk: [28, 0, 5],
        right_foot: {at: [-0.02, 0.05, 0.45], loose: true, knee: [0, 40]}, left_hand: *on-left-knee}
      0.9: {hips: {at: [0, 0, 0], turn: [-4, -6, 8]}, trunk: [32, -4, 10], head: [-4, -8, -6], rests: [seat],
        right_foot: {in: end, at: [0.2, 0.025, -0.3], loose: true, knee: [10, 72]}, left_foot: hold}
      1.3: {right_hand: hold, rests: []}
      1.4: {hips: {in: end, at: [-0.1, 0.33, -0.34], turn: [28, 8, 10]}, trunk: [24, -6, 16], head: [-10, -6, -8],
        right_foot: {in: end, at: [0.08, 0.04, -0.52], loose: true, knee: [0, 36]}}
      1.85: {hips: {in: end, at: [0.02, 0.45, -0.19], turn: [22, 0, 0]}, trunk: [16, 0, 0], head: [-12, 0, 0], rests: [right_knee],
        right_foot: {in: end, at: [-0.12, 0, -0.72], turn: [74, 0, 0], knee: [0, 0]}, left_foot: {in: end, knee: [6, 0]},
        left_hand: *on-left-knee, right_hand: stand}

  second_knee_down:
    keys:
      0: {rests: [right_knee]}
      0.2: {hips: {at: [-0.05, 0.45, -0.18], turn: [14, 0, 0]}, left_foot: hold, left_hand: *on-left-knee, right_hand: stand}
      0.55: {left_foot: {at: [0.17, 0.05, -0.45], turn: [50, 0, 0]}}
      0.85: {hips: {at: [-0.02, 0.45, -0.17], turn: [12, 0, 0]}, trunk: [8, 0, 0],
        left_foot: {at: [0.13, 0, -0.72], turn: [74, 0, 0], knee: [3, 0]}, rests: [left_knee, right_knee]}
      1.3: *kneeling

  lying_back:
    about: From sitting with the legs out, down onto the elbows and then the back. The legs slide out one after the other.
    keys:
      0: {rests: [seat]}
      0.5: {hips: {turn: [-42, 0, 0]}, trunk: [32, 0, 0], head: [10, 0, 0], hands: {at: [-0.31, 0, -0.04], turn: [0, -12, 0]}}
      1.05: {hips: {turn: [-70, 0, 0]}, trunk: [28, 0, 0], head: [24, 0, 0], left_foot: hold, rests: [seat]}
      1.4: {right_foot: hold}
      1.65: {hips: {turn: [-86, 0, 0]}, trunk: [4, 0, 0], head: [16, 0, 0], hands: hold, rests: [seat, back]}
      1.9: {left_foot: {at: [0.15, 0, 0.985], loose: true, knee: [0, -16]}}
      2.05: {hands: &over-the-hip {in: belly, at: [-0.28, -0.1, 0.04], turn: [66, 50, 50]}, head: [2, 0, 0], rests: [seat, back, head]}
      2.25: {right_foot: {at: [-0.13, 0, 0.975], loose: true, knee: [0, 18]}}
      2.55: {hips: {turn: [-87, 0, 0]}, trunk: [2, 0, 0],
        left_hand: {in: belly, at: [0.1, -0.085, 0.04], turn: [34, -90, -84]},
        right_hand: {in: belly, at: [-0.08, 0.02, 0.04], turn: [20, 90, 84]}}

  rolling_onto_side:
    about: From its back onto its left side. The right knee is drawn up and falls across, and the right arm follows.
    keys:
      0: {rests: [seat, back, head]}
      0.62: {left_foot: hold}
      0.6: &about-to-roll {hips: {at: [0, 0, 0], turn: [-82, 90, -90]}, head: [4, 25, 0],
        right_foot: {at: [-0.1, 0.07, 0.68], loose: true, knee: [0, -8]}, left_hand: {at: [0.36, 0.26, -0.14], turn: [-40, 20, -80]},
        right_hand: {in: belly, at: [-0.02, 0.1, 0.11], turn: [20, 90, 84]}}
      1.2: &half-rolled {hips: {at: [-0.05, 0, 0], turn: [-45, 90, -90]}, trunk: [6, -6, 0], head: [6, 18, 0],
        left_foot: {at: [0.04, 0.07, 0.88], loose: true, knee: [0, -58]}, right_foot: {at: [-0.08, 0.12, 0.7], loose: true, knee: [0, -46]},
        right_hand: {in: belly, at: [0, 0.1, 0.17], turn: [10, 80, 84]}}
      1.9: {hips: {at: [-0.1, 0, 0], turn: [-6, 90, -90]}, trunk: [14, 0, 0], head: [8, 0, 0],
        left_foot: {at: [-0.08, 0, 0.82], loose: true, knee: [0, -84]}, right_foot: {at: [0, 0.11, 0.76], loose: true, knee: [0, -88]},
        left_hand: {at: [0.36, 0.06, -0.62], turn: [0, 160, -150]}}
      2.2: {right_hand: {at: [0.3, 0, -0.3], turn: [0, 140, 0]}}

  rolling_onto_back:
    about: From its left side.
    keys:
      0: {rests: [seat, back, head]}
      0.8: *half-rolled
      1.4: {<<: *about-to-roll, head: [4, 8, 0], left_foot: {at: [0.15, 0, 0.94], loose: true, knee: [0, -16]}}
      1.9: {hips: {turn: [-87, 0, 0]}, trunk: [2, 0, 0], head: [2, 0, 0], right_foot: {at: [-0.13, 0, 0.9], loose: true, knee: [0, 12]},
        left_hand: {in: belly, at: [0.1, -0.085, 0.04], turn: [34, -90, -84]},
        right_hand: {in: belly, at: [-0.08, 0.02, 0.04], turn: [20, 90, 84]}}

  sitting_up:
    about: The knees are drawn up, the head leads, and the elbows and then the hands push.
    keys:
      0: {rests: [seat, back, head]}
      0.15: {left_foot: hold}
      0.32: {hands: *over-the-hip}
      0.62: {hips: {turn: [-85, 0, 0]}, trunk: [8, 0, 0], head: [24, 0, 0], rests: [seat, back],
        hands: {at: [-0.31, 0, -0.04], turn: [0, -12, 0]}}
      0.65: {right_foot: {at: [-0.15, 0, 0.7], turn: [0, -8, 0], knee: [0, 10]}}
      0.8: {left_foot: {at: [0.14, 0, 0.66], turn: [0, 6, 0], knee: [0, -8]}}
      1.0: {hips: {turn: [-68, 0, 0]}, trunk: [32, 0, 0], head: [20, 0, 0], rests: [seat]}
      1.5: {hips: {turn: [-34, 0, 0]}, trunk: [36, 0, 0], head: [0, 0, 0], hands: hold}
      1.85: {hands: *by-the-knee}
      2.25: *long-sitting

  # On a bed or a sofa. The goal is on its top, under the hips.

  perching:
    about: Down onto an edge, from standing with its back to it.
    root: {in: goal}
    keys:
      0.65: {hips: {in: goal, at: [0, 0.14, 0.2], turn: [27, 0, 0]}, trunk: [16, 0, 0], head: [-16, 0, 0], feet: hold, rests: []}
      0.75: {hands: &on-thigh {in: right_thigh, at: [-0.015, -0.04, 0.026], turn: [86, 0, 10]}}
      1.15: {hips: {in: goal, at: [0, 0, 0.01], turn: [14, 0, 0]}, trunk: [16, 0, 0], head: [-14, 0, 0], rests: [seat],
        feet: &perched-foot {in: goal, at: [-0.118, 0, 0.44], turn: [0, -7, 0], knee: [-4, 0], hangs: true}}
      1.55: &perched {hips: {in: goal, at: [0, 0, 0], turn: [-6, 0, 0]}, trunk: [14, 0, 0], head: [-5, 0, 0], hands: *on-thigh, rests: [seat]}

  rising_from_edge:
    about: The goal is the floor where it will stand.
    root: {in: goal}
    keys:
      0: {rests: [seat]}
      0.45: {hips: {at: [0, 0, 0.03], turn: [26, 0, 0]}, trunk: [20, 0, 0], head: [-18, 0, 0], rests: [seat], feet: hold}
      0.75: {hands: *on-thigh}
      0.9: {hips: {at: [0, 0.15, 0.25], turn: [30, 0, 0]}, trunk: [14, 0, 0], head: [-20, 0, 0], rests: [], feet: stand}
      1.55: *standing

  shuffling_along:
    about: A sitter moves a little to its right.
    root: {in: goal}
    keys:
      0: {rests: [seat]}
      0.42: {left_foot: hold}
      0.4: {hips: {in: goal, turn: [12, 0, 0]}, trunk: [16, 0, 0], head: [-14, 0, 0], hands: *on-thigh, right_foot: *perched-foot, rests: [seat]}
      0.6: {rests: []}
      0.75: {hips: {in: goal, at: [0.04, 0.03, 0.02], turn: [13, 0, 0]}}
      0.85: {left_foot: {in: goal, at: [0.118, 0, 0.44], turn: [0, 7, 0], knee: [4, 0], hangs: true}}
      0.95: {rests: [seat]}
      1.1: {hips: {in: goal, at: [0, 0, 0], turn: [4, 0, 0]}, trunk: [14, 0, 0], head: [-8, 0, 0], hands: *on-thigh}

  swinging_legs_up:
    about: From an edge, with the pillow to its right. It leans on both hands, swings its legs up, and lifts its hips in.
    root: {in: goal}
    keys:
      0: {rests: [seat]}
      0.22: {hands: &past-the-hip {in: right_thigh, at: [-0.17, 0.1, 0.05], turn: [86, 0, 25]}}
      0.35: {left_foot: hold}
      0.52: {hips: {turn: [-16, 8, 6]}, trunk: [16, -6, 6], head: [4, -22, 0], right_foot: hold,
        right_hand: {at: [-0.38, 0, -0.12], turn: [0, -25, 0]}, left_hand: {at: [0.27, 0, -0.1], turn: [0, 30, 0]}}
      0.8: {left_hand: hold}
      0.9: {hips: {turn: [-32, 30, 8]}, trunk: [28, 0, 2], head: [12, 8, -4],
        left_foot: {at: [0.46, 0.05, 0.54], loose: true, knee: [34, 0]},
        right_foot: {at: [0.18, -0.06, 0.64], loose: true, knee: [24, 0]}}
      1.15: {left_foot: {at: [0.68, 0.12, 0.15], loose: true, knee: [66, 0]},
        right_foot: {at: [0.5, 0.11, 0.42], loose: true, knee: [56, 0]}}
      1.4: {hips: {at: [0, 0, 0], turn: [-34, 72, 3]}, trunk: [30, 4, 0], head: [10, 6, 0], rests: [seat],
        left_hand: {in: goal, at: [0.31, 0, -0.1], turn: [0, 12, 0]},
        left_foot: {in: goal, at: [0.13, 0, 0.68], turn: [0, 4, 0], knee: [0, -4]}}
      1.55: {right_foot: {in: goal, at: [-0.14, 0, 0.7], turn: [0, -8, 0], knee: [0, 6]}}
      1.7: {rests: []}
      1.85: {hips: {in: goal, at: [-0.04, 0.035, 0], turn: [-36, -4, 0]}, right_hand: hold}
      2.1: {hips: {in: goal, at: [0, 0, 0], turn: [-36, 0, 0]}, trunk: [30, 0, 0], head: [8, 0, 0], rests: [seat]}

  swinging_legs_down:
    about: The way back, to an edge on its right.
    root: {in: goal}
    keys:
      0: {rests: [seat]}
      0.25: {hands: *by-the-knee}
      0.55: {hips: {at: [0, 0, 0], turn: [-32, 0, 0]}, trunk: [30, 0, 0], head: [6, -20, 0], rests: [seat],
        left_hand: {at: [0.28, 0, -0.12], turn: [0, 12, 0]}, right_hand: {in: goal, at: [-0.38, 0, -0.12], turn: [0, -5, 0]}}
      0.66: {rests: []}
      0.82: {hips: {in: goal, at: [0, 0.035, -0.04], turn: [-34, 78, 0]}, right_foot: hold}
      0.94: {left_hand: hold, left_foot: hold, rests: [seat]}
      1.2: {hips: {in: goal, at: [0, 0, 0], turn: [-32, 52, 6]}, trunk: [28, -6, 2], head: [12, -14, 0],
        left_foot: {in: goal, at: [0.68, 0.11, 0.15], loose: true, knee: [66, 0]},
        right_foot: {in: goal, at: [0.48, 0.1, 0.44], loose: true, knee: [54, 0]}}
      1.5: {hips: {in: goal, turn: [-26, 24, 6]}, left_hand: {in: goal, at: [0.27, 0, -0.1], turn: [0, 30, 0]},
        left_foot: {in: goal, at: [0.44, 0.04, 0.55], loose: true, knee: [32, 0]},
        right_foot: {in: goal, at: [0.14, -0.08, 0.64], loose: true, knee: [20, 0]}}
      1.9: {hips: {in: goal, turn: [-10, 4, 2]}, trunk: [18, 0, 0], right_foot: *perched-foot, hands: hold}
      2.0: {left_foot: {in: goal, at: [0.118, 0, 0.44], turn: [0, 7, 0], knee: [4, 0], hangs: true}}
      2.2: {hands: *past-the-hip}
      2.5: *perched

  shuffling_across:
    about: Sitting with the legs out, it lifts its hips a little to its left.
    root: {in: goal}
    keys:
      0: {rests: [seat]}
      0.15: {right_foot: hold}
      0.4: {hips: {at: [0, 0, 0], turn: [-36, 0, 0]}, trunk: [28, 0, 0], head: [8, 10, 0], rests: [seat],
        left_hand: {in: goal, at: [0.28, 0, -0.16], turn: [0, 12, 0]}, right_hand: {at: [-0.27, 0, -0.16], turn: [0, -12, 0]},
        left_foot: {in: goal, at: [0.13, 0, 0.68], turn: [0, 4, 0]}}
      0.55: {right_foot: {in: goal, at: [-0.14, 0, 0.7], turn: [0, -8, 0]}, rests: []}
      0.75: {hips: {in: goal, at: [-0.06, 0.04, 0.02], turn: [-40, 0, 0]}}
      1.0: {hips: {in: goal, at: [0, 0, 0], turn: [-36, 0, 0]}, head: [8, 0, 0], hands: hold, rests: [seat]}

  # Leaning. The goal is on the edge of a top, or at the foot of a wall, and faces as the character does.

  leaning_on_forearms:
    keys:
      0.55: {hips: {at: [0, 0.985, -0.03], turn: [10, 0, 0]}, trunk: [8, 0, 0], head: [6, 0, 0], rests: [],
        hands: {in: goal, at: [-0.19, 0.1, -0.02], turn: [-6, 16, 20]}}
      1.05: {hands: {in: goal, at: [-0.085, 0, 0.27], turn: [0, 38, 0]}, right_foot: hold}
      1.35: {hips: {at: [0.02, 0.988, -0.06], turn: [26, 0, 0]}, trunk: [24, 0, 0], head: [-34, 0, 0], rests: [forearms]}
      1.9: {hips: {at: [0.05, 0.988, -0.06], turn: [26, 3, 3]}, trunk: [24, -2, -3], right_foot: {at: [-0.12, 0, -0.14], turn: [26, -10, 0]}}

  leaning_on_hands:
    keys:
      0.5: {hips: {at: [0, 0.99, -0.02], turn: [8, 0, 0]}, trunk: [6, 0, 0], head: [8, 0, 0], rests: [],
        hands: {in: goal, at: [-0.26, 0.13, -0.04], turn: [0, 0, 0]}}
      0.95: {hands: {in: goal, at: [-0.27, 0, 0.13], turn: [0, -12, 0]}}
      1.2: {hips: {at: [0.01, 0.99, -0.05], turn: [20, 0, 0]}, trunk: [16, 0, 0], head: [-24, 0, 0], rests: [hands]}
      1.6: {hips: {at: [0.04, 0.99, -0.05], turn: [20, 2, 3]}, trunk: [16, -2, -3]}

  straightening_up:
    about: Off a top that it leans on.
    keys:
      0.1: {right_foot: hold}
      0.35: {hands: hold, head: [-16, 0, 0]}
      0.55: {right_foot: stand}
      0.8: {hips: {at: [0, 0.99, -0.03], turn: [6, 0, 0]}, trunk: [6, 0, 0], hands: {in: goal, at: [-0.24, 0.12, -0.1], turn: [10, 10, 25]}}
      1.4: *standing

  leaning_back:
    keys:
      0.5: {hips: {at: [0, 0.98, -0.1], turn: [2, 0, 0]}, trunk: [6, 0, 0], head: [4, 0, 0], rests: []}
      1.0: {hips: {at: [0.01, 0.978, -0.17], turn: [-7, 0, 0]}, trunk: [5, 0, 0], head: [8, 0, 0], rests: [wall], right_foot: hold}
      1.3: {hands: {in: right_thigh, at: [-0.03, 0.1, 0.035], turn: [84, 0, 16]}}
      1.6: {hips: {at: [0.04, 0.978, -0.17], turn: [-7, 0, 3]}, trunk: [5, 0, -4], right_foot: {at: [-0.1, 0, 0.04], turn: [0, -16, 0], knee: [-12, 0]}}

  pushing_off:
    about: From a wall at its back.
    keys:
      0.4: {hips: {turn: [4, 0, 0]}, trunk: [12, 0, 0], head: [-2, 0, 0], right_foot: stand}
      1.1: *standing

  # Astride, on and off by the mount's left side.

  mounting:
    about: The goal is on the saddle. It leans on the pommel and swings its right leg over behind.
    root: {in: goal}
    keys:
      0.35: {hips: {at: [0.06, 0.98, -0.02], turn: [12, -8, 0]}, trunk: [10, -6, 0], head: [4, -12, 0], right_foot: hold}
      0.75: {hands: &on-the-pommel {in: goal, at: [-0.07, 0.2, 0.3], turn: [20, 10, 0]},
        right_foot: {at: [-0.02, 0.42, -0.72], loose: true, knee: [-6, 0]}}
      1.15: {hips: {at: [0, 0.97, 0], turn: [52, -6, -14]}, trunk: [4, -6, 8], head: [-30, 0, 0],
        right_foot: {in: goal, at: [0.24, 0.26, -0.96], loose: true, knee: [0, -30]}}
      1.5: {hips: {at: [-0.12, 0.97, 0], turn: [48, -4, -16]}, rests: [], left_foot: hold,
        right_foot: {in: goal, at: [-0.34, 0.26, -0.86], loose: true, knee: [-20, -40]}}
      1.85: {right_foot: {in: goal, at: [-0.66, -0.14, -0.42], loose: true, knee: [-36, 0]}}
      2.15: {hips: {in: goal, at: [0, 0, 0], turn: [16, 0, 0]}, trunk: [10, 0, 0], head: [-12, 0, 0], rests: [saddle], hands: *on-the-pommel}
      2.3: {right_foot: &astride {in: goal, at: [-0.36, -0.76, 0.14], turn: [0, -16, 0], knee: [-30, 0], hangs: true}}
      2.45: {left_foot: {in: goal, at: [0.36, -0.76, 0.14], turn: [0, 16, 0], knee: [30, 0], hangs: true}}
      2.8: {hips: {in: goal, at: [0, 0, 0], turn: [3, 0, 0]}, trunk: [5, 0, 0], head: [-3, 0, 0], hands: *on-thigh}

  dismounting:
    about: The way back. The goal is the floor where it will stand.
    root: {in: goal}
    keys:
      0: {rests: [saddle]}
      0.6: {hips: {at: [0, 0, 0], turn: [20, 0, 0]}, trunk: [12, 0, 0], head: [-10, 10, 0], rests: [saddle], right_foot: hold,
        hands: &off-the-pommel {at: [-0.07, 0.2, 0.3], turn: [20, 10, 0]}}
      0.75: {left_foot: stand}
      0.95: {right_foot: {at: [-0.66, -0.14, -0.42], loose: true, knee: [-36, 0]}}
      1.35: {hips: {in: goal, at: [-0.12, 0.97, 0], turn: [48, -4, -16]}, trunk: [4, -6, 8], head: [-30, 0, 0], rests: [],
        right_foot: {at: [-0.34, 0.26, -0.86], loose: true, knee: [-20, -40]}}
      1.7: {hips: {in: goal, at: [0, 0.97, 0], turn: [52, -6, -14]}, right_foot: {at: [0.24, 0.26, -0.96], loose: true, knee: [0, -30]}}
      1.9: {hands: *off-the-pommel}
      2.1: {right_foot: {in: goal, at: [-0.02, 0.42, -0.72], loose: true, knee: [-6, 0]}}
      2.5: {hips: {in: goal, at: [0.05, 0.98, -0.02], turn: [10, -4, 0]}, trunk: [8, 0, 0], head: [0, 0, 0], right_foot: stand}
      2.9: *standing
