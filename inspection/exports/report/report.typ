// Sets the blocks of blocks.py. All text arrives as strings, which Typst never reads as markup.
#let doc = json(bytes(sys.inputs.data))
#let (ink, quiet, rule, navy, amber) = ("#1b2533", "#5a6676", "#d9dee5", "#17324f", "#9a5b00").map(rgb)
#let body-width = 170mm

#let status = if doc.is_provisional {
  box(fill: rgb("#fff3d6"), outset: (y: 3pt), inset: (x: 5pt), text(amber, weight: 700, doc.status))
} else { text(navy, weight: 600, doc.status) }

#set document(title: doc.title + ": " + doc.running_head)
#set text(font: json(bytes(sys.inputs.families)), size: 9.5pt, fill: ink)
#set par(leading: .7em, spacing: 1.1em)
#set page(
  paper: doc.paper,
  margin: (x: 50% - body-width / 2, top: 25mm, bottom: 21mm),
  header: context {
    set text(8pt, quiet)
    grid(columns: (1fr, auto), if here().page() > 1 { doc.running_head }, status)
  },
  footer: context {
    set text(7.5pt, quiet)
    grid(columns: (1fr, auto), stroke: (top: .4pt + rule), inset: (top: 6pt), doc.footer, counter(page).display("1 / 1", both: true))
  },
)
#set heading(numbering: (..numbers) => if numbers.pos().len() == 1 { str(numbers.at(0)) })
#show heading.where(level: 1): it => block(
  width: 100%, above: 2.1em, below: 1em, sticky: true, inset: (bottom: 6pt), stroke: (bottom: .9pt + navy),
  text(14pt, navy, weight: 600)[#counter(heading).display()#h(.7em)#it.body],
)
#show heading.where(level: 2): it => block(above: 1.7em, below: .9em, sticky: true, text(10.5pt, navy, weight: 600, it.body))
// A long file name has nowhere to break.
#show regex("[\p{Latin}\p{Greek}\p{Cyrillic}0-9_.]{26,}"): it => it.text.clusters().join(sym.zws)

#let one-line(line) = {
  if type(line) == str { return line }
  let words = (plain: line.text, strong: text(weight: 600, line.text), small: text(.87em, quiet, line.text)).at(line.style)
  if line.dot == none { return words }
  let paint = if line.is_ring { (stroke: .7pt + rgb(line.dot)) } else { (fill: rgb(line.dot)) }
  box(circle(radius: .33em, ..paint)) + h(.4em) + words
}
#let lines(cell) = (cell,).flatten().filter(line => (if type(line) == str { line } else { line.text }) != "").map(one-line)
#let stacked(cell) = lines(cell).join(linebreak())

#let data-table(it) = {
  set text(8.5pt)
  set par(leading: .6em)
  set table.cell(breakable: false)
  table(
    columns: it.columns.map(((_, share)) => calc.abs(share) * 1fr),
    align: it.columns.map(((_, share)) => if share < 0 { right } else { left }),
    inset: (x: 5pt, y: 5.5pt),
    fill: (_, y) => if y == 0 { rgb("#eef2f6") },
    // A row with no first cell goes on from the one above.
    stroke: (_, y) => (top: if y > 1 and it.rows.at(y - 1).first() != "" { .4pt + rule }),
    table.header(..it.columns.map(((title, _)) => text(8pt, navy, weight: 600, title))),
    ..it.rows.map(row => row.map(stacked)).flatten(),
    table.hline(stroke: .4pt + rule),
  )
}

#let drawing(it) = block(breakable: false, above: 1.6em, {
  block(below: .7em, text(9pt, lines(it.title).join(h(1.2em))))
  block(below: .4em, width: it.width_mm * 1mm, height: it.height_mm * 1mm, {
    place(image(bytes(it.svg), format: "svg", width: 100%, height: 100%, fit: "stretch"))
    for label in it.labels {
      let (shift, side) = (left: (0, left), center: (.5, center), right: (1, right)).at(label.anchor)
      let words = if label.dot == none { text(7pt, label.text) } else {
        let fill = if label.is_ring { white } else { rgb(label.dot) }
        let figure = text(6pt, if oklab(fill).components().first() < 65% { white } else { ink }, weight: 700, label.text)
        box(fill: fill, stroke: .8pt + rgb(label.dot), radius: 2mm, inset: (x: .9mm, y: .7mm), figure)
      }
      let room = box(width: body-width, height: 4mm, align(side + horizon, words))
      place(dx: label.x_mm * 1mm - shift * body-width, dy: label.y_mm * 1mm - 2mm, room)
    }
  })
  text(7.5pt, (..lines(it.key).map(box), text(quiet, it.caption)).join(h(1.1em) + " "))
})

