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
  worker: {noun: true, age: [22, 62], also: [clerk, colleague, employee, staff, commuter]}
