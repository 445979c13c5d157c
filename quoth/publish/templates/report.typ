// The report arrives as JSON. Its strings are shown, never evaluated.
#let report = json(bytes(sys.inputs.report))

#let muted = rgb("#66635c")
#let hairline = 0.5pt + rgb("#d9d5ca")
#let wash = rgb("#f4f1ea")
#let accent = rgb("#25548f")
#let tones = (unconfirmed: rgb("#8a5200"), judgement: rgb("#63469e"), background: muted, unchecked: muted)
#let unspaced = report.language in ("zh", "ja", "ko")
#let latin = if unspaced { (name: "Libertinus Serif", covers: "latin-in-cjk") } else { "Libertinus Serif" }

#set document(title: report.title, author: "Quoth")
#set text(font: (latin, ..report.fonts, "Libertinus Serif"), lang: report.language)
#set text(size: if unspaced { 10.5pt } else { 11pt })
#set par(leading: if unspaced { 0.95em } else { 0.68em }, spacing: 1.2em)
#set page(margin: (x: 26mm, y: 25mm), footer: context {
  set text(8.5pt, muted)
  grid(columns: (1fr, auto), gutter: 2em, if here().page() > 1 { report.title }, counter(page).display())
})
#set list(spacing: 0.95em, indent: 0.3em)
#set enum(spacing: 0.95em, indent: 0.3em)
#show title: set text(22pt)
#show title: set par(leading: 0.45em)
#show heading: set block(above: 1.7em, below: 0.85em)
#show heading.where(level: 1): set text(14pt)
#show heading.where(level: 2): set text(11.5pt)
#show raw: set text(font: ("DejaVu Sans Mono", ..report.fonts))

#let span(it) = {
  let body = if it.code { raw(it.text) } else { it.text }
  if it.strong { body = strong(body) }
  if it.emphasis { body = emph(body) }
  if it.struck { body = strike(text(muted, body)) }
  if it.url == none { body } else { link(it.url, text(accent, body)) }
}

#let spans(all) = all.map(span).join()

#let citations(numbers) = {
  text(accent, "[" + numbers.map(it => link(label("quote-" + str(it)), str(it))).join(", ") + "]")
}

#let tail(it) = {
  if it.citations != () { super(typographic: false, size: 0.68em, citations(it.citations)) }
  if it.mark != "" { " " + text(0.85em, tones.at(it.standing), "[" + it.mark + "]") }
}

#let sentence(it) = {
  let dotted = (paint: tones.unconfirmed, thickness: 0.7pt, dash: "dotted")
  if it.standing == "unconfirmed" { underline(stroke: dotted, offset: 2.5pt, spans(it.spans)) } else { spans(it.spans) }
  tail(it)
}

#let prose(line) = [#line.map(sentence).join(" ")]

#let paragraph(it) = if it.role != "text" {
  par(text(9.5pt, muted, prose(it.line)))
} else {
  par(prose(it.line))
}

#let aside(role, body) = if role == "notice" {
  block(width: 100%, fill: wash, inset: 9pt, radius: 3pt, text(10pt, body))
} else {
  let paint = tones.at(role, default: hairline.paint)
  block(inset: (left: 11pt, y: 3pt), stroke: (left: 2pt + paint), body)
}

#let chart(svg, description, sources) = block(breakable: false, spacing: 1.4em, {
  block(below: 0.5em, image(bytes(svg), format: "svg", width: 100%, alt: description))
  text(8.5pt, muted, prose(sources))
})

#let tabulated(it) = {
  set text(9.5pt)
  if it.chart != none { chart(..it.chart) }
  table(
    columns: it.header.len(),
    inset: (left: 0pt, right: 14pt, y: 6pt),
    stroke: (_, y) => (top: if y < 2 { 0.7pt } else { hairline }, bottom: 0.7pt),
    table.header(..it.header.map(cell => strong(prose(cell)))),
    ..it.rows.map(row => row.map(prose)).sum(default: ()),
  )
}

#let code(it) = block(width: 100%, fill: wash, inset: 9pt, radius: 3pt, grid(
  columns: (1fr, auto),
  raw(it.spans.map(span => span.text).join(), block: true),
  tail(it),
))

#let blocks(all) = for it in all {
  if it.kind == "heading" {
    heading(level: calc.max(1, it.level - 1), prose(it.line))
  } else if it.kind == "paragraph" {
    paragraph(it)
  } else if it.kind == "aside" {
    aside(it.role, [#blocks(it.blocks)])
  } else if it.kind == "listing" {
    let items = it.items.map(item => [#blocks(item)])
    if it.start == none { list(..items) } else { enum(start: it.start, ..items) }
  } else if it.kind == "table" {
    tabulated(it)
  } else {
    code(it.sentence)
  }
}

#title(report.title)
#blocks(report.blocks)

#set text(9.5pt)
#set par(leading: if unspaced { 0.75em } else { 0.55em })
#if report.sources != () { heading(report.headings.sources) }
#for source in report.sources {
  block(breakable: false, {
    for number in source.anchors [#metadata(none)#label("quote-" + str(number))]
    span(source.title) + " " + citations(source.numbers)
    linebreak()
    text(8.5pt, muted, spans(source.details))
  })
}

#if report.notes != () { heading(report.headings.quotes) }
#for (number, note) in report.notes {
  [#grid(columns: (2.2em, 1fr), text(muted, str(number)), spans(note))#label("quote-" + str(number))]
}

#if report.about != () { heading(report.headings.about) }
#blocks(report.about)