#let (plate-width, plate-height) = (83mm, 60mm)
#let picture(plate, no-picture, cracks: true) = {
  let mat(it) = box(width: plate-width, height: plate-height, fill: rgb("#eef2f6"), align(center + horizon, it))
  if plate.file == none { return mat(text(quiet, no-picture)) }
  let width = calc.min(plate-width, plate-height * plate.aspect)
  let height = width / plate.aspect
  let whole = (width: width, height: height, fit: "stretch")
  mat(box(width: width, height: height, {
    set align(top + left)
    place(image(plate.file, ..whole))
    if cracks { place(image(bytes(plate.cracks_svg), format: "svg", ..whole)) }
    if plate.bar != none {
      let (x, y, length) = (plate.bar.x * width, plate.bar.y * height, plate.bar.length * width)
      place(dx: x - .7mm, dy: y - 4.2mm, rect(width: calc.max(length, 9mm) + 1.4mm, height: 5.3mm, fill: white))
      place(dx: x, dy: y - 3.4mm, box(width: 20mm, text(6.5pt, weight: 600, plate.bar.text)))
      place(dx: x, dy: y - .4mm, rect(width: length, height: .8mm, fill: black))
    }
  }))
}
#let plates(it) = {
  set text(7.8pt)
  set par(leading: .55em)
  let captioned(plate, pictures) = block(breakable: false, stack(spacing: 2mm, pictures, stacked(plate.caption)))
  let two = grid.with(columns: (plate-width, plate-width), column-gutter: body-width - 2 * plate-width)
  for row in it.plates.chunks(if it.in_pairs { 1 } else { 2 }) {
    block(breakable: false, above: 5mm, if it.in_pairs {
      captioned(row.first(), two(..(false, true).map(cracks => picture(row.first(), it.no_picture, cracks: cracks))))
    } else { two(..row.map(plate => captioned(plate, picture(plate, it.no_picture)))) })
  }
}

#let setters = (
  heading: it => heading(level: it.level, it.text),
  paragraph: it => if it.is_small { par(text(8pt, quiet, it.text)) } else { par(it.text) },
  callout: it => block(width: 100%, breakable: false, fill: rgb("#fffaec"), stroke: (left: 2pt + rgb("#f5b201")), inset: 8pt, it.text),
  bullets: it => list(spacing: .8em, ..it.items),
  terms: it => grid(
    columns: (36mm, 1fr), inset: (y: 5.5pt, right: 8pt), stroke: (bottom: .4pt + rule),
    ..it.rows.map(((name, cell)) => (text(quiet, name), stacked(cell))).flatten(),
  ),
  table: it => block(breakable: it.rows.len() > 5, data-table(it)),
  drawing: drawing,
  plates: plates,
  signature: it => block(breakable: false, above: 0pt, inset: (top: 17mm), grid(
    columns: (3fr, 3fr, 2fr), column-gutter: 8mm, stroke: (top: .5pt + ink), inset: (top: 5pt),
    ..it.blanks.map(blank => text(8pt, quiet, blank)),
  )),
)
#let show-blocks(blocks) = for (each, next) in blocks.zip((..blocks.slice(1), (type: none))) {
  let set-out = setters.at(each.type)(each)
  let introduces = each.type == "paragraph" and not each.is_small and next.type in ("table", "drawing", "signature")
  if introduces { block(sticky: true, set-out) } else { set-out }
}

#block(width: 100%, fill: navy, inset: (x: 10mm, y: 13mm), below: 9mm, {
  set text(white)
  set par(spacing: 7mm)
  par(text(10.5pt, doc.owner))
  par(text(if doc.subject.clusters().len() > 50 { 15pt } else { 25pt }, weight: 600, doc.subject))
  par(text(14pt, weight: 300, doc.title))
})
#show-blocks(doc.cover)
#block(height: 1fr, above: 8mm, layout(room => if doc.cover_picture != none and room.height > 35mm {
  image(doc.cover_picture, width: room.width, height: room.height, fit: "cover")
}))
#block(breakable: false, above: 8mm, {
  block(below: 1em, text(10.5pt, navy, weight: 600, doc.contents))
  set outline.entry(fill: repeat(text(quiet, "."), gap: .3em))
  show outline.entry: set block(above: .95em)
  outline(title: none, depth: 1)
})
#pagebreak()
#show-blocks(doc.body)
