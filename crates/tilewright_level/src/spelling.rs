/// The name that a mistyped one was most likely meant as, if any is close.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST: usize = 100;
    let typed = Some(typed.to_lowercase()).filter(|typed| typed.len() <= LONGEST)?;
    let names = names.into_iter().filter(|name| name.len() <= LONGEST);
    let scored = names.map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name));
    let close = scored.filter(|&(slips, name)| slips <= name.len().max(typed.len()).div_ceil(3));
    close.min_by_key(|&(slips, _)| slips).map(|(_, name)| name)
}
