# A hundred people pass along a shopping street, which is already busy as the shot opens.
format: 1
place: street
duration: 20s
lead_in: 5s
characters:
  shoppers:
    count: 100
    height: [1.55, 1.92]
    look: {top: ["#2f3a52", "#9c4450", "#d9b25c", "#eceae4", "#4f8f8b", "#36383d", "#c9714f", "#6f9bc9"]}
directives:
  shoppers: go about the street
