//! A test for each rule. A veto's has a page on which it rules the element out, and a like page on which the element is
//! found. A score's has a page on which it gives its points, and a like one on which it gives none.

use backlot_shapes::browser::{Choice, Container, Elements, Frame, LabelKind, ReadKind, Readable};

use super::*;
use crate::fixtures::{button, changed, field, inside, link, rows, secret, under, with};
use crate::judge::target::Look;
use crate::{Spot, Step, StepAction};

/// Names each test after its rule, and does not compile while a rule has none.
macro_rules! rule_tests {
    ($($name:ident: $rule:ident => $test:expr,)*) => {
        $(#[test]
        fn $name() {
            assert_eq!(Rule::$rule.name(), stringify!($name));
            run(Rule::$rule, $test);
        })*

        const _: fn(Rule) = |rule| match rule { $(Rule::$rule)|* => () };
    };
}

fn run(rule: Rule, test: impl FnOnce(Rule)) {
    test(rule);
}

/// What is looked for. The parameter `name`, if it follows that, is "Elm Ltd" in this run.
struct Recorded(Description);

impl From<Element> for Recorded {
    fn from(element: Element) -> Self {
        Self(Description::among(&element, &[]))
    }
}

impl Recorded {
    fn decide(&self, page: &[Element]) -> Decision {
        find(&self.0, &[("name".into(), "Elm Ltd".into())].into(), page)
    }
}

fn following(element: Element) -> Recorded {
    Recorded(Description { follows: [("name".into(), "Oak Ltd".into())].into(), ..Description::among(&element, &[]) })
}

/// As [`following`], where "Oak Ltd" was clicked.
fn picked(spot: Spot, element: Element) -> Recorded {
    Recorded(Description { picks: [("Oak Ltd".into(), spot)].into(), ..following(element).0 })
}

fn vetoes(was: impl Into<Recorded>, struck: Element, spared: Element) -> impl FnOnce(Rule) {
    move |rule| {
        let was = was.into();
        let (refused, found) = (was.decide(&[struck]), was.decide(&[spared]));
        assert_eq!((refused.index(), refused.vetoes), (None, vec![(rule, 0)]));
        assert_eq!((found.index(), found.vetoes), (Some(0), vec![]));
    }
}

fn scores(points: f64, was: impl Into<Recorded>, with_it: Element, without: Element) -> impl FnOnce(Rule) {
    move |rule| {
        let was = was.into();
        let given = |now: Element| {
            let decision = was.decide(&[now]);
            assert_eq!(decision.index(), Some(0), "{decision:?}");
            decision.scores.into_iter().find(|(it, _)| *it == rule).map(|(_, points)| points)
        };
        assert_eq!((given(with_it), given(without)), (Some(points), None));
    }
}

/// For a score that an element gets while it is as it was recorded.
fn scores_unchanged(points: f64, was: Element, without: Element) -> impl FnOnce(Rule) {
    scores(points, was.clone(), was, without)
}

fn chooses(was: impl Into<Recorded>, page: Vec<Element>, found: Option<usize>) -> impl FnOnce(Rule) {
    move |rule| {
        let decision = was.into().decide(&page);
        assert_eq!((decision.index(), decision.choices.last().map(|(it, _)| *it)), (found, Some(rule)));
    }
}

fn save() -> Element {
    button("Save")
}

fn icon(picture: &str) -> Element {
    with("icon", picture, button(""))
}

fn row(texts: &[&str]) -> Element {
    rows("Remind", &[texts.iter().map(|text| text.to_string()).collect()]).remove(0)
}

fn cell(column: &str) -> Element {
    changed(under("Rights", row(&["Sales"])), |it| {
        (it.role, it.name, it.text) = ("checkbox".into(), String::new(), String::new());
        it.containers[0].column = column.into();
    })
}

fn on_board(board: &str) -> Element {
    let board = Container { kind: "card".into(), texts: vec![board.into()], ..Container::default() };
    changed(row(&["Oak Ltd"]), |it| it.containers.push(board))
}

fn twin(index: u32, of: u32, element: Element) -> Element {
    changed(element, |it| (it.place.index, it.place.twins) = (index, of - 1))
}

fn framed(title: &str, element: Element) -> Element {
    let frame = Frame { url: format!("https://shop.example/{title}"), title: title.into(), ..Frame::default() };
    changed(element, |it| it.frames.push(frame))
}

