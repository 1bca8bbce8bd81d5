# Controllers of the simulated figure. docs/physics.md names the joints and the sensors.
format: 1
controllers:
  balance:
    about: Stands as it is, and keeps its weight over its feet.
    when: upright > 0.5 and height > 0.8 and margin > -0.02
    fails: margin < -0.03 and time > 0.05
    states:
      standing: {balance: true}

  recover:
    about: Catches a push with a step.
    when: upright > 0.6 and height > 0.85 and margin > -0.45
    mirrored_when: heading_aside > 0.12 or left_further > 0 and heading_aside > -0.12
    fails: height < 0.7 or upright < 0.5
    states:
      stepping:
        pose: {shoulder: [12, 22], elbow: 35}
        step: right
        balance: true
        upright: true
        ease: 0.245
        seconds: 0.5
        until: right_foot and time > 0.19
      landing:
        pose: {shoulder: [3, 12], elbow: 20}
        balance: true
        upright: true
        seconds: 1.5
        until: speed < 0.03 and time > 0.3 or margin < -0.01 and time > 0.045

  trip:
    about: Loses its balance forwards, with nobody's help.
    when: upright > 0.5 and height > 0.8 and time < 0.01
    succeeds: heading_ahead > 0.2
    states:
      toppling:
        pose: {ankle: 28, knee: 32, hip: 22, waist: 12, neck: -8, shoulder: [15, 15], elbow: 30}
        stiffness: 0.6
        ease: 0.35
        seconds: 2
        until: heading_ahead > 0.3

  fall_forward:
    about: Goes down on its knees and hands, and then lies on its front.
    when: heading_ahead > 0.05 and height > 0.35
    succeeds: height < 0.35 and face_up < -0.5
    states:
      reaching:
        pose: {shoulder: [78, 14, 0], elbow: 28, wrist: [-80, -50], hip: [32, 6], knee: 62, ankle: -15, waist: [4, 0, 0], chest: -5, neck: -32}
        stiffness: 0.6
        ease: 0.3
        seconds: 1.5
        until: left_hand and time > 0.1 or right_hand and time > 0.1 or down
      yielding:
        pose: {shoulder: [55, 42, 0], elbow: 105, wrist: [-80, -60], hip: [8, 6], knee: 22, ankle: -40, waist: -6, neck: [-32, 0, 15]}
        stiffness: 0.55
        ease: 0.45
        seconds: 0.6
      lying: &prone
        pose: {shoulder: [85, 72, 0], elbow: 100, wrist: [-80, -5], hip: [2, 7, 0], knee: 6, ankle: -48, waist: [0, 0, 0], chest: 0, neck: [-12, 0, 55]}
        stiffness: 0.15
        ease: 0.7
        seconds: 2.5
        until: time > 0.8 and speed < 0.01

  fall_back:
    about: Sits down as it falls, with its chin tucked in, and rolls onto its back.
    when: height > 0.35
    succeeds: height < 0.35
    states:
      sitting:
        pose: {shoulder: [-30, 28, 0], elbow: 25, wrist: [0, -30], hip: [70, 8], knee: 80, ankle: 12, waist: [22, 0, 0], chest: 14, neck: 28}
        stiffness: 0.5
        ease: 0.35
        seconds: 1.5
        until: down and time > 0.1
      rolling:
        pose: {shoulder: [10, 40, 0], elbow: 45, hip: 30, knee: 48, ankle: -25, waist: 6, chest: 6}
        stiffness: 0.35
        ease: 0.5
        seconds: 0.6
      lying: &supine
        pose: {shoulder: [-6, 18, 0], elbow: 14, wrist: [-30, 0], hip: [4, 5, 12], knee: 10, ankle: [-25, 0], waist: [0, 0, 0], chest: 0, neck: [0, 0, 0]}
        stiffness: 0.15
        ease: 0.8
        seconds: 2.5
        until: time > 0.9 and speed < 0.01

  turn_on_back:
    about: From prone to supine over its right side, in five poses, after one that straightens it out.
    when: height < 0.35 and face_up < 0.3
    mirrored_when: left_up < -0.1
    succeeds: face_up > 0.8
    states:
      ready:
        pose: {hip: [0, 0, 0], knee: 5, ankle: [-45, 0], waist: [0, 0, 0], chest: 0, neck: [-15, 0, 40], right_shoulder: [165, 80, 0], right_elbow: 8, left_shoulder: [-10, 70, 0], left_elbow: 100}
        stiffness: 0.7
        ease: 0.45
        seconds: 0.5
      arms_in:
        pose: {right_shoulder: [175, 0, 0], right_elbow: 15, left_shoulder: [25, 35, 0], left_elbow: 125, left_wrist: [-80, -50]}
        stiffness: 0.6
        ease: 0.45
        seconds: 0.9
        until: time > 0.45 and left_forearm or time > 0.45 and left_hand
      rising:
        pose: {left_shoulder: [70, -28, 0], left_elbow: 10, waist: [22, -6, 12], left_hip: [55, -22, -20], left_knee: 72, right_hip: [45, -20, 0], right_knee: 30, neck: [0, 0, 25]}
        ease: 0.8
        seconds: 1.2
        until: face_up > -0.4 and time > 0.5
      on_the_hip:
        pose: {left_shoulder: [-25, 40, 0], left_elbow: 40, left_wrist: [-30, 0], waist: [5, 0, 35], left_hip: [20, 25, 25], left_knee: 60, right_hip: [80, 35, 0], right_knee: 45, right_shoulder: 150, neck: [12, 0, 20]}
        stiffness: 0.8
        ease: 0.55
        seconds: 1.2
        until: face_up > 0.5
      over:
        pose: {left_shoulder: [0, 25, 0], right_shoulder: [70, 30, 0], right_elbow: 60, waist: [0, 0, 0], hip: [18, 5, 5], knee: 32, neck: [10, 0, 0]}
        stiffness: 0.5
        ease: 0.55
        seconds: 0.55
      at_rest: *supine

  turn_on_front:
    about: From supine to prone over its right side. The knees go first, and then weigh it down for the chest.
    when: height < 0.35 and face_up > -0.3
    succeeds: face_up < -0.8
    states:
      knees_up:
        pose: {right_shoulder: [165, 0, 0], right_elbow: 15, hip: [65, 0, 0], knee: 95, left_shoulder: [45, 0, 0], left_elbow: 70}
        stiffness: 0.5
        ease: 0.8
        seconds: 0.8
      knees_over:
        pose: {waist: [10, 0, 12], left_hip: [80, -25, 0], right_hip: [65, 42, 0], left_shoulder: [80, -25, 0], left_elbow: 30}
        ease: 0.6
        seconds: 1.4
        until: face_up < 0.7 and time > 0.6
      chest_over:
        pose: {waist: [8, 0, -35], left_hip: [70, 0, 0], right_hip: [35, -10, 0], knee: 70, left_shoulder: [125, -20, 0], left_elbow: 40, neck: [0, 0, -25]}
        ease: 0.7
        seconds: 0.7
      over:
        pose: {left_hip: [25, 30, 0], left_knee: 40, right_hip: [-15, 0, 0], right_knee: 15, left_shoulder: [150, 50, 0], left_elbow: 70, right_shoulder: [178, 10, 0], waist: [-5, 0, -25]}
        stiffness: 0.7
        ease: 0.7
        seconds: 0.9
      at_rest: *prone
