# A style's values multiply a character's own traits, its axes are added to the character's own, and its posture is
# added to whatever the character does. These are written by hand. Gait, postures, gestures and the face answer to the axes.
format: 1
styles:
  tired:
    about: Slow and slumped, with short steps and heavy eyelids.
    posture: slumped
    values: {tempo: 0.8, pace: 0.76, stride: 0.93, swing: 0.55, breathing: 1.6, restlessness: 0.8, blinking: 1.6}
    axes: {energy: -0.6}
    adjectives: [sleepy]
    adverbs: [tiredly, sleepily]
  weary:
    about: Worn out, with the head hanging and the feet dragging.
    posture: drooping
    values: {tempo: 0.72, pace: 0.66, stride: 0.9, swing: 0.45, breathing: 1.9, restlessness: 0.7, blinking: 1.7}
    axes: {energy: -1, mood: -0.3}
    adjectives: [exhausted, worn out]
    adverbs: [wearily]
    verbs: [trudge, plod]
  brisk:
    about: Quick and upright, with a strong swing of the arms.
    posture: upright
    values: {tempo: 1.15, pace: 1.15, stride: 1.0, swing: 1.3, restlessness: 1.2}
    axes: {energy: 0.8}
    adjectives: [energetic]
    adverbs: [briskly, energetically]
    verbs: [stride, march]
  quick:
    about: Faster, and otherwise as usual.
    values: {tempo: 1.22, pace: 1.28, swing: 1.15}
    axes: {energy: 0.4}
    adjectives: [hurried, in a hurry]
    adverbs: [quickly, fast, hastily, hurriedly, in a hurry]
  slow:
    about: Slower, and otherwise as usual.
    values: {tempo: 0.65, pace: 0.62, swing: 0.8}
    adverbs: [slowly]
  relaxed:
    about: Unhurried and loose, leaning back a little.
    posture: easy
    values: {tempo: 0.9, pace: 0.88, stride: 1.03, swing: 1.1, breathing: 1.2, restlessness: 1.3}
    axes: {mood: 0.25, energy: -0.2}
    adverbs: [casually, lazily]
    verbs: [saunter, amble]
  calm:
    about: As usual. It ends another mood.
    adjectives: [fine, sober]
    adverbs: [calmly]
  nervous:
    about: Tight and jumpy, with raised shoulders, small quick steps and darting glances.
    posture: hunched
    values: {tempo: 1.15, pace: 0.95, stride: 0.86, swing: 0.45, breathing: 1.4, restlessness: 2.2, blinking: 2.2}
    axes: {tension: 1, mood: -0.3}
    adjectives: [anxious, worried, tense, afraid, scared]
    adverbs: [nervously, anxiously, timidly]
  angry:
    about: Hard and fast, with the head lowered, the elbows out and the fists closed.
    posture: bristling
    values: {tempo: 1.14, pace: 1.22, stride: 1.04, swing: 1.3, breathing: 1.8, restlessness: 1.2, blinking: 0.5}
    axes: {anger: 1, energy: 0.4}
    adjectives: [furious, cross, annoyed]
    adverbs: [angrily, furiously, crossly]
    verbs: [storm, stomp]
  happy:
    about: Light and open, with the chin up, a smile and a spring in the step.
    posture: buoyant
    values: {tempo: 1.08, pace: 1.06, stride: 1.02, swing: 1.2, restlessness: 1.4}
    axes: {mood: 1, energy: 0.4}
    adjectives: [cheerful, glad]
    adverbs: [happily, cheerfully, gladly]
  sad:
    about: Slow and closed, with the eyes down.
    posture: downcast
    values: {tempo: 0.82, pace: 0.75, stride: 0.94, swing: 0.45, restlessness: 0.6}
    axes: {mood: -1, energy: -0.4}
    adjectives: [unhappy, gloomy, miserable]
    adverbs: [sadly, unhappily, gloomily, miserably]
  drunk:
    about: Loose and unsteady, swaying over uneven steps.
    posture: slack
    values: {tempo: 0.78, pace: 0.68, stride: 0.95, swing: 1.1, breathing: 1.4, restlessness: 1.5, blinking: 1.5}
    axes: {drunk: 1, mood: 0.2}
    adjectives: [drunken, tipsy]
    adverbs: [drunkenly, unsteadily]
    verbs: [stagger, lurch, reel]
  limping:
    about: Sparing one leg, which is always the same for one character.
    values: {tempo: 0.9, pace: 0.62, stride: 0.92, swing: 0.75}
    axes: {limp: 1, mood: -0.2}
    lasting: true
    adjectives: [lame, a limp]
    adverbs: [with a limp, limping]
    verbs: [limp, hobble]
  elderly:
    about: Stooped and careful, with short steps. Anyone over 60 has some of it.
    posture: stooped
    values: {tempo: 0.74, pace: 0.64, stride: 0.9, swing: 0.55, restlessness: 0.7}
    axes: {age: 82}
    lasting: true
    ages: [60, 85]
    adjectives: [old, frail]
    adverbs: [like an old person, like an old man, like an old woman, frailly, elderly]
    verbs: [shuffle, dodder]
  childlike:
    about: Quick and loose, and never still. Anyone under 15 has some of it.
    posture: eager
    values: {tempo: 1.03, pace: 1.08, swing: 1.15, restlessness: 2.0}
    axes: {age: 7, energy: 0.5, mood: 0.4}
    lasting: true
    ages: [15, 7]
    adjectives: [childish]
    adverbs: [like a child, childishly, childlike]
