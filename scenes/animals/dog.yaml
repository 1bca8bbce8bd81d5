# A handler puts a dog through its commands. On its search it comes on a smell.
format: 1
locations:
  molehill: [3, 7]
facts: [(smell molehill)]
characters:
  marta: {at: [0, 0], facing: 0}
  rex: {type: dog, at: [-1.5, 3], facing: 140}
directives:
  marta:
    - tell rex to sit
    - tell rex to lie down
    - tell rex to come here
    - tell rex to search
    - tell rex to come
