format: 1
roles: {leftToes: null}
unit: m
up: +Y
facing: +Z