clips:
  slumped:
    pose:
      spine: [3, 0, 0]
      chest: [5, 0, 0]
      upperChest: [5, 0, 0]
      neck: [6, 0, 0]
      head: [-6, 0, 0]
      bothShoulder: [0, 7, 3]
      bothUpperArm: [-10, 0, -3]
  upright:
    pose: {chest: [-2, 0, 0], upperChest: [-2, 0, 0], neck: [1, 0, 0], bothShoulder: [0, -4, 0], bothLowerArm: [0, 10, 0]}
  easy:
    pose: {spine: [-3, 0, 0], upperChest: [2, 0, 0], neck: [2, 0, 0], head: [-3, 0, 3], bothShoulder: [0, 0, 2]}
  drooping:
    pose: {spine: [1, 0, 0], chest: [4, 0, 0], upperChest: [8, 0, 0], neck: [11, 0, 0], head: [-2, 0, 4],
           bothShoulder: [0, 9, 5], bothUpperArm: [-12, 0, -5]}
  hunched:
    pose: {chest: [3, 0, 0], upperChest: [3, 0, 0], neck: [5, 0, 0], head: [-7, 0, 0],
           bothShoulder: [0, 8, -9], bothUpperArm: [-4, 12, 9]}
  bristling:
    pose: {spine: [4, 0, 0], chest: [1, 0, 0], upperChest: [-1, 0, 0], neck: [9, 0, 0], head: [-5, 0, 0],
           bothShoulder: [0, 0, -4], bothUpperArm: [0, 0, -4], bothLowerArm: [0, 8, 0]}
  buoyant:
    pose: {spine: [-1, 0, 0], chest: [-3, 0, 0], upperChest: [-2, 0, 0], head: [-3, 0, 3], bothShoulder: [0, -5, 0],
           bothUpperArm: [5, 0, 0]}
  downcast:
    pose: {chest: [3, 0, 0], upperChest: [5, 0, 0], neck: [9, 0, 0], head: [9, 0, 0], bothShoulder: [0, 8, 4],
           bothUpperArm: [-7, 0, -4]}
  slack:
    pose: {spine: [-4, 0, 0], chest: [2, 0, 0], upperChest: [5, 0, 0], neck: [7, 0, 0], head: [-5, 0, 0],
           bothShoulder: [0, 3, 3], bothUpperArm: [-2, 0, -5]}
  stooped:
    pose: {spine: [1, 0, 0], chest: [4, 0, 0], upperChest: [10, 0, 0], neck: [7, 0, 0], head: [-17, 0, 0],
           bothShoulder: [0, 7, 0], bothUpperArm: [-9, 0, -2], bothLowerArm: [0, 10, 0]}
  eager:
    pose: {spine: [-3, 0, 0], chest: [-1, 0, 0], upperChest: [2, 0, 0], head: [-2, 0, 0], bothUpperArm: [0, 0, -2]}
