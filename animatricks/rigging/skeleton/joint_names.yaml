# The words that rigs use for each part of a biped, likeliest first, in lower case and without separators.
# A word may serve several parts (a "shoulder" is Mixamo's clavicle and 3ds Max's upper arm): the hierarchy decides.
parts:
  hips: [hips, hip, pelvis]
  neck: [neck, lowerneck, upperneck]
  head: [head, skull]
  jaw: [jaw, lowerjaw, jawroot]
  Eye: [eye, eyeball]
  Shoulder: [clavicle, collar, collarbone, clav, shoulder, scapula]
  UpperArm: [upperarm, uparm, armupper, humerus, bicep, arm, shldr, shoulder]
  LowerArm: [lowerarm, forearm, lowarm, loarm, armlower, elbow, radius, arm]
  Hand: [wrist, hand, palm, arm]
  UpperLeg: [upperleg, upleg, legupper, thigh, femur, hip, hipjoint, leg]
  LowerLeg: [lowerleg, lowleg, loleg, leglower, calf, shin, knee, tibia, leg]
  Foot: [ankle, foot, leg]
  Toes: [toebase, toes, toe, ball, forefoot, foot, leg]
  Thumb: [thumb]
  Index: [index, pointer, indexfinger, forefinger]
  Middle: [middle, mid, middlefinger]
  Ring: [ring, ringfinger]
  Little: [little, pinky, pinkie, littlefinger, pinkyfinger]
  finger: [finger, f]  # numbered, not named: told apart by where they lie
  palm: [inhand, metacarpal, carpal, meta, fingerbase]  # between the wrist and a knuckle

sides:
  left: [left, l, lf, lt, lft]
  right: [right, r, rt, rgt]

# Joints that share a limb's twist.
twist: [twist, roll]

# Joints that play no role.
ignored: [
  end, leaf, nub, tip, top, site, ik, fk, pole, target, ctrl, control, mch, org, vis, tweak, socket, slot, attach,
  share, corrective, helper, effector,
]