fn in_form(id: &str, element: Element) -> Element {
    changed(inside("form", "", element), |it| it.containers[0].attributes = [("id".into(), id.into())].into())
}

fn after_text(text: &str, element: Element) -> Element {
    changed(element, |it| it.place.before = text.into())
}

fn list(label: &str) -> Element {
    let options = ["Free", "Pro", "Team"].map(|label| Choice { label: label.into(), ..Choice::default() });
    changed(with("id", "f1", button(label)), |it| (it.tag, it.state.options) = ("select".into(), options.into()))
}

fn near(text: &str, name: &str) -> Element {
    changed(with("name", name, field(text)), |it| (it.name, it.label_kind) = (String::new(), LabelKind::Nearby))
}

fn entry(name: &str, path: &str) -> Element {
    changed(button(name), |it| (it.role, it.tag, it.place.path) = ("generic".into(), "span".into(), path.into()))
}

/// The cell of a row that holds `text`, in the column "Stock" (1) or "Sold" (2).
fn figure(column: u32, text: &str) -> Element {
    let headers = ["Name", "Stock", "Sold"].map(String::from);
    changed(row(&["Oak Ltd"]), |it| {
        (it.role, it.tag, it.name, it.text) = ("gridcell".into(), "div".into(), text.into(), text.into());
        let row = &mut it.containers[0];
        (row.column, row.cell, row.cells) = (headers[column as usize].clone(), Some(column), vec![0]);
        row.headers = headers.into();
    })
}

fn table(columns: &[&str]) -> Element {
    let columns = columns.iter().map(|key| key.to_string()).collect();
    let readable = Readable { kind: ReadKind::Table, columns, ..Readable::default() };
    changed(button("Orders"), |it| (it.role, it.tag, it.readable) = ("table".into(), "table".into(), Some(readable)))
}

