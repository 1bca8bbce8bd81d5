# The morphs that make each expression, under VRM 1.0's names for them. The first choice that a model has is used.
# Case, punctuation and a prefix that ends in a dot do not count, and a final L or R is Left or Right.
blink:
  - {eyeBlinkLeft: 1, eyeBlinkRight: 1}  # ARKit
  - {Fcl_EYE_Close: 1}  # VRoid
  - {blinkLeft: 1, blinkRight: 1}
  - {eyesClosed: 1}
  - {LeyeClose_h: 1, ReyeClose_h: 1}  # Autodesk Character Generator
  - {vrc_blink: 1}
blinkLeft: [{eyeBlinkLeft: 1}, {Fcl_EYE_Close_L: 1}, {LeyeClose_h: 1}]
blinkRight: [{eyeBlinkRight: 1}, {Fcl_EYE_Close_R: 1}, {ReyeClose_h: 1}]
aa: [{Fcl_MTH_A: 1}, {viseme_aa: 1}, {v_aa: 1}, {jawOpen: 0.5}, {mouthOpen: 0.7}, {AE_AA_h: 1}, {a: 1}]
ih: [{Fcl_MTH_I: 1}, {viseme_I: 1}, {v_ih: 1}, {jawOpen: 0.12, mouthStretchLeft: 0.4, mouthStretchRight: 0.4}, {TD_I_h: 1}, {i: 1}, {aa: 0.2, happy: 0.2}]
ou: [{Fcl_MTH_U: 1}, {viseme_U: 1}, {v_ou: 1}, {mouthPucker: 0.8}, {UW_U_h: 1}, {u: 1}, {oh: 0.6}]
ee: [{Fcl_MTH_E: 1}, {viseme_E: 1}, {v_e: 1}, {jawOpen: 0.22, mouthStretchLeft: 0.5, mouthStretchRight: 0.5}, {Ax_E_h: 1}, {e: 1}, {aa: 0.35, happy: 0.3}]
oh: [{Fcl_MTH_O: 1}, {viseme_O: 1}, {v_oh: 1}, {jawOpen: 0.3, mouthFunnel: 0.7}, {AO_a_h: 1}, {o: 1}]
happy: [{Fcl_ALL_Joy: 1}, {mouthSmileLeft: 0.8, mouthSmileRight: 0.8}, {mouthSmile: 0.8}, {LsmileClose_h: 0.8, RsmileClose_h: 0.8}, {joy: 1}, {smile: 1}]
sad: [{Fcl_ALL_Sorrow: 1}, {mouthFrownLeft: 0.8, mouthFrownRight: 0.8, browInnerUp: 0.7}, {LmouthSad_h: 0.8, RmouthSad_h: 0.8, Lsad_h: 0.7, Rsad_h: 0.7}, {sorrow: 1}]
angry: [{Fcl_ALL_Angry: 1}, {browDownLeft: 1, browDownRight: 1}, {LbrowDown_h: 1, RbrowDown_h: 1}]
relaxed: [{Fcl_ALL_Fun: 1}, {mouthSmileLeft: 0.35, mouthSmileRight: 0.35}, {LsmileClose_h: 0.35, RsmileClose_h: 0.35}, {fun: 1}, {happy: 0.45}]
surprised: [{Fcl_ALL_Surprised: 1}, {eyeWideLeft: 0.8, eyeWideRight: 0.8, browInnerUp: 0.8, jawOpen: 0.3}, {LeyeOpen_h: 0.8, ReyeOpen_h: 0.8, LbrowUp_h: 0.8, RbrowUp_h: 0.8, MouthOpen_h: 0.3}, {surprise: 1}]
lookLeft: [{eyeLookOutLeft: 1, eyeLookInRight: 1}]
lookRight: [{eyeLookInLeft: 1, eyeLookOutRight: 1}]
lookUp: [{eyeLookUpLeft: 1, eyeLookUpRight: 1}, {eyesLookUp: 1}]
lookDown: [{eyeLookDownLeft: 1, eyeLookDownRight: 1}, {eyesLookDown: 1}]
