//! What a blurred area covers, so that it can be found in another picture.

use std::collections::BTreeMap;

use backlot_sdk::browser::{Contents, Rect, ShownElement, Word};
use backlot_sdk::prelude::*;

use super::censor::Censor;
use super::covers::runs;
use super::rules::Rule;
use crate::layout::{bounding, is_field, joined, lines_of, outwards, share};

/// How many ways there are to name an element. See [`key`].
const KEYS: usize = 4;
const BY_PLACE: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    /// As it was drawn, widened to all that it touched.
    pub area: Rect,
    pieces: Vec<Piece>,
    /// It covers something that has no name, such as a part of a photograph. So it also stays where it is.
    pub is_fixed: bool,
}

/// An element, all of the elements of one kind, or some words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Piece {
    /// The names that nothing uncovered had.
    keys: Vec<String>,
    /// Where it showed something, for each of its elements or lines.
    bounds: Vec<Rect>,
    texts: Vec<String>,
    /// It showed more than its texts.
    has_figure: bool,
}

/// Where an anchor is in a picture.
pub struct Placement {
    pub areas: Vec<Rect>,
    /// All of it was found, and nothing else could be meant.
    pub is_sure: bool,
}

/// Something that a picture shows, with its element.
struct Mark {
    element: usize,
    bounds: Rect,
    is_figure: bool,
}

fn marks(contents: &Contents) -> Vec<Mark> {
    let is_drawn = |it: &ShownElement| it.is_figure && !it.tag.ends_with("frame");
    let elements = contents.elements.iter().enumerate().filter(|(_, it)| is_drawn(it) || is_field(&it.tag));
    let figures = elements.filter_map(|(element, it)| Some(Mark { element, bounds: it.bounds?, is_figure: true }));
    let word = |it: &Word| Some(Mark { element: it.element, bounds: it.bounds?, is_figure: false });
    contents.texts.iter().flatten().filter_map(word).chain(figures).collect()
}

/// Whether an area hides something of an element's. What a field holds may stand anywhere in it.
pub fn covers(contents: &Contents, area: Rect, element: usize, bounds: Rect) -> bool {
    match is_field(&contents.elements[element].tag) {
        true => {
            area.intersection(bounds).is_some_and(|it| it.height >= bounds.height.min(24.0) / 2.0 && it.width > 8.0)
        }
        false => share(bounds, area) >= 0.3,
    }
}

fn place_among_siblings(contents: &Contents, element: usize) -> usize {
    let parent = contents.elements[element].parent;
    contents.elements[parent.unwrap_or(element)..element].iter().filter(|it| it.parent == parent).count()
}

/// The column of an element that is a table's cell.
pub fn column(contents: &Contents, element: usize) -> Option<usize> {
    let is_cell = contents.elements[contents.elements[element].parent?].tag == "tr";
    is_cell.then(|| place_among_siblings(contents, element))
}

/// An element's name: by its path from the nearest id, by its own classes, by that path without classes, or by
/// that and its place among its siblings, as the cells of a column have it.
fn key(contents: &Contents, element: usize, way: usize) -> String {
    let mut key = way.to_string();
    if way == BY_PLACE {
        key += &format!(":{}", place_among_siblings(contents, element));
    }
    for place in outwards(contents, element) {
        let ShownElement { tag, attributes, .. } = &contents.elements[place];
        let mut classes: Vec<_> =
            attributes.get("class").filter(|_| way < 2).into_iter().flat_map(|it| it.split_whitespace()).collect();
        classes.sort_unstable();
        let id = attributes.get("id").filter(|_| way != 1 && way != BY_PLACE);
        key += &format!(" {tag}");
        key.extend(id.map(|id| format!("#{id}")));
        key.extend(classes.into_iter().chain(attributes.get("name").map(String::as_str)).map(|it| format!(".{it}")));
        if id.is_some() || way == 1 {
            break;
        }
    }
    key
}

/// Whether more elements with a key would be more of the same data, as rows are.
fn may_repeat(key: &str) -> bool {
    key.split(' ').nth(1).is_some_and(|own| own.contains('.') || ["td", "tr", "li", "dd"].contains(&own))
}