rule_tests! {
    other_columns: OtherColumns =>
        vetoes(table(&["Name", "Total"]), table(&["Day", "Visits"]), table(&["Total", "Paid", "Name"])),
    other_purpose: OtherPurpose => vetoes(field("Search"), button("Search"), field("Search")),
    other_input_type: OtherInputType => {
        let contact = |kind| with("type", kind, field("Contact"));
        vetoes(contact("email"), contact("tel"), contact("text"))
    },
    other_masking: OtherMasking => vetoes(secret("Password", "password"), field("Passphrase"), field("Password")),
    plain_text: PlainText => {
        let with_role = |role: &str| changed(save(), |it| it.role = role.into());
        vetoes(save(), with_role("heading"), with_role("generic"))
    },

    graver_text: GraverText => {
        let showing = |text: &str| changed(save(), |it| it.text = text.into());
        vetoes(save(), showing("Delete"), showing("Keep"))
    },
    newly_destructive: NewlyDestructive =>
        vetoes(save(), changed(button("Apply"), |it| it.destructive = true), button("Apply")),
    other_object: OtherObject => vetoes(button("Add user"), button("Add group"), button("New member")),
    other_wording: OtherWording => vetoes(button("Export"), button("Export and clear"), button("Download")),
    opposite_field: OppositeField => vetoes(field("First name"), field("Last name"), field("Given name")),
    other_field_number: OtherFieldNumber => vetoes(field("Phone 1"), field("Phone 2"), field("Telephone 1")),
    other_field_content: OtherFieldContent => vetoes(field("Email"), field("Phone"), field("E-mail")),
    confirmation_field: ConfirmationField => vetoes(field("Email"), field("Repeat email"), field("Your email")),
    other_field_scope: OtherFieldScope => vetoes(field("Email"), field("Backup email"), field("Email address")),
    other_label: OtherLabel => {
        let sent = |element| with("name", "nick", element);
        vetoes(sent(field("Nickname")), field("Team nickname"), sent(field("Team nickname")))
    },
    other_keys: OtherKeys => vetoes(near("3 rows", "query"), near("3 rows", "limit"), near("4 rows", "query")),
    other_icon: OtherIcon => vetoes(icon("fa-pencil"), icon("fa-trash"), icon("icon-edit")),
    unnamed_conflict: UnnamedConflict => {
        let star = |id| with("data-testid", id, icon("fa-star"));
        vetoes(star("favourite"), star("rating"), star("favourite"))
    },
    unnamed_unknown: UnnamedUnknown =>
        vetoes(button(""), changed(button(""), |it| it.selector = vec!["#other".into()]), button("")),
    name_lacks_value: NameLacksValue => vetoes(following(button("Oak Ltd")), button("Oak Ltd"), button("Elm Ltd")),
    other_entry: OtherEntry => vetoes(picked(Spot::Name, button("Oak Ltd")), button("Old Elm Ltd"), button("Elm Ltd")),
    outside_its_list: OutsideItsList =>
        vetoes(picked(Spot::Name, entry("Oak Ltd", "div>span")), entry("Elm Ltd", "p>span"), entry("Elm Ltd", "div>span")),
    known_rival: KnownRival =>
        vetoes(Recorded(Description::among(&save(), &[save(), button("Apply")])), button("Apply"), button("Update")),

    record_lacks_value: RecordLacksValue =>
        vetoes(following(row(&["Oak Ltd"])), row(&["Elm Ltd Holdings"]), row(&["Elm Ltd"])),
    other_record_code: OtherRecordCode =>
        vetoes(row(&["Oak Ltd", "INV-8"]), row(&["Oak Ltd", "INV-9"]), row(&["Oak Ltd", "INV-8", "$5"])),
    other_record_key: OtherRecordKey =>
        vetoes(row(&["Oak Ltd", "$5"]), row(&["Fir Inc", "$5"]), row(&["Oak Ltd", "$9"])),
    other_record_column: OtherRecordColumn =>
        vetoes(following(row(&["Oak Ltd", "Kim Lee"])), row(&["Fir Inc", "Elm Ltd"]), row(&["Elm Ltd", "Jo Park"])),
    uncertain_record: UncertainRecord => {
        let neighbours_unseen = Recorded(Description::from(&twin(0, 2, row(&["Kim Lee", "Sales"]))));
        vetoes(neighbours_unseen, row(&["Kim Lee", "Legal"]), row(&["Kim Lee", "Sales"]))
    },

    other_frame: OtherFrame => vetoes(framed("Editor", save()), framed("Advert", save()), framed("Editor", save())),
    other_column: OtherColumn => vetoes(cell("Read"), cell("Write"), cell("Read")),
    other_place: OtherPlace => vetoes(figure(1, "576"), figure(2, "576"), figure(1, "12")),
    heading_lacks_value: HeadingLacksValue =>
        vetoes(picked(Spot::Heading, under("Oak Ltd", save())), under("Oak Ltd", save()), under("Elm Ltd", save())),
    opposite_surroundings: OppositeSurroundings => {
        let street = |heading| under(heading, field("Street"));
        vetoes(street("Shipping address"), street("Billing address"), street("Delivery address"))
    },
    outside_cookie_banner: OutsideCookieBanner => {
        let accept = |text| after_text(text, button("Accept"));
        vetoes(accept("We use cookies."), accept("Two years for $900"), accept("This site sets cookies."))
    },
    graver_question: GraverQuestion => {
        let ok = |question| inside("dialog", "", after_text(question, button("OK")));
        vetoes(ok("Archive this project?"), ok("Delete this project?"), ok("Really archive the project?"))
    },
    other_group: OtherGroup => {
        let city = |legend| inside("fieldset", legend, field("City"));
        vetoes(city("Venue"), city("Speaker"), city("Venue details"))
    },
    other_subject: OtherSubject => {
        let turn_off = |heading| under(heading, button("Turn off"));
        vetoes(turn_off("Newsletter"), turn_off("Backups"), turn_off("Weekly newsletter"))
    },
    other_part: OtherPart => {
        let email = |heading, name| under(heading, with("name", name, field("Email")));
        vetoes(email("Team", "member"), email("Newsletter", "reader"), email("Colleagues", "member"))
    },
    other_form: OtherForm => |rule| {
        let email = |heading, form| under(heading, in_form(form, with("id", "f1", field("Email"))));
        let (was, other) = (Recorded::from(email("Team", "team")), email("Newsletter", "news"));
        assert!(was.decide(&[other.clone(), under("Team", save())]).vetoes.contains(&(rule, 0)));
        assert_eq!(was.decide(&[other]).index(), Some(0), "with its heading gone, the form may have been renamed");
    },
    fewer_look_alikes: FewerLookAlikes => {
        let note = |text| after_text(text, field("Note"));
        vetoes(twin(1, 2, note("For the driver")), note("For the kitchen"), note("For the driver"))
    },
    displaced_look_alike: DisplacedLookAlike => {
        let note = |heading| twin(1, 2, under(heading, field("Note")));
        vetoes(note("Driver"), note("Kitchen"), note("Driver"))
    },
    unplaced_look_alike: UnplacedLookAlike => vetoes(twin(1, 2, save()), twin(1, 3, save()), twin(1, 2, save())),
    behind_dialog: BehindDialog => |rule| {
        let (was, behind) = (Recorded::from(save()), changed(save(), |it| it.state.inert = true));
        let decision = was.decide(&[behind.clone(), save()]);
        assert_eq!((decision.index(), decision.vetoes), (Some(1), vec![(rule, 0)]));
        assert_eq!(was.decide(&[behind]).index(), Some(0));
    },
    already_filled: AlreadyFilled => |rule| {
        let mut decision = Recorded::from(field("Email")).decide(&[field("E-mail")]);
        assert_eq!(decision.found, Match::Healed(0));
        decision.veto_as_filled();
        assert_eq!((decision.index(), decision.vetoes, decision.choices), (None, vec![(rule, 0)], vec![]));
    },
    unvouched: Unvouched => |rule| {
        let look = |was: Element, now: Element| {
            let page = Elements { elements: vec![now], ..Elements::default() };
            let mut look = Look::new(page, &(&was).into(), &BTreeMap::new());
            look.refuse_unvouched(&Step::new(StepAction::CLICK, None));
            (look.decision.index(), look.decision.vetoes)
        };
        assert_eq!(look(save(), button("Apply")), (None, vec![(rule, 0)]));
        assert_eq!(look(with("name", "store", save()), with("name", "store", button("Apply"))), (Some(0), vec![]));
    },
    old_view: OldView => |rule| {
        let page = Elements { elements: vec![save()], ..Elements::default() };
        let mut look = Look::new(page, &(&save()).into(), &BTreeMap::new());
        look.refuse_old_view();
        assert_eq!((look.decision.index(), look.decision.vetoes), (None, vec![(rule, 0)]));
    },

    same_name: SameName => scores(5.0, save(), button("SAVE…"), button("Apply")),
    same_keys: SameKeys => scores(6.5, near("300 rows", "q"), near("301 rows", "q"), near("300 rows", "")),
    same_place: SamePlace => |rule| {
        let decision = Recorded::from(figure(1, "576")).decide(&[figure(2, "576"), figure(1, "")]);
        assert_eq!((decision.found, decision.scores[0]), (Match::Exact(1), (rule, 5.0)));
    },
    reworded_name: RewordedName => scores(3.0, save(), button("Apply"), save()),
    recounted_name: RecountedName => {
        let inbox = |count| with("badge", count, button(&format!("Inbox {count}")));
        scores(3.0, inbox("3"), inbox("12"), inbox("3"))
    },
    same_address: SameAddress => scores(3.0, link("Jobs", "/work"), link("Careers", "/work"), link("Jobs", "/work")),
    vouched_name: VouchedName => scores(1.5, list("Package"), list("Edition"), list("Package")),
    translated_name: TranslatedName => {
        let nickname = |label| with("id", "f1", field(label));
        scores(1.5, nickname("Nickname"), nickname("Псевдоним"), nickname("Nickname"))
    },
    value_in_name: ValueInName =>
        scores(3.0, following(button("Oak Ltd, Oslo")), button("Elm Ltd, Rome"), button("Elm Ltd, Oslo")),
    same_spelling: SameSpelling => scores(2.5, picked(Spot::Name, button("Oak Ltd")), button("Elm Ltd"), button("ELM LTD")),
    same_list: SameList => {
        let at = |selector: &str, name| changed(button(name), |it| it.selector = vec![selector.into()]);
        let was = picked(Spot::Name, at("#open > button:nth-of-type(1)", "Oak Ltd"));
        scores(2.5, was, at("#open > button:nth-of-type(4)", "Elm Ltd"), at("#closed > button", "Elm Ltd"))
    },
    same_record: SameRecord => |rule| {
        let was = Recorded::from(row(&["Oak Ltd", "$5"]));
        assert!(was.decide(&[row(&["Oak Ltd", "$5"])]).scores.contains(&(rule, 3.0)));
        assert!(was.decide(&[row(&["Oak Ltd", "$9"])]).scores.contains(&(rule, 1.5)));
    },
    same_identifier: SameIdentifier => scores_unchanged(2.0, with("data-testid", "store", save()), save()),
    other_identifier: OtherIdentifier =>
        scores(-1.0, with("name", "store", save()), with("name", "commit", save()), save()),
    same_section: SameSection => scores_unchanged(2.0, inside("section", "Profile", save()), save()),
    same_heading: SameHeading => scores_unchanged(1.5, under("Profile", save()), save()),
    same_outer_record: SameOuterRecord => scores_unchanged(1.5, on_board("Leads"), on_board("Won")),
    same_column: SameColumn => scores_unchanged(1.5, cell("Read"), cell("")),
    same_frame: SameFrame => scores_unchanged(2.0, framed("Editor", save()), save()),
    same_text_before: SameTextBefore => scores_unchanged(0.5, after_text("All set?", save()), save()),
    same_text_after: SameTextAfter =>
        scores_unchanged(0.3, changed(save(), |it| it.place.after = "or leave".into()), save()),
    same_region: SameRegion => scores_unchanged(1.0, inside("footer", "", save()), save()),
    same_form: SameForm => scores_unchanged(1.0, in_form("profile", save()), in_form("account", save())),
    same_form_use: SameFormUse => scores(0.5, in_form("profile", save()), in_form("account", save()), save()),
    same_path: SamePath => scores_unchanged(0.2, changed(save(), |it| it.place.path = "main>button".into()), save()),
    same_role: SameRole => scores_unchanged(1.3, save(), link("Save", "#")),
    same_submitting: SameSubmitting => scores_unchanged(0.5, changed(save(), |it| it.submits = true), save()),
    same_placeholder: SamePlaceholder =>
        scores_unchanged(0.5, with("placeholder", "Rome", field("City")), field("City")),
    same_class: SameClass => scores_unchanged(0.2, with("class", "primary", save()), save()),

    clear_lead: ClearLead => chooses(save(), vec![button("Apply"), save()], Some(1)),
    same_effect: SameEffect => chooses(link("Help", "/help"), vec![link("Help", "/help"); 2], Some(0)),
    untouched_place: UntouchedPlace => {
        let nth = |index| twin(index, 2, under("Profile", save()));
        chooses(nth(1), vec![nth(0), nth(1)], Some(1))
    },
    tie: Tie => chooses(save(), vec![twin(0, 2, save()), twin(1, 2, save())], None),
    former_description: FormerDescription => {
        let healed = Description::from(&button("Publish")).replacing(&(&save()).into(), &BTreeMap::new());
        chooses(Recorded(healed), vec![save()], Some(0))
    },
    imported_selector: ImportedSelector => |rule| {
        let fired = Decision::by_selector().fired(&[save()]);
        let element = Some("button \"Save\"".into());
        assert_eq!(fired, [FiredRule { rule: rule.name().into(), element, ..FiredRule::default() }]);
    },
}

