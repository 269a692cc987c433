//! Every reason that the matcher has, by name. Runs store the names, and `docs/matching.md` explains them.

macro_rules! rules {
    ($($(#[$doc:meta])* $rule:ident $name:literal,)*) => {
        /// A reason for or against an element: a veto, a score, or the way in which the candidates were told apart.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Rule {
            $($(#[$doc])* $rule,)*
        }

        impl Rule {
            /// Every rule: the vetoes, the scores, and then those that choose.
            pub const ALL: &[Self] = &[$(Self::$rule,)*];

            /// The name that a run's result gives it.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$rule => $name,)*
                }
            }
        }
    };
}

rules! {
    // Vetoes: what it is.
    /// It is pressed where the recorded one was typed into, or the like.
    OtherPurpose "other_purpose",
    /// It takes another kind of value, as a date in place of an email address.
    OtherInputType "other_input_type",
    /// Only one of the two is masked.
    OtherMasking "other_masking",
    /// It is a heading or other text, and the recorded one was a control.
    PlainText "plain_text",

    // Vetoes: what it is called.
    /// Its name is the same, but it shows a weightier verb.
    GraverText "graver_text",
    /// It is destructive, and the recorded one was harmless.
    NewlyDestructive "newly_destructive",
    /// A button's name speaks of another thing.
    OtherObject "other_object",
    /// A button's name has gained or lost a word that nothing accounts for.
    OtherWording "other_wording",
    /// A field is the other of a pair, as billing and shipping are.
    OppositeField "opposite_field",
    /// A field's label has another number.
    OtherFieldNumber "other_field_number",
    /// A field asks for something else, as a phone number in place of an email address.
    OtherFieldContent "other_field_content",
    /// Only one of the two fields repeats another.
    ConfirmationField "confirmation_field",
    /// A field's label has gained or lost a word such as "backup".
    OtherFieldScope "other_field_scope",
    /// A field's label differs, and no identifier vouches for it.
    OtherLabel "other_label",
    /// Only the text near a field is the same, and its name, id or placeholder is another.
    OtherKeys "other_keys",
    /// A table has fewer than half of the recorded columns, or fewer than another.
    OtherColumns "other_columns",
    /// Its picture shows another action.
    OtherIcon "other_icon",
    /// One of the two has no name, and their identifiers differ.
    UnnamedConflict "unnamed_conflict",
    /// One of the two has no name, and nothing else says that they are one.
    UnnamedUnknown "unnamed_unknown",
    /// Its name lacks the value that the run asks for.
    NameLacksValue "name_lacks_value",
    /// It is another entry of the list than the one that the run asks for.
    OtherEntry "other_entry",
    /// The run asks for another entry of a list, and it is no entry of that.
    OutsideItsList "outside_its_list",
    /// It stood beside the recorded one, so it is another.
    KnownRival "known_rival",

    // Vetoes: its row, item or card.
    /// Its record lacks the value that the run asks for.
    RecordLacksValue "record_lacks_value",
    /// Its record has another number or email address.
    OtherRecordCode "other_record_code",
    /// Its record lacks a text that told the recorded one from its neighbours.
    OtherRecordKey "other_record_key",
    /// Its record has the value or the key in another column.
    OtherRecordColumn "other_record_column",
    /// A text of its record has changed, and it is not known which texts told the records apart.
    UncertainRecord "uncertain_record",

    // Vetoes: where it stands.
    /// It is in another frame.
    OtherFrame "other_frame",
    /// It is a field, or a link named after a value, in another column.
    OtherColumn "other_column",
    /// The recorded one was known by its column or its place in its record, and this has another.
    OtherPlace "other_place",
    /// The recorded heading named what was picked, and its heading does not name what the run picked.
    HeadingLacksValue "heading_lacks_value",
    /// Its heading or section says the opposite.
    OppositeSurroundings "opposite_surroundings",
    /// The recorded one answered a cookie banner, and it does not.
    OutsideCookieBanner "outside_cookie_banner",
    /// It agrees to something graver.
    GraverQuestion "graver_question",
    /// It is in an unrelated fieldset or dialog.
    OtherGroup "other_group",
    /// It is a bare verb under a heading about something else.
    OtherSubject "other_subject",
    /// It is under another heading, and has other identifiers or is in another region.
    OtherPart "other_part",
    /// It is in another form, under another heading.
    OtherForm "other_form",
    /// Some of the recorded one's look-alikes are gone, and it differs as one of the others would.
    FewerLookAlikes "fewer_look_alikes",
    /// The recorded one had look-alikes, and this stands under another heading, section or board.
    DisplacedLookAlike "displaced_look_alike",
    /// The recorded one had look-alikes, and nothing says which of them this is.
    UnplacedLookAlike "unplaced_look_alike",
    /// It is behind a dialog in which there is an exact match.
    BehindDialog "behind_dialog",
    /// An earlier step filled it as another field.
    AlreadyFilled "already_filled",
    /// It commits something, only its words or its position speak for it, and no write can vouch for it.
    Unvouched "unvouched",
    /// It is in the view that the step before was to leave.
    OldView "old_view",

    // Scores.
    /// Its name is the same.
    SameName "same_name",
    /// It has no label of its own, and its name, id or placeholder is the same.
    SameKeys "same_keys",
    /// It has the same column or the same place in its record, whatever it holds.
    SamePlace "same_place",
    /// Its name says the same in other words.
    RewordedName "reworded_name",
    /// Its name differs only in a count.
    RecountedName "recounted_name",
    /// It is a link in other words to the same address.
    SameAddress "same_address",
    /// The names tell nothing either way, and its identifiers or options vouch for it.
    VouchedName "vouched_name",
    /// The page is in another language, and its identifiers or its place vouch for it.
    TranslatedName "translated_name",
    /// Its name holds the value that the run asks for.
    ValueInName "value_in_name",
    /// It is spelled just as the entry that the run asks for.
    SameSpelling "same_spelling",
    /// It is in the very list that the recorded entry was in.
    SameList "same_list",
    /// It is in the same row, item or card.
    SameRecord "same_record",
    /// An `id`, `name`, `href` or test id is the same.
    SameIdentifier "same_identifier",
    /// An identifier names another job. This counts against it.
    OtherIdentifier "other_identifier",
    /// Its section has the same name, or a like one.
    SameSection "same_section",
    /// Its heading is the same, or a like one.
    SameHeading "same_heading",
    /// The record around its own, such as a card's board, is the same.
    SameOuterRecord "same_outer_record",
    /// Its column has the same header.
    SameColumn "same_column",
    /// It is in the same frame, or both are in none.
    SameFrame "same_frame",
    /// The text before it is the same.
    SameTextBefore "same_text_before",
    /// The text after it is the same.
    SameTextAfter "same_text_after",
    /// Both are in a dialog, a header or the like, or neither is.
    SameRegion "same_region",
    /// Its form has the same identifiers.
    SameForm "same_form",
    /// Both are in a form, or neither is.
    SameFormUse "same_form_use",
    /// The same tags lead to it.
    SamePath "same_path",
    /// Its role is the same.
    SameRole "same_role",
    /// Both send a form, or neither does.
    SameSubmitting "same_submitting",
    /// Its placeholder is the same.
    SamePlaceholder "same_placeholder",
    /// Its classes are the same.
    SameClass "same_class",

    // The choice.
    /// No other candidate comes near its score.
    ClearLead "clear_lead",
    /// Those that come near do the same, as two links to one address do.
    SameEffect "same_effect",
    /// Of those that come near, it alone is just where the recorded one was.
    UntouchedPlace "untouched_place",
    /// Several fit equally well, so none is taken.
    Tie "tie",
    /// It is exactly what the step's target was before a heal.
    FormerDescription "former_description",
    /// An imported step's selector finds it alone.
    ImportedSelector "imported_selector",
}

impl Rule {
    /// For a veto that can strike an element of the right name: why that is not the one, to end a sentence.
    pub(super) fn objection(self) -> Option<&'static str> {
        Some(match self {
            Self::KnownRival => "that was already there beside the recorded one",
            Self::RecordLacksValue | Self::OtherRecordCode | Self::OtherRecordKey | Self::UncertainRecord => {
                "it belongs to another row or card"
            }
            Self::OtherRecordColumn => "its row has what is looked for in another column",
            Self::OtherFrame => "it is in another frame",
            Self::OtherColumn => "it is in another column",
            Self::OppositeSurroundings | Self::OutsideCookieBanner | Self::GraverQuestion => {
                "what stands around it gives it another meaning"
            }
            Self::OtherGroup => "it is in another group",
            Self::OtherSubject => "it stands under a heading about something else",
            Self::OtherPart => "it is in another part of the page",
            Self::OtherForm => "it is in another form",
            Self::FewerLookAlikes | Self::DisplacedLookAlike | Self::UnplacedLookAlike => {
                "it may be one of the look-alikes"
            }
            _ => return None,
        })
    }

    /// Fails with this veto if it applies.
    pub(super) fn veto_if(self, applies: bool) -> Result<(), Self> {
        if applies { Err(self) } else { Ok(()) }
    }
}

/// A sum of points, with the rules that gave them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Score {
    pub total: f64,
    pub parts: Vec<(Rule, f64)>,
}

impl Score {
    /// Adds what a rule gives. One that gives nothing has not fired.
    pub fn add(&mut self, rule: Rule, points: f64) {
        if points != 0.0 {
            self.total += points;
            self.parts.push((rule, points));
        }
    }

    pub fn add_if(&mut self, applies: bool, rule: Rule, points: f64) {
        self.add(rule, if applies { points } else { 0.0 });
    }

    pub fn include(&mut self, other: Self) {
        self.total += other.total;
        self.parts.extend(other.parts);
    }
}
