use crate::Role;

/// The name that a mistyped one was most likely meant as, if any is close.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST: usize = 100;
    let typed = Some(typed.to_lowercase()).filter(|typed| typed.len() <= LONGEST)?;
    let names = names.into_iter().filter(|name| name.len() <= LONGEST);
    let scored = names.map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name));
    let close = scored.filter(|&(slips, name)| slips <= name.len().max(typed.len()).div_ceil(3));
    close.min_by_key(|&(slips, _)| slips).map(|(_, name)| name)
}

/// Whether a name is most likely another one mistyped, and not a word of its own.
pub fn looks_like(typed: &Role, meant: &Role) -> bool {
    let is_long = meant.letters().len() > 5;
    typed != meant && (is_slip(typed, meant) || (is_long && is_one_letter_off(typed, meant)))
}

/// What is left of two names without their common start and end, and the letter before it.
fn difference(typed: &Role, meant: &Role) -> (Vec<char>, Vec<char>, Option<char>) {
    let [mut typed, mut meant] = [typed, meant].map(|role| Vec::from_iter(role.letters().chars()));
    let start = typed.iter().zip(&meant).take_while(|(a, b)| a == b).count();
    let before = typed.drain(..start).next_back();
    meant.drain(..start);
    while typed.last().is_some() && typed.last() == meant.last() {
        (_, _) = (typed.pop(), meant.pop());
    }
    (typed, meant, before)
}

/// Two letters swapped, one doubled or one left out after the first. Those rarely make another
/// word, where another letter does: `well`, `ball`, `bath`.
pub fn is_slip(typed: &Role, meant: &Role) -> bool {
    let (extra, lacking, before) = difference(typed, meant);
    match (extra.as_slice(), lacking.as_slice()) {
        ([a, b], [c, d]) => (a, b) == (d, c),
        ([doubled], []) => Some(*doubled) == before,
        ([], [_]) => before.is_some(),
        _ => false,
    }
}

/// One letter changed, added or left out.
pub fn is_one_letter_off(typed: &Role, meant: &Role) -> bool {
    let (extra, lacking, _) = difference(typed, meant);
    extra.len() <= 1 && lacking.len() <= 1
}
