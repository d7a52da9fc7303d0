use tilewright_level::{Code, Diagnostic, Level, Location};
use tilewright_rules::cells_with_role;

/// A rule for a tileset that the level lacks is meant for other levels, unless this one has cells
/// for it and no other rule serves their role.
pub(super) fn check(level: &Level) -> impl Iterator<Item = Diagnostic> {
    let definitions = &level.definitions;
    let rules = definitions.autotile.iter();
    let (usable, idle): (Vec<_>, Vec<_>) =
        rules.partition(|rule| definitions.tileset_named(&rule.tileset).is_some());
    idle.into_iter()
        .filter(move |rule| {
            !usable.iter().any(|other| level.definitions.covers(&other.role, &rule.role))
        })
        .filter_map(|rule| {
            let (layer, cell) = level
                .layers
                .iter()
                .filter(|layer| rule.applies_to(layer) && !level.auto_layer_reads(layer))
                .find_map(|layer| {
                    Some((layer, *cells_with_role(level, layer, &rule.role).first()?))
                })?;
            let message = format!(
                "`{}` cells are not autotiled, because the level has no tileset `{}`",
                rule.role, rule.tileset
            );
            let help = format!(
                "add the tileset to the level, or correct its name in `{}`",
                rule.source.file.display()
            );
            Some(
                Diagnostic::new(
                    Code::AutotileNoTileset,
                    Location::of_cell(&level.header.name, layer, cell),
                    message,
                )
                .with_help(help),
            )
        })
}