/// A picture's contents, ready to be searched.
pub struct Index<'a> {
    contents: &'a Contents,
    marks: Vec<Mark>,
    /// For each element, the box around all that it shows.
    ink: Vec<Option<Rect>>,
    /// The elements that show something, by their keys.
    named: BTreeMap<String, Vec<usize>>,
}

impl<'a> Index<'a> {
    pub fn new(contents: &'a Contents) -> Self {
        let (marks, mut ink) = (marks(contents), vec![None; contents.elements.len()]);
        for mark in &marks {
            outwards(contents, mark.element)
                .for_each(|place| ink[place] = bounding(ink[place].into_iter().chain([mark.bounds])));
        }
        let mut named = BTreeMap::<_, Vec<_>>::new();
        for place in (0..ink.len()).filter(|place| ink[*place].is_some() || contents.elements[*place].bounds.is_some())
        {
            (0..KEYS).for_each(|way| named.entry(key(contents, place, way)).or_default().push(place));
        }
        Self { contents, marks, ink, named }
    }

    fn is_within(&self, inner: usize, outer: &[usize]) -> bool {
        outwards(self.contents, inner).any(|place| outer.contains(&place))
    }

    /// The piece that is these elements.
    fn piece(&self, elements: &[usize], keys: Vec<String>) -> Piece {
        let is_ours = |word: &&Word| word.bounds.is_some() && self.is_within(word.element, elements);
        let texts = self.contents.texts.iter().map(|words| joined(words.iter().filter(is_ours)).trim().to_owned());
        let is_image = |mark: &&Mark| mark.is_figure && self.is_within(mark.element, elements);
        let texts: Vec<_> = texts.filter(|text| text.contains(char::is_alphanumeric)).collect();
        let has_figure = self.marks.iter().filter(is_image).any(|mark| mark.bounds.height > 24.0 || texts.is_empty());
        Piece { keys, bounds: elements.iter().filter_map(|place| self.ink[*place]).collect(), texts, has_figure }
    }

    /// What an area covers.
    pub fn anchor(&self, drawn: Rect) -> Anchor {
        let contents = self.contents;
        let is_covered = |mark: &&Mark| covers(contents, drawn, mark.element, mark.bounds);
        let (covered, open): (Vec<&Mark>, Vec<&Mark>) = self.marks.iter().partition(is_covered);
        let mut is_open = vec![false; contents.elements.len()];
        open.iter().flat_map(|mark| outwards(contents, mark.element)).for_each(|place| is_open[place] = true);

        let outermost = |mark: &&Mark| outwards(contents, mark.element).take_while(|place| !is_open[*place]).last();
        let mut elements: Vec<_> = covered.iter().filter_map(outermost).collect();
        elements.sort_unstable();
        elements.dedup();
        let mut pieces = Vec::new();
        while let Some(&first) = elements.first() {
            let is_free = |key: &String| {
                self.named[key].iter().all(|place| self.ink[*place].is_none() || elements.contains(place))
            };
            // A place among siblings names a column. It does not name one entry of a list, which may move.
            let is_column = column(contents, first).is_some() || self.named[&key(contents, first, BY_PLACE)].len() > 1;
            let ways = (0..KEYS).filter(|way| *way != BY_PLACE || is_column);
            let keys: Vec<_> = ways.map(|way| key(contents, first, way)).filter(is_free).collect();
            let group = keys.first().map_or(vec![first], |key| self.named[key].clone());
            elements.retain(|place| !group.contains(place));
            pieces.push(self.piece(&group, keys));
        }
        for words in &contents.texts {
            let is_loose =
                |it: &Word| is_open[it.element] && it.bounds.is_some_and(|at| covers(contents, drawn, it.element, at));
            for run in words.split(|word| !is_loose(word)).filter(|run| joined(*run).contains(char::is_alphanumeric)) {
                pieces.push(Piece {
                    keys: Vec::new(),
                    bounds: lines_of(run),
                    texts: vec![joined(run)],
                    has_figure: false,
                });
            }
        }
        let is_fixed = pieces.is_empty() || open.iter().any(|mark| mark.is_figure && share(drawn, mark.bounds) > 0.25);
        let area = pieces.iter().flat_map(|piece| &piece.bounds).fold(drawn, |all, it| all.union(*it));
        Anchor { area, pieces, is_fixed }
    }