#[test]
fn a_decision_lists_each_veto_once_and_then_the_winners_scores() {
    let page = [row(&["Fir Inc"]), row(&["Ash SA"]), row(&["Oak Ltd"]), field("Search")];
    let fired = serde_json::json!(Recorded::from(row(&["Oak Ltd"])).decide(&page).fired(&page));
    let fired = fired.as_array().unwrap();
    let expected = serde_json::json!([
        { "rule": "other_purpose", "element": "textbox \"Search\"", "vetoed": 1 },
        { "rule": "other_record_key", "element": "button \"Remind\" in \"Fir Inc\"", "vetoed": 2 },
        { "rule": "same_name", "points": 5.0 },
        { "rule": "same_record", "points": 3.0 },
        { "rule": "clear_lead", "element": "button \"Remind\" in \"Oak Ltd\"" },
    ]);
    assert_eq!([&fired[..4], &fired[fired.len() - 1..]].concat(), *expected.as_array().unwrap());
}

#[test]
fn the_manual_explains_every_rule() {
    let manual = include_str!("../../../../docs/matching.md");
    let missing: Vec<_> = Rule::ALL.iter().filter(|rule| !manual.contains(&format!("| `{}` |", rule.name()))).collect();
    assert!(missing.is_empty(), "{missing:?}");
}
