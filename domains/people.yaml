# What the words in a list of people say of them. A style's adjectives, such as `nervous`, count too.
format: 1
descriptions:
  man: {noun: true, pronoun: he, also: [gentleman, guy, father, husband]}
  woman: {noun: true, pronoun: she, also: [lady, mother, wife]}
  child: {noun: true, age: [6, 11], also: [kid, schoolchild, pupil]}
  boy: {noun: true, pronoun: he, age: [6, 11], also: [schoolboy]}
  girl: {noun: true, pronoun: she, age: [6, 11], also: [schoolgirl]}
  toddler: {noun: true, age: [2, 3]}
  teenager: {noun: true, age: [14, 17], also: [teen]}
  pensioner: {noun: true, age: [70, 85]}
  grandfather: {noun: true, pronoun: he, age: [70, 85], also: [grandpa, grandad]}
  grandmother: {noun: true, pronoun: she, age: [70, 85], also: [grandma, granny]}
  adult: {noun: true, age: [22, 60]}
  old: {age: [74, 86], also: [elderly]}
  middle-aged: {age: [45, 58]}
  young: {age: [19, 27]}
  heavy: {look: {girth: 1}, also: [fat, stout, overweight, portly]}
  plump: {look: {girth: 0.5}, also: [stocky, chubby]}
  slight: {look: {girth: -1}, also: [slim, thin, skinny]}
  bald: {look: {hair_style: bald}}
  balding: {look: {hair_style: balding}}
  grey-haired: {look: {hair: "#a9a7a3"}, also: [gray-haired]}
  long-haired: {look: {hair_style: long}}
  ponytail: {look: {hair_style: ponytail}}
  beard: {look: {beard: full}, also: [bearded]}
  moustache: {look: {beard: moustache}, also: [mustache]}
  glasses: {look: {glasses: round}, also: [spectacles, bespectacled]}
  sunglasses: {look: {glasses: dark}}
  hat: {look: {hat: brimmed}}
  cap: {look: {hat: cap}}
  beanie: {look: {hat: beanie}}
  shirt: {look: {outfit: shirt}}
  t-shirt: {look: {outfit: t-shirt}}
  jumper: {look: {outfit: jumper}, also: [sweater, pullover]}
  jacket: {look: {outfit: jacket}}
  suit: {look: {outfit: suit}}
  coat: {look: {outfit: coat}, also: [overcoat, raincoat]}
  dress: {look: {outfit: dress}}
  apron: {look: {outfit: apron}}
  skirt: {look: {legwear: skirt}}
  shorts: {look: {legwear: shorts}}
  trousers: {look: {legwear: trousers}, also: [jeans]}
  businessman: {noun: true, pronoun: he, age: [28, 60], look: {outfit: suit}}
  businesswoman: {noun: true, pronoun: she, age: [28, 60], look: {outfit: suit}}
  waiter: {noun: true, age: [20, 45], look: {outfit: apron}, also: [barista, cook, chef]}
  waitress: {noun: true, pronoun: she, age: [20, 45], look: {outfit: apron}}
  worker: {noun: true, age: [22, 62], also: [clerk, colleague, employee, staff, commuter]}