    /// Where each of a piece's texts stands, unless one is missing. One that stands where it did is found only there.
    fn by_text(&self, piece: &Piece) -> Option<Vec<Rect>> {
        let find = |text: &String| {
            let censor = Censor::of(&[Rule::value(text, None)]);
            let hits = self.contents.texts.iter().flat_map(|words| runs(words, &censor));
            let mut found: Vec<_> = hits.flat_map(|run| lines_of(run.words)).collect();
            let is_in_place = |line: &Rect| piece.bounds.iter().any(|old| share(*line, *old) > 0.9);
            if found.iter().any(is_in_place) {
                found.retain(is_in_place);
            }
            Some(found).filter(|found| !found.is_empty())
        };
        let found: Option<Vec<_>> = piece.texts.iter().map(find).collect();
        found.filter(|found| !found.is_empty()).map(|found| found.concat())
    }

    fn has_some_texts(&self, piece: &Piece, is_within: impl Fn(&Rect) -> bool) -> bool {
        let alone = |text: &String| Piece { texts: vec![text.clone()], ..piece.clone() };
        piece.texts.iter().any(|text| self.by_text(&alone(text)).is_some_and(|found| found.iter().any(&is_within)))
    }

    fn find(&self, piece: &Piece) -> Placement {
        let by_key = piece.keys.iter().find_map(|key| Some((key, self.named.get(key)?)));
        let shown: Vec<_> =
            by_key.iter().flat_map(|(_, places)| *places).filter_map(|place| self.ink[*place]).collect();
        let holds = |outer: &Rect, inner: &Rect| share(*inner, *outer) > 0.5;
        match (by_key, self.by_text(piece)) {
            (Some((key, _)), Some(texts)) if piece.bounds.len() == 1 && !may_repeat(key) => {
                // Its key may have come to name something else as well, or instead.
                let same: Vec<_> = shown.into_iter().filter(|it| texts.iter().any(|text| holds(it, text))).collect();
                let is_sure = !same.is_empty() || !piece.has_figure;
                let outside: Vec<_> = texts.into_iter().filter(|_| same.is_empty()).collect();
                Placement { areas: [same, outside].concat(), is_sure }
            }
            (Some((key, _)), texts) => {
                let is_within = |text: &Rect| shown.iter().any(|it| holds(it, text));
                let is_known = match &texts {
                    Some(texts) => texts.iter().any(is_within),
                    None => key.contains(['#', '.']) || self.has_some_texts(piece, is_within),
                };
                let is_sure = is_known && (shown.len() <= 1 || piece.bounds.len() > 1 || may_repeat(key));
                // Where the key is right, the same words elsewhere are something else.
                let outside = texts.into_iter().flatten().filter(|_| !is_known);
                Placement { areas: shown.iter().copied().chain(outside).collect(), is_sure }
            }
            (None, texts) => {
                Placement { is_sure: texts.is_some() && !piece.has_figure, areas: texts.unwrap_or_default() }
            }
        }
    }

