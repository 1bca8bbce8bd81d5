# Stock sets. Each repeats its bay until the cast has room; `left`, `right`, `back` and `front` are the bays' edges.
format: 1
places:
  office:
    about: An open-plan office with a desk for everyone.
    bay:
      size: [2.9, 2.9]
      people: 1
      objects:
        desk: {type: desk, at: [0, 0.5], facing: 180}
        chair: {type: chair, at: desk}
        phone: {type: phone, on: desk}
        monitor: {type: monitor, on: desk}
        pen: {type: pen, on: desk}
        sheet: {type: sheet, on: desk}
        cup: {type: cup, on: desk, colour: ["#d8574a", "#f0ede6", "#3f6290", "#d9b25c"]}
        book: {type: book, on: desk, colour: ["#8c2f33", "#35577d", "#4d7357"]}
      every: {phone: 3, book: 2}
    fewest: 2
    scene:
      locations:
        door: [right + 0.6, front + 0.4]
      areas:
        room: [[left - 0.6, back - 0.4], [right + 0.6, front + 0.6]]
      objects:
        back-wall: {type: wall, at: [middle, back - 1.6], size: [width + 2.8, 2.5, 0.14]}
        side-wall: {type: wall, at: [left - 1.35, centre - 0.3], facing: 90, size: [depth + 2.6, 2.5, 0.14]}
        window: {type: window, at: [left - 1.25, centre], facing: 90}
        shelf: {type: shelf, at: [left + 2.9, back - 1.35]}
        folder: {type: folder, on: desk2}
        report: {type: book, on: shelf}
        cabinet: {type: cabinet, at: [left + 1.2, back - 1.22]}
        plant: {type: plant, at: [left - 0.8, back - 1.05]}
    start:
      animal: {area: room}
      anyone: {seats: chair}

  café:
    about: Tables for two, and a counter for a barista.
    ages: [19, 25, 31, 38, 46, 55, 66, 80]
    bay:
      size: [2.3, 3.3]
      people: 1.8
      objects:
        table: {type: cafe-table, at: [0, 0]}
        chair: {type: cafe-chair, at: table}
        other-chair: {type: cafe-chair, at: table}
        cup: {type: cup, on: table, at: [0.2, 0.2], colour: ["#f0ede6", "#d8574a", "#3f6290"]}
        other-cup: {type: cup, on: table, at: [-0.2, -0.2], colour: "#f0ede6"}
        book: {type: book, on: table, at: [-0.22, 0.22], colour: ["#8c2f33", "#35577d", "#4d7357"]}
      every: {other-cup: 2, book: 3}
    fewest: 2
    scene:
      locations:
        door: [right + 3.6, front + 0.4]
        till: [right + 2.2, back - 0.58]
      areas:
        room: [[left - 0.3, back], [right + 3.6, front + 0.5]]
      objects:
        back-wall: {type: wall, at: [middle + 1.7, back - 1.6], size: [width + 5.4, 2.5, 0.14], colour: "#c98f62"}
        side-wall: {type: wall, at: [left - 0.95, centre - 0.3], facing: 90, size: [depth + 2.6, 2.5, 0.14], colour: "#e8dcc4"}
        window: {type: window, at: [left - 0.85, centre], facing: 90}
        counter: {type: counter, at: [right + 2.2, back]}
        coffee1: &coffee {type: cup, on: counter, at: [right + 1.9, back - 0.14], colour: "#f0ede6"}
        coffee2: {<<: *coffee, at: [right + 2.5, back - 0.14]}
        coffee3: {<<: *coffee, at: [right + 1.7, back - 0.14]}
        coffee4: {<<: *coffee, at: [right + 2.7, back - 0.14]}
        coffee5: {<<: *coffee, at: [right + 1.5, back - 0.14]}
        coffee6: {<<: *coffee, at: [right + 2.9, back - 0.14]}
        coffee7: {<<: *coffee, at: [right + 1.3, back - 0.14]}
        coffee8: {<<: *coffee, at: [right + 3.1, back - 0.14]}
        shelf: {type: shelf, at: [left + 1.2, back - 1.35]}
        plant: {type: plant, at: [left - 0.4, back - 1.05]}
    start:
      barista: &staff {at: till}
      waiter: *staff
      waitress: *staff
      anyone: {seats: chair, area: room}

  street:
    about: A pedestrian street with shops along its back.
    ages: [8, 14, 23, 29, 35, 41, 48, 56, 68, 84]
    bay:
      size: [6, 11]
      people: 10
      objects:
        shop: {type: shop, at: [0, -6], colour: ["#b9785c", "#d9c9a3", "#8f9aa3", "#c9a58a", "#9c5a4a"]}
        tree: {type: tree, at: [-1.6, 5.2]}
        bench: {type: bench, at: [0.4, 5.2], facing: 180}
        other-bench: {type: bench, at: [1.1, 5.2], facing: 180}
        lamp-post: {type: lamp-post, at: [2.6, 5.3]}
      every: {lamp-post: 2, tree: 2}
    fewest: 3
    rows: 1
    scene:
      areas:
        pavement: [[left, -4.4], [right, 3.9]]
        west-end: [[left - 9, -4.6], [left, 4.2]]
        east-end: [[right, -4.6], [right + 9, 4.2]]
      facts: [(street-end west-end), (street-end east-end)]
    start:
      anyone: {area: pavement}
