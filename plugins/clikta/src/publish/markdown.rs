//! The guide as Markdown.

use crate::story::{Kind, Story, StoryStep};

/// Text as one line in which nothing is markup.
fn plain(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.split_whitespace().collect::<Vec<_>>().join(" ").chars() {
        let opens_list = match character {
            '-' | '+' | '=' => escaped.is_empty(),
            '.' | ')' => !escaped.is_empty() && escaped.bytes().all(|byte| byte.is_ascii_digit()),
            _ => false,
        };
        match character {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            _ if opens_list || "\\`*_[]#|~$".contains(character) => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}

fn paragraphs(text: &str) -> impl Iterator<Item = String> {
    text.lines().map(plain).filter(|line| !line.is_empty())
}

fn section(heading: String, step: &StoryStep) -> impl Iterator<Item = String> {
    let address = Some(&step.address).filter(|address| step.kind == Kind::Open && !address.is_empty());
    let detail = step.value.as_ref().or(address).map(|detail| format!("> {}", plain(detail)));
    let image =
        step.image.as_ref().map(|image| format!("![{}]({image})", plain(&format!("{}: {}", step.label, step.text))));
    [heading].into_iter().chain(paragraphs(&step.note)).chain(detail).chain(image)
}

pub fn guide(story: &Story) -> String {
    let mut blocks = vec![format!("# {}", plain(&story.title))];
    blocks.extend(paragraphs(&story.intro));
    for (step, number) in story.steps.iter().zip(1..) {
        blocks.extend(section(format!("## {number}. {}", plain(&step.text)), step));
    }
    blocks.extend(section(format!("## {}", plain(&story.ending.text)), &story.ending));
    blocks.join("\n\n") + "\n"
}

#[cfg(test)]
mod tests {
    use super::plain;

    #[test]
    fn markup_stays_text_and_prose_stays_readable() {
        assert_eq!(plain("It's 2.5 - or so (really)."), "It's 2.5 - or so (really).");
        assert_eq!(plain("![x](y)\n<b>*a*</b> &lt;"), r"!\[x\](y) &lt;b&gt;\*a\*&lt;/b&gt; &amp;lt;");
        assert_eq!([plain("    - a"), plain("12. b"), plain("# c")], [r"\- a", r"12\. b", r"\# c"]);
    }
}