    /// Where what an anchor covered is now. If it has kept its shape, so does the area.
    pub fn place(&self, anchor: &Anchor) -> Placement {
        let found: Vec<_> = anchor.pieces.iter().map(|piece| self.find(piece)).collect();
        let (is_sure, areas) =
            (found.iter().all(|it| it.is_sure), found.into_iter().flat_map(|it| it.areas).collect::<Vec<_>>());
        let was = bounding(anchor.pieces.iter().flat_map(|piece| piece.bounds.clone()));
        let Some((was, now)) = was.zip(bounding(areas.clone())) else { return Placement { areas, is_sure } };
        let (wider, taller) = (now.width - was.width, now.height - was.height);
        if areas.len() > 1 && wider.abs().max(taller.abs()) > 2.0 {
            return Placement { areas: areas.iter().map(|it| it.grown(2.0)).collect(), is_sure };
        }
        let Rect { x, y, width, height } = anchor.area;
        let area = Rect { x: x + now.x - was.x, y: y + now.y - was.y, width: width + wider, height: height + taller };
        Placement { areas: vec![area], is_sure }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layout::tests::page;

    type Elements<'a> = &'a [(Option<usize>, &'a str, &'a str)];

    /// Blurs lines of one page, and gives the top and the bottom of each area in another.
    fn carried(from: Elements, lines: std::ops::Range<u32>, to: Elements) -> (Vec<(f64, f64)>, bool) {
        let area = Rect { x: 0.0, y: f64::from(lines.start) * 20.0, width: 400.0, height: lines.len() as f64 * 20.0 };
        let Placement { areas, is_sure } = Index::new(&page(to)).place(&Index::new(&page(from)).anchor(area));
        (areas.iter().map(|it| (it.y, it.bottom())).collect(), is_sure)
    }

    const BODY: (Option<usize>, &str, &str) = (None, "body", "People");

    #[test]
    fn a_filtered_list_is_covered_whole_where_it_is_longer() {
        let list = [BODY, (Some(0), "ul", ""), (Some(1), "li", "Bo"), (Some(1), "li", "Ada"), (Some(1), "li", "Cy")];
        assert_eq!(carried(&[list[0], list[1], list[3]], 1..2, &list), (vec![(20.0, 80.0)], true));
    }

    #[test]
    fn a_banner_of_the_same_shape_is_not_taken_for_what_it_pushed_down() {
        let email = (Some(0), "p", "ada@x.example");
        assert_eq!(carried(&[BODY, email], 1..2, &[BODY, (Some(0), "p", "Sale"), email]), (vec![(40.0, 60.0)], true));
    }

    #[test]
    fn other_data_is_covered_for_sure_only_in_an_element_with_a_name() {
        let with = |name| carried(&[BODY, (Some(0), name, "Ada")], 1..2, &[BODY, (Some(0), name, "Bo")]);
        assert_eq!([with("p.owner"), with("p")], [(vec![(20.0, 40.0)], true), (vec![(20.0, 40.0)], false)]);
    }

    #[test]
    fn a_column_without_a_class_takes_in_a_new_row() {
        let table = |rows: &[[&str; 2]]| {
            let row = |(index, [name, pay]): (usize, &[&'_ str; 2])| {
                let place = Some(1 + 3 * index);
                [(Some(0), "tr", String::new()), (place, "td", name.to_string()), (place, "td", pay.to_string())]
            };
            let cells: Vec<_> = rows.iter().enumerate().flat_map(row).collect();
            let all: Vec<_> =
                [BODY].into_iter().chain(cells.iter().map(|(at, tag, text)| (*at, *tag, text.as_str()))).collect();
            let mut contents = page(&all);
            let pays = contents.texts.iter_mut().skip(2).step_by(2).flatten();
            pays.for_each(|word| word.bounds = word.bounds.map(|it| Rect { x: 500.0, ..it }));
            contents
        };
        let column = Rect { x: 490.0, y: 20.0, width: 100.0, height: 900.0 };
        let anchor = Index::new(&table(&[["Ada", "100"], ["Bo", "200"]])).anchor(column);
        let placed = Index::new(&table(&[["Cy", "300"], ["Ada", "100"], ["Bo", "250"]])).place(&anchor);
        assert_eq!(
            (placed.areas.iter().filter(|it| it.x > 400.0).count(), placed.areas.len(), placed.is_sure),
            (3, 3, true)
        );
    }

    #[test]
    fn a_column_takes_in_a_new_row_and_one_row_among_others_is_known_by_its_text() {
        let cell = |text| (Some(0), "td.email", text);
        let (areas, is_sure) = carried(&[BODY, cell("a"), cell("b")], 1..3, &[BODY, cell("c"), cell("a"), cell("b")]);
        assert_eq!((areas.len(), is_sure), (3, true));
        let one = |to: Elements| carried(&[BODY, cell("Ada"), cell("Bo")], 1..2, to);
        assert_eq!(one(&[BODY, cell("Bo"), cell("Ada")]), (vec![(40.0, 60.0)], true));
        assert_eq!(one(&[BODY, cell("Bo"), cell("Cy")]), (vec![], false));
    }
}
